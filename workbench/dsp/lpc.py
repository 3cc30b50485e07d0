"""Linear prediction by the autocorrelation method."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.kernel import kernel


@kernel
def _autocorrelations(frames: Floats, order: int) -> Floats:
    correlations = np.zeros((len(frames), order + 1))
    for row in range(len(frames)):
        frame = frames[row]
        for lag in range(order + 1):
            later, total = frame[lag:], 0.0
            for n in range(len(later)):
                total += np.float64(frame[n]) * later[n]
            correlations[row, lag] = total
    return correlations


@kernel
def levinson(correlations: Floats) -> tuple[Floats, Floats]:
    """`lpc` from each frame's autocorrelation, (frames, order + 1)."""
    order = correlations.shape[1] - 1
    filters, residuals = np.zeros(correlations.shape), np.zeros(len(correlations))
    previous = np.empty(order + 1)
    for row in range(len(correlations)):
        correlation, a = correlations[row], filters[row]
        a[0] = 1
        error = correlation[0] * (1 + 1e-10)  # a trace of white noise keeps a pure tone stable
        for m in range(1, order + 1):
            if error <= 0:
                break
            total = 0.0
            for k in range(m):
                total += a[k] * correlation[m - k]
                previous[k] = a[k]
            reflection = -total / error
            for k in range(1, m + 1):
                a[k] += reflection * previous[m - k]
            error *= 1 - reflection * reflection
        residuals[row] = max(error, 0.0)
    return filters, residuals


def lpc(frames: Floats, order: int) -> tuple[Floats, Floats]:
    """The inverse filters A(z) = 1 + a₁z⁻¹ + … of windowed frames, (frames, order + 1), and the residual energies.

    A silent frame gives A(z) = 1.
    """
    return levinson(_autocorrelations(frames, order))


@kernel
def lpc_to_cepstra(filters: Floats, count: int) -> Floats:
    """c₁ … c_count of each all-pole model 1/A(z) (Chen 1997, eq. 5.12)."""
    order = filters.shape[1] - 1
    cepstra = np.zeros((len(filters), count))
    for row in range(len(filters)):
        for m in range(1, count + 1):
            total = -filters[row, m] if m <= order else 0.0
            for k in range(max(1, m - order), m):
                total -= k / m * cepstra[row, k - 1] * filters[row, m - k]
            cepstra[row, m - 1] = total
    return cepstra.astype(np.float32)
