"""What the health check needs to know of a token's audio, measured once when it is stored."""

import math

import numpy as np
from msgspec import Struct

from workbench.core.arrays import Array

SILENT_SWING = 2 / 32768  # no more than the dither of a 16-bit converter
_FULL_SCALE = 0.97  # µ-law and 8-bit audio stop a little short of 1
_LOUD = 0.25
_FRAME, _FRAMES = 128, 32
_WINDOW = np.kaiser(_FRAME, 12)
_SLOPE_BINS, _CLIFF_DB, _FLOOR_DB = 6, 15, 6


class Levels(Struct, frozen=True, gc=False):
    swing: float = 0.0  # half the range of the samples, of full scale, so that an offset does not count
    clipped: int = 0  # samples that were cut off
    finite: bool = True
    bandwidth_hz: int = 0  # 0 if not measured

    @property
    def silent(self) -> bool:
        return self.finite and self.swing <= SILENT_SWING


def measure_levels(samples: Array) -> Levels:
    """All but the bandwidth. `samples` are int16, or floats with full scale at ±1."""
    if not len(samples):
        return Levels()
    low, high = samples.min().item(), samples.max().item()
    if not math.isfinite(high - low):
        return Levels(finite=False)
    scale = 32768 if samples.dtype == np.int16 else 1
    clipped = sum(_cut_off(samples, peak, abs(peak) / scale) for peak in {low, high} if abs(peak) >= _LOUD * scale)
    return Levels(swing=(high - low) / 2 / scale, clipped=clipped)


def _cut_off(samples: Array, peak: float, height: float) -> int:
    """At full scale, a peak met again and again; lower down, where clipped audio was made quieter, long flat tops."""
    at_peak = samples == peak
    count = int(np.count_nonzero(at_peak))
    if count < 3:
        return 0
    return count if height >= _FULL_SCALE or np.count_nonzero(at_peak[2:] & at_peak[1:-1] & at_peak[:-2]) >= 8 else 0


def measure_bandwidth(samples: Array, rate: int) -> int:
    """Roughly where the spectrum falls off a cliff, as after upsampling; else half the rate. 0 if too short."""
    count = len(samples) // _FRAME
    if count < 4:
        return 0
    frames = samples[: count * _FRAME].reshape(count, _FRAME)[:: max(1, count // _FRAMES)]
    power = np.square(np.abs(np.fft.rfft(frames * _WINDOW))).mean(axis=0)
    power += power.max() * 1e-9 + 1e-30  # below this lies the window's leakage
    loudest_above = 10 * np.log10(np.maximum.accumulate(power[::-1])[::-1])
    # Above the cliff there is only a level floor of rounding noise; a voice's own slopes end in further peaks.
    foot = int(np.argmax(loudest_above <= loudest_above[-4] + _FLOOR_DB))
    if not _SLOPE_BINS <= foot < len(power) - 8 or loudest_above[foot - _SLOPE_BINS] < loudest_above[foot] + _CLIFF_DB:
        return rate // 2
    return round((foot - 2) * rate / _FRAME)
