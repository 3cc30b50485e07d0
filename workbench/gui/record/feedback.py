"""What the operator is told about a take."""

from typing import TYPE_CHECKING

from workbench.audio.capture import ZEROS_MESSAGE
from workbench.corpus.scripts import Slot

if TYPE_CHECKING:
    from workbench.store.takes import Take

NOTHING_HEARD = "Paused: no speech was heard. If the speaker spoke, raise the gain or check the microphone and channel."
NO_PAUSE = "Paused: the sound did not stop. If the room is noisy, use manual mode."
BACKGROUND_CHANGED = (
    "The background has changed by {:+.0f} dB. Check that the system has not switched to another microphone, and "
    "that the gain is as it was."
)
_ADVICE = {
    "silent": "Check the microphone and its channel.",
    "clipped": "Lower the gain, or move the microphone away.",
    "too quiet": "Raise the gain, or move the microphone closer.",
    "noisy": "Quieten the room, or move the microphone closer.",
    "drop-out": "Close other programs, and check the cable.",
    "cut off": "Speak after the signal, and stop the take only when the speech has ended.",
}
_LONGEST_QUOTE = 40


def quoted(slot: Slot | None) -> str:
    if not slot:
        return "Free recording"
    text = slot.text if len(slot.text) <= _LONGEST_QUOTE else f"{slot.text[: _LONGEST_QUOTE - 1]}…"
    return f"\u200e“\u2068{text}\u2069” ({slot.repetition})"  # isolated, so that its direction stays inside the quotes


def on_take(take: "Take", slot: Slot | None) -> str:
    faults, peak, background = take.verdict.faults, take.verdict.peak_db, take.verdict.background_db
    if not take.token:
        return f"{quoted(slot)}: silent. {ZEROS_MESSAGE}"
    if faults:
        return f"{quoted(slot)}: {', '.join(faults)}. {_ADVICE[faults[0]]}"
    return f"{quoted(slot)}: good. Speech at {peak:.0f} dB, {peak - background:.0f} dB over the background."
