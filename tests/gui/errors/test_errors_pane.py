import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from tests.gui.driving import choose_file, click, open_project, place_in, settle
from tests.virtual_audio import trimmed
from workbench.report.error_tables import comparisons
from workbench.study.evidence import everybody
from workbench.study.recipe import load_recipe
from workbench.study.results import overall_decisions

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


@pytest.fixture
def pane(qtbot, window, studied):
    open_project(qtbot, window.session, studied)
    pane = window.show_pane("Errors")
    settle(qtbot, window.session)
    return pane


@pytest.fixture
def editor(qtbot, pane):
    pane.gallery.show_view("Editor")
    settle(qtbot, pane.session)
    return pane.editor


def click_cell(qtbot, pane, row, column):
    grid = pane.gallery.display.table_view.grid
    qtbot.mouseClick(grid.viewport(), LEFT, pos=grid.visualRect(grid.model().index(row, column)).center())


def test_a_cell_leads_to_its_tokens_and_on_to_inspect(qtbot, window, pane):
    run = pane.session.run
    decisions = overall_decisions(run, run.outcome("A"))
    click_cell(qtbot, pane, 0, 3)  # everybody's mean under A
    rows = pane.mistakes.view.table.rows
    assert [row[0] for row in rows] == run.design.token[decisions.rows[decisions.wrong]].tolist() != []
    click(qtbot, pane, "Inspect both")
    token, other = pane.session.selected
    assert (token.id, other.speaker, other.word, other.role) == (rows[0][0], rows[0][3], token.word, "enrol")
    assert window.pane("Inspect").isVisible()


def test_a_confusion_leads_to_its_tokens(qtbot, pane):
    run = pane.session.run
    decisions = overall_decisions(run, run.outcome("baseline"))
    speaker, decided = decisions.speaker[decisions.wrong][0], decisions.decided[decisions.wrong][0]
    pane.gallery.show_view("Confusions")
    settle(qtbot, pane.session)
    view = pane.gallery.display.chart_view
    qtbot.mouseClick(view.canvas.viewport(), LEFT, pos=place_in(view, decided, speaker))
    pairs = [(row[1], row[3]) for row in pane.mistakes.view.table.rows]
    count = np.sum((decisions.speaker == speaker) & (decisions.decided == decided))
    assert pairs == [(run.design.speakers[speaker], run.design.speakers[decided])] * count


@pytest.mark.microphone
def test_both_tokens_are_heard(qtbot, sound_server, pane):
    click_cell(qtbot, pane, 0, 2)
    with sound_server.listening() as heard:
        click(qtbot, pane, "Play both")
        settle(qtbot, pane.session)
        qtbot.waitUntil(lambda: pane.mistakes.player.position_s is None, timeout=30_000)
    click(qtbot, pane, "Inspect both")
    seconds = sum(token.seconds for token in pane.session.selected)
    assert len(trimmed(heard.samples)) / 48000 == pytest.approx(seconds + 0.3, abs=0.05)


def test_the_table_follows_a_dragged_bar_on_the_measure_tokens(qtbot, editor):
    run, canvas = editor.bench.run, editor.bars.canvas.viewport()
    qtbot.mouseClick(canvas, RIGHT, pos=place_in(editor.bars, 2, 0.5))
    qtbot.waitUntil(lambda: not editor._busy)
    assert editor.table.table.summary[-1][1:] == pytest.approx(
        [36, *100 * run.information.wrong_speaker[:, [0, 3]].mean(axis=0)]
    )
    qtbot.mousePress(canvas, LEFT, pos=place_in(editor.bars, 14, 1))
    qtbot.mouseMove(canvas, place_in(editor.bars, 9, 3.5))
    qtbot.mouseRelease(canvas, LEFT, pos=place_in(editor.bars, 9, 3.5))
    qtbot.keyClick(editor.bars.canvas, Qt.Key.Key_Right)
    qtbot.keyClick(editor.bars.canvas, Qt.Key.Key_Space)
    qtbot.waitUntil(lambda: not editor._busy)
    assert editor.weights[0] == pytest.approx([0, 1, 0, *[1] * 11, 3.5], abs=0.03)
    assert editor.table.table.summary[-1][3] == pytest.approx(100 * editor.bench.wrong(editor.weights).mean())


def test_imported_weights_reach_the_test_tokens_only_when_asked(qtbot, pane, editor, tmp_path):
    (tmp_path / "my 1.5.csv").write_text(",".join(f"c{n}" for n in range(1, 16)) + "\n" + ",".join("2" * 5 + "1" * 10))
    click(qtbot, editor, "Import…")
    choose_file(qtbot, editor, tmp_path / "my 1.5.csv")
    settle(qtbot, pane.session)
    click(qtbot, editor, "Score test tokens…")
    assert len(pane.session.project.runs) == 1
    click(qtbot, editor.findChild(QMessageBox), "Score test tokens")
    settle(qtbot, pane.session)
    assert pane.session.run.outcome("my 1.5").weights.tolist() == [[2] * 5 + [1] * 10]
    assert pane.gallery.display.shown.rows[-1][0] == "my 1.5"
    assert "my 1.5" in pane.session.project.setting("weightings")


def test_the_same_cell_opens_its_tokens_again(qtbot, pane):
    click_cell(qtbot, pane, 0, 3)
    click(qtbot, pane, "Close")
    click_cell(qtbot, pane, 0, 3)
    assert pane.mistakes.isVisible()


def test_the_editor_can_be_opened_again_after_a_cancel(qtbot, pane):
    pane.gallery.show_view("Editor")
    pane.session.jobs.cancel(pane.editor)
    settle(qtbot, pane.session)
    assert pane.editor.message.text().startswith("Cancelled")
    for view in ("Table", "Editor"):
        pane.gallery.show_view(view)
    settle(qtbot, pane.session)
    assert pane.editor.bars.isVisible()


def test_a_run_with_one_population_opens_on_its_table(qtbot, pane):
    pane.session.run_recipe(load_recipe("enhancement", {"model.codewords": 2, "populations": [50]}))
    settle(qtbot, pane.session)
    tabs = pane.gallery.tabs
    assert pane.session.run.id == 2 and pane.gallery.view.title == "Table"
    assert "Curve" not in [tabs.tabText(place) for place in range(tabs.count()) if tabs.isTabVisible(place)]


def test_a_cell_tells_the_interval_of_its_rate(qtbot, pane):
    run = pane.session.run
    low, high = comparisons(run, everybody(run.design)).rows[1][4:6]
    click_cell(qtbot, pane, 0, 3)
    shown = re.search(r"interval: (\S+) to (\S+)%", pane.mistakes.view.table.title).groups()
    assert list(map(float, shown)) == pytest.approx([low, high], abs=0.051)
