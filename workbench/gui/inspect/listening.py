"""Playing parts of recordings one after another, and telling where the loudspeaker is."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.audio.playback import Player
from workbench.core.arrays import Floats
from workbench.gui.jobs import Job
from workbench.gui.session import Session
from workbench.report.signals.recording import Recording, Span

LONGEST_PLAYED_S = 300


class Listener(QObject):
    moved = Signal(int, float)  # which of the parts, and the time in its recording
    changed = Signal()  # it began or ended
    _failed = Signal(str)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._player = Player(self._failed.emit)
        self._parts: Sequence[tuple[Recording, Span]] = ()
        self._number = 0
        self._reading: Job | None = None
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(self._follow)
        self._failed.connect(self._fail)

    @property
    def playing(self) -> bool:
        return bool(self._parts)

    def play(self, parts: Sequence[tuple[Recording, Span]]) -> None:
        self.stop()
        self._parts = parts
        self._start(0)
        self.changed.emit()

    def stop(self) -> None:
        if self._reading:
            self._reading.cancel()
        self._timer.stop()
        self._player.stop()
        if self._parts:
            self._parts = ()
            self.changed.emit()

    def _start(self, number: int) -> None:
        self._timer.stop()
        if number == len(self._parts):
            self._parts = ()  # the player is left to finish: the device is a little behind
            self.changed.emit()
            return
        self._number, (recording, span) = number, self._parts[number]
        if span.seconds > LONGEST_PLAYED_S:
            span = Span(span.start, span.start + LONGEST_PLAYED_S)
            self._session.message.emit(f"Playing the first {LONGEST_PLAYED_S // 60} minutes")

        def play(samples: Floats) -> None:
            self._player.play(samples, recording.rate)
            self._timer.start()

        self._reading = self._session.jobs.start("", lambda _: recording.samples_of(span), play, failed=self._fail)

    def _follow(self) -> None:
        if (position := self._player.position_s) is None:
            self._start(self._number + 1)
        else:
            self.moved.emit(self._number, self._parts[self._number][1].start + position)

    def _fail(self, message: str) -> None:
        self.stop()
        self._session.failed.emit(message)
