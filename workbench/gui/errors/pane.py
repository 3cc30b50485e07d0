"""The chosen run's errors and weights."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from workbench.core.arrays import Bools
from workbench.gui.errors.editor import WeightEditor
from workbench.gui.errors.mistakes import Mistakes
from workbench.gui.gallery import GROUP, GalleryPane, Picker, View
from workbench.gui.session import Session
from workbench.gui.widgets import column
from workbench.report import error_charts as charts
from workbench.report import error_tables as tables
from workbench.study.evidence import each_speaker, trials_of
from workbench.study.record import Run
from workbench.study.results import contests, overall_decisions
from workbench.study.weightings import MEANINGS


def _has_contests(run: Run) -> bool:
    return len(list(contests(run))) > 1


SYSTEM = Picker("System", lambda run: {name: name for name in run.recipe.systems}, MEANINGS)
RIVAL = Picker(
    "Beside", lambda run: {name: name for name in list(run.recipe.systems)[1:] or run.recipe.systems}, MEANINGS
)
WEIGHTING = Picker("Weighting", lambda run: {o.name: o.name for o in run.outcomes if o.weights is not None}, MEANINGS)
LABEL = Picker("Label", lambda run: {name: name for name in run.design.token_labels | run.design.speaker_labels})
_TABLES_OF_TOKENS = ("Table", "Labels")
VIEWS = (
    View("Table", "Speakers by systems. Click a cell to hear its errors.", tables.errors_table),
    View("Rates", "Each system's error, with its uncertainty.", charts.error_rates_chart, (GROUP,)),
    View("Tests", "Which differences are more than noise.", tables.comparisons, (GROUP,)),
    View("Speakers", "Each speaker's error under two systems.", charts.speaker_errors_chart, (RIVAL,)),
    View("Confusions", "Who is taken for whom. Click a cell to hear it.", charts.confusion_chart, (SYSTEM,)),
    View(
        "Labels", "Errors by word, session or any label. Click a cell to hear them.", tables.errors_by_label, (LABEL,)
    ),
    View("Populations", "Errors by sex and number of candidates.", tables.population_table, (), _has_contests),
    View("Curve", "How error grows with the number of candidates.", charts.population_chart, (), charts.has_curve),
    View("Weights", "The weights as a table.", tables.weights_table, (WEIGHTING,), WEIGHTING.options),
    View("Shapes", "The weighting functions.", charts.weighting_chart, (WEIGHTING,), WEIGHTING.options),
    View("Editor", "Try weights of your own on the measure tokens.", None, (), lambda run: run.information),
)


class ErrorsPane(GalleryPane):
    KEYS = WeightEditor.KEYS

    def __init__(self, session: Session) -> None:
        super().__init__(session, VIEWS)
        self.mistakes, self.editor = Mistakes(session), WeightEditor(session)
        self.gallery.layout().addWidget(self.editor)  # type: ignore[union-attr]
        self.editor.hide()
        self.editor.tested.connect(lambda: self.gallery.show_view("Tests"))
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(self.gallery)
        splitter.addWidget(self.mistakes)
        splitter.setSizes([420, 190])
        self.body.setLayout(column(splitter))
        self.gallery.view_changed.connect(self._view_changed)
        self.gallery.display.table_view.picked.connect(self._cell_picked)
        self.gallery.display.table_view.grid.clicked.connect(self._reopen_mistakes)
        self.gallery.display.chart_view.clicked.connect(self._chart_clicked)

    def show_run(self, run: Run) -> None:
        super().show_run(run)
        if run.recipe.populations and _has_contests(run) and self.gallery.view.title == "Table":
            self.gallery.show_view("Populations")

    def shut_down(self) -> None:
        self.mistakes.player.close()

    def _view_changed(self) -> None:
        self.mistakes.hide()
        self.editor.setVisible(self.gallery.view.make is None)
        if self.gallery.view.make is None:
            self.editor.refresh()

    def _reopen_mistakes(self) -> None:
        """A second click on the same cell picks nothing new."""
        self.mistakes.setVisible(self.gallery.view.title in _TABLES_OF_TOKENS)

    def _cell_picked(self, row: int, column: int) -> None:
        run = self.session.run
        if not run or self.gallery.view.title not in _TABLES_OF_TOKENS:
            return
        among: Bools
        if self.gallery.view.title == "Table":
            group = [*each_speaker(run.design), *tables.summary_groups(run.design)][row]
            name, among = group.name, trials_of(run.design, run.design.rows("test"), group)
        else:
            values, tokens = tables.label_values(run, self.gallery.value(LABEL))
            name, among = f"{self.gallery.value(LABEL)} {values[row]}", tokens[row]
        self.mistakes.show_among(run, run.outcomes[max(0, column - 2)], among, name)

    def _chart_clicked(self, _panel: int, x: float, y: float) -> None:
        run = self.session.run
        if not run or self.gallery.view.title != "Confusions":
            return
        outcome, names = run.outcome(self.gallery.value(SYSTEM)), run.design.speakers
        found = overall_decisions(run, outcome)
        if found.wrong.any():  # with many speakers a cell is too small to hit, so the nearest error counts
            nearest = np.where(found.wrong, np.hypot(found.decided - x, found.speaker - y), np.inf).argmin()
            speaker, decided = found.speaker[nearest], found.decided[nearest]
            among = (found.speaker == speaker) & (found.decided == decided)
            self.mistakes.show_among(
                run, outcome, among, f"{names[speaker]} taken for {names[decided]}", interval=False
            )
