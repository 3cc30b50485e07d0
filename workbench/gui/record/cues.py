"""What the stage shows in each state of a sitting."""

from workbench.core.text import counted
from workbench.gui.record.prompter import FREE, HANDS_FREE, Prompter
from workbench.gui.record.stage import Cue


def cue_for(prompter: Prompter) -> Cue:
    sitting, microphone = prompter.sitting, prompter.listener.microphone
    if not sitting:
        return Cue()
    cue = Cue(signal=_signal(prompter), go=prompter.go, microphone_open=microphone is not None)
    whose = f"session {sitting.session} of {sitting.speaker}"
    if prompter.mode == FREE:
        seconds = (microphone.position - prompter.span[0]) // microphone.rate if microphone and prompter.go else 0
        return cue._replace(prompt=f"{seconds // 60}:{seconds % 60:02}", progress=f"Free recording · {whose}")
    progress = f"{sitting.done:,} of {len(sitting.slots):,} done · {whose}"
    if prompter.slot:
        return cue._replace(prompt=prompter.slot.text, progress=progress)
    if prompter.checking:
        return cue._replace(signal="Checking…", progress=progress)
    if missing := len(sitting.slots) - sitting.done:
        signal = f"No good take for {counted(missing, 'prompt')}: press M, then keep one (K) or retake (R)"
        return cue._replace(prompt="Nearly done", signal=signal, progress=progress)
    return cue._replace(prompt="Thank you", signal="Every prompt has a take in use", progress=progress)


def _signal(prompter: Prompter) -> str:
    if prompter.go:
        return "Speak" if prompter.mode == HANDS_FREE else "Speak · Space stops"
    if prompter.running:
        return "Get ready" if prompter.listener.ready else "Opening the microphone…"
    return "Paused · Space starts" if prompter.mode == HANDS_FREE else "Space starts"
