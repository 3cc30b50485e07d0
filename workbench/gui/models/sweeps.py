"""One setting at several values."""

import re
from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.core.progress import Progress
from workbench.gui.display import Display
from workbench.gui.session import Session
from workbench.gui.widgets import Choice, button, column, row
from workbench.report.charts import Chart
from workbench.report.error_charts import sweep_chart
from workbench.study.recipe import Recipe
from workbench.study.trials import sweep

_INTRODUCTION = "A sweep tries each value on the measure tokens, and never touches the test tokens."
SWEEPS = {
    "Codebook size": ("model.codewords", "2 4 8 16 32 64"),
    "Mixture components": ("model.components", "2 4 8 16 32 64"),
    "Coefficients": ("features.coefficients", "4 7 10 13 16 19"),
    "Enrol tokens per model": ("split.enrol_tokens", "1 2 3 4"),
}


class Sweeps(QWidget):
    def __init__(self, session: Session, chosen: Callable[[], tuple[Recipe, str]]) -> None:
        """`chosen` gives the recipe and the name of the system to sweep."""
        super().__init__()
        self._session, self._chosen = session, chosen
        self.setting, self.values = Choice("Setting", self._suggest), QLineEdit(placeholderText="Values")
        self.values.returnPressed.connect(self.sweep)
        self.display = Display(session, _INTRODUCTION)
        session.project_changed.connect(lambda: self.display.present(_INTRODUCTION))
        self.setLayout(column(row(self.setting, self.values, button("Sweep", self.sweep)), self.display))

    def refresh(self) -> None:
        recipe, name = self._chosen()
        sections = {
            "model": recipe.systems[name].model,
            "features": recipe.systems[name].features,
            "split": recipe.split,
        }
        before = self.setting.currentText()
        self.setting.fill(
            title for title, (key, _) in SWEEPS.items() if hasattr(sections[key.split(".")[0]], key.split(".")[1])
        )
        if self.setting.currentText() != before:
            self._suggest()

    def _suggest(self) -> None:
        self.values.setText(SWEEPS[self.setting.currentText()][1])

    def sweep(self) -> None:
        project, memo, (recipe, system) = self._session.project, self._session.memo, self._chosen()
        key, words = SWEEPS[self.setting.currentText()][0], re.findall(r"[^\s,;]+", self.values.text())
        if not (project and words and all(word.isdecimal() for word in words)):
            self.display.present("Type the values to try as whole numbers, such as 8 16 32.")
            return

        def curve(progress: Progress) -> Chart:
            return sweep_chart(
                sweep(project, recipe, key, list(map(int, words)), system=system, memo=memo, progress=progress)
            )

        self.display.compute(curve, "Sweep")
