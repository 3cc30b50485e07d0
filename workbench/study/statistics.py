"""95% intervals and paired tests by resampling. Seeded, so the same data always gives the same answer."""

from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Ints

LEVEL = 0.05
_RESAMPLES = 2000
_FLIPS = 20_000
_Z = 1.959964


class Estimate(NamedTuple):
    value: Floats
    low: Floats
    high: Floats

    def scaled(self, factor: float) -> "Estimate":
        return Estimate(*(factor * numbers for numbers in self))

    @property
    def interval(self) -> tuple[Floats, Floats]:
        return self.low, self.high


def student(count: int) -> float:
    """How many standard errors the interval of a mean of `count` values reaches."""
    from scipy.special import stdtrit

    return float(stdtrit(count - 1, 1 - LEVEL / 2))


def resampled_mean(values: Floats | Ints) -> Estimate:
    """Of each column of (units, columns), resampling the units. Units with a NaN are passed over.

    A plain percentile interval is too narrow for few units, so it is widened by Student's t.
    """
    values = values[np.isfinite(values).all(axis=1)]
    count, unknown = len(values), np.full(values.shape[1], np.nan)
    if count < 2:
        return Estimate(values[0].astype(float) if count else unknown, unknown, unknown)
    mean = values.mean(axis=0)
    kinds, repeats = np.unique(values, axis=0, return_counts=True)
    means = np.random.default_rng(0).multinomial(count, repeats / count, _RESAMPLES) @ kinds.astype(float) / count
    low, high = mean + (np.quantile(means, [LEVEL / 2, 1 - LEVEL / 2], axis=0) - mean) * (
        student(count) / _Z * np.sqrt(count / (count - 1))
    )
    return Estimate(mean, low, high)


def proportion(errors: Ints | Floats, trials: Ints | int) -> Estimate:
    """Wilson's interval: what resampling tokens tends to, except that it does not vanish when no trial fails."""
    count = np.where(np.asarray(trials) > 0, trials, np.nan)
    rate, shrink = errors / count, 1 + _Z**2 / count
    centre = (rate + _Z**2 / (2 * count)) / shrink
    reach = _Z * np.sqrt(rate * (1 - rate) / count + _Z**2 / (4 * count**2)) / shrink
    return Estimate(rate, np.clip(centre - reach, 0, rate), np.clip(centre + reach, rate, 1))


def mean_rate(errors: Ints, trials: Ints) -> Estimate:
    """The unweighted mean over speakers of `errors` (speakers, columns) in `trials` (speakers).

    Its interval comes from resampling the speakers, and is never narrower than the trials alone would make it.
    """
    errors, trials = errors[trials > 0], trials[trials > 0]
    over_speakers = resampled_mean(errors / trials[:, None])
    over_trials = proportion(over_speakers.value * trials.sum(), trials.sum())
    low, high = np.fmin(over_speakers.low, over_trials.low), np.fmax(over_speakers.high, over_trials.high)
    return Estimate(over_speakers.value, np.clip(low, 0, 1), np.clip(high, 0, 1))


def paired_p(differences: Floats) -> float:
    """Two-sided: how often random signs on the differences give a sum as far from zero."""
    sizes, counts = np.unique(np.abs(differences[differences != 0]), return_counts=True)
    sums = (2 * np.random.default_rng(0).binomial(counts, 0.5, (_FLIPS, len(counts))) - counts) @ sizes
    return float((1 + np.sum(np.abs(sums) >= abs(differences.sum()) - 1e-9)) / (1 + _FLIPS))


def holm(p_values: Floats) -> Floats:
    """Holm's (1979) correction for testing all of these at once."""
    order = np.argsort(p_values)
    corrected = np.empty(len(p_values))
    corrected[order] = np.minimum(1, np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)))
    return corrected


def pearson(first: Floats, second: Floats) -> float:
    """NaN if either never varies."""
    return float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) > 0 and np.ptp(second) > 0 else np.nan
