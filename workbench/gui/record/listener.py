"""The remembered microphone, as the GUI thread sees it."""

from collections.abc import Callable

import msgspec
from PySide6.QtCore import QObject, QSettings, QTimer, Signal

from workbench.audio.capture import Input, Microphone
from workbench.core.arrays import Floats
from workbench.core.progress import Progress
from workbench.gui.jobs import Jobs

Detector = Callable[[Floats, int, float], float | None]

_TICK_MS = 33
_ZEROS_S = 3


def remembered_input() -> Input:
    return msgspec.json.decode(str(QSettings().value("microphone", "{}")), type=Input)


def remember_input(source: Input) -> None:
    QSettings().setValue("microphone", msgspec.json.encode(source).decode())


def _load_detector(_: Progress) -> Detector:
    from workbench.corpus import takes  # numba takes long to import

    takes.warm_up()
    return takes.silence_since_speech


class Listener(QObject):
    """Opens and closes the microphone, and ticks while sound arrives."""

    changed = Signal()  # it began to open, became ready, or closed
    ticked = Signal()
    closing = Signal()  # `microphone` is still there
    failed = Signal(str)  # after it has closed

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.microphone: Microphone | None = None
        self.ready = False
        self._detector: Detector | None = None
        self._jobs = Jobs(self)  # its own, since a change of project cancels the session's
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)

    def open(self) -> None:
        if not self.microphone:
            if not self._detector and not self._jobs.running:
                self._jobs.start("", _load_detector, lambda found: setattr(self, "_detector", found), failed=self._fail)
            self.microphone = Microphone(remembered_input())
            self._timer.start()
            self.changed.emit()

    def close(self) -> None:
        if self.microphone:
            self._timer.stop()
            self.closing.emit()
            self.microphone.close()
            self.microphone, self.ready = None, False
            self.changed.emit()

    @property
    def only_zeros(self) -> bool:
        """For some seconds now. A real microphone always picks up a little noise."""
        microphone = self.microphone
        return bool(microphone and microphone.position - microphone.sounded > _ZEROS_S * microphone.rate)

    def silence_since_speech(self, start: int, usual_peak_db: float = -120.0) -> float | None:
        """In the sound from `start` on; None if nobody has spoken."""
        assert self.microphone and self._detector
        return self._detector(self.microphone.read(start), self.microphone.rate, usual_peak_db)

    def _tick(self) -> None:
        assert self.microphone
        if self.microphone.ended.is_set():
            self._fail(self.microphone.error)
        elif self.ready:
            self.ticked.emit()
        elif self.microphone.position and self._detector:
            self.ready = True
            self.changed.emit()

    def _fail(self, message: str) -> None:
        self.close()
        self.failed.emit(message)
