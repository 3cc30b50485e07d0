"""The one computation behind every recipe: tokens, frames, models, scores."""

from collections.abc import Callable, Hashable, Sequence
from hashlib import blake2b
from typing import TypeVar

import msgspec
import numpy as np
from msgspec.structs import replace

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.tokens import Role, Token, fingerprint
from workbench.store.project import Project
from workbench.study import scoring
from workbench.study.calibrating import fit_calibrations, with_calibrations
from workbench.study.design import design_study
from workbench.study.information import measure_information
from workbench.study.kinds import AnyFeatures
from workbench.study.memo import Memo
from workbench.study.recipe import Recipe, System
from workbench.study.record import Information, Outcome, Run, Trained, save_run
from workbench.study.results import results
from workbench.study.split import has_words
from workbench.study.weightings import given_weights, raised_sine, ranked_weights

Value = TypeVar("Value")


def fitted(recipe: Recipe, tokens: Sequence[Token]) -> Recipe:
    """The recipe as it applies to these tokens."""
    rate, words = min(token.rate for token in tokens), has_words(tokens)
    try:
        systems = {name: replace(s, features=s.features.fitted(rate, words)) for name, s in recipe.systems.items()}
    except ValueError as error:
        raise WorkbenchError(f"The recipe does not suit tokens sampled at {rate:,} Hz: {error}.") from None
    return replace(recipe, systems=systems)


class Study:
    """A recipe applied to a project's tokens as they are now. Each step is computed once, and kept in `memo`."""

    def __init__(
        self, project: Project, recipe: Recipe, *, memo: Memo | None = None, progress: Progress | None = None
    ) -> None:
        self.project, self.memo, self.progress = project, memo or Memo(), progress or Progress()
        self.fingerprint = fingerprint(project.tokens)
        self.design, self.tokens = design_study(project, recipe)
        rate = min(token.rate for token in self.tokens)
        self.recipe = fitted(recipe, self.tokens)
        if any(system.features.rate > rate for system in recipe.systems.values()):
            note = f"Analysed at no more than {rate:,} Hz, the lowest sampling rate among the tokens."
            self.design = replace(self.design, notes=(*self.design.notes, note))
        layout = [getattr(self.design, name).tolist() for name in ("token", "speaker", "word", "role")]
        self._key = self.fingerprint, blake2b(msgspec.msgpack.encode(layout)).digest()
        self._held: dict[AnyFeatures, list[Floats]] = {}  # the set in use, even if it is too large for the memo

    def frames(self, features: AnyFeatures) -> list[Floats]:
        """For each row of the design."""
        if features not in self._held:
            self._held.clear()
            keys = [(token.digest, token.rate, token.endpoints) for token in self.tokens]
            known: dict[Hashable, Floats] = self.memo.find(features) or {}
            missing = {key: token for key, token in zip(keys, self.tokens, strict=True) if key not in known}
            computed = scoring.extract(self.project, list(missing.values()), features, self.progress)
            known = known | dict(zip(missing, computed, strict=True))
            self.memo.keep(features, known)
            self._held[features] = [known[key] for key in keys]
        return self._held[features]

    def hold(self, features: AnyFeatures, frames: list[Floats]) -> None:
        """Use these frames for those features, rather than computing them."""
        self._held = {features: frames}

    def train(self, system: System, *roles: Role) -> Trained:
        rows = self.design.rows(*roles)

        def train() -> Trained:
            frames = self.frames(system.features)
            return scoring.train(self.design, frames, rows, system.features, system.model, self.progress)

        return self._once(train, system.features, system.model, roles)

    def score(self, trained: Trained, role: Role, weights: Floats | None = None) -> Floats:
        """(tokens of that role, speakers)."""
        frames = self.frames(trained.features)
        return scoring.score_speakers(self.design, frames, self.design.rows(role), trained, weights, self.progress)

    def information(self, system: System) -> Information:
        def measure() -> Information:
            trained = self.train(system, "enrol")
            return measure_information(self.design, self.frames(system.features), trained, self.progress)

        return self._once(measure, "information", system.features, system.model)

    def weights(self, system: System) -> Floats | None:
        if system.weighting == "none":
            return given_weights(system, self.design.speakers)
        if system.weighting == "A":
            return raised_sine(len(system.features.parts()[0]))[None]
        return ranked_weights(system.weighting, self.design, self.information(system))

    def run(self) -> Run:
        systems, information, outcomes = self.recipe.systems, None, []
        for system in systems.values():
            given_weights(system, self.design.speakers)  # a mistake should be found before the long work
        for name, system in systems.items():
            self.progress.heading = name
            if name == self.recipe.information:
                information = self.information(system)
            trained = self.train(system, "enrol") if system.train == "enrol" else self.train(system, "enrol", "measure")
            weights = self.weights(system)
            scores, frames = self.score(trained, "test", weights), self.frames(system.features)
            lengths = np.array([len(frames[row]) for row in self.design.rows("test").tolist()], np.int32)
            outcomes.append(Outcome(name=name, trained=trained, weights=weights, scores=scores, lengths=lengths))
        self.progress.heading = ""
        return Run(
            recipe=self.recipe,
            design=self.design,
            information=information,
            outcomes=tuple(outcomes),
            fingerprint=self.fingerprint,
        )

    def _once(self, compute: Callable[[], Value], *settings: Hashable) -> Value:
        key = self._key, *settings
        value: Value = self.memo.find(key) or compute()
        self.memo.keep(key, value)
        return value


def run_study(project: Project, recipe: Recipe, *, memo: Memo | None = None, progress: Progress | None = None) -> Run:
    """Run a recipe on a project, and save the run in it."""
    if project.read_only:
        raise WorkbenchError(f"{project.path.name} is open read-only, so a run could not be saved in it.")
    study = Study(project, recipe, memo=memo, progress=progress)
    run = study.run()
    if recipe.calibrate:
        run = with_calibrations(run, fit_calibrations(project, run, run.outcomes, study.progress, study.frames))
    study.progress.stage("Saving")
    with project.together():
        # Saving would bring back the name and models of somebody who was erased meanwhile.
        if not set(run.design.speakers) <= set(project.speakers):
            raise WorkbenchError("A speaker was removed or renamed while the study ran. Run it again.")
        return save_run(project, run, {"results": [result._asdict() for result in results(run)]})
