"""The resonances of many all-pole models at once. The inner loops run across models, so they vectorise."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.kernel import kernel

_LANES = 64
_ROUNDS = 30


@kernel
def _aberth_round(filters: Floats, real: Floats, imag: Floats, work: Floats) -> int:
    """Move every root once by Aberth's method; return how many have yet to settle."""
    order, lanes = real.shape
    pr, pi, dr, di, sr, si = work[0], work[1], work[2], work[3], work[4], work[5]
    one, tiny, unsettled = np.float32(1), np.float32(1e-20), 0
    for k in range(order):
        x, y = real[k], imag[k]
        for n in range(lanes):
            pr[n], pi[n], dr[n], di[n], sr[n], si[n] = 1, 0, 0, 0, 0, 0
        for j in range(order):
            a, u, v = filters[j + 1], real[j], imag[j]
            for n in range(lanes):  # Horner's rule for the polynomial p and its derivative d
                dr[n], di[n] = dr[n] * x[n] - di[n] * y[n] + pr[n], dr[n] * y[n] + di[n] * x[n] + pi[n]
                pr[n], pi[n] = pr[n] * x[n] - pi[n] * y[n] + a[n], pr[n] * y[n] + pi[n] * x[n]
            for n in range(lanes):  # s sums 1 / (this root − another); a root adds nothing to its own
                er, ei = x[n] - u[n], y[n] - v[n]
                scale = one / (er * er + ei * ei + tiny)
                sr[n] += er * scale
                si[n] -= ei * scale
        for n in range(lanes):
            er, ei = dr[n] - pr[n] * sr[n] + pi[n] * si[n], di[n] - pr[n] * si[n] - pi[n] * sr[n]
            scale = one / (er * er + ei * ei + tiny)
            sr[n], si[n] = (pr[n] * er + pi[n] * ei) * scale, (pi[n] * er - pr[n] * ei) * scale
        for n in range(lanes):
            er, ei = x[n] - sr[n], y[n] - si[n]
            scale = one / max(one, er * er + ei * ei)  # the true roots are inside the circle; far out, p overflows
            x[n], y[n] = er * scale, ei * scale
            unsettled += sr[n] * sr[n] + si[n] * si[n] > np.float32(1e-5)
    return unsettled


@kernel
def upper_poles(filters: Floats) -> tuple[Floats, Floats]:
    """Real and imaginary parts of the roots of each row of `filters`, (models, order / 2).

    They are those over the real axis, in order of angle, followed by NaN for each pair of real roots.
    """
    models, order = len(filters), filters.shape[1] - 1
    found = np.full((2, models, order // 2), np.nan, np.float32)
    block, work = np.empty((order + 1, _LANES), np.float32), np.empty((6, _LANES), np.float32)
    real, imag = np.empty((order, _LANES), np.float32), np.empty((order, _LANES), np.float32)
    keys = np.empty(order, np.float32)
    for first in range(0, models, _LANES):
        for k in range(order + 1):
            for n in range(_LANES):
                block[k, n] = filters[min(first + n, models - 1), k]
        for k in range(order):
            angle = 2 * np.pi * (k + 0.4) / order  # not symmetric, or no root could become real
            real[k], imag[k] = 0.9 * np.cos(angle), 0.9 * np.sin(angle)
        for _ in range(_ROUNDS):
            if _aberth_round(block, real, imag, work) == 0:
                break
        for n in range(min(_LANES, models - first)):
            for k in range(order):
                keys[k] = real[k, n] / imag[k, n] if imag[k, n] > 0.01 else -np.inf
            for k in range(order):
                rank = 0
                for j in range(order):
                    rank += keys[j] > keys[k]
                if keys[k] > -np.inf and rank < order // 2:
                    found[0, first + n, rank], found[1, first + n, rank] = real[k, n], imag[k, n]
    return found[0], found[1]
