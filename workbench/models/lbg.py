"""Codebook training by binary splitting (Linde, Buzo & Gray 1980; Chen 1997, §6.5)."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.kernel import kernel
from workbench.models.distortion import find_nearest
from workbench.models.lanes import LANES, to_blocks

_MOST_ROUNDS = 100


@kernel
def _refine(frames: Floats, blocks: Floats, book: Floats, tolerance: float, errors: Floats) -> None:
    """Move the codewords to their cells' centroids until distortion settles; leave each cell's in `errors`."""
    (size, columns), count = book.shape, len(frames)
    ones = np.ones(columns, np.float32)
    distances, nearest = np.empty((len(blocks), LANES), np.float32), np.empty((len(blocks), LANES), np.float32)
    distance, cell = distances.reshape(-1), nearest.reshape(-1)
    sums, members = np.empty((size, columns)), np.empty(size)
    previous = np.inf
    for _ in range(_MOST_ROUNDS):
        find_nearest(blocks, book, ones, distances, nearest)
        sums.fill(0)
        members.fill(0)
        errors.fill(0)
        total = 0.0
        for frame in range(count):
            word = int(cell[frame])
            members[word] += 1
            errors[word] += distance[frame]
            total += distance[frame]
            for i in range(columns):
                sums[word, i] += frames[frame, i]
        revived = False
        for word in range(size):
            if members[word] > 0:
                for i in range(columns):
                    book[word, i] = sums[word, i] / members[word]
                continue
            # An empty cell takes over the frame that is served worst.
            worst = 0
            for frame in range(count):
                if distance[frame] > distance[worst]:
                    worst = frame
            distance[worst] = -np.inf
            for i in range(columns):
                book[word, i] = frames[worst, i]
                revived |= frames[worst, i] != sums[int(cell[worst]), i] / members[int(cell[worst])]
        if not revived and previous - total <= tolerance * abs(total):
            return
        previous = total


@kernel
def train_codebook(frames: Floats, size: int, splitting: float, tolerance: float) -> Floats:
    """(size, columns). Frames with fewer than `size` distinct values are each a codeword, some of them twice."""
    blocks, columns = to_blocks(frames), frames.shape[1]
    book, errors = np.zeros((size, columns), np.float32), np.zeros(size)
    used = 1
    _refine(frames, blocks, book[:used], tolerance, errors)
    while used < size:
        grown = min(2 * used, size)
        for new in range(used, grown):
            # Worst cells first, which matters when the size is no power of two.
            parent = 0
            for word in range(used):
                if errors[word] > errors[parent]:
                    parent = word
            errors[parent] = -np.inf
            for i in range(columns):
                book[new, i] = book[parent, i] * (1 - splitting)
                book[parent, i] *= 1 + splitting
        used = grown
        _refine(frames, blocks, book[:used], tolerance, errors)
    return book
