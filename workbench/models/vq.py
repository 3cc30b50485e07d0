"""Vector quantisation: LBG codebooks and weighted distortion (Chen 1997, §6.5 and §6.6)."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta

from workbench.core.arrays import Floats, Ints
from workbench.core.parallel import parallel_map
from workbench.core.progress import Progress
from workbench.core.sequences import batched
from workbench.models.base import Model, Packed, Parameters, column_variances
from workbench.models.distortion import distortions, distortions_left_out
from workbench.models.lbg import train_codebook


class VQ(Model, frozen=True, kw_only=True, tag="vq"):
    """Vector quantisation"""

    codewords: Annotated[int, Meta(ge=1, le=4096, title="Codewords", description="The size of each codebook.")] = 32
    splitting: Annotated[
        float, Meta(gt=0, le=0.5, title="Splitting", description="A codeword c splits into c(1 + this), c(1 − this).")
    ] = 0.02
    tolerance: Annotated[
        float,
        Meta(
            ge=0, le=0.5, title="Tolerance", description="Refining stops when distortion falls by less than this share."
        ),
    ] = 0.001

    def train(self, cells: Sequence[Sequence[Floats]], *, same_units: bool, progress: Progress) -> Parameters:
        variances = column_variances(cells)
        # Plain Euclidean distance between hertz and decibels would mean nothing.
        scale = np.ones(len(variances), np.float32) if same_units else np.sqrt(variances).astype(np.float32)

        def train(batch: list[Sequence[Floats]]) -> list[Floats]:
            books = []
            for tokens in batch:
                frames = np.concatenate(tokens) / scale
                books.append(train_codebook(frames, self.codewords, self.splitting, self.tolerance) * scale)
                progress.advance()
            return books

        books = [book for done in parallel_map(train, batched(cells, 1 + len(cells) // 32)) for book in done]
        return {"codebooks": np.stack(books), "variances": variances}

    def score(self, parameters: Parameters, tokens: Packed, cells: Ints, weights: Floats | None = None) -> Floats:
        books = parameters["codebooks"][cells]
        weights = np.ones((len(cells), 1)) if weights is None else weights
        return distortions(*tokens, books, (weights / parameters["variances"]).astype(np.float32))

    def score_left_out(self, parameters: Parameters, tokens: Packed, cells: Ints, parts: Ints) -> Floats:
        scale = np.sqrt(parameters["variances"]).astype(np.float32)
        return distortions_left_out(tokens.frames / scale, tokens.edges, parameters["codebooks"][cells] / scale, parts)
