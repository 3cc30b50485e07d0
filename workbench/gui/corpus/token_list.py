"""The table of tokens."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QTableView

from workbench.corpus.tokens import Token
from workbench.gui.corpus.listing import Listing
from workbench.gui.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DISPLAY, _TIP = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole
_FONT, _COLOUR = Qt.ItemDataRole.FontRole, Qt.ItemDataRole.ForegroundRole
_MOST_STRETCHES = 200  # Qt takes seconds over a selection in thousands of pieces
_MEASURED_ROWS = 100


def plain_rows(table: QTableView, name: str) -> None:
    """Close rows that are chosen whole."""
    table.setAccessibleName(name)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
    table.setTabKeyNavigation(False)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.verticalHeader().hide()
    table.verticalHeader().setMinimumSectionSize(1)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 4)
    table.horizontalHeader().setHighlightSections(False)
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)


class _Tokens(QAbstractTableModel):
    listing = Listing()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.listing.tokens)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.listing.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY and orientation == Qt.Orientation.Horizontal and section < len(self.listing.columns):
            name = self.listing.columns[section].name
            return name[:1].upper() + name[1:]
        return None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _FONT, _COLOUR, _TIP):
            return None
        token = self.listing.tokens[index.row()]
        if role == _DISPLAY:
            return self.listing.columns[index.column()].text(token)
        if role == _TIP:
            cells = ((column.name, column.text(token)) for column in self.listing.columns)
            return tooltip("\n".join(f"{name}: {text}" for name, text in cells if text))
        if not token.excluded:
            return None
        if role == _COLOUR:
            return QGuiApplication.palette().brush(QPalette.ColorRole.PlaceholderText)
        font = QFont()
        font.setStrikeOut(True)
        return font


class TokenList(QTableView):
    picked = Signal()  # by the user

    def __init__(self) -> None:
        super().__init__()
        self._model = _Tokens(self)
        self._by_program = False
        self.setModel(self._model)
        plain_rows(self, "Tokens")
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        header = self.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        # A header that shares the selection asks about every selected row each time that it is painted.
        header.setSelectionModel(QItemSelectionModel(self._model, self))
        self.selectionModel().selectionChanged.connect(lambda: self._by_program or self.picked.emit())

    @property
    def listing(self) -> Listing:
        return self._model.listing

    def show_listing(self, listing: Listing) -> None:
        new_columns = [column.name for column in listing.columns] != [column.name for column in self.listing.columns]
        was_empty, place = not self.listing.tokens, self.verticalScrollBar().value()
        current = self.currentIndex().row()
        self._model.beginResetModel()
        self._model.listing = listing
        self._model.endResetModel()
        if new_columns or was_empty:
            self._fit_columns()
        self._move_cursor(min(current, len(listing.tokens) - 1))
        self.verticalScrollBar().setValue(place)

    def _fit_columns(self) -> None:
        tokens, width = self.listing.tokens, self.fontMetrics().horizontalAdvance
        sample = tokens[:: max(1, len(tokens) // _MEASURED_ROWS)]
        for number, column in enumerate(self.listing.columns):
            widest = max(map(width, {column.name.title(), *map(column.text, sample)}))
            self.setColumnWidth(number, (widest if column.name == "source" else min(widest, 16 * width("n"))) + 16)

    def _move_cursor(self, row: int) -> None:
        self.setAutoScroll(False)
        self.selectionModel().setCurrentIndex(self._model.index(row, 0), QItemSelectionModel.SelectionFlag.NoUpdate)
        self.setAutoScroll(True)

    def chosen(self) -> list[Token]:
        """The highlighted tokens, from the top down."""
        selection = self.selectionModel().selection()
        parts = (selection.at(number) for number in range(selection.size()))
        rows = {row for part in parts for row in range(part.top(), part.bottom() + 1)}
        return [self.listing.tokens[row] for row in sorted(rows)]

    def choose(self, tokens: Iterable[Token], *, scroll: bool) -> None:
        rows = sorted(self.listing.rows[token.id] for token in tokens if token.id in self.listing.rows)
        stretches = [[row for _, row in run] for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0])]
        selection, last = QItemSelection(), len(self.listing.columns) - 1
        for stretch in stretches if len(stretches) <= _MOST_STRETCHES else ():
            selection.select(self._model.index(stretch[0], 0), self._model.index(stretch[-1], last))
        self._by_program = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._by_program = False
        if rows and scroll:
            self._move_cursor(rows[0])
            self.scrollTo(self._model.index(rows[0], max(0, self.columnAt(0))))
