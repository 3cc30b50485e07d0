"""The channel check: does a system still know the speakers when the microphone is another?"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from workbench.core.arrays import Floats, Ints
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.tokens import Role, Token
from workbench.dsp import degrading
from workbench.store.project import Project
from workbench.study import scoring
from workbench.study.calibrating import tokens_of
from workbench.study.kinds import AnyFeatures
from workbench.study.nidd import measure_nidd
from workbench.study.record import Design, Run

NOISE_LEVELS_DB = (30.0, 20.0, 10.0)
Channel = Callable[[Token, Floats], Floats]


class Condition(NamedTuple):
    name: str
    errors: dict[str, int]  # by system
    trials: int
    nidd: Floats | None  # the mean over speakers for each part, where the run measured information

    @property
    def short_name(self) -> str:
        return self.name.removeprefix("noise, ").removesuffix(" SNR").partition(" microphone")[0].removesuffix(" band")


def _random(token: Token) -> np.random.Generator:
    return np.random.default_rng(token.id)


def channels(noise_db: Sequence[float]) -> dict[str, Channel | None]:
    def filtered(response: degrading.Response | None, token: Token, samples: Floats) -> Floats:
        return degrading.through(samples, token.rate, response or degrading.random_response(_random(token)))

    def noisy(snr_db: float, token: Token, samples: Floats) -> Floats:
        return degrading.with_noise(samples, token.rate, snr_db, _random(token))

    if not all(-30 <= level <= 120 for level in noise_db):
        raise WorkbenchError("Each signal-to-noise ratio must be from −30 to 120 dB.")
    return {
        "as recorded": None,
        "telephone band": partial(filtered, degrading.TELEPHONE),
        "muffled microphone": partial(filtered, degrading.MUFFLED),
        "thin microphone": partial(filtered, degrading.THIN),
        "random microphones": partial(filtered, None),
    } | {f"noise, {level:g} dB SNR": partial(noisy, level) for level in noise_db}


def _still_there(project: Project, run: Run, role: Role) -> tuple[Design, list[Token], Ints]:
    """A design of that role's tokens alone, the tokens, and all its rows."""
    tokens = tokens_of(project, run, run.design.rows(role).tolist())
    labels = {name: getattr(run.design, name)[list(tokens)] for name in ("token", "speaker", "word", "role")}
    return replace(run.design, **labels), list(tokens.values()), np.arange(len(tokens))


def check_channels(
    project: Project, run: Run, noise_db: Sequence[float] = NOISE_LEVELS_DB, *, progress: Progress | None = None
) -> list[Condition]:
    """Models and weights stay as they are. Errors come from the test tokens, information from the measure tokens."""
    progress = progress or Progress()
    design, tokens, rows = _still_there(project, run, "test")
    measure_design, measure_tokens, measure_rows = _still_there(project, run, "measure")
    if not tokens:
        raise WorkbenchError(f"The test tokens of run {run.id} are no longer in the project.")

    def under(name: str, channel: Channel | None) -> Condition:
        @cache
        def frames(features: AnyFeatures) -> list[Floats]:
            return scoring.extract(project, tokens, features, progress, channel)

        progress.heading, errors, nidd = name, {}, None
        for outcome in run.outcomes:
            trained = outcome.trained
            scores = scoring.score_speakers(design, frames(trained.features), rows, trained, outcome.weights, progress)
            errors[outcome.name] = int((scores.argmin(axis=1) != design.speaker).sum())
        if run.information and measure_tokens:
            trained = run.information.trained
            measured = scoring.extract(project, measure_tokens, trained.features, progress, channel)
            scores = scoring.speakers_left_out(measure_design, measured, measure_rows, trained, progress)
            nidd = np.ma.masked_invalid(measure_nidd(scores, measure_design.speaker)[0]).mean(axis=0).filled(np.nan)
        return Condition(name, errors, len(tokens), nidd)

    conditions = [under(*pair) for pair in channels(noise_db).items()]
    progress.heading = ""
    return conditions
