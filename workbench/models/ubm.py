"""GMM-UBM: one background mixture of everybody, whose means are adapted to each cell (Reynolds et al. 2000)."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from workbench.core.arrays import Floats, Ints
from workbench.core.parallel import parallel_map
from workbench.core.progress import Progress
from workbench.models.base import Packed, Parameters
from workbench.models.gmm import GMM, Components, Rounds, standardised, standardiser
from workbench.models.lanes import to_blocks
from workbench.models.mixture import Chunk, Mixture, expect, to_chunks

# For each component of the background. With fewer it would learn the speakers by heart; more add time and little else.
_FEWEST_FRAMES, _MOST_FRAMES = 50, 600


class UBM(GMM, frozen=True, kw_only=True, tag="gmm-ubm"):
    """Adapted Gaussian mixture (GMM-UBM)"""

    components: Components = 256
    rounds: Rounds = 10
    relevance: Annotated[
        float,
        Meta(gt=0, le=1000, title="Relevance", description="This many frames move a mean half-way to the speaker's."),
    ] = 8.0

    def train(self, cells: Sequence[Sequence[Floats]], *, same_units: bool, progress: Progress) -> Parameters:
        parameters = standardiser(cells)
        tokens = [frames for cell in cells for frames in cell]
        step = -(-sum(map(len, tokens)) // (_MOST_FRAMES * self.components))
        sample = np.concatenate([frames[number % step :: step] for number, frames in enumerate(tokens)])

        def each(function: Any, chunks: list[Chunk]) -> list[object]:
            progress.check()
            return list(parallel_map(function, chunks))

        affordable = replace(self, components=min(self.components, max(1, len(sample) // _FEWEST_FRAMES)))
        background = affordable.fit(standardised(parameters, sample), each)

        def adapted(tokens: Sequence[Floats]) -> Floats:
            counts, sums, _, _ = expect(background, to_chunks(standardised(parameters, np.concatenate(tokens))))
            return np.asarray((sums + self.relevance * background.means) / (counts + self.relevance), np.float32)

        parameters["adapted_means"] = np.stack(list(parallel_map(adapted, cells, progress)))
        return parameters | {name: values.astype(np.float32) for name, values in background._asdict().items()}

    def mixtures(self, parameters: Parameters, cells: Ints) -> Mixture:
        return _background(parameters, len(cells))._replace(means=parameters["adapted_means"][cells])

    def score(self, parameters: Parameters, tokens: Packed, cells: Ints, weights: Floats | None = None) -> Floats:
        """Minus the mean log-likelihood ratio. The background gets each candidate's own weights too."""
        rows, row = np.unique(np.ones((len(cells), 1)) if weights is None else weights, axis=0, return_inverse=True)
        blocks = to_blocks(standardised(parameters, tokens.frames))
        anybody = _background(parameters, len(rows)).log_likelihoods(blocks, tokens.edges, rows)[:, row]
        return super().score(parameters, tokens, cells, weights) + anybody.astype(np.float32)

    def score_left_out(self, parameters: Parameters, tokens: Packed, cells: Ints, parts: Ints) -> Floats:
        blocks = to_blocks(standardised(parameters, tokens.frames))
        anybody = _background(parameters, 1).log_likelihoods_left_out(blocks, tokens.edges, parts)
        return super().score_left_out(parameters, tokens, cells, parts) + anybody.astype(np.float32)


def _background(parameters: Parameters, copies: int) -> Mixture:
    return Mixture(*(np.broadcast_to(parameters[name], (copies, *parameters[name].shape)) for name in Mixture._fields))
