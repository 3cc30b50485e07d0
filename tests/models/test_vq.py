from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.core.progress import Progress
from workbench.models.base import Packed
from workbench.models.lbg import train_codebook
from workbench.models.vq import VQ


def plain_distortion(token, book, weights):
    """Equations 6.5, 6.6 and 7.1."""
    return np.mean([min(np.sum(weights * (x - c) ** 2) for c in book) for x in token.astype(float)])


def squared_distances(frames, book):
    return ((frames[:, None].astype(float) - book) ** 2).sum(axis=2)


def plain_lbg(frames, size, tolerance):
    book = frames.mean(axis=0, keepdims=True)
    while len(book) < size:
        book, previous = np.vstack([book * 1.02, book * 0.98]), np.inf
        while True:
            distances = squared_distances(frames, book)
            distortion = distances.min(axis=1).mean()
            book = np.array([frames[distances.argmin(axis=1) == word].mean(axis=0) for word in range(len(book))])
            if previous - distortion <= tolerance * distortion:
                break
            previous = distortion
    return book


@given(st.integers(0, 999), st.integers(1, 9), st.integers(2, 7))
def test_scores_follow_the_equations(seed, codewords, columns):
    rng = np.random.default_rng(seed)

    def token():
        return (rng.normal(1, np.arange(1, columns + 1), (rng.integers(1, 45), columns))).astype(np.float32)

    cells, tokens = [[token(), token()] for _ in range(3)], [token() for _ in range(3)]
    model, chosen, packed = VQ(codewords=codewords), np.array([2, 0]), Packed.of(tokens)
    parameters = model.train(cells, same_units=True, progress=Progress())
    inverse = 1 / np.vstack([frames for cell in cells for frames in cell]).var(axis=0)
    books, weights = parameters["codebooks"][chosen], rng.uniform(0, 2, (2, columns))
    expected = [[plain_distortion(t, b, inverse * w) for b, w in zip(books, weights, strict=True)] for t in tokens]
    np.testing.assert_allclose(model.score(parameters, packed, chosen, weights), expected, rtol=1e-4, atol=1e-5)

    for parts in (np.arange(columns + 1), np.array([0, 1, columns])):
        masks = [np.ones(columns), *((np.arange(columns) < a) | (np.arange(columns) >= b) for a, b in pairwise(parts))]
        expected = [[[plain_distortion(t, b, inverse * mask) for mask in masks] for b in books] for t in tokens]
        np.testing.assert_allclose(model.score_left_out(parameters, packed, chosen, parts), expected, 1e-4, 1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_codebooks_follow_the_algorithm(seed):
    frames = np.random.default_rng(seed).normal([3, -2, 1], [3, 2, 1], (400, 3)).astype(np.float32)
    ours, plain = train_codebook(frames, 8, 0.02, 0.001), plain_lbg(frames, 8, 0.001)
    np.testing.assert_allclose(ours[ours[:, 0].argsort()], plain[plain[:, 0].argsort()], atol=1e-4)


@given(st.integers(0, 999), st.integers(1, 60), st.integers(1, 33), st.booleans())
def test_no_codeword_is_dead_or_not_a_number(seed, distinct, size, centred):
    rng = np.random.default_rng(seed)
    values = rng.integers(-50, 50, (distinct, 3))
    values = np.vstack([values, -values]) if centred else values
    frames = np.repeat(values, 1 if centred else rng.integers(1, 5, len(values)), axis=0).astype(np.float32)
    book = train_codebook(frames, size, 0.02, 0.001)
    distances = squared_distances(frames, book)
    assert np.isfinite(book).all()
    assert len(set(distances.argmin(axis=1))) == min(size, len(np.unique(frames, axis=0)))
    assert np.isclose(distances, distances.min(axis=1, keepdims=True)).any(axis=0).all()


def test_columns_in_different_units_count_alike():
    frames = np.random.default_rng(0).normal(size=(300, 2)).astype(np.float32)
    scale = np.array([1024, 1], np.float32)
    plain, scaled = (
        VQ(codewords=4).train([[each]], same_units=False, progress=Progress()) for each in (frames, frames * scale)
    )
    np.testing.assert_allclose(scaled["codebooks"] / scale, plain["codebooks"], atol=1e-4)
