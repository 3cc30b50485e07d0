"""The live weight editor. It scores the measure tokens; scoring the test tokens is a step of its own."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QSplitter, QStackedLayout, QWidget

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.gui.errors.bars import WeightBars
from workbench.gui.jobs import Job
from workbench.gui.session import Session
from workbench.gui.table_view import TableView
from workbench.gui.widgets import STRETCH, Choice, ask_for_files, button, column, confirm, holder, notice, row
from workbench.report.error_tables import trial_table
from workbench.report.information_charts import parts_axis
from workbench.report.tables import Table
from workbench.study.saved_weights import save_weights, saved_names, saved_weights
from workbench.study.trials import WeightBench
from workbench.study.weight_files import read_weights

_EQUAL = "equal weights"


class WeightEditor(QWidget):
    KEYS = WeightBars.KEYS
    tested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.bench: WeightBench | None = None
        self.weights: Floats = np.ones((1, 1))
        self._asked_for: object = None
        self._preparing: Job | None = None
        session.jobs.changed.connect(self._notice_cancel)
        self._busy = self._behind = False
        self.start, self.speaker = Choice("Start from", self._start_over), Choice("Speaker", self._show_row)
        self.start.textActivated.connect(lambda: self._start_over())  # picking the same again resets the bars
        self.name = QLineEdit(placeholderText="Name", maxLength=60)
        self.name.setMaximumWidth(140)
        self.bars, self.table, self.message = WeightBars(session), TableView(session), notice()
        self.bars.edited.connect(self._rescore)
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(self.bars)
        splitter.addWidget(self.table)
        splitter.setSizes([580, 340])
        tools = row(
            "Start from",
            self.start,
            self.speaker,
            button(
                "Import…",
                lambda: ask_for_files(self, "Import weights", "Tables (*.csv *.tsv *.txt *.xlsx)", self._import),
            ),
            STRETCH,
            self.name,
            button("Save", self._save, "Keep these weights in the project under this name."),
            button("Score test tokens…", self._ask_to_test, "Make a new run with these weights as one more system."),
        )
        body = column(tools, splitter)
        body.setStretch(1, 1)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.message)
        self._pages.addWidget(holder(body))

    def refresh(self) -> None:
        session = self._session
        project, run = session.project, session.run
        if not (project and run) or run is self._asked_for:
            return
        self._asked_for, self._preparing, self.bench = run, None, None
        self._say("Preparing the measure tokens…")

        def prepare(progress: Progress) -> WeightBench:
            return WeightBench(project, run, memo=session.memo, progress=progress)

        self._preparing = session.jobs.start("Weight editor", prepare, self._ready, failed=self._say, key=self)

    def _notice_cancel(self) -> None:
        if self._preparing and self._preparing.progress.cancelled:
            self._preparing = self._asked_for = None
            self._say("Cancelled. Leave this view and come back to try again.")

    def _say(self, text: str) -> None:
        self.message.setText(text)
        self._pages.setCurrentIndex(0)

    def _ready(self, bench: WeightBench) -> None:
        self.bench, self._busy = bench, False
        self._pages.setCurrentIndex(1)
        self._list_starts()
        self._start_over()

    def _list_starts(self, pick: str | None = None) -> None:
        assert self.bench and self._session.project
        names = [_EQUAL, *self.bench.known_weights(), *saved_names(self._session.project, self.bench.parts)]
        self.start.fill(dict.fromkeys(names), pick)

    def _start_over(self) -> None:
        bench, project, name = self.bench, self._session.project, self.start.currentText()
        assert bench and project
        if name in saved_names(project, bench.parts):
            self._edit(saved_weights(project, name, bench.run.design.speakers))
            self.name.setText(name)
        else:
            self._edit(bench.known_weights().get(name, np.ones((1, len(bench.parts)))))

    def _edit(self, weights: Floats) -> None:
        assert self.bench
        self.weights = weights.astype(float)
        self.speaker.fill(self.bench.run.design.speakers if len(weights) > 1 else ["everybody"])
        self.speaker.setVisible(len(weights) > 1)
        self._show_row()
        self._rescore()

    def _show_row(self) -> None:
        assert self.bench
        title = f"Weights for {self.speaker.currentText()}"
        self.bars.edit(self.weights[self.speaker.currentIndex()], parts_axis(self.bench.run), title)

    def _rescore(self) -> None:
        """While one scoring runs, further edits wait and are then scored as one."""
        bench, weights = self.bench, self.weights.copy()
        self._behind = self._busy
        if bench and not self._busy:
            self._busy = True
            self._session.jobs.start(
                "",
                lambda progress: trial_table(bench, weights, progress),
                self._scored,
                failed=lambda message: self._scored(Table("errors", "", (), (), message)),
                key=self,
            )

    def _scored(self, table: Table) -> None:
        self._busy = False
        self.table.show_table(table)
        if self._behind:
            self._rescore()

    def _import(self, paths: list[Path]) -> None:
        if bench := self.bench:
            self.name.setText(paths[0].stem.removeprefix("weights_"))
            self._session.jobs.start(
                "", lambda _: read_weights(paths[0], bench.parts, bench.run.design.speakers), self._edit
            )

    def _checked_name(self) -> str:
        assert self.bench
        name = self.name.text().strip()
        if not name:
            self.name.setFocus()
            raise WorkbenchError("Give the weights a name first.")
        self.bench.recipe_with(name, self.weights)
        return name

    def _save(self) -> None:
        assert self.bench
        name, weights, parts, speakers = (
            self._checked_name(),
            self.weights.copy(),
            self.bench.parts,
            self.bench.run.design.speakers,
        )
        self._session.change(
            "",
            lambda project, _: save_weights(project, name, weights, parts, speakers),
            lambda _: self._list_starts(name),
        )

    def _ask_to_test(self) -> None:
        assert self.bench
        recipe = self.bench.recipe_with(self._checked_name(), self.weights)

        def test() -> None:
            self._save()
            self._session.run_recipe(recipe, self.tested.emit)

        question = "Score the test tokens with these weights?\n\n"
        question += "Do it once: weights that are tuned after seeing the test result will look better than they are."
        confirm(self, question, "Score test tokens", test)
