"""The table of tokens."""

from collections.abc import Iterable
from itertools import chain
from random import Random
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    Qt,
)
from PySide6.QtGui import QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QTableView

from workbench.corpus.tokens import ROLES, Token
from workbench.gui.corpus.listing import Listing
from workbench.gui.corpus.row_list import ROOT, Index, RowList
from workbench.gui.widgets import tooltip

_DISPLAY, _TIP = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole
_FONT, _COLOUR = Qt.ItemDataRole.FontRole, Qt.ItemDataRole.ForegroundRole
_MOST_STRETCHES = 200  # Qt takes seconds over a selection in thousands of pieces
_MEASURED_ROWS = 100


class _Tokens(QAbstractTableModel):
    listing = Listing()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.listing.tokens)

    def columnCount(self, parent: Index = ROOT) -> int:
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


class TokenList(RowList):
    def __init__(self) -> None:
        super().__init__("Tokens", model := _Tokens())
        self._model = model
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        header = self.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        # A header that shares the selection asks about every selected row each time that it is painted.
        header.setSelectionModel(QItemSelectionModel(self._model, self))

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
        # At random, since a stride can fall in step with the rounds of a recording.
        sample = Random(0).sample(tokens, min(len(tokens), _MEASURED_ROWS))
        for number, column in enumerate(self.listing.columns):
            texts = ROLES if column.name == "role" else map(column.text, sample)
            widest = max(map(width, {column.name.title(), *texts}))
            self.setColumnWidth(number, (widest if column.name == "source" else min(widest, 16 * width("n"))) + 16)

    def _move_cursor(self, row: int) -> None:
        self.setAutoScroll(False)
        self.selectionModel().setCurrentIndex(self._model.index(row, 0), QItemSelectionModel.SelectionFlag.NoUpdate)
        self.setAutoScroll(True)

    def _highlighted(self) -> list[slice]:
        selection = self.selectionModel().selection()
        parts = (selection.at(number) for number in range(selection.size()))
        return [slice(*ends) for ends in sorted((part.top(), part.bottom() + 1) for part in parts)]

    def chosen(self) -> list[Token]:
        """The highlighted tokens, from the top down."""
        return list(chain.from_iterable(self.listing.tokens[rows] for rows in self._highlighted()))

    def choose(self, tokens: Iterable[Token], *, scroll: bool) -> None:
        row_of = self.listing.rows.get
        marked = np.zeros(len(self.listing.tokens) + 1, bool)
        marked[[row_of(token.id, -1) for token in tokens]] = True
        stretches = np.flatnonzero(np.diff(marked[:-1], prepend=False, append=False)).reshape(-1, 2)
        selection, last = QItemSelection(), len(self.listing.columns) - 1
        for start, stop in stretches.tolist() if len(stretches) <= _MOST_STRETCHES else ():
            selection.select(self._model.index(start, 0), self._model.index(stop - 1, last))
        with self.unannounced():
            self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if len(stretches) and scroll:
            self._move_cursor(first := int(stretches[0, 0]))
            self.scrollTo(self._model.index(first, max(0, self.columnAt(0))))
