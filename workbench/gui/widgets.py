"""Small pieces that every pane uses. None of them reads users' text as markup."""

import html
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from PySide6.QtCore import QSettings, QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFileDialog,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QWidget,
)

STRETCH = None


def label(text: str = "", *, wrap: bool = False) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(wrap)
    widget.setText(text)
    return widget


def notice(text: str = "") -> QLabel:
    """A message in place of content."""
    widget = label(text, wrap=True)
    widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    widget.setContentsMargins(12, 0, 12, 0)
    return widget


def heading(text: str = "") -> QLabel:
    widget = label(text, wrap=True)
    font = widget.font()
    font.setBold(True)
    widget.setFont(font)
    return widget


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so make it markup that shows `text` as it is."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def button(text: str, action: Callable[[], object], hint: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.setToolTip(tooltip(hint))
    widget.clicked.connect(lambda: action())
    return widget


def _box(direction: QBoxLayout.Direction, items: Iterable[QWidget | QLayout | str | None]) -> QBoxLayout:
    box = QBoxLayout(direction)
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(label(item) if isinstance(item, str) else item)
    return box


def row(*items: QWidget | QLayout | str | None) -> QBoxLayout:
    """Side by side; a string becomes a label and STRETCH takes up the slack."""
    return _box(QBoxLayout.Direction.LeftToRight, items)


def column(*items: QWidget | QLayout | str | None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items)


def captioned(title: QWidget, tool: QWidget, content: QWidget, caption: QWidget) -> QBoxLayout:
    top = row(title, tool)
    top.setStretch(0, 1)
    layout = column(top, content, caption)
    layout.setStretch(1, 1)
    layout.setContentsMargins(0, 0, 0, 0)
    return layout


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    layout.setContentsMargins(0, 0, 0, 0)
    widget.setLayout(layout)
    return widget


class Choice(QComboBox):
    """A list to pick from, which keeps the user's pick when it is filled anew."""

    def __init__(self, name: str, changed: Callable[[], object], options: Iterable[str] = ()) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(280)
        self.setMaxVisibleItems(24)
        self.fill(options)
        self.currentIndexChanged.connect(lambda: changed())

    def fill(self, options: Iterable[str], pick: str | None = None) -> None:
        """Does not call `changed`."""
        pick = self.currentText() if pick is None else pick
        with QSignalBlocker(self):
            self.clear()
            self.addItems(list(options))
            self.setCurrentIndex(max(0, self.findText(pick)))


def _message(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "Speaker Workbench", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def tell(parent: QWidget, text: str) -> None:
    _message(parent, QMessageBox.Icon.Warning, text).open()


def confirm(parent: QWidget, question: str, verb: str, then: Callable[[], object]) -> None:
    box = _message(parent, QMessageBox.Icon.Question, question)
    box.addButton(verb, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: then())
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.open()


def _file_dialog(parent: QWidget, title: str, chosen: Callable[[list[Path]], object]) -> QFileDialog:
    def accepted() -> None:
        QSettings().setValue("folder", dialog.directory().absolutePath())
        chosen([Path(name) for name in dialog.selectedFiles()])

    dialog = QFileDialog(parent, title, str(QSettings().value("folder", "")))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(accepted)
    return dialog


def ask_to_save(
    parent: QWidget,
    title: str,
    name: str,
    formats: Mapping[str, str],
    then: Callable[[Path], object],
    *,
    replaces: bool = True,
) -> None:
    """`formats` maps an ending such as ".csv" to its description; `name` has no ending."""
    dialog = _file_dialog(parent, title, lambda paths: then(paths[0]))
    endings = {f"{description} (*{ending})": ending for ending, description in formats.items()}
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replaces)
    dialog.setNameFilters(list(endings))
    dialog.setDefaultSuffix(next(iter(formats)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(endings[chosen]))
    dialog.selectFile(name)
    dialog.open()


def ask_for_files(
    parent: QWidget, title: str, name_filter: str, then: Callable[[list[Path]], object], *, several: bool = False
) -> None:
    dialog = _file_dialog(parent, title, then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([*filter(None, [name_filter]), "All files (*)"])
    dialog.open()


def ask_for_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, lambda paths: then(paths[0]))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()
