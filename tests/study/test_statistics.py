import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

from workbench.core.progress import Progress
from workbench.models.gmm import GMM
from workbench.models.vq import VQ
from workbench.study import evidence, scoring
from workbench.study.information import measure_information, profiles
from workbench.study.nidd import measure_nidd
from workbench.study.recipe import load_recipe
from workbench.study.record import Design, Run
from workbench.study.spectral import MFCC
from workbench.study.statistics import holm, paired_p, proportion

COLUMNS = 6
MODELS = [VQ(codewords=4), GMM(components=2)]


def run_on_random_frames(model, seed, spread, speakers=12, tokens=30):
    """Speakers differ by `spread` in the third column, and in nothing else."""
    rng, speaker = np.random.default_rng(seed), np.repeat(np.arange(speakers), 10 + tokens)
    design = Design(
        rule="",
        notes=(),
        speakers=tuple(map(str, range(speakers))),
        speaker_labels={"sex": ("",) * speakers},
        token_labels={},
        words=("",),
        cells=np.arange(speakers)[:, None],
        sources=(),
        token=np.arange(len(speaker)),
        speaker=speaker,
        word=np.zeros_like(speaker),
        role=np.tile(np.repeat([0, 1], [10, tokens]), speakers),
    )
    means = spread * np.outer(np.linspace(-1, 1, speakers), np.arange(COLUMNS) == 2)
    frames = [rng.normal(means[s], 1, (20, COLUMNS)).astype(np.float32) for s in speaker]
    trained = scoring.train(design, frames, design.rows("enrol"), MFCC(coefficients=COLUMNS), model, Progress())
    information = measure_information(design, frames, trained, Progress())
    return Run(recipe=load_recipe("enhancement"), design=design, information=information, outcomes=(), fingerprint="")


@pytest.mark.parametrize("model", MODELS)
def test_the_one_column_in_which_speakers_differ_leads(model):
    run = run_on_random_frames(model, 0, spread=4)
    for measure in ("NIDD", "NIER"):
        estimate = evidence.profile(run, measure, evidence.everybody(run.design))
        assert estimate.low[2] > np.delete(estimate.high, 2).max()
    assert (profiles(run)["NIDD"].argmax(axis=1) == 2).all()


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("measure", ["NIDD", "NIER"])
def test_intervals_cover_zero_as_often_as_they_claim_where_speakers_do_not_differ(model, measure):
    runs = [run_on_random_frames(model, seed, spread=0) for seed in range(60)]
    groups = [evidence.profile(run, measure, evidence.everybody(run.design)) for run in runs]
    assert 0.91 <= np.mean([(e.low <= 0) & (e.high >= 0) for e in groups]) <= 0.99
    if measure == "NIDD":  # one speaker's models do make a difference to their own NIER
        alone = [evidence.profile(run, measure, one) for run in runs[:15] for one in evidence.each_speaker(run.design)]
        assert 0.92 <= np.mean([(e.low <= 0) & (e.high >= 0) for e in alone]) <= 0.98


def test_the_error_and_shift_of_nidd_are_those_of_leaving_tokens_out():
    speaker = np.repeat([0, 1, 2], [7, 5, 6])
    scores = np.random.default_rng(0).normal(2 * (speaker[:, None] != np.arange(3))[..., None], 1, (18, 3, 4))
    scores = scores.astype(np.float32)
    nidd, error, shift = measure_nidd(scores, speaker)
    without = np.array([measure_nidd(np.delete(scores, n, 0), np.delete(speaker, n))[0][0] for n in range(18)])
    np.testing.assert_allclose(error[0], np.sqrt(6 * without[:7].var(axis=0) + 10 * without[7:].var(axis=0)))
    np.testing.assert_allclose(nidd[0] + shift[2, 0], measure_nidd(scores[:12], speaker[:12])[0][0], atol=1e-6)


@given(st.integers(1, 500), st.floats(0, 1))
def test_a_rate_has_wilsons_interval(trials, share):
    errors = round(share * trials)
    expected = scipy.stats.binomtest(errors, trials).proportion_ci(method="wilson")
    np.testing.assert_allclose(np.ravel(proportion(np.array([errors]), trials).interval), expected, atol=1e-6)


def test_no_errors_at_all_is_not_certainty():
    rate = evidence.error_rates(np.repeat(np.arange(5), 20), np.zeros((100, 1), bool))
    assert (rate.value, rate.low) == (0, 0) and rate.high == pytest.approx(0.037, abs=0.001)


@given(st.lists(st.integers(-4, 4), min_size=2, max_size=10))
def test_the_paired_test_is_the_permutation_test(differences):
    exact = scipy.stats.permutation_test([differences], np.sum, permutation_type="samples", n_resamples=np.inf)
    assert paired_p(np.array(differences, float)) == pytest.approx(exact.pvalue, abs=0.015)


def test_holms_correction():
    np.testing.assert_allclose(holm(np.array([0.01, 0.04, 0.03, 0.005, 0.9])), [0.04, 0.09, 0.09, 0.025, 0.9])


def test_the_verdict_names_what_holds():
    speaker, turn = np.repeat(np.arange(10), 10), np.tile(np.arange(10), 10)
    wrong = np.column_stack([turn < 3, turn < 1, turn < 6, turn > 6])
    assert evidence.compare(speaker, wrong).verdict(["base", "good", "bad", "same"]) == (
        "Better than base: good. Worse than base: bad. No different from base, as far as 10 speakers can show: same."
    )
    assert "as far as 10 tokens can show: good" in evidence.compare(speaker[:10], wrong[:10, :2]).verdict(
        ["base", "good"]
    )
