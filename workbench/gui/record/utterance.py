"""A button that records one utterance from the remembered microphone, and writes nothing to disk."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QPushButton

from workbench.audio.capture import ZEROS_MESSAGE
from workbench.gui.record.badge import RED
from workbench.gui.record.listener import Listener
from workbench.gui.widgets import tooltip

_PAUSE_S, _LONGEST_S = 1.5, 20


class UtteranceButton(QPushButton):
    """It stops at a pause or a second press. The microphone closes when the button is hidden."""

    recorded = Signal(object, int)  # samples and rate
    failed = Signal(str)

    def __init__(self, text: str = "Speak") -> None:
        super().__init__(text)
        self._idle_text = text
        self.setToolTip(tooltip("Records from the microphone that is chosen in the Record pane, until you pause."))
        self.listener = Listener(self)
        self.listener.changed.connect(self._show_state)
        self.listener.ticked.connect(self._tick)
        self.listener.failed.connect(self.failed)
        self.clicked.connect(self._pressed)

    def cancel(self) -> None:
        self.listener.close()

    def hideEvent(self, event: QHideEvent) -> None:
        self.cancel()

    def _pressed(self) -> None:
        if self.listener.ready:
            self._finish()
        elif self.listener.microphone:
            self.cancel()
        else:
            self.listener.open()

    def _show_state(self) -> None:
        opening = "● Opening the microphone…" if self.listener.microphone else self._idle_text
        self.setText("● Listening: speak now" if self.listener.ready else opening)
        self.setStyleSheet(f"QPushButton {{ background: {RED}; color: white; }}" if self.listener.microphone else "")

    def _tick(self) -> None:
        microphone = self.listener.microphone
        assert microphone
        if (
            self.listener.silence_since_speech(0) or 0
        ) > _PAUSE_S or microphone.position > _LONGEST_S * microphone.rate:
            self._finish()

    def _finish(self) -> None:
        microphone = self.listener.microphone
        assert microphone
        self.listener.close()
        if microphone.sounded:
            self.recorded.emit(microphone.read(0), microphone.rate)
        else:
            self.failed.emit(ZEROS_MESSAGE)
