"""Distance from frames to their nearest codewords.

Each kernel takes four blocks of frames at a time, so that four independent sums keep the processor busy.
"""

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.kernel import kernel
from workbench.models.lanes import LANES, load, spread, store, to_blocks, where_less


@kernel
def find_nearest(blocks: Floats, book: Floats, weights: Floats, distances: Floats, nearest: Floats) -> None:
    """Fill in each frame's least Σ wᵢ (xᵢ − cᵢ)², and the number of that codeword; both are (blocks, LANES)."""
    size, columns = book.shape
    pulls, lengths = np.empty((size, columns), np.float32), np.zeros(size, np.float32)
    for word in range(size):
        for i in range(columns):
            pulls[word, i] = -2 * weights[i] * book[word, i]
            lengths[word] += weights[i] * book[word, i] * book[word, i]
    for b in range(0, len(blocks), 4):
        least0 = least1 = least2 = least3 = spread(np.inf)
        word0 = word1 = word2 = word3 = spread(0.0)
        for word in range(size):
            # |c|² − 2 c·x ranks the codewords; |x|² is the same for all and is added afterwards.
            sum0 = sum1 = sum2 = sum3 = spread(lengths[word])
            for i in range(columns):
                pull = spread(pulls[word, i])
                sum0 += pull * load(blocks, (b, i))
                sum1 += pull * load(blocks, (b + 1, i))
                sum2 += pull * load(blocks, (b + 2, i))
                sum3 += pull * load(blocks, (b + 3, i))
            this = spread(word)
            word0, least0 = where_less(sum0, least0, this, word0), where_less(sum0, least0, sum0, least0)
            word1, least1 = where_less(sum1, least1, this, word1), where_less(sum1, least1, sum1, least1)
            word2, least2 = where_less(sum2, least2, this, word2), where_less(sum2, least2, sum2, least2)
            word3, least3 = where_less(sum3, least3, this, word3), where_less(sum3, least3, sum3, least3)
        for k in range(4):
            least = (least0, least1, least2, least3)[k]
            for i in range(columns):
                x = load(blocks, (b + k, i))
                least += spread(weights[i]) * x * x
            store(distances, (b + k,), least)
            store(nearest, (b + k,), (word0, word1, word2, word3)[k])


@kernel
def _token_means(per_frame: Floats, edges: Ints, means: Floats) -> None:
    flat = per_frame.reshape(-1)
    for token in range(len(means)):
        frames, total = flat[edges[token] : edges[token + 1]], 0.0
        for n in range(len(frames)):
            total += frames[n]
        means[token] = total / len(frames)


@kernel
def distortions(frames: Floats, edges: Ints, books: Floats, weights: Floats) -> Floats:
    """Eq. 7.2 averaged over each token's frames, (tokens, books). `weights` is (books, columns)."""
    blocks = to_blocks(frames)
    distances, nearest = np.empty((len(blocks), LANES), np.float32), np.empty((len(blocks), LANES), np.float32)
    means = np.empty((len(books), len(edges) - 1), np.float32)
    for book in range(len(books)):
        find_nearest(blocks, books[book], weights[book], distances, nearest)
        _token_means(distances, edges, means[book])
    return means.T


@kernel
def distortions_left_out(frames: Floats, edges: Ints, books: Floats, parts: Ints) -> Floats:
    """Unweighted distortion with all columns, then without each part, (tokens, books, 1 + parts).

    One pass serves them all: the distance without a part is the whole distance less that part's share.
    """
    blocks, count = to_blocks(frames), len(parts) - 1
    size, columns = books.shape[1:]
    least = np.empty((1 + count, len(blocks), LANES), np.float32)
    wholes = np.empty((size, 4, LANES), np.float32)
    means = np.empty((len(books), 1 + count, len(edges) - 1), np.float32)
    for number in range(len(books)):
        book = books[number]
        for b in range(0, len(blocks), 4):
            for word in range(size):
                sum0 = sum1 = sum2 = sum3 = spread(0.0)
                for i in range(columns):
                    centre = spread(book[word, i])
                    gap0, gap1 = load(blocks, (b, i)) - centre, load(blocks, (b + 1, i)) - centre
                    gap2, gap3 = load(blocks, (b + 2, i)) - centre, load(blocks, (b + 3, i)) - centre
                    sum0, sum1, sum2, sum3 = (
                        sum0 + gap0 * gap0,
                        sum1 + gap1 * gap1,
                        sum2 + gap2 * gap2,
                        sum3 + gap3 * gap3,
                    )
                for k in range(4):
                    store(wholes, (word, k), (sum0, sum1, sum2, sum3)[k])
            for variant in range(1 + count):
                first, last = parts[max(0, variant - 1)], parts[variant]
                least0 = least1 = least2 = least3 = spread(np.inf)
                for word in range(size):
                    sum0, sum1 = load(wholes, (word, 0)), load(wholes, (word, 1))
                    sum2, sum3 = load(wholes, (word, 2)), load(wholes, (word, 3))
                    i = first
                    while i < last:
                        centre = spread(book[word, i])
                        gap0, gap1 = load(blocks, (b, i)) - centre, load(blocks, (b + 1, i)) - centre
                        gap2, gap3 = load(blocks, (b + 2, i)) - centre, load(blocks, (b + 3, i)) - centre
                        sum0, sum1, sum2, sum3 = (
                            sum0 - gap0 * gap0,
                            sum1 - gap1 * gap1,
                            sum2 - gap2 * gap2,
                            sum3 - gap3 * gap3,
                        )
                        i += 1
                    least0, least1 = where_less(sum0, least0, sum0, least0), where_less(sum1, least1, sum1, least1)
                    least2, least3 = where_less(sum2, least2, sum2, least2), where_less(sum3, least3, sum3, least3)
                for k in range(4):
                    store(least, (variant, b + k), (least0, least1, least2, least3)[k])
        for variant in range(1 + count):
            _token_means(least[variant], edges, means[number, variant])
    return means.transpose(2, 0, 1)
