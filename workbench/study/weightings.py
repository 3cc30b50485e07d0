"""The weighting functions A, B1, B2, C1 and C2 (Chen 1997, §7.1), and weights given by the user."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from workbench.core.arrays import Array, Floats
from workbench.core.errors import WorkbenchError
from workbench.core.text import some
from workbench.study.information import added_errors, totals_by
from workbench.study.recipe import System
from workbench.study.record import Design, Information

MEANINGS = {
    "A": "A raised sine, made for recognising words rather than speakers.",
    "B1": "The rank of each part's mean NIER, the same for everybody.",
    "B2": "The rank of each part's mean NIDD, the same for everybody.",
    "C1": "The rank of each part's NIER for the candidate being scored.",
    "C2": "The rank of each part's NIDD for the candidate being scored.",
}


def dense_ranks(rows: Array) -> Floats:
    """1 for the least in each row; ties share a rank. A row of NaN, a speaker never measured, is all 1."""
    return np.array([np.unique(row, return_inverse=True)[1] + 1 for row in rows], np.float64)


def raised_sine(count: int) -> Floats:
    return 1 + count / 2 * np.sin(np.pi * np.arange(1, count + 1) / count)


def ranked_weights(weighting: str, design: Design, information: Information) -> Floats:
    if weighting in ("B2", "C2"):
        return dense_ranks(information.nidd if weighting == "C2" else np.nansum(information.nidd, axis=0)[None])
    speaker = design.speaker[design.rows("measure")]
    counts, trials = totals_by(speaker, len(design.speakers), added_errors(information.wrong_speaker))
    if weighting == "C1":
        return dense_ranks(counts)
    # Ties are real, and rounding would break them.
    exact = [
        [Fraction(count, total) for count in row]
        for row, total in zip(counts.tolist(), trials.tolist(), strict=True)
        if total
    ]
    return dense_ranks(np.array(exact, object).sum(axis=0)[None])


def given_weights(system: System, speakers: Sequence[str]) -> Floats | None:
    """The weights written in the recipe, if any, checked against the features and the speakers."""
    if not system.weights:
        return None
    rows = (
        [system.weights]
        if not isinstance(system.weights, dict)
        else [system.weights.get(name, ()) for name in speakers]
    )
    if not all(rows):
        raise WorkbenchError(
            f"The weights have no row for {some([s for s, row in zip(speakers, rows, strict=True) if not row])}."
        )
    parts = system.features.parts()[0]
    if any(len(row) != len(parts) for row in rows):
        raise WorkbenchError(f"Each row of weights needs {len(parts)} numbers, for {some(parts)}.")
    if not all(map(any, rows)):
        raise WorkbenchError("A row of weights is all zeros, which leaves nothing to compare.")
    return np.array(rows, np.float64)
