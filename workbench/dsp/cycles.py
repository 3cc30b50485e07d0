"""How alike neighbouring glottal cycles are: harmonics-to-noise ratio, jitter and shimmer."""

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.kernel import kernel
from workbench.dsp.frames import STEP_S

_REACH_S = 0.05  # jitter and shimmer are means over this much on each side


@kernel
def _best_match(samples: Floats, start: int, size: int, shortest: int, longest: int) -> tuple[float, float]:
    """The lag at which `size` samples from `start` best recur, and their correlation; NaN too near an end."""
    if start < 0 or start + size + longest + 1 > len(samples):
        return np.nan, np.nan
    r, early, best = np.empty(longest - shortest + 3), samples[start : start + size], 1
    for k in range(len(r)):
        late = samples[start + shortest - 1 + k :]
        product = own = other = 0.0
        for n in range(size):
            product += early[n] * late[n]
            own += early[n] * early[n]
            other += late[n] * late[n]
        r[k] = product / np.sqrt(own * other + 1e-30)
        if 1 < k < len(r) - 1 and r[k] > r[best]:
            best = k
    cosine = (r[best - 1] + r[best + 1]) / (2 * r[best])
    if r[best] < max(0.0, r[best - 1], r[best + 1]) or not -1 < cosine < 1:
        return shortest - 1.0 + best, r[best]
    turn = np.arccos(cosine)  # a cosine through three points finds the height of the peak better than a parabola
    phase = np.arctan((r[best + 1] - r[best - 1]) / (2 * r[best] * np.sin(turn)))
    return shortest - 1 + best + phase / turn, r[best] / np.cos(phase)


@kernel
def likeness(samples: Floats, starts: Ints, sizes: Ints, lags: Ints, slack: Ints) -> Floats:
    """The best correlation of each stretch with the one that is its lag later, give or take its slack."""
    found = np.empty(len(starts))
    for k in range(len(starts)):
        found[k] = _best_match(samples, starts[k], sizes[k], max(1, lags[k] - slack[k]), lags[k] + slack[k])[1]
    return found


def harmonics_to_noise(samples: Floats, rate: float, times: Floats, f0_hz: Floats) -> Floats:
    """10 log₁₀(r / (1 − r)), where r is the correlation of two periods with the two that begin one period later."""
    ratios, voiced = np.full(len(times), np.nan, np.float32), f0_hz > 0
    lags = np.rint(rate / f0_hz[voiced]).astype(np.int64)
    starts = np.rint(times[voiced] * rate - 1.5 * lags).astype(np.int64)
    r = np.clip(likeness(samples, starts, 2 * lags, lags, lags // 10 + 1), 0.01, 1 - 1e-5)
    ratios[voiced] = 10 * np.log10(r / (1 - r))
    return ratios


@kernel
def _cycles(samples: Floats, periods: Floats, step: float) -> Floats:
    """Rows of position, length and amplitude, from pulse to pulse. A row with length NaN ends each voiced stretch."""
    cycles = np.empty((len(samples) // 4 + len(periods) + 1, 3))
    count, position, following = 0, 0.0, False
    while position < min(len(samples) - 1, step * len(periods)) and count < len(cycles):
        period, length, energy = periods[int(position / step)], np.nan, 0.0
        if period > 0:
            if not following:
                for n in range(int(position), min(len(samples) - 1, int(position + period))):
                    if abs(samples[n]) > abs(samples[int(position)]):
                        position = n
            start = round(position - period / 2)
            length = _best_match(samples, start, round(period), round(0.8 * period), round(1.25 * period))[0]
        following = length > 0
        if following:
            for n in range(int(position - period / 2) + 1, int(position + period / 2)):
                energy += (samples[n] * np.cos(np.pi * (n - position) / period) ** 2) ** 2 / period
        cycles[count, 0], cycles[count, 1], cycles[count, 2] = position, length, np.sqrt(energy)
        count += 1
        position += length if following else step
    return cycles[:count]


def perturbation(samples: Floats, rate: float, times: Floats, f0_hz: Floats) -> Floats:
    """Local jitter and shimmer in percent, (2, frames): the mean difference between neighbours, over their mean."""
    positions, lengths, amplitudes = _cycles(samples, rate / f0_hz.astype(np.float64), rate * STEP_S).T
    first, last = (np.searchsorted(positions[1:], (times + reach) * rate) for reach in (-_REACH_S, _REACH_S))
    found = np.full((2, len(times)), np.nan, np.float32)
    usable = np.ones(len(positions[1:]), bool)
    for row, (values, factor) in enumerate([(lengths, 1.3), (amplitudes, 1.6)]):
        usable &= np.maximum(values[1:], values[:-1]) < factor * np.minimum(values[1:], values[:-1])
        terms = np.where(usable, [np.abs(np.diff(values)), (values[1:] + values[:-1]) / 2, usable], 0)
        totals = np.pad(terms.cumsum(1), ((0, 0), (1, 0)))
        differences, sizes, pairs = totals[:, last] - totals[:, first]
        np.divide(100 * differences, sizes, out=found[row], where=(pairs >= 2) & (f0_hz > 0))
    return found
