"""What is done and what is missing: the sitting's prompts, and the grid of speakers by words."""

from collections import Counter
from collections.abc import Callable

from natsort import natsorted
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from workbench.corpus.sittings import count_takes
from workbench.gui.record.prompter import FREE, Prompter
from workbench.gui.widgets import STRETCH, Choice, column, label, row, tooltip
from workbench.report.palette import COLOURS

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_DONE, _PARTLY, _BAD = (QColor(f"#50{COLOURS[number][1:]}") for number in (2, 1, 5))


class _Cells(QAbstractTableModel):
    """Cells are worked out when they are drawn, so a table of any size costs the same."""

    def __init__(
        self, parent: QWidget, cell: Callable[[int, int], tuple[str, QColor | None]], *, centred: bool
    ) -> None:
        super().__init__(parent)
        self._cell, self._centred = cell, centred
        self.rows: list[str] = []
        self.columns: list[str] = []

    def fill(self, rows: list[str], columns: list[str]) -> None:
        if (rows, columns) != (self.rows, self.columns):
            self.beginResetModel()
            self.rows, self.columns = rows, columns
            self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        text = (self.columns if orientation == Qt.Orientation.Horizontal else self.rows)[section]
        return tooltip(text) if role == Role.ToolTipRole else text

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter if self._centred else None
        if role not in (Role.DisplayRole, Role.BackgroundRole, Role.ToolTipRole):
            return None
        text, colour = self._cell(index.row(), index.column())
        return colour if role == Role.BackgroundRole else tooltip(text) if role == Role.ToolTipRole else text


def _plain(view: QTableView, cells: _Cells, name: str) -> None:
    view.setModel(cells)
    view.setAccessibleName(name)
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 6)
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)


class PromptList(QTableView):
    def __init__(self, prompter: Prompter) -> None:
        super().__init__()
        self._prompter = prompter
        self._shown: object = None
        self.cells = _Cells(self, self._cell, centred=False)
        self.cells.fill([], ["Prompt", "Take"])
        _plain(self, self.cells, "Prompts")
        self.setFixedWidth(270)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setHighlightSections(False)
        self.pressed.connect(lambda index: prompter.move_to(index.row()))
        prompter.changed.connect(self.refresh)

    def refresh(self) -> None:
        sitting, index = self._prompter.sitting, self._prompter.index
        self.setVisible(self._prompter.mode != FREE)
        if sitting is not self._shown:
            self._shown = sitting
            self.cells.fill(
                [str(number + 1) for number in range(len(sitting.slots) if sitting else 0)], self.cells.columns
            )
        if index is None:
            self.clearSelection()
        elif [index] != [chosen.row() for chosen in self.selectionModel().selectedRows()]:
            self.selectRow(index)
            self.scrollTo(self.cells.index(index, 0), QTableView.ScrollHint.PositionAtCenter)
        self.viewport().update()

    def _cell(self, row: int, column: int) -> tuple[str, QColor | None]:
        sitting = self._prompter.sitting
        if not sitting or row >= len(sitting.slots):
            return "", None
        slot = sitting.slots[row]
        if column == 0:
            return slot.text, None
        if slot in self._prompter.checking:
            return "checking…", None
        if sitting.is_done(slot):
            kept = next(token for token in sitting.takes[slot] if not token.excluded)
            return ("✓ kept" if kept.label("fault") else "✓ good"), _DONE
        return (
            (f"✗ {sitting.takes[slot][-1].label('fault') or 'excluded'}", _BAD) if slot in sitting.takes else ("", None)
        )


class Coverage(QWidget):
    def __init__(self, prompter: Prompter) -> None:
        super().__init__()
        self._prompter = prompter
        self._counts: Counter[tuple[str, str]] = Counter()
        self._wanted: Counter[str] = Counter()
        self.scope = Choice("Sessions", self.refresh, ["This session", "All sessions"])
        self.summary = label()
        self.cells, self.view = _Cells(self, self._cell, centred=True), QTableView()
        _plain(self.view, self.cells, "Speakers by prompts")
        self.view.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.view.verticalHeader().setMaximumWidth(160)
        self.view.horizontalHeader().setDefaultSectionSize(self.fontMetrics().horizontalAdvance("  rubout  "))
        self.view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        layout = column(row(self.scope, self.summary, STRETCH), self.view)
        layout.setContentsMargins(0, 4, 0, 0)
        self.setLayout(layout)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        sitting, session = self._prompter.sitting, self._prompter.session
        if not (sitting and session.project and self.isVisible()):
            return
        one_session = self.scope.currentIndex() == 0
        self._counts = count_takes(session.tokens, sitting.session if one_session else None)
        self._wanted = Counter(slot.text for slot in sitting.slots) if one_session else Counter()
        self.cells.fill(natsorted(filter(None, session.project.speakers)), list(dict.fromkeys(sitting.script.prompts)))
        lacking = len(self.cells.rows) * sum(self._wanted.values()) - sum(
            min(count, self._wanted[text]) for (speaker, text), count in self._counts.items() if speaker
        )
        missing = f"Good takes of those wanted in session {sitting.session}; {lacking:,} missing."
        self.summary.setText(missing if one_session else "Tokens in use.")
        self.view.viewport().update()

    def _cell(self, row: int, column: int) -> tuple[str, QColor | None]:
        text = self.cells.columns[column]
        count, wanted = self._counts[self.cells.rows[row], text], self._wanted[text]
        colour = None if not count else _DONE if count >= wanted else _PARTLY
        return (f"{count}/{wanted}" if wanted else str(count)), colour
