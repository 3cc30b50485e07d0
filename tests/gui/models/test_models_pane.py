import weakref

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from tests.gui.driving import click, open_project, settle
from workbench.study.kinds import AnyFeatures, AnyModel


@pytest.fixture
def pane(qtbot, window, studied):
    open_project(qtbot, window.session, studied)
    pane = window.show_pane("Models")
    settle(qtbot, window.session)
    return pane


def test_the_split_is_shown_and_follows_the_settings(qtbot, pane):
    assert pane.split.shown.summary[0][3:] == (72, 36, 72)
    pane.editor.forms["split"].editors["by"].setCurrentText("repetitions")
    settle(qtbot, pane.session)
    assert pane.split.shown.summary[0][3:] == (72, 54, 54) and "40/30/30" in pane.split.shown.caption


def test_typed_settings_reach_the_run_and_are_kept_in_the_project(qtbot, pane):
    box = pane.editor.forms["model"].editors["codewords"]
    box.selectAll()
    qtbot.keyClicks(box, "3")
    qtbot.keyClick(box, Qt.Key.Key_Return)
    pane.editor.kinds["features"].setCurrentText("LPC cepstra")
    click(qtbot, pane, "Run study")
    settle(qtbot, pane.session)
    trained = pane.session.run.outcome("C1").trained
    assert (trained.features.kind, trained.parameters["codebooks"].shape) == ("lpcc", (18, 3, 15))
    assert pane.session.project.setting("recipe")["systems"]["A"]["model"]["codewords"] == 3


def test_an_impossible_setting_is_refused_in_place(pane):
    box = pane.editor.forms["features"].editors["coefficients"]
    box.setValue(25)
    assert "at most 19" in pane.editor.problem.text() and box.value() == 15


def test_every_kind_of_features_and_model_has_a_form(pane):
    for section, kinds in (("features", AnyFeatures), ("model", AnyModel)):
        for place, kind in enumerate(kinds.__args__):
            pane.editor.kinds[section].setCurrentIndex(place)
            assert type(getattr(pane.editor.recipe.systems["A"], section)) is kind
            assert set(pane.editor.forms[section].editors) == set(kind.__struct_fields__) - {"mean_removed"}  # a list


def test_runs_are_compared_and_deleted(qtbot, pane):
    pane.tabs.setCurrentWidget(pane.history)
    pane.run()
    settle(qtbot, pane.session)
    pane.history.other.setCurrentText("run 1")
    settle(qtbot, pane.session)
    assert ("model.codewords", "2", "32") in pane.history.details.shown.rows
    click(qtbot, pane, "Delete…")
    click(qtbot, pane.findChild(QMessageBox), "Delete")
    settle(qtbot, pane.session)
    assert pane.session.run.id == 1 and [row[0] for row in pane.history.runs.table.rows] == [1]


def test_a_deleted_run_leaves_no_models_in_memory(qtbot, pane):
    pane.run()
    settle(qtbot, pane.session)
    run = pane.session.run.id
    codebooks = weakref.ref(pane.session.run.outcome("baseline").trained.parameters["codebooks"])
    pane.session.change("", lambda project, _: project.delete_run(run))
    settle(qtbot, pane.session)
    assert codebooks() is None


def test_a_sweep_draws_a_curve_that_goes_with_its_project(qtbot, pane, tmp_path):
    pane.tabs.setCurrentWidget(pane.sweeps)
    pane.sweeps.values.setText("1, 4")
    click(qtbot, pane.sweeps, "Sweep")
    settle(qtbot, pane.session)
    assert [row[:2] for row in pane.sweeps.display.shown.table.rows] == [(1, 36), (4, 36)]
    open_project(qtbot, pane.session, tmp_path / "other.h5")
    assert pane.sweeps.display.shown.startswith("A sweep tries")


def test_opening_a_project_works_the_split_out_once(qtbot, window, studied, monkeypatch):
    designs = []
    monkeypatch.setattr("workbench.gui.models.pane.split_table", lambda design: designs.append(design) or "")
    open_project(qtbot, window.session, studied)
    assert len(designs) == 1
