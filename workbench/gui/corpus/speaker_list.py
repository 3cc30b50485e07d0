"""The table of speakers. Its first row stands for everybody."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QHeaderView, QTableView

from workbench.core.text import counted
from workbench.corpus.tokens import Speaker
from workbench.gui.corpus.row_list import ROOT, Index, RowList
from workbench.gui.widgets import tooltip

_WHOLE_ROW = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows
_HEADINGS = ("Speaker", "Sex", "Tokens")


class _Speakers(QAbstractTableModel):
    speakers: Sequence[tuple[Speaker, int]] = ()
    in_focus = ""

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.speakers) + 1

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        shown = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return _HEADINGS[section] if shown else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not index.row():
            if role != Qt.ItemDataRole.DisplayRole:
                return None
            total = sum(count for _, count in self.speakers)
            named = sum(bool(speaker.name) for speaker, _ in self.speakers)
            return (f"All ({counted(named, 'speaker')})", "", f"{total:,}")[index.column()]
        speaker, count = self.speakers[index.row() - 1]
        if role == Qt.ItemDataRole.DisplayRole:
            return (speaker.name or "(no speaker)", speaker.sex, f"{count:,}")[index.column()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip("\n".join(filter(None, [speaker.notes, speaker.consent and f"Consent: {speaker.consent}"])))
        if role == Qt.ItemDataRole.FontRole and speaker.name and speaker.name == self.in_focus:
            font = QFont()
            font.setBold(True)
            return font
        return None


class SpeakerList(RowList):
    def __init__(self) -> None:
        super().__init__("Speakers", model := _Speakers())
        self._model = model
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        header = self.horizontalHeader()
        header.setSectionsClickable(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for number, widest in ((1, "Sex"), (2, "1,000,000")):
            self.setColumnWidth(number, self.fontMetrics().horizontalAdvance(widest) + 14)

    @property
    def chosen(self) -> str | None:
        """None for everybody."""
        rows = self.selectionModel().selectedRows()
        return self._model.speakers[rows[0].row() - 1][0].name if rows and rows[0].row() else None

    def choose(self, name: str | None) -> None:
        names = [None, *(speaker.name for speaker, _ in self._model.speakers)]
        index = self._model.index(names.index(name) if name in names else 0, 0)
        with self.unannounced():  # not selectRow, which heeds whatever keys are down
            self.selectionModel().setCurrentIndex(index, _WHOLE_ROW)

    def show_speakers(self, speakers: Sequence[tuple[Speaker, int]]) -> None:
        if speakers != self._model.speakers:
            chosen, place = self.chosen, self.verticalScrollBar().value()
            self._model.beginResetModel()
            self._model.speakers = speakers
            self._model.endResetModel()
            self.choose(chosen)
            self.verticalScrollBar().setValue(place)

    def mark(self, name: str) -> None:
        """Show whom the other panes are about."""
        self._model.in_focus = name
        self.viewport().update()
