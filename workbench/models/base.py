"""What the engine asks of a model."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.kernel import kernel
from workbench.core.progress import Progress
from workbench.core.sequences import batched
from workbench.core.settings import Settings

Parameters = dict[str, Array]


class Packed(NamedTuple):
    """Several tokens' frames end to end: token t is `frames[edges[t] : edges[t + 1]]`."""

    frames: Floats
    edges: Ints

    @classmethod
    def of(cls, tokens: Sequence[Floats]) -> "Packed":
        frames = np.ascontiguousarray(np.concatenate(tokens, dtype=np.float32))
        return cls(frames, np.cumsum([0, *map(len, tokens)], dtype=np.int64))


class Model(Settings, frozen=True, kw_only=True):
    """A *cell* is what one model stands for: a speaker, or a speaker's word. Scores are distances: the least wins."""

    def train(self, cells: Sequence[Sequence[Floats]], *, same_units: bool, progress: Progress) -> Parameters:
        """`cells[c]` holds the frames, (frames, columns), of each token of cell c.

        Spreads its work over the cores, and advances `progress` by `len(cells)` steps in all.
        """
        raise NotImplementedError

    def score(self, parameters: Parameters, tokens: Packed, cells: Ints, weights: Floats | None = None) -> Floats:
        """(tokens, cells), on the calling thread. `weights` is (cells, columns), each row with a mean of 1."""
        raise NotImplementedError

    def score_left_out(self, parameters: Parameters, tokens: Packed, cells: Ints, parts: Ints) -> Floats:
        """(tokens, cells, 1 + parts): with all columns, then without each part in turn.

        Part p is the columns from `parts[p]` up to `parts[p + 1]`.
        """
        raise NotImplementedError


@kernel
def _add_moments(frames: Floats, origin: Floats, sums: Floats) -> None:
    for frame in range(len(frames)):
        for column in range(len(origin)):
            gap = np.float64(frames[frame, column]) - origin[column]
            sums[0, column] += gap
            sums[1, column] += gap * gap


def column_variances(cells: Sequence[Sequence[Floats]]) -> Floats:
    """Over all frames of all cells; 1 for a column that never varies."""
    origin = cells[0][0][0].astype(np.float64)
    count, sums = 0, np.zeros((2, len(origin)))
    for tokens in batched(chain.from_iterable(cells), 128):
        frames = np.concatenate(tokens, dtype=np.float32)
        _add_moments(np.ascontiguousarray(frames), origin, sums)
        count += len(frames)
    variances = sums[1] / count - (sums[0] / count) ** 2
    return np.where(variances > 1e-12, variances, 1.0)
