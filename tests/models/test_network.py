import numpy as np
import pytest

from workbench.core.errors import Cancelled
from workbench.core.progress import Progress
from workbench.models import imitation
from workbench.models.base import Packed
from workbench.models.fused import Fused
from workbench.models.network import Network
from workbench.models.perceptron import backward, forward, layers_of

MODEL = Network(units=32, effort=2)


def token(speaker, seed, frames=60):
    """Speakers differ only in how column 2 is spread, which no mean can tell."""
    values = np.random.default_rng([speaker, seed]).normal(size=(frames, 4))
    values[:, 2] *= 3.0**speaker
    return values.astype(np.float32)


@pytest.fixture(scope="module")
def parameters():
    cells = [[token(speaker, seed) for seed in range(8)] for speaker in range(3)]
    return MODEL.train(cells, same_units=True, progress=Progress())


def test_gradients_match_finite_differences():
    random, sizes = np.random.default_rng(0), [3, 5, 4, 3]
    values, gradients = random.normal(size=59), np.zeros(59)
    rows, classes = random.normal(size=(6, 3)), random.integers(3, size=6)
    backward(layers_of(values, sizes), rows, classes, layers_of(gradients, sizes))

    def loss(values):
        return -forward(layers_of(values, sizes), rows)[-1][np.arange(6), classes].sum()

    expected = [(loss(values + step) - loss(values - step)) / 2e-6 for step in 1e-6 * np.eye(59)]
    np.testing.assert_allclose(gradients, expected, atol=1e-5)


def test_it_learns_the_speakers_and_leaving_out_finds_their_column(parameters):
    truth = np.arange(30) % 3
    tokens = Packed.of([token(speaker, 100 + n) for n, speaker in enumerate(truth)])
    scores = MODEL.score_left_out(parameters, tokens, np.arange(3), np.arange(5))
    errors = (scores.argmin(axis=1) != truth[:, None]).sum(axis=0)
    assert list(errors[[0, 1, 2, 4]]) == [0, 0, 0, 0] and errors[3] >= 10


def test_fusing_adds_the_weighted_ubm_and_leaves_out_of_both():
    cells, tokens = [[token(speaker, seed) for seed in range(4)] for speaker in range(3)], Packed.of([token(2, 50)])
    plain, once, twice = (Fused(units=32, ubm_weight=weight) for weight in (0, 1, 2))
    parameters = once.train(cells, same_units=True, progress=Progress())
    scores = [
        model.score_left_out(parameters, tokens, np.arange(3), np.array([0, 3, 4])) for model in (plain, once, twice)
    ]
    np.testing.assert_array_equal(scores[0][:, :, 0], Network(units=32).score(parameters, tokens, np.arange(3)))
    ubm = scores[1] - scores[0]
    np.testing.assert_allclose(scores[2] - scores[1], ubm, atol=1e-3)
    assert ubm[0, :, 0].argmin() == 2 and ubm[0, :, 1].argmin() != 2


def test_each_candidate_gets_their_own_weights(parameters):
    tokens, cells = Packed.of([token(0, 50), token(2, 51)]), np.array([2, 0])
    left_out = MODEL.score_left_out(parameters, tokens, cells, np.arange(5))
    weighted = MODEL.score(parameters, tokens, cells, np.array([[1.0, 1, 0, 1], [1, 1, 1, 1]]))
    np.testing.assert_allclose(weighted, np.c_[left_out[:, 0, 3], left_out[:, 1, 0]], 1e-5)


def test_a_tokens_score_does_not_depend_on_its_company(parameters):
    tokens = [token(1, seed, frames) for seed, frames in enumerate([1, 1023, 3, 2500])]
    alone = np.vstack([MODEL.score(parameters, Packed.of([frames]), np.arange(3)) for frames in tokens])
    np.testing.assert_allclose(MODEL.score(parameters, Packed.of(tokens), np.arange(3)), alone, atol=1e-3)


def test_single_constant_frames_give_finite_scores():
    cells = [[np.ones((1, 4), np.float32)], [np.ones((1, 4), np.float32)]]
    trained = MODEL.train(cells, same_units=True, progress=Progress())
    assert np.isfinite(MODEL.score(trained, Packed.of([token(0, 0)]), np.arange(2))).all()


def test_smoothing_keeps_a_microphones_curve_and_drops_harmonics():
    curves = np.zeros((5, 1, 128), np.float32)
    imitation.colour(curves, 6, np.random.default_rng(0))
    harmonics = np.cos(np.pi * 40 * (np.arange(128) + 0.5) / 128)
    np.testing.assert_allclose(imitation.smooth_part(curves[:, 0] + harmonics), curves[:, 0], atol=1e-4)


@pytest.mark.parametrize("factor", [0.8, 1.1])
def test_stretching_moves_a_peak_in_proportion(factor):
    frames = np.zeros((4, 3, 128), np.float32) - np.abs(np.arange(128, dtype=np.float32) - 50)
    imitation.stretch(frames[1::2], factor)
    assert frames.argmax(axis=2).tolist() == [[50] * 3, [round(50 * factor)] * 3] * 2


def test_a_background_fills_the_valleys_and_leaves_the_peaks():
    frames = np.tile(np.float32([10, -20]), (50, 3, 1))
    imitation.add_background(frames, np.zeros((1, 2), np.float32), np.random.default_rng(0))
    np.testing.assert_allclose(frames[..., 0], 10, atol=1e-3)
    assert -2.01 < frames[..., 1].min() < frames[..., 1].max() < 0.51


def test_a_columns_unit_changes_no_score():
    def scores(units):
        cells = [[np.tile(token(speaker, seed), 4) * units for seed in range(4)] for speaker in range(3)]
        model = Network(units=16, effort=0.2)
        trained = model.train(cells, same_units=False, progress=Progress())
        return model.score(trained, Packed.of([np.tile(token(1, 50), 4) * units]), np.arange(3))

    np.testing.assert_allclose(scores(2 ** np.arange(16, dtype=np.float32)), scores(np.float32(1)), atol=1e-3)


def test_training_can_be_cancelled():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        MODEL.train([[token(0, 0)], [token(1, 0)]], same_units=True, progress=progress)
