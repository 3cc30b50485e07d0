"""Listening to the versions of a take, and choosing between them."""

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.audio.playback import Player
from workbench.corpus.sittings import rivals
from workbench.corpus.tokens import Token
from workbench.gui.corpus.commands import change_tokens
from workbench.gui.record.feedback import quoted
from workbench.gui.record.prompter import Prompter
from workbench.gui.widgets import Choice, button, label, row


def _described(number: int, token: Token) -> str:
    state = token.label("fault") or "good"
    return f"Take {number}, {token.seconds:.1f} s: {state}{'' if token.excluded else ', in use'}"


class ReviewBar(QWidget):
    told = Signal(str, bool)
    _playback_failed = Signal(str)

    def __init__(self, prompter: Prompter) -> None:
        super().__init__()
        self._prompter, self._session = prompter, prompter.session
        self._takes: list[Token] = []
        self.player = Player(self._playback_failed.emit)
        self._playback_failed.connect(self._report)
        self.title = label()
        self.title.setMinimumWidth(1)
        self.version = Choice("Version", self._enable)
        self.version.setMinimumContentsLength(18)
        self._listen = button("Listen", self.listen, "L")
        self._keep = button("Keep", self.keep, "K: use this version, and exclude the others.")
        self._retake = button("Retake", self.retake, "R: ask this prompt again.")
        layout = row(None, self.title, self.version, self._listen, self._keep, self._retake)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        prompter.changed.connect(self.refresh)

    @property
    def token(self) -> Token | None:
        return self._takes[self.version.currentIndex()] if self._takes else None

    def refresh(self) -> None:
        prompter = self._prompter
        if prompter.running:
            self.silence()  # the microphone would hear it
        takes = prompter.sitting.takes.get(prompter.reviewed, []) if prompter.sitting else []
        if takes != self._takes:
            same = [token.id for token in takes] == [token.id for token in self._takes]
            pick = self.version.currentIndex() if same else len(takes) - 1
            texts = [_described(number, token) for number, token in enumerate(takes, 1)]
            self._takes = takes
            self.version.fill(texts, texts[pick] if texts else None)
        self.title.setText(quoted(prompter.reviewed) if takes else "")
        self._enable()

    def next_version(self) -> None:
        if self._takes:
            self.version.setCurrentIndex((self.version.currentIndex() + 1) % len(self._takes))

    def listen(self) -> None:
        token, project = self.token, self._session.project
        if token and project:
            self._prompter.pause()
            self._session.select([token])
            self._session.jobs.start(
                "", lambda _: project.read(token), lambda samples: self.player.play(samples, token.rate), key=self
            )

    def silence(self) -> None:
        self._session.jobs.cancel(self)
        self.player.stop()

    def keep(self) -> None:
        if (token := self.token) and token.excluded:
            versions = [token, *rivals(token, self._session.tokens)]
            change_tokens(self._session, "Keep a take", versions, lambda one: replace(one, excluded=one.id != token.id))

    def retake(self) -> None:
        sitting, slot = self._prompter.sitting, self._prompter.reviewed
        if sitting and slot in sitting.slots:
            self._prompter.move_to(sitting.slots.index(slot))
            self._prompter.start()

    def _enable(self) -> None:
        token = self.token
        self.version.setEnabled(token is not None)
        self._listen.setEnabled(token is not None)
        self._keep.setEnabled(bool(token and token.excluded))
        self._retake.setEnabled(bool(token and self._prompter.reviewed))

    def _report(self, message: str) -> None:
        self.told.emit(message, True)
