"""NIDD, NIER and NRER: what is lost when a part of the features is left out (Chen 1997, §6.7 to §6.9)."""

from typing import Literal

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.parallel import parallel_map
from workbench.core.progress import Progress
from workbench.models.base import column_variances
from workbench.study.record import Design, Information, Trained
from workbench.study.scoring import Frames, speakers_left_out, words_left_out

Measure = Literal["NIDD", "NIER", "NRER"]
MEANINGS: dict[Measure, str] = {
    "NIDD": "Normalised inter-distribution distance: how much nearer own and others' scores come without this part.",
    "NIER": "Normalised identification error rate: how many more tokens go to the wrong speaker without this part.",
    "NRER": "Normalised recognition error rate: how many more tokens go to the wrong word without this part.",
}


def _moments(scores: Floats) -> tuple[Floats, Floats]:
    """Means and sample deviations, (1 + tokens, variants): of all tokens, then with each left out."""
    count, mean = len(scores), scores.mean(axis=0)
    gaps = scores - mean
    squares = (gaps * gaps).sum(axis=0)
    others = np.maximum(squares - gaps * gaps * (count / (count - 1)), 0) / (count - 2)
    return np.vstack([mean, mean - gaps / (count - 1)]), np.sqrt(np.vstack([squares / (count - 1), others]))


def speaker_nidd(own: Floats, other: Floats) -> tuple[Floats, Floats]:
    """NIDD of each part and its jackknife standard error, from scores (tokens, 1 + parts) against one speaker."""
    if min(len(own), len(other)) < 2:
        return np.full(own.shape[1] - 1, np.nan), np.full(own.shape[1] - 1, np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        (own_mean, own_sd), (other_mean, other_sd) = _moments(own), _moments(other)
        variance = np.zeros(own.shape[1] - 1)
        for idd in (
            (other_mean[0] - own_mean) / (other_sd[0] + own_sd),
            (other_mean - own_mean[0]) / (other_sd + own_sd[0]),
        ):
            nidd = idd[:, :1] - idd[:, 1:]
            variance += (len(nidd) - 2) * nidd[1:].var(axis=0)
    return np.where(np.isfinite(nidd[0]), nidd[0], np.nan), np.sqrt(variance)


def measure_information(design: Design, frames: Frames, trained: Trained, progress: Progress) -> Information:
    rows = design.rows("measure")
    speaker = design.speaker[rows]
    scores = speakers_left_out(design, frames, rows, trained, progress)

    def of_speaker(number: int) -> tuple[Floats, Floats]:
        against = scores[:, number].astype(np.float64)
        return speaker_nidd(against[speaker == number], against[(speaker != number) & np.isfinite(against[:, 0])])

    nidd, nidd_error = np.array(list(parallel_map(of_speaker, range(len(design.speakers))))).transpose(1, 0, 2)
    wrong_word = None
    if len(design.words) > 1:
        wrong_word = words_left_out(design, frames, rows, trained, progress).argmin(axis=1) != design.word[rows, None]
    return Information(
        trained=trained,
        variances=column_variances([[frames[row] for row in design.rows("enrol")]]),
        scores=scores[:, :, 0].copy(),
        wrong_speaker=np.array([token.argmin(axis=0) for token in scores]) != speaker[:, None],
        wrong_word=wrong_word,
        nidd=nidd,
        nidd_error=nidd_error,
    )


def added_errors(wrong: Bools) -> Ints:
    """(tokens, parts): 1 where leaving the part out makes an error, −1 where it mends one."""
    return wrong[:, 1:].astype(np.int64) - wrong[:, :1]


def totals_by(groups: Ints, count: int, values: Ints | Bools) -> tuple[Ints, Ints]:
    """The sum of the rows of `values` in each of `count` groups, and the number of rows in each."""
    totals = np.zeros((count, *values.shape[1:]), np.int64)
    np.add.at(totals, groups, values.astype(np.int64))
    return totals, np.bincount(groups, minlength=count)


def rates(totals: Ints, trials: Ints) -> Floats:
    """NaN where there are no trials."""
    return np.asarray((totals.T / np.where(trials > 0, trials, np.nan)).T)


def error_changes(information: Information) -> dict[Measure, Ints]:
    """`added_errors` for NIER, and for NRER if there are words."""
    changes: dict[Measure, Ints] = {"NIER": added_errors(information.wrong_speaker)}
    if information.wrong_word is not None:
        changes["NRER"] = added_errors(information.wrong_word)
    return changes


def profiles(design: Design, information: Information) -> dict[Measure, Floats]:
    """Each measure as (speakers, parts). Positive means that the part helps; NIER and NRER are fractions."""
    speaker, count = design.speaker[design.rows("measure")], len(design.speakers)
    found: dict[Measure, Floats] = {"NIDD": information.nidd}
    return found | {
        name: rates(*totals_by(speaker, count, added)) for name, added in error_changes(information).items()
    }
