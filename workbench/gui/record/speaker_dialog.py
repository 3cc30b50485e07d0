"""Adding a speaker, or changing what is noted about one."""

from collections.abc import Callable, Collection

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from workbench.corpus.labels import clean
from workbench.corpus.tokens import Speaker
from workbench.gui.widgets import Choice, label

_SEXES = {"": "Not given", "f": "Female", "m": "Male"}


class SpeakerDialog(QDialog):
    def __init__(
        self, parent: QWidget, speaker: Speaker | None, taken: Collection[str], then: Callable[[Speaker], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Speaker" if speaker else "Add a speaker")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._old, self._taken = speaker, set() if speaker else {name.casefold() for name in taken}
        speaker = speaker or Speaker(name="")
        self.name = QLineEdit(speaker.name, placeholderText="A name or a code")
        self.name.setEnabled(self._old is None)
        self.sex = Choice("Sex", lambda: None)
        self.sex.fill(_SEXES.values(), _SEXES.get(speaker.sex))
        self.notes = QPlainTextEdit(speaker.notes, tabChangesFocus=True, placeholderText="Age, dialect, a cold…")
        self.consent = QLineEdit(speaker.consent, placeholderText="What they agreed to, and when")
        self.problem = label()
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        form = QFormLayout(self)
        for title, field in (
            ("&Name", self.name),
            ("&Sex", self.sex),
            ("N&otes", self.notes),
            ("&Consent", self.consent),
        ):
            form.addRow(title, field)
        form.addRow(self.problem)
        form.addRow(self.buttons)
        self.resize(440, 280)
        self.name.textChanged.connect(self._check)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: then(self.speaker))
        self._check()

    @property
    def speaker(self) -> Speaker:
        return Speaker(
            name=self._old.name if self._old else clean(self.name.text()),
            sex=list(_SEXES)[self.sex.currentIndex()],
            notes=self.notes.toPlainText(),
            consent=self.consent.text().strip(),
        )

    def _check(self) -> None:
        taken = self.speaker.name.casefold() in self._taken
        self.problem.setText("There is a speaker of that name already." if taken else "")
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(bool(self.speaker.name) and not taken)
