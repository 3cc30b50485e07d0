"""The likelihood of frames under mixtures of diagonal Gaussians.

A mixture comes as `offsets` (components), `slopes` and `shifts` (components, columns), so that the logarithm of a
component's weighted density is offset − Σ (slope · x + shift)². Frames come four blocks at a time, as in `distortion`.
"""

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.kernel import kernel
from workbench.models.lanes import LANES, exp, load, log, spread, store, where_less


@kernel
def _log_densities(blocks: Floats, offsets: Floats, slopes: Floats, shifts: Floats, logs: Floats) -> None:
    """Fill in `logs`, (components, 4, LANES), for the first four blocks."""
    for k in range(len(offsets)):
        sum0 = sum1 = sum2 = sum3 = spread(offsets[k])
        for i in range(slopes.shape[1]):
            slope, shift = spread(slopes[k, i]), spread(shifts[k, i])
            z0, z1 = slope * load(blocks, (0, i)) + shift, slope * load(blocks, (1, i)) + shift
            z2, z3 = slope * load(blocks, (2, i)) + shift, slope * load(blocks, (3, i)) + shift
            sum0, sum1, sum2, sum3 = sum0 - z0 * z0, sum1 - z1 * z1, sum2 - z2 * z2, sum3 - z3 * z3
        for b in range(4):
            store(logs, (k, b), (sum0, sum1, sum2, sum3)[b])


@kernel
def _log_sum(logs: Floats, sums: Floats) -> None:
    """Fill in the first four rows of `sums` with log Σ exp over the components."""
    for b in range(4):
        most = load(logs, (0, b))
        for k in range(1, len(logs)):
            most = where_less(most, load(logs, (k, b)), load(logs, (k, b)), most)
        total = spread(0.0)
        for k in range(len(logs)):
            total += exp(load(logs, (k, b)) - most)
        store(sums, (b,), most + log(total))


@kernel
def _add_to_tokens(sums: Floats, first: int, edges: Ints, token: int, means: Floats) -> None:
    """Add the frames from `first` on to the means of their tokens; `token` is the one that holds the first."""
    flat, stop = sums.reshape(-1), first + sums.size
    while token < len(means) and edges[token] < stop:
        mine, total = flat[max(0, edges[token] - first) : edges[token + 1] - first], 0.0
        for n in range(len(mine)):
            total += mine[n]
        means[token] += total / (edges[token + 1] - edges[token])
        token += 1


@kernel
def log_likelihoods(blocks: Floats, edges: Ints, offsets: Floats, slopes: Floats, shifts: Floats) -> Floats:
    """The mean over each token's frames, (mixtures, tokens)."""
    means = np.zeros((len(offsets), len(edges) - 1))
    logs, token = np.empty((offsets.shape[1], 4, LANES), np.float32), 0
    # A stretch of frames stays in the cache while every mixture passes over it.
    for start in range(0, len(blocks), 32):
        sums = np.empty((min(32, len(blocks) - start), LANES), np.float32)
        while edges[token + 1] <= start * LANES:
            token += 1
        for m in range(len(offsets)):
            for b in range(0, len(sums), 4):
                _log_densities(blocks[start + b :], offsets[m], slopes[m], shifts[m], logs)
                _log_sum(logs, sums[b:])
            _add_to_tokens(sums, start * LANES, edges, token, means[m])
    return means


@kernel
def log_likelihoods_left_out(
    blocks: Floats, edges: Ints, offsets: Floats, slopes: Floats, shifts: Floats, parts: Ints
) -> Floats:
    """With all columns, then without each part, (mixtures, 1 + parts, tokens). Each variant has `offsets` of its own.

    One pass serves them all: a density without a part is the whole density less that part's terms.
    """
    mixtures, variants, components = offsets.shape
    means = np.zeros((mixtures, variants, len(edges) - 1))
    wholes, logs = np.empty((components, 4, LANES), np.float32), np.empty((components, 4, LANES), np.float32)
    sums, zeros, token = np.empty((4, LANES), np.float32), np.zeros(components, np.float32), 0
    for start in range(0, len(blocks), 4):
        while edges[token + 1] <= start * LANES:
            token += 1
        for m in range(mixtures):
            _log_densities(blocks[start:], zeros, slopes[m], shifts[m], wholes)
            for variant in range(variants):
                for k in range(components):
                    for b in range(4):
                        total = load(wholes, (k, b)) + spread(offsets[m, variant, k])
                        i = parts[max(0, variant - 1)]
                        while i < parts[variant]:
                            z = spread(slopes[m, k, i]) * load(blocks, (start + b, i)) + spread(shifts[m, k, i])
                            total += z * z
                            i += 1
                        store(logs, (k, b), total)
                _log_sum(logs, sums)
                _add_to_tokens(sums, start * LANES, edges, token, means[m, variant])
    return means


@kernel
def _add_moments(blocks: Floats, shares: Floats, lanes: Floats) -> None:
    """Four components at a time, so that each frame is fetched once for eight sums."""
    columns = blocks.shape[1]
    for k in range(0, len(shares), 4):
        for i in range(columns):
            plain0 = plain1 = plain2 = plain3 = square0 = square1 = square2 = square3 = spread(0.0)
            for b in range(len(blocks)):
                x, share0, share1 = load(blocks, (b, i)), load(shares, (k, b)), load(shares, (k + 1, b))
                xx, share2, share3 = x * x, load(shares, (k + 2, b)), load(shares, (k + 3, b))
                plain0, square0 = plain0 + share0 * x, square0 + share0 * xx
                plain1, square1 = plain1 + share1 * x, square1 + share1 * xx
                plain2, square2 = plain2 + share2 * x, square2 + share2 * xx
                plain3, square3 = plain3 + share3 * x, square3 + share3 * xx
            for j in range(4):
                plain, square = (k + j, 1 + i), (k + j, 1 + columns + i)
                store(lanes, plain, load(lanes, plain) + (plain0, plain1, plain2, plain3)[j])
                store(lanes, square, load(lanes, square) + (square0, square1, square2, square3)[j])


@kernel
def expected_sums(blocks: Floats, frames: int, offsets: Floats, slopes: Floats, shifts: Floats) -> tuple[Floats, float]:
    """Σ 1, Σ x and Σ x² of each component's shares of the frames, (components, 1 + 2 columns); and Σ log-likelihood."""
    components, columns = slopes.shape
    padded = 4 * -(-components // 4)
    lanes = np.zeros((padded, 1 + 2 * columns, LANES), np.float32)
    shares, logs = np.zeros((padded, 16, LANES), np.float32), np.empty((components, 4, LANES), np.float32)
    sums, likelihood = np.empty((4, LANES), np.float32), 0.0
    for start in range(0, len(blocks), 16):
        size = min(16, len(blocks) - start)
        for b in range(0, size, 4):
            _log_densities(blocks[start + b :], offsets, slopes, shifts, logs)
            _log_sum(logs, sums)
            flat = sums.reshape(-1)
            for n in range(len(flat)):
                if (start + b) * LANES + n < frames:
                    likelihood += flat[n]
                else:
                    flat[n] = np.inf  # so that nobody has a share of the padding
            for k in range(components):
                for j in range(4):
                    share = exp(load(logs, (k, j)) - load(sums, (j,)))
                    store(shares, (k, b + j), share)
                    store(lanes, (k, 0), load(lanes, (k, 0)) + share)
        _add_moments(blocks[start : start + size], shares, lanes)
    totals = np.zeros((components, 1 + 2 * columns))
    for k in range(components):
        for i in range(1 + 2 * columns):
            for lane in range(LANES):
                totals[k, i] += lanes[k, i, lane]
    return totals, likelihood
