"""The project's runs: their settings, and two of them side by side."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.tokens import fingerprint
from workbench.gui.display import Display
from workbench.gui.session import Session
from workbench.gui.table_view import TableView
from workbench.gui.widgets import STRETCH, Choice, button, column, confirm, row
from workbench.report.history import history_table
from workbench.report.setup import settings_table, side_by_side
from workbench.report.tables import Table
from workbench.study.record import load_run


class History(QWidget):
    recipe_wanted = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._ids: list[int] = []
        self.runs, self.details = TableView(session), Display(session)
        self.runs.grid.setSelectionBehavior(self.runs.grid.SelectionBehavior.SelectRows)
        self.runs.picked.connect(self._pick)
        self.other = Choice("Beside", self._show_details)
        self._buttons = [button("Use its settings", self._reuse), button("Delete…", self._ask_to_delete)]
        layout = column(self.runs, row("Beside", self.other, STRETCH, *self._buttons), self.details)
        layout.setStretch(0, 2)
        layout.setStretch(2, 3)
        self.setLayout(layout)

    def refresh(self) -> None:
        session = self._session
        runs, tokens = session.project.runs[::-1] if session.project else (), session.tokens
        self.other.fill(["nothing", *(f"run {run.id}" for run in runs if not session.run or run.id != session.run.id)])
        for each in self._buttons:
            each.setEnabled(session.run is not None)
        session.jobs.start("", lambda _: history_table(runs, fingerprint(tokens)), self._show_runs, key=self)
        self._show_details()

    def _show_runs(self, table: Table) -> None:
        self._ids = [int(str(run[0])) for run in table.rows]
        self.runs.show_table(table)
        if self._session.run and self._session.run.id in self._ids:
            self.runs.grid.selectRow(self._ids.index(self._session.run.id))

    def _pick(self, place: int, _column: int) -> None:
        if not self._session.run or self._session.run.id != self._ids[place]:
            self._session.select_run(self._ids[place])

    def _show_details(self) -> None:
        project, run, other = self._session.project, self._session.run, self.other.currentText().partition(" ")[2]

        def describe(_: Progress) -> Table:
            if not (project and run):
                raise WorkbenchError("No study has been run yet.")
            return side_by_side(load_run(project, int(other)), run) if other else settings_table(run)

        self.details.compute(describe)

    def _reuse(self) -> None:
        if self._session.run:
            self.recipe_wanted.emit(self._session.run.recipe)

    def _ask_to_delete(self) -> None:
        if run := self._session.run:
            question = f"Delete run {run.id}? The tokens stay, and its recipe can be run again."
            confirm(
                self,
                question,
                "Delete",
                lambda: self._session.change("", lambda project, _: project.delete_run(run.id)),
            )
