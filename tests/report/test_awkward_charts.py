import warnings

import numpy as np

from tests.corpora import project_of, spoken
from workbench.report.charts import Axis, Bars, Chart, Panel
from workbench.report.figures import render
from workbench.report.information_charts import all_profiles_chart, speaker_against_phonetic
from workbench.study.engine import run_study
from workbench.study.evidence import everybody
from workbench.study.recipe import load_recipe


def test_long_names_leave_room_for_the_figure_and_stay_apart():
    names = [f"{'a very long name ' * 9}{number}" for number in range(2)]
    axis = Axis.of("Speaker", names)
    chart = Chart("long", names[0], [Panel([Bars(np.arange(2.0), np.ones(2))], axis, axis)])
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)  # matplotlib warns when the axes collapse
        svg = render(chart, [".svg"])[".svg"].decode()
    assert "a very lon…ng name 0" in svg and "a very lon…ng name 1" in svg


def test_the_smallest_study_explains_its_blanks_and_keeps_its_whiskers_possible(tmp_path):
    items = [item for item in spoken() if item[0].word == "one" and item[0].session in "134"][::2][:9]
    with project_of(tmp_path / "small.h5", items) as project:
        run = run_study(project, load_recipe("enhancement", {"model.codewords": 2}))
    run.information.wrong_speaker[:] = 0
    run.information.wrong_speaker[0, 1:] = 1
    chart = all_profiles_chart(run, everybody(run.design))
    assert "is blank for 3 speakers" in chart.caption
    assert np.max(chart.panels[1].layers[0].interval) == 100


def test_coefficients_that_tie_share_a_note(tmp_path):
    with project_of(tmp_path / "tied.h5", spoken(2)) as project:
        run = run_study(project, load_recipe("enhancement", {"model.codewords": 2}))
    notes = speaker_against_phonetic(run, everybody(run.design)).panels[1].layers[1]
    assert len(set(zip(notes.x, notes.y, strict=True))) == len(notes.texts) < 15


def test_one_long_name_among_short_ones_turns_them_all():
    axis = Axis.of("Speaker", ["a", "b", "c", "a rather long name", "d", "e", "f", "g"])
    svg = render(Chart("mixed", "", [Panel([Bars(np.arange(8.0), np.ones(8))], axis)], size_cm=(13, 7)), [".svg"])
    assert b'rotate(-90)">a rather long name' in svg[".svg"]
