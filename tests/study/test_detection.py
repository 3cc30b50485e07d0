import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from llreval.quick_eval import tarnon_2_eer_cllr_mincllr
from scipy.stats import norm
from sklearn.metrics import roc_curve

from workbench.study.calibration import STRANGER, fit_calibration
from workbench.study.detection import detection


@given(seed=st.integers(0, 999), gap=st.floats(-1, 9), targets=st.integers(2, 300), decimals=st.integers(0, 6))
def test_figures_agree_with_llreval_and_scikit_learn(seed, gap, targets, decimals):
    random = np.random.default_rng(seed)
    true, false = random.normal(gap, 1.5, targets).round(decimals), random.normal(0, 1, 500).round(decimals)
    found = detection(true, false)
    assert (found.eer, found.cllr, found.min_cllr) == pytest.approx(tarnon_2_eer_cllr_mincllr(true, false), abs=1e-5)
    false_alarms, hits, _ = roc_curve(np.arange(targets + 500) < targets, np.append(true, false))
    assert found.min_dcf == pytest.approx(np.min(1 - hits + 99 * false_alarms))


def test_normal_scores_have_the_equal_error_rate_of_theory():
    random = np.random.default_rng(0)
    assert detection(random.normal(2, 1, 50_000), random.normal(0, 1, 50_000)).eer == pytest.approx(norm.cdf(-1), 0.03)


def contest(seed, gap, tokens=3000, speakers=12):
    """Distances in odd units, with an offset for each token that only the rivals can reveal."""
    random = np.random.default_rng(seed)
    truth = np.where(np.arange(tokens) % 2, random.integers(speakers, size=tokens), STRANGER)
    distances = random.normal(size=(tokens, speakers)) - gap * (np.arange(speakers) == truth[:, None])
    return 40 + 0.2 * (distances + random.normal(0, 3, (tokens, 1))), random.integers(50, 500, tokens), truth


def test_a_calibration_holds_on_new_trials():
    calibration, (distances, lengths, truth) = fit_calibration(*contest(0, 5), 0.01), contest(1, 5)
    ratios, target = calibration.log_ratios(distances, lengths), np.arange(12) == truth[:, None]
    found, named = detection(ratios[target], ratios[~target]), calibration.named(distances, lengths)
    assert found.min_cllr <= found.cllr < found.min_cllr + 0.02 < 0.1
    assert 0.003 < np.mean(named[truth == STRANGER] != STRANGER) < 0.02
    assert np.mean((named == truth)[truth != STRANGER]) > 0.9


def test_strangers_pass_no_more_often_for_speaking_long():
    def nearer_when_long(seed):
        distances, lengths, truth = contest(seed, 4, 20_000, speakers=2)
        return distances + 20 * lengths[:, None] ** -0.5, lengths, truth

    calibration, (distances, lengths, truth) = fit_calibration(*nearer_when_long(0), 0.05), nearer_when_long(1)
    named = calibration.named(distances, lengths) != STRANGER
    short, long = (named[among & (truth == STRANGER)].mean() for among in (lengths < 150, lengths > 400))
    assert long == pytest.approx(short, rel=0.4)
    longest, hour = (calibration.confidences(distances, np.full(len(truth), frames)) for frames in (499, 360_000))
    np.testing.assert_array_equal(longest, hour)


def test_confidence_is_right_as_often_as_it_says():
    calibration, (distances, lengths, truth) = fit_calibration(*contest(0, 3), 0.05), contest(1, 3, 20_000)
    confidences, right = calibration.confidences(distances, lengths).max(axis=1), distances.argmin(axis=1) == truth
    for low in (0.1, 0.4, 0.7):
        among = (low < confidences) & (confidences < low + 0.3)
        assert right[among].mean() == pytest.approx(confidences[among].mean(), abs=0.05)


@pytest.mark.parametrize("speakers", [1, 2, 12])
@pytest.mark.parametrize("gap", [0, 1000])
def test_useless_or_perfect_scores_keep_their_ranking_and_stay_finite(speakers, gap):
    distances, lengths, truth = contest(0, gap, 10, speakers)
    calibration, new = fit_calibration(distances, lengths, truth, 0.05), contest(1, gap, 10, 13)[0]
    new[:, 3] = np.inf
    ratios, confidences = calibration.log_ratios(new, lengths), calibration.confidences(new, lengths)
    np.testing.assert_array_equal(np.argsort(-ratios), np.argsort(new))
    assert np.isfinite(np.delete(ratios, 3, axis=1)).all()
    assert (confidences[:, 3] == 0).all() and (confidences.sum(axis=1) <= 1 + 1e-9).all()
