import msgspec
import numpy as np
import pytest
from msgspec.structs import replace
from scipy.stats import rankdata

import workbench
from tests.corpora import relabelled, spoken
from workbench.core.errors import Cancelled, WorkbenchError
from workbench.core.progress import Progress
from workbench.dsp.frames import resample
from workbench.study.engine import Study, run_study
from workbench.study.information import profiles
from workbench.study.memo import Memo
from workbench.study.recipe import as_toml, load_recipe
from workbench.study.record import load_run
from workbench.study.results import contests, results
from workbench.study.weightings import dense_ranks


def small(**settings):
    return load_recipe("enhancement", {"model.codewords": 4} | settings)


class Stages(Progress):
    def __init__(self):
        super().__init__()
        self.seen = []

    def stage(self, title, total=0):
        self.seen += [title] if total else []
        super().stage(title, total)


def test_the_whole_study_follows_the_method(make_project):
    study = Study(make_project(spoken()), small())
    run, design = study.run(), study.design
    frames = study.frames(study.recipe.systems["baseline"].features)
    books = run.outcome("baseline").trained.parameters["codebooks"][design.cells]
    inverse = 1 / np.vstack([frames[row] for row in design.rows("enrol")]).var(axis=0)
    speakers, measure = range(len(design.speakers)), design.rows("measure")

    def distortion(row, book, weights):
        return (((frames[row][:, None] - book) ** 2 * inverse * weights).sum(axis=2)).min(axis=1).mean()

    idd, wrong_speaker, wrong_word = np.zeros((3, len(speakers), 16))
    for variant, mask in enumerate([np.ones(15), *(1 - np.eye(15))]):
        scores = np.array([[distortion(row, books[s, design.word[row]], mask) for s in speakers] for row in measure])
        for s in speakers:
            mine = design.speaker[measure] == s
            own, other = scores[mine, s], scores[~mine, s]
            idd[s, variant] = (other.mean() - own.mean()) / (other.std(ddof=1) + own.std(ddof=1))
            wrong_speaker[s, variant] = np.sum(scores[mine].argmin(axis=1) != s)
            heard = [np.argmin([distortion(row, book, mask) for book in books[s]]) for row in measure[mine]]
            wrong_word[s, variant] = np.sum(heard != design.word[measure[mine]])
    nidd, nier = idd[:, :1] - idd[:, 1:], wrong_speaker[:, 1:] - wrong_speaker[:, :1]
    assert nier.any()
    np.testing.assert_allclose(profiles(run)["NIDD"], nidd, atol=1e-4)
    np.testing.assert_allclose(profiles(run)["NIER"], nier / 6)
    np.testing.assert_allclose(profiles(run)["NRER"], (wrong_word[:, 1:] - wrong_word[:, :1]) / 6)

    weightings = {
        "A": 1 + 7.5 * np.sin(np.pi * np.arange(1, 16) / 15),
        "B1": rankdata(nier.sum(axis=0), "dense"),
        "B2": rankdata(nidd.mean(axis=0), "dense"),
        "C1": rankdata(nier, "dense", axis=1),
        "C2": rankdata(nidd, "dense", axis=1),
    }
    for name, weights in weightings.items():
        np.testing.assert_allclose(run.outcome(name).weights, np.atleast_2d(weights))
        rows = np.broadcast_to(weights, (len(speakers), 15))
        expected = [
            [distortion(row, books[s, design.word[row]], rows[s] / rows[s].mean()) for s in speakers]
            for row in design.rows("test")
        ]
        np.testing.assert_allclose(run.outcome(name).scores, expected, rtol=1e-4)


def test_real_words_give_the_errors_of_independent_versions(shared, tmp_path):
    with workbench.Project(tmp_path / "words.h5", create=True) as project:
        workbench.import_sources(project, [shared / "corpora/words/manifest.csv"])
        found = workbench.results(workbench.run_study(project, workbench.load_recipe("enhancement")))
    percent = {result.system: 100 * result.errors / result.trials for result in found}
    assert {result[1:3] + result[4:] for result in found} == {("all", 30, 1800)}
    assert all(4.5 <= percent[name] <= 8 for name in ("baseline", "B1", "B2", "C1", "C2"))
    assert percent["control"] < 3


def test_ties_share_a_rank():
    np.testing.assert_array_equal(dense_ranks(np.array([[3, -1, 3, 0], [np.nan] * 4])), [[3, 1, 3, 2], [1, 1, 1, 1]])


def test_a_saved_run_reads_back_and_its_recipe_gives_it_again(make_project, tmp_path):
    project = make_project(spoken())
    run = run_study(project, small())
    (tmp_path / "again.toml").write_text(as_toml(run.recipe))
    for same in (load_run(project, run.id), run_study(project, load_recipe(tmp_path / "again.toml"))):
        assert same.recipe == run.recipe and same.design.speakers == run.design.speakers
        np.testing.assert_equal(profiles(same), profiles(run))
        np.testing.assert_equal([o.scores for o in same.outcomes], [o.scores for o in run.outcomes])


def test_a_changed_setting_recomputes_only_what_depends_on_it(make_project):
    project, memo = make_project(spoken()), Memo()

    def stages(**settings):
        progress = Stages()
        run_study(project, small(**settings), memo=memo, progress=progress)
        return set(progress.seen)

    assert stages() == {"Computing features", "Training", "Scoring"}
    assert stages(**{"model.codewords": 2}) == {"Training", "Scoring"}
    assert stages(**{"systems.A.weighting": "none"}) == {"Scoring"}
    project.update([replace(project.tokens[0], endpoints=(0.1, 0.3))])
    assert stages() == {"Computing features", "Training", "Scoring"}


def test_a_speaker_who_lacks_a_word_is_no_candidate_for_it(make_project):
    first = spoken()[0][0].speaker
    items = [item for item in spoken() if (item[0].speaker, item[0].word, item[0].role) != (first, "two", "enrol")]
    run = Study(make_project(items), small()).run()
    design = run.design
    said = design.word[design.rows("test")] == design.words.index("two")
    assert {result.trials for result in results(run)} == {72 - 4}
    assert np.isinf(run.outcome("control").scores[said, design.speakers.index(first)]).all()
    assert all(np.isfinite(values).all() for values in profiles(run).values())
    assert f"Left out 6 tokens with no enrol token to train on: {first} “two”." in design.notes


def test_a_speaker_without_measure_tokens_gets_equal_weights(make_project):
    first = spoken()[0][0].speaker
    run = Study(make_project([i for i in spoken() if (i[0].speaker, i[0].role) != (first, "measure")]), small()).run()
    place = run.design.speakers.index(first)
    assert np.isnan(profiles(run)["NIER"][place]).all()
    assert (run.outcome("C1").weights[place] == 1).all() and (run.outcome("C2").weights[place] == 1).all()
    assert run.design.notes == (f"No measure tokens, so no figures from them, for {first}.",)


def test_unusable_tokens_are_left_out_and_named(make_project):
    items = list(spoken())
    enrol, test = items[0], next(item for item in items if item[0].role == "test")
    items += [(test[0], enrol[1]), (test[0], np.zeros(900, np.float32)), (enrol[0], np.full(900, np.nan, np.float32))]
    items += [(replace(test[0], speaker=""), test[1] / 2), (replace(test[0], excluded=True), test[1] / 3)]
    design = Study(make_project(items), small()).design
    assert len(design.token) == len(spoken())
    assert [note.split(": ")[1] for note in design.notes] == ["token 184.", "token 183, token 182.", "token 181."]


def test_a_corpus_of_only_enrol_and_test_measures_on_later_enrol_tokens(make_project):
    design = Study(
        make_project(relabelled(spoken(), role=lambda t: t.role.replace("measure", "enrol"))), small()
    ).design
    assert [len(design.rows(role)) for role in ("enrol", "measure", "test")] == [54, 54, 72]


@pytest.mark.parametrize(
    ("keep", "cause"),
    [
        (lambda token: False, "no tokens"),
        (lambda token: token.speaker == spoken()[0][0].speaker, "at least two"),
        (lambda token: token.role != "test", "No token is left to test"),
    ],
)
def test_too_little_is_refused_with_the_cause(make_project, keep, cause):
    with pytest.raises(WorkbenchError, match=cause):
        run_study(make_project([item for item in spoken() if keep(item[0])]), small())


def test_nothing_is_analysed_above_the_lowest_nyquist_frequency(make_project):
    *items, (token, samples) = spoken()
    run = Study(make_project([*items, (replace(token, rate=8000), resample(samples, token.rate, 8000))]), small()).run()
    assert {outcome.trained.features.band for outcome in run.outcomes} == {(0, 4000)}


@pytest.mark.parametrize("features", ["mfcc", "lpcc", "mel", "acoustic"])
@pytest.mark.parametrize(("model", "words"), [("vq", False), ("gmm", True)])
def test_any_features_go_with_either_model(make_project, features, model, words):
    recipe = load_recipe("enhancement", {"features.kind": features, "model.kind": model, "use_words": words})
    run = Study(make_project(spoken()), recipe).run()
    assert list(profiles(run)) == ["NIDD", "NIER", "NRER"][: 2 + words]
    assert all(np.isfinite(v).all() and v.shape == (6, len(run.information.parts)) for v in profiles(run).values())
    assert all(result.errors < 0.5 * result.trials for result in results(run))


def test_populations_are_disjoint_and_leftovers_sit_out(make_project):
    run = Study(make_project(spoken()), small(by_sex=True, populations=[2, 4, 10])).run()
    assert [(group, sets.shape) for group, sets in contests(run)] == [
        *[("all", (3, 2)), ("all", (1, 4)), ("all", (1, 6))],
        *[(sex, shape) for sex in "fm" for shape in ((1, 2), (1, 3))],
    ]
    speaker, scores = run.design.speaker[run.design.rows("test")], run.outcomes[0].scores
    for (group, sets), result in zip(contests(run), results(run), strict=False):
        wrong = [
            min(each, key=scores[row].__getitem__) != s for each in sets for row, s in enumerate(speaker) if s in each
        ]
        assert len(set(sets.flat)) == sets.size
        assert result == ("baseline", group, sets.shape[1], sum(wrong), len(wrong))


def test_a_cancelled_run_saves_nothing(make_project):
    project, progress = make_project(spoken()), Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        run_study(project, small(), progress=progress)
    assert project.runs == ()


def test_a_speaker_erased_during_a_run_stays_erased(make_project):
    project, name = make_project(spoken()), spoken()[0][0].speaker

    class Erasing(Progress):
        def stage(self, title, total=0):
            if title == "Saving":
                project.erase_speaker(name)

    with pytest.raises(WorkbenchError, match="while the study ran"):
        run_study(project, small(), progress=Erasing())
    assert name.encode() not in project.path.read_bytes()


@pytest.mark.parametrize(
    ("weights", "cause"), [([1, 2], "15 numbers"), ([0] * 15, "all zeros"), ({"x": [1] * 15}, "no row for")]
)
def test_given_weights_are_checked(make_project, weights, cause):
    with pytest.raises(WorkbenchError, match=cause):
        run_study(make_project(spoken()), small(**{"systems.baseline.weights": weights}))


def test_a_damaged_run_is_refused(make_project):
    project = make_project(spoken())
    project.save_run({}, {"recipe": msgspec.to_builtins(small())}, {}, speakers=[])
    with pytest.raises(WorkbenchError, match="damaged"):
        load_run(project)
