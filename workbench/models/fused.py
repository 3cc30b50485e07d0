"""The networks together with a GMM-UBM on cepstra of the same mel bands. The two fail on different recordings."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta

from workbench.core.arrays import Floats
from workbench.core.progress import Progress
from workbench.dsp.cepstra import deltas, mel_to_cepstra
from workbench.models.base import Packed, Parameters
from workbench.models.network import Network
from workbench.models.ubm import UBM

_UBM = UBM(components=256)
_PREFIX = "ubm_"
_MEAN_REMOVED = 0.6
_CEPSTRA = 24


def _cepstra(bands: Floats) -> Floats:
    """With their slopes; at most half as many as there are bands."""
    cepstra = mel_to_cepstra(bands - _MEAN_REMOVED * bands.mean(axis=0), min(_CEPSTRA, -(-bands.shape[1] // 2)))
    return np.hstack([cepstra, deltas(cepstra)])


class Fused(Network, frozen=True, kw_only=True, tag="fused"):
    """Networks and GMM-UBM"""

    ubm_weight: Annotated[
        float, Meta(ge=0, le=100, title="GMM-UBM weight", description="Of its distance, beside the networks'.")
    ] = 4.0

    def train(self, cells: Sequence[Sequence[Floats]], *, same_units: bool, progress: Progress) -> Parameters:
        networks = super().train(cells, same_units=same_units, progress=progress)
        # It takes a small part of the time, so its steps are not counted.
        mixtures = _UBM.train([list(map(_cepstra, cell)) for cell in cells], same_units=True, progress=Progress())
        return networks | {_PREFIX + name: values for name, values in mixtures.items()}

    def distances(self, parameters: Parameters, tokens: Packed, gains: Floats) -> Floats:
        networks = super().distances(parameters, tokens, gains)
        mixtures = {name.removeprefix(_PREFIX): value for name, value in parameters.items() if name.startswith(_PREFIX)}
        bands = parameters["centre"] + gains * (tokens.frames - parameters["centre"])
        cepstra = Packed.of([_cepstra(token) for token in np.split(bands, tokens.edges[1:-1])])
        return networks + self.ubm_weight * _UBM.score(mixtures, cepstra, np.arange(networks.shape[1]))
