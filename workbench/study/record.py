"""A run: the unchanging record of a recipe, the tokens it used and what came out; and how it is stored."""

from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from workbench.core.arrays import Array, Bools, Floats, Ints
from workbench.core.errors import WorkbenchError
from workbench.core.text import counted
from workbench.corpus.tokens import ROLES, Role
from workbench.models.base import Parameters
from workbench.store.project import Project
from workbench.study.calibration import Calibration
from workbench.study.kinds import AnyFeatures, AnyModel
from workbench.study.recipe import Recipe


class Design(Struct, frozen=True, kw_only=True, eq=False):
    """Who said what in which role. A *row* is a place in the arrays here, one for each token used."""

    rule: str  # how the roles were given, in words
    notes: tuple[str, ...]  # what was left out, and why
    speakers: tuple[str, ...]
    speaker_labels: dict[str, tuple[str, ...]]  # "sex", and other labels that are constant within each speaker
    token_labels: dict[str, tuple[str, ...]]  # the other labels, for each row
    words: tuple[str, ...]  # ("",) where each speaker has one model
    cells: Ints  # (speakers, words): the number of that model, or −1
    sources: tuple[str, ...]
    token: Ints  # ids
    speaker: Ints
    word: Ints
    role: Ints  # places in ROLES

    def rows(self, *roles: Role) -> Ints:
        return np.flatnonzero(np.isin(self.role, [ROLES.index(role) for role in roles]))

    @property
    def sexes(self) -> tuple[str, ...]:
        return self.speaker_labels["sex"]

    @property
    def in_words(self) -> str:
        counts = ", ".join(f"{len(self.rows(role)):,} {role}" for role in ROLES)
        words = f", {counted(len(self.words), 'word')}" if any(self.words) else ""
        return f"{counted(len(self.speakers), 'speaker')}{words}. Split: {self.rule} ({counts})."


class Trained(Struct, frozen=True, kw_only=True, eq=False):
    """A model for each cell of a design."""

    features: AnyFeatures
    model: AnyModel
    parameters: Parameters


class Information(Struct, frozen=True, kw_only=True, eq=False):
    """What each part of the features does for each speaker, on the measure tokens. NaN is undefined."""

    trained: Trained  # on the enrol tokens
    variances: Floats  # of each column over the enrol frames
    scores: Floats  # (measure tokens, speakers), with all parts
    wrong_speaker: Bools  # (measure tokens, 1 + parts): with all parts, then without each
    wrong_word: Bools | None  # likewise; None without words
    nidd: Floats  # (speakers, parts)
    nidd_error: Floats  # its standard error over tokens
    nidd_shift: Floats  # (speakers, speakers, parts): what becomes of the second's NIDD without the first's tokens

    @property
    def parts(self) -> list[str]:
        return self.trained.features.parts()[0]


class Outcome(Struct, frozen=True, kw_only=True, eq=False):
    """One system on the test tokens."""

    name: str
    trained: Trained
    weights: Floats | None  # (1 or speakers, parts), before each row is divided by its mean
    scores: Floats  # (test tokens, speakers); the least wins, and infinity is a speaker without that word
    lengths: Ints  # of each test token, in frames
    calibration: Calibration | None = None  # see `calibrated`


class Run(Struct, frozen=True, kw_only=True, eq=False):
    id: int = 0
    recipe: Recipe  # as it applied to the corpus
    design: Design
    information: Information | None
    outcomes: tuple[Outcome, ...]
    fingerprint: str  # of the corpus as it was

    def outcome(self, system: str) -> Outcome:
        for outcome in self.outcomes:
            if outcome.name == system:
                return outcome
        raise WorkbenchError(f"Run {self.id} has no system {system}; it has {', '.join(self.recipe.systems)}.")


def _described(value: object, place: str, arrays: dict[int, tuple[str, Array]]) -> Any:
    """As JSON. Each array goes into `arrays`, named after the first place where it stands."""
    if isinstance(value, np.ndarray):
        return {"array": arrays.setdefault(id(value), (place, value))[0]}
    if isinstance(value, Run | Design | Trained | Information | Outcome):
        value = msgspec.structs.asdict(value)
    elif isinstance(value, tuple) and value and isinstance(value[0], Outcome):
        return [_described(item, f"{place}/{number}", arrays) for number, item in enumerate(value)]
    if isinstance(value, dict):
        return {key: _described(item, f"{place}/{key}".lstrip("/"), arrays) for key, item in value.items()}
    return msgspec.to_builtins(value)


def save_run(project: Project, run: Run, summary: dict[str, Any]) -> Run:
    """An array is stored once, however many systems share it."""
    found: dict[int, tuple[str, Array]] = {}
    details, arrays = _described(run, "", found), dict(found.values())
    summary = summary | {"recipe": run.recipe.name, "fingerprint": run.fingerprint}
    return msgspec.structs.replace(run, id=project.save_run(summary, details, arrays, speakers=run.design.speakers))


def load_run(project: Project, run_id: int | None = None) -> Run:
    """The latest by default."""
    ids = [run.id for run in project.runs]
    if not ids:
        raise WorkbenchError(f"{project.path.name} has no runs yet. Make one with `workbench run`.")
    if run_id is not None and run_id not in ids:
        raise WorkbenchError(f"{project.path.name} has no run {run_id}; it has {', '.join(map(str, ids))}.")
    run_id = ids[-1] if run_id is None else run_id
    details, arrays = project.load_run(run_id)
    try:
        return msgspec.convert(
            details | {"id": run_id}, Run, dec_hook=lambda _, value: value and arrays[value["array"]]
        )
    except (msgspec.ValidationError, KeyError) as error:
        raise WorkbenchError(f"Run {run_id} of {project.path.name} is damaged: {error}") from None
