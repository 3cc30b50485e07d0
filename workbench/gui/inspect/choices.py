"""The `Display` that the pane's parts share, kept from one start to the next, and the menu that changes it."""

from functools import partial

import msgspec
from msgspec.structs import replace
from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QMenu, QWidget

from workbench.core.errors import WorkbenchError
from workbench.dsp.measures import MEASURES
from workbench.gui.widgets import tooltip
from workbench.report.signals.display import PARTS, VOICE_QUALITY, Display

_KEY = "inspect/display"


class Choices(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        try:
            self.display = msgspec.json.decode(str(QSettings().value(_KEY, "{}")), type=Display)
        except (msgspec.DecodeError, WorkbenchError):
            self.display = Display()

    def change(self, **fields: object) -> None:
        if (display := replace(self.display, **fields)) != self.display:
            self.display = display
            QSettings().setValue(_KEY, msgspec.json.encode(display).decode())
            self.changed.emit()

    def toggle(self, field: str, member: object) -> None:
        self.change(**{field: getattr(self.display, field) ^ {member}})


class ShowMenu(QMenu):
    def __init__(self, choices: Choices, parent: QWidget) -> None:
        super().__init__(parent)
        self._choices = choices
        self.coefficients = 0
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        for submenu in self.findChildren(QMenu):
            submenu.deleteLater()
        self.clear()
        for name, title in PARTS.items():
            self._add(self, title, "shown", name)
        quality, curves = self.addMenu("Voice quality"), self.addMenu("MFCC curves")
        quality.setToolTipsVisible(True)
        for name in VOICE_QUALITY:
            self._add(quality, MEASURES[name].label, "shown", name, MEASURES[name].meaning)
        for number in sorted({*range(1, self.coefficients + 1), *self._choices.display.curves}):
            self._add(curves, f"c{number}", "curves", number)
        self.addSeparator()
        self._add(self, "Spectrum beside the signal", "shown", "slice")
        colour = self.addAction("Spectrogram in colour", self._switch_colour)
        colour.setCheckable(True)
        colour.setChecked(self._choices.display.colour)

    def _switch_colour(self) -> None:
        self._choices.change(colour=not self._choices.display.colour)

    def _add(self, menu: QMenu, title: str, field: str, member: object, hint: str = "") -> None:
        action = menu.addAction(title, partial(self._choices.toggle, field, member))
        action.setCheckable(True)
        action.setChecked(member in getattr(self._choices.display, field))
        action.setToolTip(tooltip(hint))
