"""Every built-in recipe: test tokens are only ever scored, and the number of threads changes nothing."""

import numpy as np
import pytest
from msgspec import Struct
from msgspec.structs import asdict, replace

from tests.corpora import project_of, spoken
from workbench.study.engine import run_study
from workbench.study.recipe import built_in_recipes, load_recipe
from workbench.study.results import decisions


def plain(value):
    if isinstance(value, Struct):
        value = asdict(value)
    return {key: plain(item) for key, item in value.items()} if isinstance(value, dict) else value


def learnt(run):
    """Everything in a run but what describes its test tokens."""
    return plain(run.information), [plain(replace(outcome, scores=None, lengths=None)) for outcome in run.outcomes]


def decided(run):
    return {
        (each.system, each.population): each.decided
        for each in decisions(run)
        if each.group == "all" and each.population == 6
    }


@pytest.fixture(scope="module", params=built_in_recipes())
def study(request, tmp_path_factory):
    """Runs the recipe on some tokens; and its run on the tokens as they are."""

    def run(items):
        with project_of(tmp_path_factory.mktemp("leaks") / "project.h5", items) as project:
            return run_study(project, load_recipe(request.param))

    return run, run(spoken())


def test_shuffled_test_labels_change_no_decision(study):
    run, honest = study
    tested = [token for token, _ in spoken() if token.role == "test"]
    others = iter([tested[place] for place in np.random.default_rng(0).permutation(len(tested))])
    items = [
        (
            replace(token, speaker=(other := next(others)).speaker, sex=other.sex) if token.role == "test" else token,
            sound,
        )
        for token, sound in spoken()
    ]
    shuffled = run(items)
    assert (shuffled.design.speaker != honest.design.speaker).sum() > len(tested) / 2
    assert len(decided(honest)) == len(honest.outcomes)
    np.testing.assert_equal(decided(shuffled), decided(honest))
    np.testing.assert_equal(learnt(shuffled), learnt(honest))


def test_other_test_audio_changes_no_model_or_weight(study):
    run, honest = study
    rng = np.random.default_rng(0)

    def noise():
        return rng.uniform(-1, 1, rng.integers(4000, 30_000)).astype(np.float32) * rng.choice([0, 0.1, 1]).item()

    replaced = run([(token, noise() if token.role == "test" else sound) for token, sound in spoken()])
    assert not np.array_equal(replaced.outcomes[0].scores, honest.outcomes[0].scores)
    np.testing.assert_equal(learnt(replaced), learnt(honest))


@pytest.mark.parametrize("threads", ["1", "5"])
def test_any_number_of_threads_gives_the_same_numbers(study, monkeypatch, threads):
    run, honest = study
    monkeypatch.setenv("WORKBENCH_THREADS", threads)
    again = run(spoken())
    np.testing.assert_equal(learnt(again), learnt(honest))
    np.testing.assert_equal([o.scores for o in again.outcomes], [o.scores for o in honest.outcomes])
