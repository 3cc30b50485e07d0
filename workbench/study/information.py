"""NIDD, NIER and NRER: what is lost when a part of the features is left out (Chen 1997, §6.7 to §6.9)."""

from typing import Literal

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.progress import Progress
from workbench.models.base import column_variances
from workbench.study.nidd import measure_nidd
from workbench.study.record import Design, Information, Run, Trained
from workbench.study.scoring import Frames, speakers_left_out, words_left_out

Measure = Literal["NIDD", "NIER", "NRER"]
MEANINGS: dict[Measure, str] = {
    "NIDD": "Normalised inter-distribution distance: how much nearer own and others' scores come without this part.",
    "NIER": "Normalised identification error rate: how many more tokens go to the wrong speaker without this part.",
    "NRER": "Normalised recognition error rate: how many more tokens go to the wrong word without this part.",
}


def measure_information(design: Design, frames: Frames, trained: Trained, progress: Progress) -> Information:
    rows = design.rows("measure")
    scores = speakers_left_out(design, frames, rows, trained, progress)
    nidd, nidd_error, nidd_shift = measure_nidd(scores, design.speaker[rows])
    wrong_word = None
    if len(design.words) > 1:
        wrong_word = words_left_out(design, frames, rows, trained, progress).argmin(axis=1) != design.word[rows, None]
    return Information(
        trained=trained,
        variances=column_variances([[frames[row] for row in design.rows("enrol")]]),
        scores=scores[:, :, 0].copy(),
        wrong_speaker=np.array([token.argmin(axis=0) for token in scores]) != design.speaker[rows, None],
        wrong_word=wrong_word,
        nidd=nidd,
        nidd_error=nidd_error,
        nidd_shift=nidd_shift,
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


def profiles(run: Run) -> dict[Measure, Floats]:
    """Each measure that the run has, as (speakers, parts). Positive means that the part helps.

    NIER and NRER are fractions. Rows follow `run.design.speakers`, and columns `run.information.parts`.
    """
    if not run.information:
        return {}
    speaker, count = run.design.speaker[run.design.rows("measure")], len(run.design.speakers)
    found: dict[Measure, Floats] = {"NIDD": run.information.nidd}
    changes = error_changes(run.information)
    return found | {name: rates(*totals_by(speaker, count, added)) for name, added in changes.items()}
