"""Networks that name the speaker of single frames, joined with a discriminant of their mean hidden activity.

A posterior only says who is nearest, so with few speakers a stranger gets a high one. The discriminant says how near.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

import numpy as np
from msgspec import Meta

from workbench.core.arrays import Floats, Ints
from workbench.core.parallel import parallel_map
from workbench.core.progress import Progress
from workbench.core.settings import Seed
from workbench.models import imitation
from workbench.models.base import Model, Packed, Parameters
from workbench.models.gmm import standardised, standardiser
from workbench.models.perceptron import Layers, forward, layers_of, train_perceptron

_BATCH, _DRIFTING = 192, 154  # frames in a step, and those of them that get another token's drift
_FRAMES_AT_ONCE = 1024
_LONGEST_PIECE = 400  # frames; a long token gives the discriminant several examples
_SHRINKAGE = 0.5
_DISCRIMINANT_WEIGHT = 4.0
_FEW_CELLS = 16
_QUIET_PERCENT = 8

Share = Annotated[float, Meta(ge=0, le=1)]


class Network(Model, frozen=True, kw_only=True, tag="network"):
    """Neural network"""

    units: Annotated[int, Meta(ge=8, le=2048, title="Units", description="In each of two hidden layers.")] = 256
    neighbours: Annotated[
        int, Meta(ge=0, le=10, title="Neighbours", description="Frames seen to each side of a frame.")
    ] = 1
    spacing: Annotated[int, Meta(ge=1, le=10, title="Spacing", description="Frames from neighbour to neighbour.")] = 3
    effort: Annotated[float, Meta(ge=0.01, le=100, title="Effort", description="2 trains for twice as long.")] = 1.0
    # A network for each of these: the share of a token's mean, and so of its microphone, that it does not see.
    mean_removed: Annotated[tuple[Share, ...], Meta(min_length=1, max_length=16)] = (0.2, 0.6)
    spectral: Annotated[
        bool, Meta(title="Spectral", description="Smooth each token's mean, and invent speakers; for mel bands.")
    ] = False
    colouring_db: Annotated[
        float,
        Meta(ge=0, le=20, title="Colouring (dB)", description="Of random microphones in training; for mel bands."),
    ] = 0.0
    noisy: Annotated[
        float, Meta(ge=0, le=1, title="Noisy share", description="Of training frames that get noise; for mel bands.")
    ] = 0.0
    seed: Seed = 0

    def train(self, cells: Sequence[Sequence[Floats]], *, same_units: bool, progress: Progress) -> Parameters:
        parameters = standardiser(cells)
        tokens = Packed.of([frames for cell in cells for frames in cell])

        def train(member: int) -> tuple[Floats, ...]:
            values = self._train_member(parameters, tokens, [len(cell) for cell in cells], member, progress)
            layers, summaries = layers_of(values, self._sizes(parameters, len(cells))), []
            for cell in cells:
                progress.check()
                pieces = [piece for x in cell for piece in np.array_split(x, -(-len(x) // _LONGEST_PIECE))]
                summaries.append(self._summarise(parameters, layers, Packed.of(pieces), member, 1.0)[1])
            return values, *_discriminant(summaries)

        members = zip(*parallel_map(train, range(len(self.mean_removed))), strict=True)
        stacked = (np.array(values, np.float32) for values in members)
        return parameters | dict(zip(("values", "whitening", "centroids"), stacked, strict=True))

    def score(self, parameters: Parameters, tokens: Packed, cells: Ints, weights: Floats | None = None) -> Floats:
        """A weight scales a standardised column."""
        rows, row = np.unique(np.ones((len(cells), 1)) if weights is None else weights, axis=0, return_inverse=True)
        distances = np.empty((len(tokens.edges) - 1, len(cells)), np.float32)
        for number, gains in enumerate(rows.astype(np.float32)):
            distances[:, row == number] = self.distances(parameters, tokens, gains)[:, cells[row == number]]
        return distances

    def score_left_out(self, parameters: Parameters, tokens: Packed, cells: Ints, parts: Ints) -> Floats:
        """A network cannot drop a column, so the column is held at its mean."""
        masks = np.ones((len(parts), tokens.frames.shape[1]), np.float32)
        for mask, (first, last) in zip(masks[1:], pairwise(parts), strict=True):
            mask[first:last] = 0
        return np.stack([self.distances(parameters, tokens, mask)[:, cells] for mask in masks], axis=2)

    def _sizes(self, parameters: Parameters, cells: int) -> list[int]:
        classes = cells * (1 + len(self._stretches(cells)))
        return [(2 * self.neighbours + 1) * len(parameters["centre"]), self.units, self.units, classes]

    def _stretches(self, cells: int) -> tuple[float, ...]:
        """A few speakers show little of how voices differ, so each gets a smaller and a larger imaginary rival."""
        return (1.08, 1 / 1.08) if self.spectral and cells <= _FEW_CELLS else ()

    def _shifts(self, means: Floats, member: int) -> Floats:
        """What a network does not see of tokens with these centred means."""
        return self.mean_removed[member] * (imitation.smooth_part(means) if self.spectral else means)

    def _steps(self, frames: int, cells: int) -> int:
        """A small corpus needs many passes and a large one few; many speakers take longer to tell apart."""
        crowd = 0.68 if cells <= 40 else min(2.0, (cells / 30) ** 0.5)
        return max(2, round(self.effort * 6.5 * frames**0.5 * crowd))

    def _in_context(self, tokens: Packed, shifts: Floats, frames: Ints) -> Floats:
        """(frames, neighbours, columns), less their tokens' `shifts`. A token's ends are repeated."""
        token = np.searchsorted(tokens.edges, frames, "right")[:, None] - 1
        around = frames[:, None] + self.spacing * np.arange(-self.neighbours, self.neighbours + 1)
        around = np.clip(around, tokens.edges[token], tokens.edges[token + 1] - 1)
        return np.asarray(tokens.frames[around] - shifts[token])

    def _train_member(
        self, parameters: Parameters, tokens: Packed, counts: list[int], member: int, progress: Progress
    ) -> Floats:
        """`counts` has the number of tokens in each cell."""
        random, removed = np.random.default_rng([self.seed, member]), self.mean_removed[member]
        means, first_tokens = _means(tokens) - parameters["centre"], np.cumsum([0, *counts])
        shifts = self._shifts(means, member)
        # How tokens stray from their own speaker's mean is how anybody's next token may stray.
        drifts = np.vstack([own - own.mean(axis=0) for own in np.split(means - shifts, first_tokens[1:-1])])
        firsts, steps = tokens.edges[first_tokens], self._steps(len(tokens.frames), len(counts))
        levels, noisy = tokens.frames.mean(axis=1), round(self.noisy * _BATCH)
        quiet = tokens.frames[levels <= np.percentile(levels, _QUIET_PERCENT)]

        def batch() -> tuple[Floats, Ints]:
            progress.advance(len(counts) / steps / len(self.mean_removed))
            # Cells are drawn evenly, so that who spoke most is not who wins.
            classes = random.integers(len(counts), size=_BATCH)
            frames = self._in_context(tokens, shifts, random.integers(firsts[classes], firsts[classes + 1]))
            frames[-_DRIFTING:] += drifts[random.integers(len(drifts), size=(_DRIFTING, 1))]
            for number, factor in enumerate(self._stretches(len(counts)), 1):
                imitation.stretch(frames[number::4], factor)
                classes[number::4] += number * len(counts)
            imitation.add_noise(frames[: noisy // 3], parameters["centre"], random)
            imitation.add_background(frames[noisy // 3 : noisy], quiet, random)
            imitation.colour(frames, self.colouring_db * (1 - removed), random)
            return standardised(parameters, frames).reshape(_BATCH, -1), classes

        return train_perceptron(self._sizes(parameters, len(counts)), batch, steps, random)

    def _summarise(
        self, parameters: Parameters, layers: Layers, tokens: Packed, member: int, gains: Floats | float
    ) -> tuple[Floats, Floats]:
        """Each token's mean log posteriors, and the root of its last hidden layer's mean activity."""
        shifts = self._shifts(_means(tokens) - parameters["centre"], member)
        sums = [np.zeros((len(shifts), len(biases))) for _, biases in layers[-2:]]
        for start in range(0, len(tokens.frames), _FRAMES_AT_ONCE):
            frames = np.arange(start, min(start + _FRAMES_AT_ONCE, len(tokens.frames)))
            rows = standardised(parameters, self._in_context(tokens, shifts, frames)) * gains
            token = np.searchsorted(tokens.edges, frames, "right") - 1
            belongs = (np.arange(token[0], token[-1] + 1)[:, None] == token).astype(np.float32)
            for total, activity in zip(sums, forward(layers, rows.reshape(len(frames), -1))[-2:], strict=True):
                total[token[0] : token[-1] + 1] += belongs @ activity
        lengths = np.diff(tokens.edges)[:, None]
        return sums[1] / lengths, np.sqrt(sums[0] / lengths)

    def distances(self, parameters: Parameters, tokens: Packed, gains: Floats) -> Floats:
        """(tokens, all cells): a multiple of the log squared distance to the centroid, less the mean log posterior."""
        distances = []
        for member, centroids in enumerate(parameters["centroids"].astype(np.float64)):
            layers = layers_of(parameters["values"][member], self._sizes(parameters, len(centroids)))
            log_posteriors, summaries = self._summarise(parameters, layers, tokens, member, gains)
            points = summaries @ parameters["whitening"][member]
            squares = (points**2).sum(axis=1, keepdims=True) - 2 * points @ centroids.T + (centroids**2).sum(axis=1)
            nearness = _DISCRIMINANT_WEIGHT * np.log(squares / self.units + 1e-3)
            distances.append(nearness - log_posteriors[:, : len(centroids)])
        return np.asarray(np.mean(distances, axis=0), np.float32)


def _means(tokens: Packed) -> Floats:
    return np.array([tokens.frames[first:last].mean(axis=0) for first, last in pairwise(tokens.edges)])


def _discriminant(cells: Sequence[Floats]) -> tuple[Floats, Floats]:
    """A matrix that evens out the vectors' spread within cells, and each cell's centroid after it."""
    means = np.array([vectors.mean(axis=0) for vectors in cells])
    gaps = np.vstack([vectors - mean for vectors, mean in zip(cells, means, strict=True)])
    spread = gaps.T @ gaps / max(1, len(gaps) - len(cells))
    spread += np.eye(len(spread)) * _SHRINKAGE * max(spread.diagonal().mean(), 1e-4)
    whitening = np.linalg.inv(np.linalg.cholesky(spread)).T
    return whitening, means @ whitening
