"""Setting a study up and running it."""

from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.gui.display import Display
from workbench.gui.gallery import advise_to_begin
from workbench.gui.models.history import History
from workbench.gui.models.settings import RecipeEditor
from workbench.gui.models.sweeps import Sweeps
from workbench.gui.pane import Pane
from workbench.gui.session import Session
from workbench.gui.widgets import button, column, holder, row
from workbench.report.charts import Chart
from workbench.report.setup import filter_bank_chart, split_table, variances_chart
from workbench.report.tables import Table
from workbench.study.engine import Study, fitted


class ModelsPane(Pane):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.editor = RecipeEditor(session)
        self.run_button = button("Run study", self.run, "Train and score in the background, and save the run.")
        self.split, self.filter_bank, self.variances = (Display(session) for _ in range(3))
        self.history, self.sweeps = History(session), Sweeps(session, lambda: (self.editor.recipe, self.editor.system))
        self._split_of: tuple[object, object, object] = (None, None, None)  # it is slow with many tokens
        self.tabs = QTabWidget()
        for title, display in (("Split", self.split), ("Filter bank", self.filter_bank), ("Variances", self.variances)):
            page = QWidget()
            page.setLayout(column(display))
            self.tabs.addTab(page, title)
        self.tabs.addTab(self.history, "Runs")
        self.tabs.addTab(self.sweeps, "Sweep")
        settings = holder(column(self.editor, self.run_button))
        settings.setFixedWidth(310)
        self.body.setLayout(row(settings, self.tabs))
        self.history.recipe_wanted.connect(self.editor.use)
        self.watch(
            self.editor.changed,
            self.tabs.currentChanged,
            session.tokens_changed,
            session.runs_changed,
            session.run_changed,
        )

    def run(self) -> None:
        self.run_button.setFocus()  # a number that is still being typed counts
        recipe = self.editor.recipe

        def show_results() -> None:
            if self.isVisible() and self.tabs.currentWidget() not in (self.history, self.sweeps):
                self.session.pane_requested.emit("Information" if recipe.information else "Errors")

        self.session.run_recipe(recipe, show_results)

    def refresh(self) -> None:
        if advise_to_begin(self):
            return
        self.show_body()
        session = self.session
        project, run, recipe, system = session.project, session.run, self.editor.recipe, self.editor.system
        assert project

        def split(_: Progress) -> Table:
            return split_table(Study(project, recipe).design)

        def show_split() -> None:
            tokens, shown_recipe, speakers = self._split_of
            if tokens is not session.tokens or shown_recipe != recipe or speakers != project.speakers:
                self._split_of = session.tokens, recipe, dict(project.speakers)
                self.split.compute(split)

        def filter_bank(_: Progress) -> Chart:
            return filter_bank_chart(fitted(recipe, project.tokens).systems[system].features)

        def variances(_: Progress) -> Chart:
            if not run:
                raise WorkbenchError("Run the study to see the variance of each coefficient.")
            return variances_chart(run)

        updates = (
            show_split,
            lambda: self.filter_bank.compute(filter_bank),
            lambda: self.variances.compute(variances),
            self.history.refresh,
            self.sweeps.refresh,
        )
        updates[self.tabs.currentIndex()]()
