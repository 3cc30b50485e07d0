"""What every pane is built on."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from workbench.gui.keys import Key
from workbench.gui.session import Session
from workbench.gui.widgets import STRETCH, button, column, holder, notice, row


class Pane(QWidget):
    """Lay widgets out in `body`, `watch` the session's signals, and bring them up to date in `refresh`."""

    KEYS: ClassVar[Sequence[Key]] = ()  # listed in the help sheet

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.body = QWidget()
        self.advice = notice()
        self._next_step: Callable[[], object] = self.refresh
        self.next_button = button("", lambda: self._next_step())
        self._stale = True
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.body)
        self._pages.addWidget(holder(column(STRETCH, self.advice, row(STRETCH, self.next_button, STRETCH), STRETCH)))

    def watch(self, *signals: SignalInstance) -> None:
        """Refresh after any of these, but not before the pane can be seen."""
        for signal in signals:
            signal.connect(self.invalidate)

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def refresh(self) -> None:
        """Show the session's present state."""

    def show_advice(self, text: str, button_text: str = "", next_step: Callable[[], object] | None = None) -> None:
        """In place of an empty pane: what to do next, and the button for it."""
        self.advice.setText(text)
        self.next_button.setText(button_text.replace("&", "&&"))
        self.next_button.setVisible(next_step is not None)
        self._next_step = next_step or self.refresh
        self._pages.setCurrentIndex(1)

    def show_body(self) -> None:
        self._pages.setCurrentIndex(0)

    def take_files(self, paths: Sequence[Path]) -> bool:
        """Files were dropped while this pane was in front. Unless it takes them, they are imported."""
        return False

    def shut_down(self) -> None:
        """The window is closing: release devices and timers, without blocking."""

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.invalidate()
