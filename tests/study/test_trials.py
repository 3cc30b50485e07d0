import numpy as np
import pytest
from msgspec.structs import replace

from tests.corpora import awkwardly_named, spoken
from workbench.core.errors import WorkbenchError
from workbench.report.error_tables import weights_table
from workbench.report.table_files import save_table
from workbench.study.engine import Study, run_study
from workbench.study.recipe import load_recipe
from workbench.study.saved_weights import save_weights, saved_names, saved_weights
from workbench.study.trials import WeightBench, sweep
from workbench.study.weight_files import read_weights

RECIPE = load_recipe("enhancement", {"model.codewords": 4})


def test_switching_a_coefficient_off_is_leaving_it_out(make_project):
    project = make_project(spoken())
    run = run_study(project, RECIPE)
    bench = WeightBench(project, run)
    wrong = np.column_stack([bench.wrong(mask[None]) for mask in (np.ones(15), *(1 - np.eye(15)))])
    np.testing.assert_array_equal(wrong, run.information.wrong_speaker)
    again = run_study(project, bench.recipe_with("mine", run.outcome("C2").weights))
    np.testing.assert_array_equal(again.outcome("mine").scores, run.outcome("C2").scores)
    project.update([replace(project.tokens[0], excluded=True)])
    with pytest.raises(WorkbenchError, match="has changed"):
        WeightBench(project, run)


@pytest.mark.parametrize(
    ("setting", "values"),
    [("model.codewords", [4, 1]), ("features.coefficients", [2, 9]), ("split.enrol_tokens", [1, 3])],
)
def test_a_sweep_gives_the_measure_errors_of_separate_studies_whatever_the_test_audio(make_project, setting, values):
    project = make_project(spoken())
    other = make_project([(token, sound[::-1] if token.role == "test" else sound) for token, sound in spoken()])
    runs = [Study(project, load_recipe(RECIPE, {setting: value})).run() for value in sorted(values)]
    swept = sweep(other, RECIPE, setting, values)
    np.testing.assert_allclose(swept.error.value, [run.information.wrong_speaker[:, 0].mean() for run in runs])
    assert list(swept.trials) == [36, 36]


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
@pytest.mark.parametrize("system", ["A", "C2"])
def test_an_exported_weight_table_imports_again(make_project, tmp_path, ending, system):
    run = Study(make_project(awkwardly_named()), RECIPE).run()
    save_table(weights_table(run, system), tmp_path / f"weights{ending}")
    weights = read_weights(tmp_path / f"weights{ending}", run.information.parts, run.design.speakers)
    np.testing.assert_allclose(weights, run.outcome(system).weights)


@pytest.mark.parametrize(
    "text", ["c1,c2\n1.5,2", "My weights\r\n\r\nSpeaker ;C2;C1\r\nall;2;1,5\r\n;;\r\n", "c1\tc2\n 1.5\t2"]
)
def test_weights_are_read_as_people_save_them(tmp_path, text):
    (tmp_path / "weights.csv").write_text(text, "utf-16")
    assert read_weights(tmp_path / "weights.csv", ["c1", "c2"], ["a", "b"]).tolist() == [[1.5, 2]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("c1\n1", "header row with c1, c2"),
        ("c1,c2\n1,-2", "line 2 has “-2”"),
        ("c1,c2\n1,nan", "line 2 has “nan”"),
        ("speaker,c1,c2\na,1,2\nc,1,2", "no row for b"),
        ("speaker,c1,c2\na,1,2\na,1,2", "second row for a"),
    ],
)
def test_bad_weights_are_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "weights.csv").write_text(text)
    with pytest.raises(WorkbenchError, match=cause):
        read_weights(tmp_path / "weights.csv", ["c1", "c2"], ["a", "b"])


def test_a_speakers_saved_weights_and_runs_are_erased_with_them(make_project):
    project = make_project(spoken())
    run = run_study(project, RECIPE)
    speakers, parts, weights = run.design.speakers, run.information.parts, run.outcome("C2").weights
    save_weights(project, "mine", weights, parts, speakers)
    assert saved_names(project, parts) == ["mine"] and saved_names(project, parts[1:]) == []
    project.erase_speaker(speakers[0])
    assert speakers[0].encode() not in project.path.read_bytes()
    np.testing.assert_array_equal(saved_weights(project, "mine", speakers[1:]), weights[1:])
