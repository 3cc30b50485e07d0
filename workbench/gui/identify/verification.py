"""DET curves and the verification and open-set tables of the chosen run."""

from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from workbench.core.progress import Progress
from workbench.gui.chart_view import ChartView
from workbench.gui.session import Session
from workbench.gui.table_view import TableView
from workbench.gui.widgets import STRETCH, ask_for_folder, button, column, holder, notice, row
from workbench.report.charts import Chart
from workbench.report.tables import Table
from workbench.report.verification import det_chart, open_set_table, verification_items, verification_table
from workbench.study.record import Run
from workbench.study.verification import Trials, verify

_Found = tuple[list[Trials], Chart, Table, Table]


class VerificationTab(QWidget):
    """Nothing is computed until it is looked at, since it may have to calibrate."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._waiting: Run | None = None
        self._tried: list[Trials] = []
        self.message, self.curves = notice(), ChartView(session)
        self.figures, self.open_set = TableView(session), TableView(session)
        export = button("Export score files…", lambda: ask_for_folder(self, "Export score files", self._export))
        layout = row(self.curves, column(self.figures, self.open_set, row(STRETCH, export)))
        layout.setStretch(0, 4)
        layout.setStretch(1, 5)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.message)
        self._pages.addWidget(holder(layout))

    def show_run(self, run: Run | None) -> None:
        self._session.jobs.cancel(self)
        self._waiting, self._tried = run, []
        if self.isVisible():
            self._compute()

    def showEvent(self, event: QShowEvent) -> None:
        self._compute()

    def _compute(self) -> None:
        project, run = self._session.project, self._waiting
        if not (project and run):
            return

        def describe(progress: Progress) -> _Found:
            tried = verify(project, run, progress=progress)
            return tried, det_chart(tried), verification_table(tried), open_set_table(tried)

        self._say("Calibrating on held-out tokens and speakers. If you stop it, opening this tab again restarts it.")
        self._session.jobs.start("Verifying", describe, self._show, failed=self._say, key=self)

    def _say(self, text: str) -> None:
        self.message.setText(text)
        self._pages.setCurrentIndex(0)

    def _show(self, found: _Found) -> None:
        self._waiting, self._tried = None, found[0]
        self._pages.setCurrentIndex(1)
        self.curves.show_chart(found[1])
        self.figures.show_table(found[2])
        self.open_set.show_table(found[3])

    def _export(self, folder: Path) -> None:
        tried, session = self._tried, self._session

        def export(progress: Progress) -> list[Path]:
            from workbench.report.export import export_items

            return export_items(verification_items(tried), folder, tried, progress=progress)

        session.jobs.start(
            "Exporting", export, lambda files: session.message.emit(f"Wrote {len(files)} files to {folder}")
        )
