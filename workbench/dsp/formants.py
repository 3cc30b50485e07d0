"""F1 to F4 and their bandwidths, with no setting for the size of the speaker.

Each frame is fitted with an all-pole model under each of several ceilings, which stand for vocal tracts of several
lengths. A *reading* takes four poles of one model as the formants. A Viterbi search finds the best run of readings, and
each formant is then averaged over the poles that all the models have near it.

Frequencies and bandwidths are natural logarithms of hertz until the very end.
"""

from functools import lru_cache
from itertools import combinations

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.kernel import kernel
from workbench.dsp.lpc import levinson
from workbench.dsp.paths import cheapest_path
from workbench.dsp.poles import upper_poles

CEILINGS_HZ = np.geomspace(4300, 6600, 5)  # as in Praat, a ceiling has five formants under it
_POLES = 6  # one to spare, in a band a little wider than the ceiling
_BAND_OVER_CEILING = 1.15
_USUAL = np.log(np.array([570, 1700, 2600, 3550], np.float32))  # under a ceiling of 5 kHz
_STRAYING = np.array([0.5, 0.7, 2.0, 3.5], np.float32)  # the cost of a distance from those
_MOVING = 12.0  # and of a distance from the frame before
_STATES = 8  # readings per frame that the search considers
_CONTEXT = 100  # frames on each side that vote on the tract's length
_NEAR = 0.1

_READINGS = np.array(list(combinations(range(_POLES), 4)))
_TAKEN = (np.arange(_POLES)[:, None, None] == _READINGS.T).astype(np.float32)  # [pole, formant, reading]
_PASSED_OVER = (np.arange(_POLES)[:, None] < _READINGS[:, -1]) * (1 - _TAKEN.sum(1))  # [pole, reading]


@lru_cache(maxsize=128)
def _cosines(bins: int, bin_hz: float, band_hz: float, order: int) -> Floats:
    """Turns a power spectrum into the autocorrelation of the pre-emphasised sound, as if sampled at 2 × `band_hz`."""
    hz = np.arange(bins) * bin_hz
    weights = np.clip((band_hz - hz) / bin_hz + 0.5, 0, 1) * (hz**2 + 50**2) * np.sinc(hz / 16000) ** 2
    weights[0] /= 2
    return np.asarray(weights[:, None] * np.cos(np.pi * np.outer(hz / band_hz, np.arange(order + 1))))


def _occupied_band(powers: Floats, bin_hz: float) -> float:
    """Sound that was once sampled slowly, or compressed, ends in a cliff that the models must not spend poles on."""
    hz = np.arange(powers.shape[1]) * bin_hz
    emphasised = powers.mean(0) * hz**2
    highest = hz[np.flatnonzero(emphasised >= 1e-5 * emphasised.max())[-1]]
    return float(hz[-1] if highest > 0.95 * hz[-1] else max(3500, highest // 100 * 100))


def _fit(powers: Floats, bin_hz: float, ceilings_hz: Floats) -> tuple[Floats, Floats, Floats]:
    """The poles' frequencies and bandwidths, (frames, ceilings, _POLES) with NaN at the end, and each model's band."""
    wanted = _BAND_OVER_CEILING * ceilings_hz
    bands = np.minimum(wanted, _occupied_band(powers, bin_hz))
    orders = np.minimum(2 * _POLES, np.rint(2 * _POLES * bands / wanted) + 1).astype(int)
    real, imag = np.full((2, len(powers), len(bands), _POLES), np.nan, np.float32)
    powers = powers.astype(np.float64) + 1e-14
    for band, order in set(zip(bands.tolist(), orders.tolist(), strict=True)):
        filters, _ = levinson(powers @ _cosines(powers.shape[1], bin_hz, band, order))
        where = slice(None), (bands == band) & (orders == order), slice(order // 2)
        real[where], imag[where] = (part[:, None] for part in upper_poles(filters))
    to_hz = (bands[:, None] / np.pi).astype(np.float32)
    widths = np.maximum(-np.log(real**2 + imag**2) * to_hz, 10)
    return np.log(np.arctan2(imag, real) * to_hz), np.log(widths), np.log(bands)


def _reading_costs(places: Floats, widths: Floats, usual: Floats) -> Floats:
    """(frames, ceilings, readings): formants are sharp and near their usual places; no sharp pole is passed over."""
    absent = np.isnan(widths)
    blur = np.where(absent, 0.5, widths - 0.25 * places - 4.075)  # 0 for a bandwidth of 330 Hz at 1 kHz
    blur[..., 1:][absent[..., :-1]] = 30  # only one formant may lie beyond the band
    taking = np.abs(places[..., None] - usual[:, None]) * _STRAYING + np.maximum(blur, 0)[..., None]
    passing = 1.4 * np.maximum(1 - blur, 0)
    costs = taking.reshape(-1, _POLES * 4) @ _TAKEN.reshape(_POLES * 4, -1) + passing.reshape(-1, _POLES) @ _PASSED_OVER
    return np.asarray(costs.reshape(*places.shape[:2], -1))


def _nearby_mean(values: Floats, weights: Floats) -> Floats:
    totals = np.cumsum(np.column_stack([values * weights[:, None], weights]), 0)
    totals, rows = np.vstack([np.zeros(totals.shape[1]), totals]), np.arange(len(values))
    sums = totals[np.minimum(rows + _CONTEXT + 1, len(values))] - totals[np.maximum(rows - _CONTEXT, 0)]
    return np.asarray(sums[:, :-1] / (sums[:, -1:] + 1e-9), np.float32)


@kernel
def _step_costs(readings: Floats, weights: Floats) -> Floats:
    steps = np.zeros((len(readings), _STATES, _STATES))
    for frame in range(1, len(readings)):
        for state in range(_STATES):
            for before in range(_STATES):
                total = 0.0
                for k in range(4):
                    total += abs(readings[frame, state, k] - readings[frame - 1, before, k])
                steps[frame, state, before] = _MOVING * weights[frame] * total
    return steps


@kernel
def _pooled(tracks: Floats, poles: Floats, widths: Floats, trust: Floats, joined: Floats) -> Floats:
    """Weighted means of the poles near each track, in its own frame and, at half weight, in those on either side."""
    pooled = np.empty((2, len(tracks), 4), np.float32)
    for frame in range(len(tracks)):
        for k in range(4):
            total = place = width = 0.0
            for other in range(max(0, frame - 1), min(len(tracks), frame + 2)):
                continuous = joined[max(frame, other)] > 0 and abs(tracks[other, k] - tracks[frame, k]) < 2 * _NEAR
                share = 1.0 if other == frame else 0.5 * continuous
                for pole in range(poles.shape[1]):
                    weight = share * trust[other, pole] * (_NEAR - abs(poles[other, pole] - tracks[other, k]))
                    if weight > 0:
                        total += weight
                        place += weight * poles[other, pole]
                        width += weight * widths[other, pole]
            pooled[0, frame, k], pooled[1, frame, k] = place / total, width / total
    return pooled


def track_formants(
    powers: Floats, bin_hz: float, frames: Ints, f0_hz: Floats, *, ceiling_hz: float | None = None
) -> Floats:
    """Frequencies and bandwidths in hertz, (2, len(frames), 4); NaN for a formant that is not in the sound's band.

    `powers` and `f0_hz` have a row for each of `frames`: the ascending numbers of the frames that are not silent.
    """
    if len(frames) == 0:
        return np.empty((2, 0, 4), np.float32)
    ceilings_hz = CEILINGS_HZ if ceiling_hz is None else ceiling_hz * np.array([0.96, 1, 1.04])
    scales = np.log(ceilings_hz / 5000).astype(np.float32)
    usual = scales[:, None] + _USUAL
    poles, widths, bands = _fit(powers, bin_hz, ceilings_hz)
    places = np.where(np.isnan(poles), np.maximum(bands, usual[:, 3]).astype(np.float32)[:, None], poles)
    costs = _reading_costs(places, widths, usual)

    voiced, levels = f0_hz > 0, 10 * np.log10(powers.sum(1) + 1e-14)
    weights = np.clip(1 + (levels - levels.max()) / 30, 0.05, 1) * np.where(voiced, 1, 0.2)
    misfits = _nearby_mean(np.minimum(costs.min(2), 8), weights)
    if ceiling_hz is None and voiced.any():  # a high voice is a hint of a short tract
        height = _nearby_mean(np.log(np.where(voiced, f0_hz, 120) / 120)[:, None], weights * voiced)
        misfits += 8 * (scales - 0.2 * np.clip(height, 0, 1)) ** 2
    costs = (costs + misfits[..., None]).reshape(len(frames), -1)

    rows, best = np.arange(len(frames)), np.argpartition(costs, _STATES, 1)[:, :_STATES]
    models, readings = np.divmod(best, len(_READINGS))
    chosen = rows[:, None, None], models[..., None], _READINGS[readings]
    joined = np.minimum(weights, np.roll(weights, 1)) * (np.diff(frames, prepend=-2) == 1)
    path = cheapest_path(costs[rows[:, None], best] * weights[:, None], _step_costs(places[chosen], joined))

    trust = np.exp(-2 * widths - 0.5 * misfits[..., None])
    flat = (part.reshape(len(frames), -1) for part in (poles, widths, trust))
    return np.exp(_pooled(poles[chosen][rows, path], next(flat), next(flat), next(flat), joined))
