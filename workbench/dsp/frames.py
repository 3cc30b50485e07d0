"""Cutting sound into overlapping frames. Frame i is centred on (i + 0.5) steps, whatever its length."""

import numpy as np
import soxr

from workbench.core.arrays import Floats, Ints
from workbench.core.kernel import brief_kernel, kernel

STEP_S = 0.010
SILENCE_DB = -120.0


def resample(samples: Floats, rate: float, new_rate: float) -> Floats:
    samples = np.ascontiguousarray(samples, np.float32)
    return samples if rate == new_rate else soxr.resample(samples, rate, new_rate)


def frame_count(length: int, rate: float, step_s: float = STEP_S) -> int:
    """The number of whole steps in `length` samples, and at least one."""
    return max(1, int(length / (rate * step_s) + 1e-6))


def frame_times(length: int, rate: float, step_s: float = STEP_S) -> Floats:
    """Each frame's centre in seconds."""
    return (np.arange(frame_count(length, rate, step_s)) + 0.5) * step_s


def frame_starts(times: Floats, rate: float, size: int) -> Ints:
    """The first sample of a frame of `size` samples around each time; it may lie outside the sound."""
    # A hair over a half, so that rounding error never decides a tie.
    return np.floor(times * rate + (0.500001 - size / 2)).astype(np.int64)


@kernel
def cut_frames(samples: Floats, starts: Ints, window: Floats, width: int) -> Floats:
    """Windowed frames, (len(starts), width), with zeros past the window's end and outside the sound."""
    frames = np.zeros((len(starts), width), np.float32)
    for row, start in enumerate(starts):
        first, last = max(0, -start), min(len(window), len(samples) - start)
        if first < last:
            source, taper, frame = samples[start + first : start + last], window[first:last], frames[row, first:last]
            for n in range(last - first):
                frame[n] = source[n] * taper[n]
    return frames


@brief_kernel
def frame_levels(samples: Floats, starts: Ints, size: int) -> Floats:
    """RMS level of each frame about its own mean, in dB re full scale, floored at SILENCE_DB."""
    levels = np.full(len(starts), SILENCE_DB, np.float32)
    for row, start in enumerate(starts):
        frame = samples[max(0, start) : max(0, start + size)]
        total = squares = 0.0
        for n in range(len(frame)):
            value = np.float64(frame[n])
            total += value
            squares += value * value
        if len(frame):
            power = squares / len(frame) - (total / len(frame)) ** 2
            levels[row] = 10 * np.log10(max(power, 10 ** (SILENCE_DB / 10)))
    return levels


@brief_kernel
def without_offset(samples: Floats) -> Floats:
    """Less their mean."""
    total, centred = 0.0, np.empty(len(samples), np.float32)
    for n in range(len(samples)):
        total += samples[n]
    mean = np.float32(total / max(1, len(samples)))
    for n in range(len(samples)):
        centred[n] = samples[n] - mean
    return centred


def pre_emphasise(samples: Floats, coefficient: float) -> Floats:
    """y[n] = x[n] − coefficient · x[n − 1]."""
    emphasised = samples.copy()
    emphasised[1:] -= coefficient * samples[:-1]
    return emphasised
