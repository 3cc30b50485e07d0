import numpy as np
import pytest
from msgspec.structs import replace

from tests.corpora import project_of, relabelled, spoken
from workbench.audio.files import read_sound
from workbench.core.errors import WorkbenchError
from workbench.corpus.tokens import Token
from workbench.dsp.frames import resample
from workbench.study import calibrating
from workbench.study.calibration import STRANGER
from workbench.study.channel import check_channels
from workbench.study.crossfit import folds
from workbench.study.engine import run_study
from workbench.study.identify import Identifier
from workbench.study.recipe import load_recipe
from workbench.study.record import load_run
from workbench.study.results import results
from workbench.study.verification import verify

SMALL = {"model.units": 64}
SPEAKERS = list(dict.fromkeys(token.speaker for token, _ in spoken(10)))
OUTSIDERS = SPEAKERS[-2:]


def probes(items):
    return [(token, samples) for token, samples in items if token.role == "test"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Eight speakers, two more with test tokens alone; run 1 is `enhancement` and run 2 `best`."""
    items = [(token, x) for token, x in spoken(10) if token.role == "test" or token.speaker not in OUTSIDERS]
    with project_of(tmp_path_factory.mktemp("identify") / "project.h5", items) as project:
        run_study(project, load_recipe("enhancement"))
        run_study(project, load_recipe("best", SMALL))
        yield project


@pytest.fixture(scope="module")
def best(project):
    return Identifier(project, load_run(project))


def test_real_speakers_are_named_and_strangers_are_not(make_project, shared):
    items = []
    for path in sorted((shared / "corpora" / "words").glob("s0[1-8]/*_[bcde]*.flac")):
        speaker, word, take = path.stem.split("_")
        role = "test" if int(take) % 3 == 0 else "enrol"
        if speaker <= "s05" or role == "test":
            items.append((Token(speaker=speaker, word=word, role=role, rate=16000), read_sound(path).samples))
    project = make_project(items)
    identifier = Identifier(project, run_study(project, load_recipe("best")))
    answers = [(token.speaker, identifier.identify(samples, 16000).speaker) for token, samples in probes(items)]
    own = [said == named for said, named in answers if said <= "s05"]
    strangers = [named is not None for said, named in answers if said > "s05"]
    assert np.mean(own) > 0.8 and np.mean(strangers) < 0.15
    counts = verify(project, identifier.run)[0].open_set()
    assert (counts.named_rightly, counts.strangers, counts.strangers_named) == (
        sum(own),
        len(strangers),
        sum(strangers),
    )


def test_loudness_and_a_higher_rate_change_nothing(best):
    token, samples = probes(spoken(10))[0]
    plain, other = best.identify(samples, token.rate), best.identify(resample(samples, token.rate, 48000) / 8, 48000)
    assert plain.ranking[0].speaker == other.ranking[0].speaker == token.speaker
    assert plain.ranking[0].score == pytest.approx(other.ranking[0].score, abs=0.1)
    assert [each.score for each in plain.ranking] == sorted((each.score for each in plain.ranking), reverse=True)


def test_what_cannot_be_judged_is_refused(best):
    word = probes(spoken(10))[0][1]
    loudest, narrow = np.abs(word).argmax(), resample(word, 16000, 8000)
    cases = [
        (word[:0], 16000, "empty", 0),
        (0 * word, 16000, "silent", 0),
        (word * np.nan, 16000, "not numbers", 0),
        (np.random.default_rng(0).normal(0, 0.1, 32000), 16000, "no voice", 0),
        (word[loudest - 800 : loudest + 800], 16000, "too little speech", 0),
        (narrow, 8000, "sampled at 8,000 Hz", 8000),
        (resample(narrow, 8000, 44100), 44100, "stops near 4,", 8000),
    ]
    for samples, rate, cause, retrain_rate in cases:
        answer = best.identify(samples, rate)
        assert cause in answer.refused
        assert (answer.speaker, answer.ranking, answer.retrain_rate) == (None, (), retrain_rate)


def test_models_per_word_find_the_word_or_are_told_it(project):
    identifier, (token, samples) = Identifier(project, load_run(project, 1)), probes(spoken(10))[-30]
    assert identifier.outcome.name == "control"
    answer = identifier.identify(samples, token.rate)
    assert (answer.word, answer.ranking[0].speaker) == (token.word, token.speaker)
    assert identifier.identify(samples, token.rate, token.word) == answer
    with pytest.raises(WorkbenchError, match="no models of the word “ten”; it has one, six, two"):
        identifier.identify(samples, token.rate, "ten")


def test_a_calibration_is_made_once_and_goes_with_its_run(make_project, monkeypatch):
    project = make_project(spoken())
    first = run_study(project, load_recipe("enhancement"))
    assert not any(outcome.calibration for outcome in first.outcomes)
    tried = verify(project, first)
    assert [each.system for each in tried] == list(first.recipe.systems)
    assert all(each.detection().eer < 0.15 and each.detection().cllr < 0.6 for each in tried)
    with monkeypatch.context() as patch:
        patch.delattr(calibrating, "fit_calibrations")
        assert [each.calibration for each in verify(project, load_run(project))] == [t.calibration for t in tried]
    project.delete_run(first.id)
    second = Identifier(project, run_study(project, load_recipe("enhancement"))).run
    assert list(project.setting("calibrations")) == [str(second.id)]


def test_test_audio_does_not_reach_a_later_calibration(make_project):
    found = []
    for items in (spoken(), [(token, x[::-1] if token.role == "test" else x) for token, x in spoken()]):
        project = make_project(items)
        found.append([each.calibration for each in verify(project, run_study(project, load_recipe("enhancement")))])
    assert found[0] == found[1]


@pytest.mark.parametrize(("run", "system"), [(1, "baseline"), (1, "control"), (2, "best")])
def test_folds_never_try_what_they_train_on(project, run, system):
    run = load_run(project, run)
    design, strangers = run.design, []
    for fold in folds(design, run.recipe.systems[system]):
        strange = set(design.speaker[fold.trials[fold.truth == STRANGER]])
        assert not set(fold.trials) & set(fold.training) and not strange & set(design.speaker[fold.training])
        assert not {*fold.trials, *fold.training} & set(design.rows("test"))
        assert (fold.truth != STRANGER).any()
        strangers += strange
    assert sorted(strangers) == list(range(8))


@pytest.mark.parametrize("model", ["fused", "gmm-ubm"])
def test_two_speakers_with_one_long_recording_each_are_enough(make_project, model):
    items = relabelled(spoken(2), word="")
    long = [
        (
            replace(token, session=""),
            np.concatenate([x for t, x in items if (t.speaker, t.role) == (token.speaker, "enrol")]),
        )
        for token in {token.speaker: token for token, _ in items if token.role == "enrol"}.values()
    ]
    project = make_project([*long, *probes(items)])
    identifier = Identifier(project, run_study(project, load_recipe("best", {"model.kind": model})))
    for speaker in identifier.run.design.speakers:
        samples = np.concatenate([x for token, x in probes(items) if token.speaker == speaker])
        assert identifier.identify(samples, 16000).ranking[0].speaker == speaker


def test_without_tokens_to_hold_out_the_cause_is_named(make_project):
    project = make_project(spoken())
    run = run_study(project, load_recipe("enhancement"))
    project.remove([token for token in project.tokens if token.role != "test"])
    with pytest.raises(WorkbenchError, match="cannot be calibrated"):
        Identifier(project, run)


def test_the_channel_check_starts_from_the_run_and_shows_the_harm(project):
    run = load_run(project, 1)
    conditions = {each.name: each for each in check_channels(project, run, [100, 0])}
    clean, faint, loud = (conditions[name] for name in ("as recorded", "noise, 100 dB SNR", "noise, 0 dB SNR"))
    assert clean.errors == faint.errors == {result.system: result.errors for result in results(run)}
    np.testing.assert_allclose(clean.nidd, run.information.nidd.mean(axis=0), atol=1e-4)
    for harmed in (loud, conditions["telephone band"]):
        assert harmed.errors["control"] > clean.errors["control"] + 10
        assert np.abs(harmed.nidd - clean.nidd).max() > 0.02
