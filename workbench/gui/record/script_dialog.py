"""Choosing, typing or loading the prompts, and how often they are asked."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QPlainTextEdit, QSpinBox, QWidget

from workbench.core.errors import WorkbenchError
from workbench.corpus.scripts import BUILT_IN, Script, built_in_prompts, look_like_words, parse_prompts
from workbench.corpus.text_files import read_text
from workbench.gui.jobs import Jobs
from workbench.gui.widgets import STRETCH, Choice, ask_for_files, button, column, label, row

_OWN = "Your own"
_MAX_BYTES = 2_000_000


def _load(path: Path) -> tuple[str, ...]:
    if path.stat().st_size > _MAX_BYTES:
        raise WorkbenchError(f"{path.name} is larger than {_MAX_BYTES // 10**6} MB, the limit for a list of prompts.")
    return parse_prompts(read_text(path))


class ScriptDialog(QDialog):
    def __init__(self, parent: QWidget, jobs: Jobs, script: Script, then: Callable[[Script], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Script")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._jobs = jobs
        self._lists = {title: built_in_prompts(name) for title, name in BUILT_IN.items()}
        self._guessing = False  # whether the kind follows the prompts; not once it has been chosen
        self.list = Choice("List", self._list_chosen, [*BUILT_IN, _OWN])
        self.text = QPlainTextEdit("\n".join(script.prompts), tabChangesFocus=True)
        self.text.setAccessibleName("Prompts")
        self.text.setPlaceholderText("One prompt on each line, in any script")
        self.kind = Choice("Kind", self._describe, ["Words (text-dependent)", "Sentences (text-independent)"])
        self.rounds = QSpinBox(minimum=1, maximum=1000, value=script.rounds)
        self.rounds.setAccessibleName("Rounds")
        self.order = Choice("Order", self._describe, ["In rotation", "In random order"])
        self.protocol = QCheckBox(
            "The thesis's protocol: ten rounds in session 1, two random rounds in sessions 2 to 9"
        )
        self.summary = label(wrap=True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        load = button("Load…", lambda: ask_for_files(self, "Load prompts", "Text (*.txt)", self._load))
        load.setAutoDefault(False)
        top = row("Prompts", self.list, load, STRETCH)
        how = row(self.kind, "Rounds", self.rounds, self.order, STRETCH)
        self.setLayout(column(top, self.text, how, self.protocol, self.summary, self.buttons))
        self.resize(600, 560)
        self.kind.setCurrentIndex(not script.words)
        self.order.setCurrentIndex(script.order == "random")
        self.protocol.setChecked(script.thesis_protocol)
        self._typed()
        self._guessing = script.words == look_like_words(script.prompts)
        self.kind.activated.connect(lambda: setattr(self, "_guessing", False))
        self.text.textChanged.connect(self._typed)
        self.rounds.valueChanged.connect(self._describe)
        self.protocol.toggled.connect(self._describe)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: then(self.script))
        self.finished.connect(lambda: jobs.cancel(self))

    @property
    def script(self) -> Script:
        return Script(
            prompts=parse_prompts(self.text.toPlainText()),
            words=self.kind.currentIndex() == 0,
            rounds=self.rounds.value(),
            order="random" if self.order.currentIndex() else "rotation",
            thesis_protocol=self.protocol.isChecked(),
        )

    def _load(self, paths: list[Path]) -> None:
        self._jobs.start("", lambda _: _load(paths[0]), self._show_prompts, failed=self.summary.setText, key=self)

    def _list_chosen(self) -> None:
        self._show_prompts(self._lists.get(self.list.currentText(), ()))

    def _show_prompts(self, prompts: tuple[str, ...]) -> None:
        self._guessing = True
        self.text.setPlainText("\n".join(prompts))

    def _typed(self) -> None:
        prompts = self.script.prompts
        self.list.fill([*BUILT_IN, _OWN], next((title for title in BUILT_IN if self._lists[title] == prompts), _OWN))
        if self._guessing and prompts and (words := look_like_words(prompts)) != self.script.words:
            self.kind.setCurrentIndex(not words)
            self.rounds.setValue(10 if words else 1)
        self._describe()

    def _describe(self) -> None:
        script, usable = self.script, True
        self.rounds.setEnabled(not script.thesis_protocol)
        self.order.setEnabled(not script.thesis_protocol)
        try:
            script.check()
            where = "session 1" if script.thesis_protocol else "each session"
            self.summary.setText(
                f"{script.describe('1')}: {len(script.prompts) * script.plan('1')[0]:,} takes in {where}."
            )
        except WorkbenchError as error:
            self.summary.setText(str(error))
            usable = False
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(usable)
