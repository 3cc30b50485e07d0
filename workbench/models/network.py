"""Networks that name the speaker of single frames, joined with a discriminant of their mean hidden activity."""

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

_BATCH = 256
_FRAMES_AT_ONCE = 1024
_LONGEST_PIECE = 400  # frames; a long token gives the discriminant several examples
_SHRINKAGE = 0.2
_COSINE_WEIGHT = 5.0
_FOR_MEL = " It suits mel bands only."


def _share(title: str, description: str) -> Meta:
    return Meta(ge=0, le=0.5, title=title, description=description + _FOR_MEL)


class Network(Model, frozen=True, kw_only=True, tag="network"):
    """Neural network"""

    units: Annotated[int, Meta(ge=8, le=2048, title="Units", description="In each of two hidden layers.")] = 384
    neighbours: Annotated[
        int, Meta(ge=0, le=10, title="Neighbours", description="Frames seen to each side of a frame.")
    ] = 2
    spacing: Annotated[int, Meta(ge=1, le=10, title="Spacing", description="Frames from neighbour to neighbour.")] = 2
    effort: Annotated[float, Meta(ge=0.01, le=100, title="Effort", description="2 trains for twice as long.")] = 1.0
    mean_removed: Annotated[
        tuple[Annotated[float, Meta(ge=0, le=1)], ...],
        Meta(min_length=1, max_length=16),  # a network for each: the share of a token's mean that it does not see
    ] = (0.25, 0.6)
    colouring_db: Annotated[
        float, Meta(ge=0, le=20, title="Colouring (dB)", description="Of random microphones in training." + _FOR_MEL)
    ] = 0.0
    noisy: Annotated[float, _share("Noisy share", "Of training frames that get noise.")] = 0.0
    strangers: Annotated[float, _share("Stranger share", "Of training frames warped into nobody's voice.")] = 0.0
    seed: Seed = 0

    def train(self, cells: Sequence[Sequence[Floats]], *, same_units: bool, progress: Progress) -> Parameters:
        parameters = standardiser(cells)
        tokens = Packed.of([frames for cell in cells for frames in cell])
        firsts = tokens.edges[np.cumsum([0, *map(len, cells)])]
        members = range(len(self.mean_removed))

        def train(member: int) -> tuple[Floats, ...]:
            values = self._train_member(parameters, tokens, firsts, member, progress)
            layers = layers_of(values, self._sizes(parameters, len(cells)))
            summaries = []
            for cell in cells:
                progress.check()
                pieces = [piece for x in cell for piece in np.array_split(x, -(-len(x) // _LONGEST_PIECE))]
                summaries.append(self._summarise(parameters, layers, Packed.of(pieces), member, 1.0)[1])
            return values, *_discriminant(summaries)

        stacked = (np.array(values, np.float32) for values in zip(*parallel_map(train, members), strict=True))
        return parameters | dict(zip(("values", "origins", "whitening", "directions"), stacked, strict=True))

    def score(self, parameters: Parameters, tokens: Packed, cells: Ints, weights: Floats | None = None) -> Floats:
        """Minus the mean log posterior, less a multiple of the cosine. A weight scales a standardised column."""
        rows, row = np.unique(np.ones((len(cells), 1)) if weights is None else weights, axis=0, return_inverse=True)
        distances = np.empty((len(tokens.edges) - 1, len(cells)), np.float32)
        for number, gains in enumerate(rows.astype(np.float32)):
            distances[:, row == number] = self._distances(parameters, tokens, gains)[:, cells[row == number]]
        return distances

    def score_left_out(self, parameters: Parameters, tokens: Packed, cells: Ints, parts: Ints) -> Floats:
        """A network cannot drop a column, so the column is held at its mean."""
        masks = np.ones((len(parts), tokens.frames.shape[1]), np.float32)
        for mask, (first, last) in zip(masks[1:], pairwise(parts), strict=True):
            mask[first:last] = 0
        return np.stack([self._distances(parameters, tokens, mask)[:, cells] for mask in masks], axis=2)

    def _sizes(self, parameters: Parameters, cells: int) -> list[int]:
        """The last class is nobody."""
        return [(2 * self.neighbours + 1) * len(parameters["centre"]), self.units, self.units, cells + 1]

    def _in_context(self, tokens: Packed, shifts: Floats, frames: Ints) -> Floats:
        """(frames, neighbours, columns), less their tokens' `shifts`. A token's ends are repeated."""
        token = np.searchsorted(tokens.edges, frames, "right")[:, None] - 1
        around = frames[:, None] + self.spacing * np.arange(-self.neighbours, self.neighbours + 1)
        return tokens.frames[np.clip(around, tokens.edges[token], tokens.edges[token + 1] - 1)] - shifts[token]

    def _shifts(self, parameters: Parameters, tokens: Packed, member: int) -> Floats:
        means = np.array([tokens.frames[first:last].mean(axis=0) for first, last in pairwise(tokens.edges)])
        return np.asarray(self.mean_removed[member] * (means - parameters["centre"]), np.float32)

    def _train_member(
        self, parameters: Parameters, tokens: Packed, firsts: Ints, member: int, progress: Progress
    ) -> Floats:
        """`firsts` has each cell's first frame, and the end of the last."""
        random, shifts = np.random.default_rng([self.seed, member]), self._shifts(parameters, tokens, member)
        cells, count = len(firsts) - 1, len(tokens.frames)
        # A small corpus needs many passes and a large one few.
        steps = max(2, round(self.effort * max(4 * count**0.5, 1.5 * count / _BATCH)))
        warped, noisy = round(self.strangers * _BATCH), round(self.noisy * _BATCH)

        def batch() -> tuple[Floats, Ints]:
            progress.advance(cells / steps / len(self.mean_removed))
            # Cells are drawn evenly, so that who spoke most is not who wins.
            classes = random.integers(cells, size=_BATCH)
            frames = self._in_context(tokens, shifts, random.integers(firsts[classes], firsts[classes + 1]))
            imitation.warp(frames[:warped])
            classes[:warped] = cells
            imitation.add_noise(frames[warped // 2 : warped // 2 + noisy], parameters["centre"], random)
            imitation.colour(frames, self.colouring_db * (1 - self.mean_removed[member]), random)
            return standardised(parameters, frames).reshape(_BATCH, -1), classes

        return train_perceptron(self._sizes(parameters, cells), batch, steps, random)

    def _summarise(
        self, parameters: Parameters, layers: Layers, tokens: Packed, member: int, gains: Floats | float
    ) -> tuple[Floats, Floats]:
        """Each token's mean log posteriors, and the root of its last hidden layer's mean activity."""
        shifts, lengths = self._shifts(parameters, tokens, member), np.diff(tokens.edges)[:, None]
        sums = [np.zeros((len(lengths), len(biases))) for _, biases in layers[-2:]]
        for start in range(0, len(tokens.frames), _FRAMES_AT_ONCE):
            frames = np.arange(start, min(start + _FRAMES_AT_ONCE, len(tokens.frames)))
            rows = standardised(parameters, self._in_context(tokens, shifts, frames)) * gains
            token = np.searchsorted(tokens.edges, frames, "right") - 1
            belongs = (np.arange(token[0], token[-1] + 1)[:, None] == token).astype(np.float32)
            for total, activity in zip(sums, forward(layers, rows.reshape(len(frames), -1))[-2:], strict=True):
                total[token[0] : token[-1] + 1] += belongs @ activity
        return sums[1] / lengths, np.sqrt(sums[0] / lengths)

    def _distances(self, parameters: Parameters, tokens: Packed, gains: Floats) -> Floats:
        """(tokens, all cells), the mean over the networks."""
        scores = []
        for member, directions in enumerate(parameters["directions"]):
            layers = layers_of(parameters["values"][member], self._sizes(parameters, len(directions)))
            log_posteriors, summaries = self._summarise(parameters, layers, tokens, member, gains)
            whitened = (summaries - parameters["origins"][member]) @ parameters["whitening"][member]
            scores.append(log_posteriors[:, :-1] + _COSINE_WEIGHT * _unit(whitened) @ directions.T)
        return np.asarray(-np.mean(scores, axis=0), np.float32)


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9))


def _discriminant(cells: Sequence[Floats]) -> tuple[Floats, Floats, Floats]:
    """An origin, a matrix that evens out the vectors' spread within cells, and each cell's direction."""
    means = np.array([vectors.mean(axis=0) for vectors in cells])
    gaps = np.vstack([vectors - mean for vectors, mean in zip(cells, means, strict=True)])
    spread = gaps.T @ gaps
    spread += np.eye(len(spread)) * (_SHRINKAGE * spread.diagonal().mean() or 1)
    whitening = np.linalg.inv(np.linalg.cholesky(spread / spread.diagonal().mean())).T
    origin = means.sum(axis=0) / (len(means) + 1)
    return origin, whitening, _unit((means - origin) @ whitening)
