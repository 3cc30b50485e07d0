"""The recipe to run, and its settings."""

from typing import Any, get_args

import msgspec
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGroupBox, QScrollArea, QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.settings import title_of
from workbench.gui.forms import SettingsForm
from workbench.gui.session import Session
from workbench.gui.widgets import STRETCH, Choice, ask_for_files, button, column, holder, label, row
from workbench.study.kinds import AnyFeatures, AnyModel
from workbench.study.recipe import Recipe, built_in_recipes, load_recipe

_ALL = "all systems"
_SETTING = "recipe"
_KINDS = {
    section: {title_of(kind): kind.__struct_config__.tag for kind in get_args(kinds)}
    for section, kinds in (("features", AnyFeatures), ("model", AnyModel))
}


class RecipeEditor(QWidget):
    """What the user sets is kept in the project."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.recipe = load_recipe("enhancement")
        self.choice = Choice("Recipe", lambda: self._reset(self.choice.currentText()))
        self.scope = Choice("Settings of", self._show)
        self.description, self.problem = label(wrap=True), label(wrap=True)
        self.problem.setStyleSheet("color: #D55E00")
        self.forms = {section: SettingsForm(self._setter(section)) for section in ("", "split", *_KINDS)}
        self.kinds = {section: self._kind_choice(section) for section in _KINDS}
        groups = [
            _group("Model", self.kinds["model"], self.forms["model"]),
            _group("Features", self.kinds["features"], self.forms["features"]),
            _group("Split", self.forms["split"], self.forms[""]),
        ]
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFrameShape(QScrollArea.Shape.NoFrame)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(holder(column(*groups, STRETCH)))
        tools = row(
            button("Defaults", lambda: self._reset(self.recipe.name)),
            button("Load TOML…", lambda: ask_for_files(self, "Load a recipe", "Recipes (*.toml)", self._load)),
        )
        layout = column(
            row("Recipe", self.choice, STRETCH),
            self.description,
            row("Settings of", self.scope, STRETCH),
            scroll,
            self.problem,
            tools,
        )
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        session.project_changed.connect(self._recall)
        self._recall()

    @property
    def system(self) -> str:
        """The one whose settings are on show."""
        return list(self.recipe.systems)[max(0, self.scope.currentIndex() - 1)]

    def use(self, recipe: Recipe) -> None:
        self._adopt(recipe)
        if (project := self._session.project) and not project.read_only:
            tree = msgspec.to_builtins(recipe)
            # Rows of weights by name would outlive a speaker's erasure.
            tree["systems"] = {name: s for name, s in tree["systems"].items() if not isinstance(s["weights"], dict)}
            self._session.change("", lambda project, _: project.set_setting(_SETTING, tree))

    def _recall(self) -> None:
        saved = self._session.project and self._session.project.setting(_SETTING)
        try:
            self._adopt(msgspec.convert(saved, Recipe))
        except msgspec.ValidationError:
            self._adopt(load_recipe("enhancement"))

    def _adopt(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.choice.fill(dict.fromkeys([*built_in_recipes(), recipe.name]), recipe.name)
        self.scope.fill([_ALL, *recipe.systems])
        self._show()

    def _reset(self, name: str) -> None:
        self.use(load_recipe(name if name in built_in_recipes() else "enhancement"))

    def _load(self, paths: list[Any]) -> None:
        self._session.jobs.start("", lambda _: load_recipe(paths[0]), self.use)

    def _kind_choice(self, section: str) -> Choice:
        choice = Choice(section, lambda: self._setter(section)("kind", _KINDS[section][choice.currentText()]))
        return choice

    def _setter(self, section: str) -> Any:
        def set_value(name: str, value: object) -> None:
            scope = ("systems", self.system) if section in _KINDS and self.scope.currentIndex() else ()
            try:
                self.use(load_recipe(self.recipe, {(*scope, *filter(None, [section]), name): value}))
            except WorkbenchError as error:
                self._show(str(error))

        return set_value

    def _show(self, problem: str = "") -> None:
        system = self.recipe.systems[self.system]
        self.description.setText(self.recipe.description)
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.forms[""].show_settings(self.recipe)
        self.forms["split"].show_settings(self.recipe.split)
        for section, choice in self.kinds.items():
            choice.fill(_KINDS[section], getattr(system, section).title)
            self.forms[section].show_settings(getattr(system, section))
        self.changed.emit()


def _group(title: str, *widgets: QWidget) -> QGroupBox:
    group = QGroupBox(title)
    group.setLayout(column(*widgets))
    return group
