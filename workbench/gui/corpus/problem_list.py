"""What the health check found. Choosing a problem narrows the list to its tokens."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from workbench.corpus.health import Problem


class ProblemList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.problems: Sequence[Problem] = ()
        self.setAccessibleName("Problems")
        self.setWordWrap(True)
        self.setSpacing(2)
        self.setAlternatingRowColors(True)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def chosen(self) -> Problem | None:
        items = self.selectedItems()
        return self.problems[self.row(items[0])] if items else None

    def show_problems(self, problems: Sequence[Problem]) -> None:
        """The choice stays with its problem for as long as any of that is left."""
        chosen, self.problems = self.chosen, problems
        with QSignalBlocker(self):
            self.clear()
            for problem in problems:
                self.addItem(item := QListWidgetItem(problem.message))
                if chosen and chosen.kind == problem.kind and set(chosen.token_ids) & set(problem.token_ids):
                    self.setCurrentItem(item)
