"""Creak, after Ishi et al. 2008: pulses that are distinct and alike, but not periodic at a modal pitch."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.dsp.cycles import likeness
from workbench.dsp.endpoints import intensity
from workbench.dsp.frames import STEP_S, cut_frames, frame_levels, frame_starts, frame_times


def _low_band(samples: Floats, rate: int) -> Floats:
    """100 to 1,500 Hz."""
    size = 1 << len(samples).bit_length()
    hz = np.fft.rfftfreq(size, 1 / rate)
    gains = np.clip((hz - 60) / 80, 0, 1) * np.clip((1700 - hz) / 400, 0, 1)
    return np.fft.irfft(np.fft.rfft(samples, size) * gains)[: len(samples)].astype(np.float32)


def _pulses(band: Floats, rate: int) -> Floats:
    """The times of the peaks that stand out in the band's power, taken over 4 ms every 2 ms."""
    times, size = frame_times(len(band), rate, 0.002), round(0.004 * rate)
    levels = frame_levels(band, frame_starts(times, rate, size), size)
    around = np.lib.stride_tricks.sliding_window_view(np.pad(levels, 5, "edge"), 11).T
    peaks = (levels > around[4]) & (levels >= around[6]) & (levels > levels.max() - 30)
    peaks &= levels > np.maximum(around[2], around[8]) + 2
    peaks &= levels > np.maximum(around[:5].min(0), around[6:].min(0)) + 7
    return np.asarray(times[peaks])


def _periodicity(band: Floats, rate: int, times: Floats) -> Floats:
    """In 32 ms around each time, the least autocorrelation at the multiples of the best lag, from 1 to 15 ms."""
    size, lags, shortest = round(0.032 * rate), np.arange(round(0.015 * rate) + 1), round(0.001 * rate)
    frames = cut_frames(band, frame_starts(times, rate, size), np.ones(size, np.float32), 2 * size)
    r = np.fft.irfft(np.abs(np.fft.rfft(frames)) ** 2)[:, lags] * size / (size - lags)
    best = shortest + r[:, shortest:].argmax(1)
    return np.asarray(np.where(lags % best[:, None] == 0, r / (r[:, :1] + 1e-30), 1).min(1))


def find_creak(samples: Floats, rate: int, f0_hz: Floats) -> Floats:
    """1 for each frame of `f0_hz` that lies between two creak pulses, else 0."""
    band = _low_band(samples, rate)
    pulses = _pulses(band, rate)
    # Creak can be regular, and then it lies about an octave under the voice's usual pitch.
    too_low = min(90, 0.6 * float(np.nanmedian(f0_hz))) if (f0_hz > 0).any() else 0
    dropped = f0_hz[np.minimum(pulses / STEP_S, len(f0_hz) - 1).astype(int)] < too_low
    pulses = pulses[dropped | (_periodicity(band, rate, pulses) <= 0.5)]

    near = np.flatnonzero(np.diff(pulses) <= 0.1)
    earlier, later = pulses[near], pulses[near + 1]
    size, each = round(0.015 * rate), np.ones(len(near), np.int64)
    lags = np.rint((later - earlier) * rate).astype(np.int64)
    alike = likeness(band, frame_starts(earlier, rate, size), size * each, lags, round(0.002 * rate) * each) >= 0.5
    edges = np.arange(len(f0_hz) + 1) * STEP_S
    begun, ended = np.searchsorted(earlier[alike], edges[1:]), np.searchsorted(later[alike], edges[:-1])
    low = intensity(band, rate) > intensity(samples, rate) - 10  # a fricative has its power higher up
    return np.asarray((begun > ended) & low, np.float32)
