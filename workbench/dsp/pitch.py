"""F0 by normalised cross-correlation, with a Viterbi search through each frame's best periods."""

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.kernel import kernel
from workbench.dsp.endpoints import without_clicks
from workbench.dsp.frames import frame_levels
from workbench.dsp.paths import cheapest_path

RATE = 8000
_WINDOW, _BRIEF_WINDOW = 240, 96  # 30 ms, and 12 ms to follow quick glides
_LOW_HZ, _HIGH_HZ = 70, 600
_CANDIDATES = 6

# Costs, in units of correlation.
_VOICING = 0.4  # what a period must beat in the loudest frame
_FAINT = 0.12
_BRIEFNESS = 0.25
_PER_OCTAVE = 0.03  # every multiple of the period fits as well as the period
_PER_OCTAVE_JUMPED = 0.6
_PER_OCTAVE_TOO_LOW, _PER_OCTAVE_TOO_HIGH = 0.15, 0.5
_ONSET_OR_OFFSET = 0.25


@kernel
def _band_passed(samples: Floats, margin: int) -> Floats:
    """Two gentle poles at each edge of the band, and `margin` zeros at each end of the sound."""
    passed = np.zeros(len(samples) + 2 * margin, np.float32)
    slow, quick = 1 - np.exp(-2 * np.pi * _LOW_HZ / RATE), 1 - np.exp(-2 * np.pi * _HIGH_HZ / RATE)
    offset = rumble = once = twice = 0.0
    for n in range(len(samples)):
        value = samples[n] + 1e-14 * (n & 2)  # digital silence would decay into denormal numbers, which are slow
        offset += slow * (value - offset)
        rumble += slow * (value - offset - rumble)
        once += quick * (value - offset - rumble - once)
        twice += quick * (once - twice)
        passed[margin + n] = twice
    return passed


@kernel
def _correlate(samples: Floats, energy: Floats, centre: int, window: int, first_lag: int, r: Floats) -> None:
    """Fill `r` from `first_lag` on. Both stretches move with the lag, so that their middle stays at `centre`."""
    for lag in range(first_lag, len(r)):
        size = max(window, lag)
        start = centre - (size + lag) // 2
        early, late, total = np.uint64(start), np.uint64(start + lag), np.float32(0)
        for n in range(np.uint64(size)):  # unsigned indices need no test for wrapping, so this vectorises
            total += samples[early + n] * samples[late + n]
        both = (energy[start + size] - energy[start]) * (energy[start + lag + size] - energy[start + lag])
        r[lag] = total / np.sqrt(max(both, 1e-20))


@kernel
def _unevenness(energy: Floats, centre: int, period: float) -> float:
    """How much the energy changes between short periods. A ringing formant repeats too, but decays as it does."""
    count = int(1.5 * _WINDOW / period)
    change, total, before = 0.0, 1e-20, 0.0
    for k in range(count if period < RATE / 300 else 0):
        start = centre + (k - count / 2) * period
        now = energy[round(start + period)] - energy[round(start - period)]
        if k:
            change += abs(now - before)
            total += now + before
        before = now
    return change / total


@kernel
def _candidates(samples: Floats, centres: Ints, shortest: float, longest: float) -> tuple[Floats, Floats]:
    """Each frame's best periods in samples, and their strengths: −∞ if it has too few, or a negative centre."""
    energy = np.zeros(len(samples) + 1)
    for n in range(len(samples)):
        energy[n + 1] = energy[n] + samples[n] * samples[n]
    periods, strengths = np.ones((len(centres), _CANDIDATES)), np.full((len(centres), _CANDIDATES), -np.inf)
    r, brief = np.zeros(int(longest) + 3), np.zeros(int(longest) + 3)
    for row in range(len(centres)):
        if centres[row] < 0:
            continue
        _correlate(samples, energy, centres[row], _WINDOW, int(shortest) - 1, r)
        _correlate(samples, energy, centres[row], _BRIEF_WINDOW, int(shortest) - 1, brief)
        for lag in range(len(r)):
            r[lag] = max(r[lag], brief[lag] - _BRIEFNESS)
        for lag in range(int(shortest), len(r) - 1):
            if r[lag] > 0.2 and r[lag - 1] < r[lag] >= r[lag + 1]:
                slope = (r[lag + 1] - r[lag - 1]) / 2
                shift = slope / (2 * r[lag] - r[lag - 1] - r[lag + 1])
                strength = min(1.0, r[lag] + slope * shift / 2) - _PER_OCTAVE * np.log2((lag + shift) * 200 / RATE)
                strength -= 3 * max(0.0, _unevenness(energy, centres[row], lag + shift) - 0.15)
                weakest = 0
                for k in range(_CANDIDATES):
                    if strengths[row, k] < strengths[row, weakest]:
                        weakest = k
                if strength > strengths[row, weakest] and shortest <= lag + shift <= longest:
                    periods[row, weakest], strengths[row, weakest] = lag + shift, strength
    return periods, strengths


def track_pitch(samples: Floats, times: Floats, *, floor_hz: float, ceiling_hz: float) -> Floats:
    """F0 at each of `times`, 10 ms apart, in a sound sampled at RATE; NaN where it is unvoiced.

    A second row also has the F0 of frames whose periodicity is too faint to be called voicing.
    """
    margin = int(RATE / floor_hz) + 2 * _WINDOW
    centres = np.rint(times * RATE).astype(np.int64) + margin
    passed = _band_passed(samples, margin)
    levels = frame_levels(passed, centres - _WINDOW // 2, _WINDOW)
    under_peak = np.maximum(0, max(without_clicks(levels).max(), -100) - levels)
    unvoiced = _VOICING + under_peak / 100 + np.maximum(0, under_peak - 25) / 30
    periods, strengths = _candidates(passed, np.where(unvoiced < 1.2, centres, -1), RATE / ceiling_hz, RATE / floor_hz)

    octaves = np.log2(periods)  # so more is lower
    steps = np.full((len(times), _CANDIDATES + 1, _CANDIDATES + 1), _ONSET_OR_OFFSET)
    steps[1:, :-1, :-1] = _PER_OCTAVE_JUMPED * np.abs(octaves[1:, :, None] - octaves[:-1, None, :])
    steps[:, -1, -1] = 0

    def search(unvoiced: Floats) -> Floats:
        path = cheapest_path(-np.column_stack([strengths, unvoiced]), steps)
        return np.where(path < _CANDIDATES, octaves[np.arange(len(times)), path % _CANDIDATES], np.nan)

    found = search(unvoiced)
    if len(loud := np.sort(found[(under_peak < 15) & ~np.isnan(found)])):
        # A reading far under the usual pitch is a multiple of the period. One far over it is
        # a resonance of the tract or the room; there all periods are doubted, or a high voice would be halved.
        strengths -= _PER_OCTAVE_TOO_LOW * np.maximum(0, octaves - loud[len(loud) // 2] - 0.6)
        unvoiced = unvoiced + _PER_OCTAVE_TOO_HIGH * np.nan_to_num(np.clip(loud[len(loud) // 3] - found - 0.6, 0, 1))
        found = search(unvoiced)
    faint = np.where(np.isnan(found), search(unvoiced - _FAINT), found)
    return np.asarray(RATE / 2 ** np.array([found, faint]), np.float32)
