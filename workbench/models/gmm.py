"""A diagonal Gaussian mixture for each cell, by maximum likelihood (Espy-Wilson et al. 2006)."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta

from workbench.core.arrays import Floats, Ints
from workbench.core.parallel import parallel_map
from workbench.core.progress import Progress
from workbench.models.base import Model, Packed, Parameters, column_variances
from workbench.models.lanes import to_blocks
from workbench.models.mixture import Mapper, Mixture, fit_mixture

Components = Annotated[int, Meta(ge=1, le=2048, title="Components", description="Gaussians in each mixture.")]
Rounds = Annotated[int, Meta(ge=1, le=1000, title="Rounds", description="The most rounds of expectation-maximisation.")]


def standardiser(cells: Sequence[Sequence[Floats]]) -> Parameters:
    """The `centre` and `scale` of each column over all frames."""
    tokens = [frames for cell in cells for frames in cell]
    centre = sum(frames.sum(axis=0, dtype=np.float64) for frames in tokens) / sum(map(len, tokens))
    return {"centre": np.asarray(centre, np.float32), "scale": np.sqrt(column_variances(cells)).astype(np.float32)}


def standardised(parameters: Parameters, frames: Floats) -> Floats:
    return np.ascontiguousarray((frames - parameters["centre"]) / parameters["scale"], np.float32)


class GMM(Model, frozen=True, kw_only=True, tag="gmm"):
    """Gaussian mixture"""

    components: Components = 32
    variance_floor: Annotated[
        float,
        Meta(ge=1e-4, le=1, title="Variance floor", description="As a share of the column's variance over everybody."),
    ] = 0.01
    rounds: Rounds = 30
    tolerance: Annotated[
        float,
        Meta(ge=0, le=0.5, title="Tolerance", description="Training stops when the log-likelihood rises by less."),
    ] = 0.001

    def fit(self, frames: Floats, each: Mapper = map) -> Mixture:
        return fit_mixture(
            frames, self.components, floor=self.variance_floor, rounds=self.rounds, tolerance=self.tolerance, each=each
        )

    def train(self, cells: Sequence[Sequence[Floats]], *, same_units: bool, progress: Progress) -> Parameters:
        parameters = standardiser(cells)
        fitted = parallel_map(
            lambda tokens: self.fit(standardised(parameters, np.concatenate(tokens))), cells, progress
        )
        stacked = (np.array(values, np.float32) for values in zip(*fitted, strict=True))
        return parameters | dict(zip(Mixture._fields, stacked, strict=True))

    def mixtures(self, parameters: Parameters, cells: Ints) -> Mixture:
        return Mixture(*(parameters[name][cells] for name in Mixture._fields))

    def score(self, parameters: Parameters, tokens: Packed, cells: Ints, weights: Floats | None = None) -> Floats:
        """Minus the mean log-likelihood. A weight is an exponent on a column's density.

        Densities are those of standardised columns. In their own units, a candidate that stressed a column with
        small numbers would beat one that stressed a column in hertz, whoever spoke.
        """
        blocks = to_blocks(standardised(parameters, tokens.frames))
        return -self.mixtures(parameters, cells).log_likelihoods(blocks, tokens.edges, weights).astype(np.float32)

    def score_left_out(self, parameters: Parameters, tokens: Packed, cells: Ints, parts: Ints) -> Floats:
        blocks = to_blocks(standardised(parameters, tokens.frames))
        return (
            -self.mixtures(parameters, cells).log_likelihoods_left_out(blocks, tokens.edges, parts).astype(np.float32)
        )
