"""Array types, and joining and cutting. Sound and features are float32; sound is mono, with full scale at ±1."""

from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Array = NDArray[Any]


def joined(pieces: Iterable[Array], kind: type[np.number[Any]], gap: int = 0) -> Array:
    """End to end, with `gap` zeros between. Unlike np.concatenate, it does not give up the GIL for every piece."""
    zeros = bytearray(gap * np.dtype(kind).itemsize)
    return np.frombuffer(zeros.join(np.ascontiguousarray(piece, kind).data for piece in pieces), kind)


def cut_up(values: Array, lengths: Iterable[int]) -> list[Array]:
    """Views of those lengths, one after another."""
    return [values[start:stop] for start, stop in pairwise(accumulate(lengths, initial=0))]
