"""The inter-distribution distance (Chen 1997, eq. 6.7), and what the jackknife needs of it."""

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.parallel import parallel_map


def _moments(scores: Floats) -> Floats:
    """1, x and x² along a new first axis. Summed over tokens, they give a mean and a deviation."""
    return np.array([np.ones_like(scores), scores, scores * scores])


def _mean_and_deviation(sums: Floats) -> tuple[Floats, Floats]:
    count, total, squares = sums
    mean = total / count
    return mean, np.sqrt(np.maximum(squares - total * mean, 0) / np.where(count > 1, count - 1, np.nan))


def _nidd(own: Floats, other: Floats) -> Floats:
    """From summed moments whose last axis is "with all parts, then without each"."""
    (own_mean, own_deviation), (other_mean, other_deviation) = _mean_and_deviation(own), _mean_and_deviation(other)
    idd = (other_mean - own_mean) / (other_deviation + own_deviation)
    nidd = idd[..., :1] - idd[..., 1:]
    return np.where(np.isfinite(nidd), nidd, np.nan)


def measure_nidd(scores: Floats, speaker: Ints) -> tuple[Floats, Floats, Floats]:
    """`Information`'s nidd, nidd_error and nidd_shift, from scores (tokens, speakers, 1 + parts)."""
    order, count = np.argsort(speaker, kind="stable"), scores.shape[1]

    def of_speaker(number: int) -> tuple[Floats, Floats, Floats]:
        rows = order[np.isfinite(scores[order, number, 0])]
        own, moments = speaker[rows] == number, _moments(scores[rows, number].astype(np.float64))
        present, starts = np.unique(speaker[rows], return_index=True)
        by_speaker = np.zeros((3, count, scores.shape[2]))
        by_speaker[:, present] = np.add.reduceat(moments, starts, axis=1) if len(rows) else 0
        own_sums = by_speaker[:, [number]]
        by_speaker[:, number] = 0
        other_sums = by_speaker.sum(axis=1, keepdims=True)
        with np.errstate(divide="ignore", invalid="ignore"):
            nidd = _nidd(own_sums, other_sums)[0]
            without_token = (
                _nidd(own_sums - moments[:, own], other_sums),
                _nidd(own_sums, other_sums - moments[:, ~own]),
            )
            variance = sum((len(each) - 1) * each.var(axis=0) if len(each) else nidd * np.nan for each in without_token)
            shift = np.nan_to_num(_nidd(own_sums, other_sums - by_speaker) - nidd)
        return nidd, np.sqrt(variance), shift.astype(np.float32)

    nidd, error, shift = zip(*parallel_map(of_speaker, range(count)), strict=True)
    return np.array(nidd), np.array(error), np.stack(shift, axis=1)
