"""A place for a chart or a table that is worked out in the background."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget

from workbench.core.progress import Progress
from workbench.gui.chart_view import ChartView
from workbench.gui.session import Session
from workbench.gui.table_view import TableView
from workbench.gui.widgets import notice
from workbench.report.charts import Chart
from workbench.report.tables import Table


class Display(QStackedWidget):
    def __init__(self, session: Session, message: str = "") -> None:
        super().__init__()
        self._session = session
        self.chart_view, self.table_view, self.message = ChartView(session), TableView(session), notice(message)
        for widget in (self.message, self.table_view, self.chart_view):
            self.addWidget(widget)
        self.shown: Chart | Table | str = message

    def compute(self, make: Callable[[Progress], Chart | Table], title: str = "") -> None:
        """If `make` raises a WorkbenchError, its message is shown instead."""
        self._session.jobs.start(title, make, self.present, failed=self.present, key=self)

    def present(self, content: Chart | Table | str) -> None:
        self._session.jobs.cancel(self)
        self.shown = content
        if isinstance(content, Chart):
            self.setCurrentWidget(self.chart_view)
            self.chart_view.show_chart(content)
        elif isinstance(content, Table):
            self.table_view.show_table(content)
            self.setCurrentWidget(self.table_view)
        else:
            self.message.setText(content)
            self.setCurrentWidget(self.message)
