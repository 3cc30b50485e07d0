"""What the lists of speakers and tokens have in common."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QTableView

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


class RowList(QTableView):
    """Close rows that are chosen whole."""

    picked = Signal()  # by the user

    def __init__(self, name: str, model: QAbstractTableModel) -> None:
        super().__init__()
        self._announcing = True
        model.setParent(self)
        self.setModel(model)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.selectionModel().selectionChanged.connect(self._announce)

    def paintEvent(self, event: QPaintEvent) -> None:
        # Called from Python, Qt keeps the GIL; otherwise each cell's data would wait its turn behind the workers.
        super().paintEvent(event)

    def _announce(self) -> None:
        if self._announcing:
            self.picked.emit()

    @contextmanager
    def unannounced(self) -> Iterator[None]:
        self._announcing = False
        try:
            yield
        finally:
            self._announcing = True
