"""Trying things out on the measure tokens, so that the test tokens stay unseen: weights, and sweeps of a setting."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.tokens import fingerprint
from workbench.store.project import Project
from workbench.study import scoring
from workbench.study.engine import Study
from workbench.study.evidence import error_rates
from workbench.study.memo import Memo
from workbench.study.recipe import Recipe, System, load_recipe
from workbench.study.record import Run
from workbench.study.statistics import Estimate


class WeightBench:
    """A run's enrol-trained models and measure tokens, ready to be scored under any weights."""

    def __init__(
        self, project: Project, run: Run, *, memo: Memo | None = None, progress: Progress | None = None
    ) -> None:
        if run.information is None:
            raise WorkbenchError(f"Run {run.id} measured no information, so it has no models to weight.")
        if run.fingerprint != fingerprint(project.tokens):
            raise WorkbenchError(f"The corpus has changed since run {run.id}. Run the study again to try weights.")
        self.run, self.trained = run, run.information.trained
        self.parts = run.information.parts
        self._rows = run.design.rows("measure")
        self._frames = Study(project, run.recipe, memo=memo, progress=progress).frames(self.trained.features)
        self.speaker: Ints = run.design.speaker[self._rows]
        self.unweighted: Bools = run.information.wrong_speaker[:, 0]

    def known_weights(self) -> dict[str, Floats]:
        """Those of the run's systems that are for these features."""
        alike = (outcome for outcome in self.run.outcomes if outcome.trained.features == self.trained.features)
        return {outcome.name: outcome.weights for outcome in alike if outcome.weights is not None}

    def wrong(self, weights: Floats, progress: Progress | None = None) -> Bools:
        """For each measure token. `weights` is (1 or speakers, parts)."""
        if not weights.any(axis=1).all():
            raise WorkbenchError("A row of weights is all zeros, which leaves nothing to compare.")
        scores = scoring.score_speakers(
            self.run.design, self._frames, self._rows, self.trained, weights, progress or Progress()
        )
        return np.asarray(scores.argmin(axis=1) != self.speaker)

    def recipe_with(self, name: str, weights: Floats) -> Recipe:
        """The run's recipe with one more system. Running it is what scores these weights on the test tokens."""
        recipe, rows = self.run.recipe, [tuple(row) for row in weights.tolist()]
        if name in recipe.systems and not recipe.systems[name].weights:
            raise WorkbenchError(f"The recipe has a system called {name} already. Choose another name.")
        given = rows[0] if len(rows) == 1 else dict(zip(self.run.design.speakers, rows, strict=True))
        system = System(features=self.trained.features, model=self.trained.model, weights=given)
        return replace(recipe, systems=recipe.systems | {name: system})


class Sweep(NamedTuple):
    system: str
    setting: str
    values: Sequence[float]
    error: Estimate  # on the measure tokens, as fractions
    trials: Sequence[int]


def sweep(
    project: Project,
    recipe: Recipe,
    setting: str,
    values: Sequence[float],
    *,
    system: str = "",
    memo: Memo | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """The error of one system, the first by default, for each value of a setting such as "model.codewords".

    It is trained on the enrol tokens alone, and unweighted: weights would have been fitted to the measure tokens.
    """
    system, memo, progress = system or next(iter(recipe.systems)), memo or Memo(), progress or Progress()
    if system not in recipe.systems:
        raise WorkbenchError(f"There is no system {system}; the recipe has {', '.join(recipe.systems)}.")
    alone = replace(recipe, systems={system: recipe.systems[system]}, information=system)
    recipes = {value: load_recipe(alone, {setting: value}) for value in sorted(set(values))}
    errors, trials = [], []
    for value, changed in recipes.items():
        progress.heading = f"{setting} = {value:g}"
        study = Study(project, changed, memo=memo, progress=progress)
        chosen = study.recipe.systems[system]
        if setting == "features.coefficients":  # fewer coefficients are some of the columns of more
            widest = replace(chosen.features, coefficients=max(values))
            columns = [widest.names().index(name) for name in chosen.features.names()]
            study.hold(chosen.features, [frames.take(columns, axis=1) for frames in study.frames(widest)])
        scores = study.score(study.train(chosen, "enrol"), "measure")
        speaker = study.design.speaker[study.design.rows("measure")]
        errors.append(error_rates(speaker, (scores.argmin(axis=1) != speaker)[:, None]))
        trials.append(len(speaker))
    return Sweep(system, setting, list(recipes), Estimate(*np.hstack(errors)), trials)
