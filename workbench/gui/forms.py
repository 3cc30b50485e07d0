"""Forms built from the fields of settings, which carry their own limits, titles and descriptions."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec import Struct, inspect
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QMenu, QPushButton, QSpinBox, QWidget

from workbench.gui.widgets import label, tooltip


class _TickList(QPushButton):
    """Some of several names, at least one."""

    def __init__(self, names: Sequence[str], changed: Callable[[object], object]) -> None:
        super().__init__()
        self.setMenu(QMenu(self))
        for name in names:
            self.menu().addAction(name).setCheckable(True)
        self.menu().triggered.connect(
            lambda: changed([tick.text() for tick in self.menu().actions() if tick.isChecked()])
        )

    def setValue(self, names: Sequence[str]) -> None:
        self.setText(f"{len(names)} chosen")
        for tick in self.menu().actions():
            tick.setChecked(tick.text() in names)


Editor = QCheckBox | QComboBox | QSpinBox | QDoubleSpinBox | _TickList


class _NumberBox(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 6).replace(self.locale().groupSeparator(), "")


def _editor(field: Any, changed: Callable[[object], object]) -> Editor | None:
    kind = field.type.type
    if names := field.type.extra_json_schema.get("examples"):
        return _TickList(names, changed)
    if isinstance(kind, inspect.BoolType):
        check = QCheckBox()
        check.toggled.connect(changed)
        return check
    if isinstance(kind, inspect.LiteralType):
        choice = QComboBox()
        choice.addItems([str(value) for value in kind.values])
        choice.currentIndexChanged.connect(lambda index: changed(kind.values[index]))
        return choice
    if not isinstance(kind, inspect.IntType | inspect.FloatType):
        return None
    box: Any = QSpinBox() if isinstance(kind, inspect.IntType) else _NumberBox(decimals=6)
    box.setRange(kind.ge or kind.gt or 0, 2**31 - 1 if kind.le is None else kind.le)
    if isinstance(kind, inspect.FloatType):
        box.setSingleStep(min(1, 10 ** math.floor(math.log10(field.default or box.maximum() / 10))))
    box.setKeyboardTracking(False)
    box.valueChanged.connect(changed)
    return box  # type: ignore[no-any-return]


class SettingsForm(QWidget):
    """Shows each titled field that is a number, a switch or a choice, and calls `changed(name, value)`."""

    def __init__(self, changed: Callable[[str, object], object]) -> None:
        super().__init__()
        self._changed = changed
        self._kind: type | None = None
        self.editors: dict[str, Editor] = {}
        self.form = QFormLayout(self, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.form.setContentsMargins(0, 0, 0, 0)
        self.form.setVerticalSpacing(3)

    def show_settings(self, settings: Struct) -> None:
        if type(settings) is not self._kind:
            self._build(type(settings))
        for name, editor in self.editors.items():
            value = getattr(settings, name)
            with QSignalBlocker(editor):
                if isinstance(editor, QCheckBox):
                    editor.setChecked(value)
                elif isinstance(editor, QComboBox):
                    editor.setCurrentText(str(value))
                else:
                    editor.setValue(value)

    def _build(self, kind: type) -> None:
        self._kind, self.editors = kind, {}
        while self.form.rowCount():
            self.form.removeRow(0)
        for field in inspect.type_info(kind).fields:  # type: ignore[attr-defined]
            about = getattr(field.type, "extra_json_schema", None) or {}
            if "title" not in about:
                continue
            editor = _editor(field, partial(self._changed, field.name))
            if editor:
                title = label(about["title"])
                title.setMinimumWidth(120)
                for widget in (title, editor):
                    widget.setToolTip(tooltip(about.get("description", "")))
                editor.setAccessibleName(about["title"])
                editor.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
                editor.installEventFilter(self)
                self.form.addRow(title, editor)
                self.editors[field.name] = editor

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling past a field must not change it."""
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False
