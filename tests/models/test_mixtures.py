import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp
from scipy.stats import norm
from sklearn.mixture import GaussianMixture

from workbench.core.progress import Progress
from workbench.models.base import Packed
from workbench.models.gmm import GMM, standardised
from workbench.models.ubm import UBM

MODELS = [GMM(components=5), UBM(components=6)]
UNITS = np.array([1, 1000, 0.01, 5, 1], np.float32)


def clusters(seed, frames, columns=5):
    random = np.random.default_rng(seed)
    centres = random.normal(0, 2, (4, columns))
    return (centres[random.integers(4, size=frames)] + random.normal(size=(frames, columns))).astype(np.float32)


def trained(model, cells):
    return model.train(cells, same_units=False, progress=Progress())


def by_the_formula(model, parameters, frames, cell, weights):
    def mean_log_likelihood(shares, means, variances):
        logs = norm.logpdf(standardised(parameters, frames)[:, None], means, np.sqrt(variances)) @ weights
        return logsumexp(logs + np.log(shares), axis=1).mean()

    own = mean_log_likelihood(*(values[0] for values in model.mixtures(parameters, [cell])))
    if isinstance(model, UBM):
        own -= mean_log_likelihood(parameters["shares"], parameters["means"], parameters["variances"])
    return -own


@pytest.mark.parametrize("model", MODELS)
@given(
    lengths=st.lists(st.sampled_from([1, 2, 15, 64, 200, 512, 700]), min_size=1, max_size=4), seed=st.integers(0, 99)
)
def test_weighted_scores_follow_the_formula(model, lengths, seed):
    parameters = trained(model, [[clusters(cell, 200)] for cell in range(3)])
    tokens, cells = [clusters(seed + n, length) for n, length in enumerate(lengths)], np.array([2, 0])
    weights = np.random.default_rng(seed).dirichlet(np.ones(5), 2) * 5
    expected = [
        [by_the_formula(model, parameters, x, *pair) for pair in zip(cells, weights, strict=True)] for x in tokens
    ]
    np.testing.assert_allclose(model.score(parameters, Packed.of(tokens), cells, weights), expected, 1e-4, 1e-4)


@pytest.mark.parametrize("model", MODELS)
def test_leaving_out_drops_the_columns_from_every_component(model):
    parameters = trained(model, [[clusters(cell, 200)] for cell in range(3)])
    tokens, parts = [clusters(n, length) for n, length in enumerate([3, 130, 61])], np.array([0, 1, 4, 5])
    masks = np.array([[1, 1, 1, 1, 1], [0, 1, 1, 1, 1], [1, 0, 0, 0, 1], [1, 1, 1, 1, 0]])
    expected = [[[by_the_formula(model, parameters, x, c, mask) for mask in masks] for c in range(3)] for x in tokens]
    scores = model.score_left_out(parameters, Packed.of(tokens), np.arange(3), parts)
    np.testing.assert_allclose(scores, expected, 1e-4, 1e-4)


@pytest.mark.parametrize("model", MODELS)
def test_units_do_not_favour_one_candidates_weights(model):
    cells, token = [[clusters(cell, 300)] for cell in range(2)], clusters(0, 50)
    weights = np.array([[3, 0.5, 0.5, 0.5, 0.5], [0.5, 3, 0.5, 0.5, 0.5]])
    plain = model.score(trained(model, cells), Packed.of([token]), np.arange(2), weights)
    rescaled = trained(model, [[frames * UNITS] for (frames,) in cells])
    np.testing.assert_allclose(model.score(rescaled, Packed.of([token * UNITS]), np.arange(2), weights), plain, 1e-2)


def test_training_reaches_the_likelihood_of_scikit_learn():
    frames, model = clusters(1, 6000), GMM(components=8)
    parameters = trained(model, [[frames]])
    points = standardised(parameters, frames)
    theirs = GaussianMixture(8, covariance_type="diag", random_state=0).fit(points).score(points)
    assert -model.score(parameters, Packed.of([frames]), np.arange(1))[0, 0] > theirs - 0.02


@pytest.mark.parametrize("model", [GMM(), UBM()])
@pytest.mark.parametrize("frames", [1, 2, 9])
def test_few_frames_and_constant_columns_give_finite_scores(model, frames):
    cells = [[np.c_[clusters(cell, frames, 2), np.full(frames, 7, np.float32)]] for cell in range(2)]
    tokens = Packed.of([cells[0][0], cells[1][0], np.full((4, 3), 1e4)])
    scores = model.score_left_out(trained(model, cells), tokens, np.arange(2), np.arange(4))
    assert np.isfinite(scores).all()
    assert list(scores[:2, :, 0].argmin(axis=1)) == [0, 1]


@pytest.mark.parametrize("model", MODELS)
def test_the_number_of_threads_changes_nothing(model, monkeypatch):
    cells, results = [[clusters(cell, 3000)] for cell in range(4)], []
    for threads in "13":
        monkeypatch.setenv("WORKBENCH_THREADS", threads)
        results.append(trained(model, cells))
    np.testing.assert_equal(*results)
