"""Keys that belong to one widget. The same table binds them and fills the help sheet."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget


class Key(NamedTuple):
    keys: str  # as QKeySequence reads it: "Ctrl+I", "Space", "Tab"
    meaning: str
    method: str  # the name of the handler's method to call


class KeyBinder(QObject):
    """Gives `widget` these keys while it has the focus, ahead of the menus' shortcuts and of Tab's usual job."""

    def __init__(self, widget: QWidget, keys: Sequence[Key], handler: object) -> None:
        super().__init__(widget)
        self._methods = {QKeySequence(key.keys)[0].toCombined(): key.method for key in keys}  # type: ignore[index]
        self._handler = handler
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        method = self._methods.get(event.key() | (event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier).value)
        if method is None:
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            getattr(self._handler, method)()
        return True
