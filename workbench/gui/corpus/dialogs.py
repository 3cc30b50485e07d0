"""The questions that editing asks."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.text import counted
from workbench.corpus.labels import clean, standard_name, standard_value
from workbench.corpus.tokens import Token
from workbench.gui.corpus.listing import natural
from workbench.gui.widgets import label

_MOST_SUGGESTIONS = 1000


class _Question(QDialog):
    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(400)
        self.note = label(wrap=True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def lay_out(self, *rows: tuple[str, QWidget]) -> None:
        form = QFormLayout(self)
        for title, widget in rows:
            form.addRow(title, widget)
        form.addRow(self.note)
        form.addRow(self.buttons)


def _entry(suggestions: Iterable[str] = (), text: str = "") -> QComboBox:
    box = QComboBox(editable=True)
    box.setCompleter(None)  # type: ignore[arg-type]  # it would turn "s1" into "s10"
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(24)
    _suggest(box, suggestions, text)
    return box


def _suggest(box: QComboBox, suggestions: Iterable[str], text: str) -> None:
    box.clear()
    box.addItems(list(suggestions)[:_MOST_SUGGESTIONS])
    box.setEditText(text)


class RelabelDialog(_Question):
    def __init__(
        self,
        parent: QWidget,
        tokens: Sequence[Token],
        corpus: Sequence[Token],
        names: Iterable[str],
        then: Callable[[str, str], object],
    ) -> None:
        super().__init__(parent, f"Relabel {counted(len(tokens), 'token')}", "Relabel")
        self._tokens, self._corpus, self._then = tokens, corpus, then
        self.name, self.text = _entry(["speaker", "word", "session", *names], "word"), _entry()
        self.lay_out(("&Label", self.name), ("&New text", self.text))
        self.name.currentTextChanged.connect(self._offer)
        self._offer()
        self.text.setFocus()

    def _offer(self) -> None:
        name = standard_name(self.name.currentText())
        present = {token.label(name) for token in self._tokens}
        known = list({token.label(name): None for token in self._corpus})[:_MOST_SUGGESTIONS]
        self.note.setText("Choose a label or type a new one. Empty text removes it.")
        _suggest(self.text, sorted(filter(None, known), key=natural), min(present) if len(present) == 1 else "")
        self.go.setEnabled(bool(name))

    def accept(self) -> None:
        name = standard_name(self.name.currentText())
        try:
            text = standard_value(name, self.text.currentText())
            if name == "sex":
                raise WorkbenchError("sex belongs to a speaker; set it in the menu under Sex")
            if name == "speaker" and not text:
                raise WorkbenchError("a token needs a speaker")
        except WorkbenchError as error:
            self.note.setText(f"Not changed: {error}.")
        else:
            self._then(name, text)
            super().accept()


class RenameDialog(_Question):
    def __init__(self, parent: QWidget, old: str, names: Iterable[str], then: Callable[[str], object]) -> None:
        super().__init__(parent, "Rename a speaker", "Rename")
        self._old, self._names = old, set(names)
        self.name = _entry(sorted(self._names - {old, ""}, key=natural), old)
        self.lay_out(("Speaker", label(old or "(no speaker)")), ("&New name", self.name))
        self.name.currentTextChanged.connect(self._check)
        self.accepted.connect(lambda: then(clean(self.name.currentText())))
        self._check()

    def _check(self) -> None:
        name = clean(self.name.currentText())
        self.go.setEnabled(name not in ("", self._old))
        self.note.setText(f"{name} exists, so the two will become one." if name in self._names - {self._old} else "")


class EraseDialog(_Question):
    def __init__(self, parent: QWidget, names: Iterable[str], chosen: str, then: Callable[[str], object]) -> None:
        super().__init__(parent, "Erase a speaker for good", "Erase for good")
        self.name = QComboBox()
        self.name.addItems(sorted(filter(None, names), key=natural))
        self.name.currentIndexChanged.connect(lambda index: self.go.setEnabled(index >= 0))
        self.name.setCurrentIndex(self.name.findText(chosen))
        self.go.setEnabled(self.name.currentIndex() >= 0)
        self.go.setAutoDefault(False)
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setDefault(True)
        self.note.setText(
            "Their audio, name and notes, and every run that they are in, are taken out of the project file.\n\n"
            "This cannot be undone, and neither can any earlier edit or deletion afterwards. "
            "Source recordings, exports and copies of the project are not touched."
        )
        self.lay_out(("&Speaker", self.name))
        self.accepted.connect(lambda: then(self.name.currentText()))
