"""What an import left out, and why."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from workbench.gui.session import Session
from workbench.gui.table_view import TableView
from workbench.gui.widgets import column, label
from workbench.report.tables import Table


class RemarksView(TableView):
    """Files and causes, of which the one picked is also shown in full."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid.horizontalHeader().setStretchLastSection(True)
        self.picked.connect(self._spell_out)

    def _spell_out(self, row: int) -> None:
        if self.table:
            self.caption.setText(": ".join(map(str, self.table.rows[row])))
            self.caption.show()


class ReportDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget, summary: str, tables: Sequence[Table]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import finished")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.views = [RemarksView(session) for _ in tables]
        for view, table in zip(self.views, tables, strict=True):
            view.show_table(table)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(label(summary), *self.views, buttons))
        self.resize(860, 200 + 160 * len(tables))
