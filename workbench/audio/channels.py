"""From several channels to one."""

from typing import Literal

import numpy as np

from workbench.core.arrays import Floats

Channel = int | Literal["mix"] | None


def to_mono(frames: Floats, rate: int, channel: Channel = None) -> Floats:
    if channel == "mix":
        return np.asarray(frames.mean(axis=1))
    return np.ascontiguousarray(frames[:, (channel or 1) - 1])
