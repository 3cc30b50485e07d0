"""Showing that the microphone is open, whichever pane is in front."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMainWindow, QPushButton, QWidget

from workbench.gui.record.listener import Listener
from workbench.gui.widgets import tooltip

RED = "#B3261E"
OPEN = "● Microphone open"


class Badge(QPushButton):
    """It stands in the status bar, and its words in the window's title, which shows when that is minimised."""

    def __init__(self, listener: Listener, pane: QWidget) -> None:
        super().__init__(OPEN, pane)
        self._listener = listener
        self.setStyleSheet(f"QPushButton {{ background: {RED}; color: white; border-radius: 4px; padding: 3px 10px; }}")
        self.setToolTip(tooltip("Click to close it."))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hide()
        self.clicked.connect(listener.close)
        listener.changed.connect(self._show_state)

    def _show_state(self) -> None:
        window, is_open = self.window(), self._listener.microphone is not None
        if isinstance(window, QMainWindow) and not window.statusBar().isAncestorOf(self):
            window.statusBar().addPermanentWidget(self)
        self.setVisible(is_open)
        title = window.windowTitle().removeprefix(f"{OPEN} – ")
        window.setWindowTitle(f"{OPEN} – {title}" if is_open else title)
