"""Giving a run's systems their calibrations, and keeping those that are made after the run."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.parallel import parallel_map
from workbench.core.progress import Progress
from workbench.corpus.tokens import Token
from workbench.dsp.frames import STEP_S
from workbench.dsp.screening import band_edge
from workbench.store.project import Project
from workbench.study import scoring
from workbench.study.calibration import Calibration, fit_calibration
from workbench.study.crossfit import cross_fit, in_pieces
from workbench.study.kinds import AnyFeatures
from workbench.study.recipe import System
from workbench.study.record import Outcome, Run, load_run

_SETTING = "calibrations"
_LEAST_SPEECH_S = (0.15, 0.8)
_BAND_SAMPLE = 600  # tokens


def tokens_of(project: Project, run: Run, rows: Sequence[int]) -> dict[int, Token]:
    """By row; a token that has been removed since the run is left out."""
    return {row: token for row in rows if (token := project.token(int(run.design.token[row])))}


def _band_hz(project: Project, tokens: Sequence[Token]) -> float:
    """The narrowest, so that nobody's own microphone is refused."""
    sample = sorted(tokens, key=lambda token: token.speaker)[:: -(-len(tokens) // _BAND_SAMPLE)]
    return min(parallel_map(lambda token: band_edge(project.read(token, 0, 3 * token.rate), token.rate), sample))


def fit_calibrations(
    project: Project,
    run: Run,
    outcomes: Sequence[Outcome],
    progress: Progress,
    frames_of: Callable[[AnyFeatures], scoring.Frames] | None = None,
) -> dict[str, Calibration]:
    """By system, but for those with no token to hold out. Systems that differ only in weights share their folds."""
    tokens = tokens_of(project, run, run.design.rows("enrol", "measure").tolist())
    if not tokens:
        return {}

    def extract(features: AnyFeatures) -> list[Floats]:
        found = dict(zip(tokens, scoring.extract(project, list(tokens.values()), features, progress), strict=True))
        return [found.get(row, np.empty(0)) for row in range(len(run.design.token))]

    alike: dict[AnyFeatures, dict[System, list[Outcome]]] = {}
    for outcome in outcomes:
        system = replace(run.recipe.systems[outcome.name], weighting="none", weights=())
        alike.setdefault(system.features, {}).setdefault(system, []).append(outcome)
    calibrations, band_hz = {}, _band_hz(project, list(tokens.values()))
    for features, systems in alike.items():
        design, frames = in_pieces(run.design, (frames_of or extract)(features), np.array(list(tokens)))
        least_s = float(np.clip(np.percentile(list(map(len, frames)), 5) * STEP_S / 2, *_LEAST_SPEECH_S))
        for system, group in systems.items():
            trials, lengths, truth = cross_fit(design, frames, system, [each.weights for each in group], progress)
            for outcome, distances in zip(group, trials, strict=False):
                calibration = fit_calibration(distances, lengths, truth, run.recipe.false_alarms)
                calibrations[outcome.name] = replace(
                    calibration, least_speech_s=least_s, band_hz=min(band_hz, features.rate / 2)
                )
    return calibrations


def with_calibrations(run: Run, calibrations: dict[str, Calibration]) -> Run:
    outcomes = [replace(each, calibration=each.calibration or calibrations.get(each.name)) for each in run.outcomes]
    return replace(run, outcomes=tuple(outcomes))


def keep_calibrations(project: Project, run: Run) -> None:
    """A saved run never changes, so they lie beside it. Those of deleted runs are dropped."""
    kept, alive = project.setting(_SETTING, {}), {str(info.id) for info in project.runs}
    kept.setdefault(str(run.id), {}).update(
        {outcome.name: msgspec.to_builtins(outcome.calibration) for outcome in run.outcomes if outcome.calibration}
    )
    project.set_setting(_SETTING, {key: value for key, value in kept.items() if key in alive})


def with_kept_calibrations(project: Project, run: Run) -> Run:
    kept = project.setting(_SETTING, {}).get(str(run.id), {})
    return with_calibrations(run, msgspec.convert(kept, dict[str, Calibration]))


def calibrated(project: Project, run: Run, system: str | None = None, *, progress: Progress | None = None) -> Run:
    """The run with a calibration for that system, or for all. It is made at first need, and kept if that is allowed."""
    run = with_kept_calibrations(project, run)
    wanted = [run.outcome(system)] if system else run.outcomes
    if lacking := [outcome for outcome in wanted if not outcome.calibration]:
        made = fit_calibrations(project, run, lacking, progress or Progress())
        if not made and len(lacking) == len(wanted):
            raise WorkbenchError(
                f"Run {run.id} cannot be calibrated, as that needs enrol or measure tokens to hold out: two of a word"
                " from each speaker, still in the project. Add some and run it again, or run the recipe best."
            )
        run = with_calibrations(run, made)
        if made and not project.read_only:
            keep_calibrations(project, run)
    return run


@contextmanager
def open_to_calibrate(path: Path, run_id: int | None) -> Iterator[tuple[Project, Run]]:
    """A project and its run. It is opened for changing only if a calibration may need keeping, and it can be."""
    with ExitStack() as stack:
        project = stack.enter_context(Project(path, read_only=True))
        run = with_kept_calibrations(project, load_run(project, run_id))
        if not all(outcome.calibration for outcome in run.outcomes):
            with suppress(WorkbenchError, OSError):
                project = stack.enter_context(Project(path))
        yield project, run
