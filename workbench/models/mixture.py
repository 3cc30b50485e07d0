"""Mixtures of diagonal Gaussians, and fitting them by expectation-maximisation."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.models.lanes import to_blocks
from workbench.models.likelihood import expected_sums, log_likelihoods, log_likelihoods_left_out

_CHUNK = 8192  # frames summed in single precision, and the unit of work for a thread
_ROUNDS_WHILE_GROWING = 3
_SPLIT = 0.6  # standard deviations to each side
_NO_FRAMES = 1e-6


class Mixture(NamedTuple):
    """`means` and `variances` are (components, columns). Several mixtures at once have a further axis in front."""

    shares: Floats
    means: Floats
    variances: Floats

    def log_heights(self) -> Floats:
        """Of each column's density at its mean."""
        return np.asarray(-0.5 * np.log(2 * np.pi * self.variances))

    def terms(self, exponents: Floats | float = 1.0) -> tuple[Floats, Floats, Floats]:
        """As the kernels take it, with each column's density raised to a power."""
        slopes = np.sqrt(0.5 * exponents / self.variances)
        offsets = np.log(self.shares) + (exponents * self.log_heights()).sum(axis=-1)
        return _single(offsets), _single(slopes), _single(-slopes * self.means)

    def log_likelihoods(self, blocks: Floats, edges: Ints, weights: Floats | None = None) -> Floats:
        """(tokens, mixtures). `weights` is (mixtures, columns)."""
        return log_likelihoods(blocks, edges, *self.terms(1.0 if weights is None else weights[:, None])).T

    def log_likelihoods_left_out(self, blocks: Floats, edges: Ints, parts: Ints) -> Floats:
        """(tokens, mixtures, 1 + parts)."""
        whole, slopes, shifts = self.terms()
        heights = np.add.reduceat(self.log_heights()[..., : parts[-1]], parts[:-1], axis=-1).transpose(0, 2, 1)
        offsets = _single(np.concatenate([whole[:, None], whole[:, None] - heights], axis=1))
        return log_likelihoods_left_out(blocks, edges, offsets, slopes, shifts, parts).transpose(2, 0, 1)


def _single(values: Floats) -> Floats:
    return np.ascontiguousarray(values, np.float32)


class Chunk(NamedTuple):
    """Frames laid out once for all rounds."""

    blocks: Floats
    frames: int


def to_chunks(frames: Floats) -> list[Chunk]:
    pieces = (frames[start : start + _CHUNK] for start in range(0, len(frames), _CHUNK))
    return [Chunk(to_blocks(x), len(x)) for x in pieces]


Mapper = Callable[[Any, list[Chunk]], Iterable[Any]]


def expect(mixture: Mixture, chunks: list[Chunk], each: Mapper = map) -> tuple[Floats, Floats, Floats, float]:
    """Each component's count of frames (components, 1), their sum and sum of squares; and the mean log-likelihood."""
    terms = mixture.terms()
    columns = mixture.means.shape[1]
    total, likelihood = np.zeros((len(mixture.shares), 1 + 2 * columns)), 0.0
    for moments, logs in each(lambda chunk: expected_sums(chunk.blocks, chunk.frames, *terms), chunks):
        total += moments
        likelihood += logs
    frames = sum(chunk.frames for chunk in chunks)
    return total[:, :1] + _NO_FRAMES, total[:, 1 : 1 + columns], total[:, 1 + columns :], likelihood / frames


def _split(mixture: Mixture, count: int) -> Mixture:
    """Halve the `count` components that spread most, each across its widest column."""
    shares, means, variances = (values.copy() for values in mixture)
    parents = np.argsort(-shares * variances.sum(axis=1), kind="stable")[:count]
    widest = variances[parents].round(3).argmax(axis=1)  # standardised columns tie, and rounding must not choose
    steps = np.zeros((count, means.shape[1]))
    steps[np.arange(count), widest] = _SPLIT * np.sqrt(variances[parents, widest])
    shares[parents] /= 2
    variances[parents] -= steps**2
    children = means[parents] + steps
    means[parents] -= steps
    return Mixture(
        np.append(shares, shares[parents]), np.vstack([means, children]), np.vstack([variances, variances[parents]])
    )


def fit_mixture(
    frames: Floats, components: int, *, floor: float, rounds: int, tolerance: float, each: Mapper = map
) -> Mixture:
    """Grow from one component by splitting, which needs no seed. No variance falls under `floor`.

    The last stage ends after `rounds`, or once a round raises the mean log-likelihood by less than `tolerance`.
    """
    chunks = to_chunks(frames)
    mixture = Mixture(np.ones(1), np.zeros((1, frames.shape[1])), np.ones((1, frames.shape[1])))
    while True:
        size, previous = len(mixture.shares), -np.inf
        for _ in range(1 if size == 1 else rounds if size == components else _ROUNDS_WHILE_GROWING):
            counts, sums, squares, likelihood = expect(mixture, chunks, each)
            means = sums / counts
            mixture = Mixture(counts[:, 0] / counts.sum(), means, np.maximum(squares / counts - means**2, floor))
            if size == components and likelihood - previous < tolerance:
                break
            previous = likelihood
        if size == components:
            return mixture
        mixture = _split(mixture, min(size, components - size))
