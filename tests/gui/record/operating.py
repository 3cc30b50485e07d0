"""The operator and the speaker of a sitting. They wait for what they see, never for a fixed time."""

from functools import cache

import numpy as np
from PySide6.QtCore import Qt

from tests.gui.driving import open_project, settle
from tests.virtual_audio import RATE, as_16_bit, trimmed
from workbench.corpus.scripts import Script
from workbench.corpus.synthetic import synthetic_corpus
from workbench.corpus.tokens import Speaker

PATIENCE_MS = 120_000


@cache
def word(number=0):
    """A different synthetic word for each number."""
    samples = list(synthetic_corpus(speakers=1, sessions=1, repetitions=1, rate=RATE))[number][1]
    return trimmed(as_16_bit(samples * 0.4 / np.abs(samples).max()))


def babble(seconds):
    """Speech without a pause."""
    return np.resize(word(), seconds * RATE)


def assert_holds(take, spoken):
    """The take is the sound sample for sample, with silence on both sides."""
    np.testing.assert_array_equal(trimmed(take), trimmed(as_16_bit(spoken)))
    assert take[0] == take[-1] == 0


class Operator:
    def __init__(self, qtbot, window, path, server=None):
        self.qtbot, self.window, self.session, self.server = qtbot, window, window.session, server
        self.project = open_project(qtbot, self.session, path)
        self.pane = window.show_pane("Record")
        self.prompter = self.pane.prompter
        self.settle()

    def prepare(self, prompts=("yes", "no"), *, speaker="s1", mode="Manual", rounds=1, **script):
        self.session.change("", lambda project, _: project.set_speaker(Speaker(name=speaker, consent="signed")))
        self.settle()
        self.pane.choices.use_script(Script(prompts=tuple(prompts), rounds=rounds, **script))
        self.pane.choices.speaker.setCurrentText(speaker)
        self.pane.choices.mode.setCurrentText(mode)
        self.settle()
        return self

    @property
    def cue(self):
        return self.pane.stage.cue

    @property
    def note(self):
        return self.pane.note.text()

    def settle(self):
        settle(self.qtbot, self.session)

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def press(self, *keys):
        for key in keys:
            self.qtbot.keyClick(self.window.focusWidget(), getattr(Qt.Key, f"Key_{key}"))

    def start(self):
        self.press("Space")
        self.wait(lambda: self.cue.go)

    def say(self, samples):
        """Returns once the sound has reached the pane."""
        microphone = self.pane.listener.microphone
        before = microphone.position
        speaking = self.server.speak(samples)
        self.wait(
            lambda: speaking.poll() is not None and before < microphone.sounded < microphone.position - RATE // 10
        )

    def begin_to_say(self, samples):
        """Returns once half a second of it has reached the pane."""
        microphone = self.pane.listener.microphone
        before = microphone.position
        self.server.speak(samples)
        self.wait(lambda: len(trimmed(microphone.read(before))) > RATE // 2)

    def take(self, samples):
        """One take in manual mode."""
        self.start()
        self.say(samples)
        self.press("Space")
        self.wait(lambda: not self.prompter.checking)

    def answer(self, samples_for):
        """Say what is prompted in hands-free mode, and return the prompt."""
        self.wait(lambda: self.cue.go)
        prompt, spool = self.cue.prompt, self.prompter.spool
        speaking = self.server.speak(samples_for(prompt))
        self.wait(lambda: speaking.poll() is not None and self.prompter.spool is not spool)
        return prompt

    def spooled(self):
        return list(self.project.path.parent.glob("*-take-*"))
