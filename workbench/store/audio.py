"""Audio in the form that is stored: lossless, as small as is exact, with a digest."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from msgspec import Struct
from xxhash import xxh3_128_hexdigest

from workbench.core.arrays import Array, Floats, cut_up, joined
from workbench.core.errors import WorkbenchError
from workbench.corpus.levels import Levels, measure_levels

SampleType = Literal["int16", "float32"]
SAMPLE_TYPES: tuple[SampleType, ...] = ("int16", "float32")
_FULL_SCALE = np.float32(32768)
_BLOCK = 1 << 18


class Audio(Struct, frozen=True):
    samples: Array
    digest: str
    levels: Levels

    @property
    def sample_type(self) -> SampleType:
        return "int16" if self.samples.dtype == np.int16 else "float32"


def prepare(samples: Array) -> Audio:
    """Do the per-token work of `Project.add` in advance, on any thread.

    `samples` are mono: floats with full scale at ±1, or int16. Equal sound gives an equal digest either way.
    """
    if samples.ndim != 1 or not (samples.dtype.kind == "f" or samples.dtype == np.int16):
        raise WorkbenchError(f"Audio must be one channel of floats or int16, not {samples.dtype} {samples.shape}.")
    stored = np.array(samples) if samples.dtype == np.int16 else _narrowed(samples.astype(np.float32, copy=False))
    return Audio(stored, digest_of(stored), measure_levels(stored))


def _narrowed(samples: Floats) -> Array:
    """A copy: as int16 if that loses nothing."""
    whole = np.empty(len(samples), np.int16)
    with np.errstate(invalid="ignore", over="ignore"):
        for start in range(0, len(samples), _BLOCK):
            scaled, block = samples[start : start + _BLOCK] * _FULL_SCALE, whole[start : start + _BLOCK]
            block[:] = scaled
            if (block != scaled).any():
                return samples + np.float32(0)  # which also makes -0 and 0 one value, for the digest
    return whole


def digest_of(stored: Array) -> str:
    return xxh3_128_hexdigest(stored.data)


def as_floats(stored: Array) -> Floats:
    return np.multiply(stored, 1 / _FULL_SCALE, dtype=np.float32) if stored.dtype == np.int16 else stored


def all_as_floats(stored: Sequence[Array]) -> list[Floats]:
    """In one step where that is possible, since threads that take many short ones hold each other up."""
    if len(stored) == 1 or any(samples.dtype != np.int16 for samples in stored):
        return list(map(as_floats, stored))
    return cut_up(as_floats(joined(stored, np.int16)), map(len, stored))
