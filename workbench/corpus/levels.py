"""What the health check needs to know of a token's audio, measured once when it is stored."""

import numpy as np
from msgspec import Struct

from workbench.core.arrays import Array


class Levels(Struct, frozen=True, gc=False):
    swing: float = 0.0  # half the range of the samples, of full scale, so that an offset does not count
    clipped: int = 0  # samples in flat tops at the extremes
    finite: bool = True
    bandwidth: float = 0.0  # the share of the band up to half the rate that holds sound; 0 if not measured


def measure_levels(samples: Array) -> Levels:
    """`samples` are int16, or floats with full scale at ±1."""
    if not len(samples):
        return Levels()
    low, high = float(samples.min()), float(samples.max())
    if not np.isfinite(high - low):
        return Levels(finite=False)
    full_scale = 32768 if samples.dtype == np.int16 else 1
    return Levels(swing=round((high - low) / 2 / full_scale, 6))
