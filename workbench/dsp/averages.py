"""Acoustic tracks averaged over a stretch."""

from collections.abc import Mapping, Sequence

import numpy as np

from workbench.core.arrays import Floats
from workbench.dsp.frames import STEP_S
from workbench.dsp.measures import BANDWIDTHS, FORMANTS

GUIDES = ("f0_hz", "slope_db_per_khz")  # the first is defined in voiced frames, the second in all speech


def frames_between(start_s: float, end_s: float) -> slice:
    """The frames whose centres lie from `start_s` up to `end_s`."""
    return slice(*(max(0, int(np.ceil(seconds / STEP_S - 0.5 - 1e-6))) for seconds in (start_s, end_s)))


def averages(tracks: Mapping[str, Floats], columns: Sequence[str], frames: slice = slice(None)) -> list[float]:
    """The number of speech frames and of voiced frames, then the mean of each column. `tracks` includes GUIDES.

    Pauses never count. A formant counts in voiced frames only, and is NaN unless half of them have it: the few values
    of an F4 that mostly lies over the band would mislead.
    """
    voiced, speech = (~np.isnan(tracks[guide][frames]) for guide in GUIDES)
    found: list[float] = [int(speech.sum()), int(voiced.sum())]
    for column in columns:
        resonance = column in FORMANTS + BANDWIDTHS
        values = tracks[column][frames][voiced if resonance else speech]
        known = values[~np.isnan(values)]
        enough = len(known) >= max(1, resonance * len(values) / 2)
        found.append(float(known.mean(dtype=np.float64)) if enough else np.nan)
    return found
