"""A table on screen."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QTableView, QWidget

from workbench.gui.export_button import ExportButton
from workbench.gui.keys import Key, KeyBinder
from workbench.gui.session import Session
from workbench.gui.widgets import captioned, heading, label, tooltip
from workbench.report.tables import Table

Index = QModelIndex | QPersistentModelIndex
_EMPTY = Table("", "", (), ())
_ROOT = QModelIndex()
_ALWAYS_FITS = 14  # characters
_DISPLAY, _ALIGNMENT = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.TextAlignmentRole
_FONT, _TOOLTIP = Qt.ItemDataRole.FontRole, Qt.ItemDataRole.ToolTipRole


class _Model(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._bold = QFont()
        self._bold.setBold(True)
        self.show(_EMPTY)

    def show(self, table: Table) -> None:
        self.beginResetModel()
        self.table, self.rows = table, [*table.summary[::-1], *table.rows]  # means first, where they stay in view
        self._alignments = [
            (Qt.AlignmentFlag.AlignRight if table.is_numeric(column) else Qt.AlignmentFlag.AlignLeft)
            | Qt.AlignmentFlag.AlignVCenter
            for column in range(len(table.header))
        ]
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._alignments)

    def data(self, index: Index, role: int = _DISPLAY) -> object:
        if role == _DISPLAY:
            text = self.table.text(self.rows[index.row()][index.column()], index.column())
            return f" {text} " if index.column() else f"{text} "  # typing a name finds it in the first column
        if role == _ALIGNMENT:
            return self._alignments[index.column()]
        if role == _TOOLTIP:
            cell = self.rows[index.row()][index.column()]
            return tooltip(cell) if isinstance(cell, str) and len(cell) > _ALWAYS_FITS else None
        return self._bold if role == _FONT and index.row() < len(self.table.summary) else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self._alignments):
            return None
        name = self.table.header[section]
        if role == _DISPLAY:
            return f" {name} "
        if role == _ALIGNMENT:
            return self._alignments[section]
        return tooltip(self.table.hints.get(name, "")) if role == _TOOLTIP else None


class TableView(QWidget):
    """Shows a `Table` with its caption and an Export button."""

    picked = Signal(int, int)  # the row in `all_rows` and the column, by mouse or keyboard

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.table: Table | None = None
        self.title, self.caption = heading(), label(wrap=True)
        self.export = ExportButton(session, lambda: self.table, figure=False)
        self.grid = QTableView(showGrid=False, wordWrap=False)
        self.grid.setAlternatingRowColors(True)
        self.grid.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.grid.setTabKeyNavigation(False)
        self._model = _Model(self)
        self.grid.setModel(self._model)
        self.grid.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.grid.horizontalHeader().setHighlightSections(False)
        self.grid.verticalHeader().hide()
        self.grid.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        self.grid.selectionModel().currentChanged.connect(self._pick)
        KeyBinder(self.grid, [Key("Ctrl+C", "Copy the table", "copy_numbers")], self.export)
        self.setLayout(captioned(self.title, self.export, self.grid, self.caption))

    def show_table(self, table: Table | None) -> None:
        self.table, shown = table, table or _EMPTY
        self._model.show(shown)
        self.title.setText(shown.title)
        self.caption.setText(shown.caption)
        self.caption.setVisible(bool(shown.caption))
        self.export.setEnabled(table is not None)
        # Qt's own fitting asks Python for every role of every cell, which takes too long.
        sample, metrics = [shown.header, *shown.rows[:40], *shown.summary], self.fontMetrics()
        for column in range(len(shown.header)):
            longest = max((shown.text(row[column], column) for row in sample), key=len)
            # A long name must not push the numbers out of view.
            most = 620 if column == len(shown.header) - 1 else min(max(self.width() // 3, 130), 260)
            self.grid.setColumnWidth(column, min(round(1.12 * metrics.horizontalAdvance(longest)) + 20, most))

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid():
            place = index.row() - len(self._model.table.summary)
            self.picked.emit(place if place >= 0 else len(self._model.rows) - 1 - index.row(), index.column())
