import csv
import logging

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, QSettings, QSize, Qt, QUrl
from PySide6.QtGui import QDropEvent, QScreen
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

from tests.corpora import project_of, spoken
from tests.gui.driving import choose_file, click, open_project, settle
from workbench.core.errors import WorkbenchError
from workbench.gui import app
from workbench.gui.chart_view import ChartView
from workbench.gui.export_button import SizeDialog
from workbench.gui.importing.dialog import ImportDialog
from workbench.gui.run_picker import RunPicker
from workbench.gui.table_view import TableView
from workbench.gui.window import PANES, Window
from workbench.report.charts import Axis, Bars, Chart, Panel
from workbench.report.tables import Table
from workbench.store.exporting import export_audio
from workbench.store.project import Project
from workbench.study import engine


def test_a_study_from_manifest_to_export_with_the_mouse_alone(qtbot, window, tmp_path):
    with project_of(tmp_path / "source.h5", spoken()) as source:
        export_audio(source, tmp_path / "corpus")
    click(qtbot, window.pane("Models"), "Import…")
    choose_file(qtbot, window, tmp_path / "new")
    settle(qtbot, window.session)
    (dialog,) = window.findChildren(ImportDialog)
    dialog.add([tmp_path / "corpus/manifest.csv"])
    qtbot.waitUntil(dialog.go.isEnabled, timeout=60_000)
    qtbot.mouseClick(dialog.go, Qt.MouseButton.LeftButton)
    settle(qtbot, window.session)
    click(qtbot, window.pane("Models"), "Run study")
    settle(qtbot, window.session)
    assert window.session.project.path.name == "new.h5"
    assert len(window.pane("Information").gallery.display.shown.panels) == 3 and window.pane("Information").isVisible()
    (tmp_path / "out").mkdir()
    click(qtbot, window, "Export results")
    choose_file(qtbot, window, tmp_path / "out")
    settle(qtbot, window.session)
    with (tmp_path / "out/errors.csv").open(encoding="utf-8") as file:
        assert list(csv.DictReader(file))[-1]["trials"] == "72"


def test_reopening_shows_the_results_without_computing(qtbot, window, studied, monkeypatch):
    monkeypatch.setattr(engine.scoring, "extract", None)
    open_project(qtbot, window.session, studied)
    pane = window.show_pane("Errors")
    settle(qtbot, window.session)
    assert pane.gallery.display.shown.header[2:] == ("baseline", "A", "B1", "B2", "C1", "C2", "control")


@pytest.mark.parametrize("title", PANES)
def test_every_pane_fits_a_small_screen_and_reads_no_name_as_markup(qtbot, window, studied, title):
    window.show_pane(title)
    open_project(qtbot, window.session, studied)
    window.session.select([next(token for token in window.session.tokens if "<b>" in token.speaker)])
    settle(qtbot, window.session)
    assert window.minimumSizeHint().width() <= 960 and window.minimumSizeHint().height() <= 540
    named = [label for label in window.findChildren(QLabel) if "<b>bold" in label.text()]
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in named)


def test_a_run_is_marked_when_the_corpus_changes(qtbot, window, studied):
    project, picker = open_project(qtbot, window.session, studied), window.findChild(RunPicker)
    assert picker.warning.text() == ""
    token = project.tokens[0]
    for change, warning in ((project.remove, "Out of date"), (project.restore, "")):
        window.session.change("", lambda *_, change=change: change([token]))
        settle(qtbot, window.session)
        assert picker.warning.text().split(":")[0] == warning


def test_cancel_stops_a_job_and_its_result_never_arrives(qtbot, window):
    def endless(progress):
        while True:
            progress.stage("Turning", 1)

    arrived = []
    window.session.jobs.start("Endless", endless, arrived.append)
    qtbot.waitUntil(lambda: all(view.isVisible() for view in window.statusBar().views.values()))
    click(qtbot, window.statusBar(), "Cancel")
    settle(qtbot, window.session)
    assert not arrived and not window.statusBar().views


def test_a_newer_job_silences_an_older_one(qtbot, session):
    arrived = []
    for number in range(3):
        session.jobs.start("", lambda _, number=number: number, arrived.append, key="same")
    settle(qtbot, session)
    assert arrived == [2]


def test_errors_become_messages_and_unexpected_ones_are_logged(qtbot, window, failures, caplog):
    def refuse(_):
        raise WorkbenchError("<b>No.")

    for work in (refuse, lambda _: 1 / 0):
        window.session.jobs.start("", work)
        settle(qtbot, window.session)
    assert "ZeroDivisionError" in failures.pop() and failures.pop() == "<b>No."
    assert [record.exc_info[0] for record in caplog.records] == [ZeroDivisionError]
    assert {box.textFormat() for box in window.findChildren(QMessageBox)} == {Qt.TextFormat.PlainText}


def test_closing_in_mid_run_keeps_the_edits_and_frees_the_file(qtbot, studied):
    window = Window()
    project = open_project(qtbot, window.session, studied)
    window.run_study()
    window.session.change("", lambda project, _: project.remove(project.tokens[:1]))
    window.close()
    settle(qtbot, window.session)
    with Project(studied) as reopened:
        assert len(reopened.tokens) == len(project.tokens) == 179


def test_a_project_in_use_opens_read_only(qtbot, session, studied, failures):
    with Project(studied):
        assert open_project(qtbot, session, studied).read_only
    assert "read-only" in failures.pop() and session.run
    session.with_project(lambda: failures.append("went ahead"))
    assert "Save a copy" in failures.pop()
    session.change("", lambda project, _: project.save_as(studied.with_name("copy.h5")))
    settle(qtbot, session)
    assert not open_project(qtbot, session, studied.with_name("copy.h5")).read_only


def test_a_new_project_never_replaces_a_file(qtbot, window, studied):
    before = studied.read_bytes()
    window.commands["new"].trigger()
    choose_file(qtbot, window, studied)
    settle(qtbot, window.session)
    assert window.session.project is None and studied.read_bytes() == before


def test_layout_and_recent_projects_are_remembered(qtbot, window, studied):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(studied)])
    window.dropEvent(
        QDropEvent(
            QPointF(), Qt.DropAction.CopyAction, dropped, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        )
    )
    settle(qtbot, window.session)
    window.show_pane("Errors")
    window.close()
    again = Window()
    assert [action.text() for action in again.recent.actions()] == [str(studied)]
    assert again.tabs.tabText(again.tabs.currentIndex()) == "Errors"
    again.close()


def test_the_help_sheet_lists_the_keys_of_menus_and_panes(window):
    window.commands["keys"].trigger()
    (sheet,) = [view.table for view in window.findChildren(TableView) if view.isVisible()]
    assert {("Window", "Ctrl+R"), ("Inspect", "Tab"), ("Record", "Space")} <= {row[:2] for row in sheet.rows}


def test_small_numbers_keep_their_size_on_screen_and_export(qtbot, session, tmp_path):
    view = ChartView(session)
    qtbot.addWidget(view)
    view.show()
    for _ in range(2):
        view.show_chart(Chart("../a", "", [Panel([Bars(np.arange(2.0), np.array([0.02, 0.1]))], y=Axis("NIDD"))]))
        QApplication.processEvents()
    assert view.plots[0].getAxis("left").autoSIPrefixScale == 1
    view.export.copy_numbers()
    settle(qtbot, session)
    assert "NIDD\t0.02\t" in QApplication.clipboard().text()
    view.export.save_figure()
    view.findChild(SizeDialog).accept()
    choose_file(qtbot, view, tmp_path / "figure")
    settle(qtbot, session)
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")


def test_a_new_window_keeps_its_status_bar_on_a_small_screen(qtbot, monkeypatch):
    for height, maximised in ((1080, False), (720, True)):
        monkeypatch.setattr(QScreen, "availableSize", lambda _, height=height: QSize(1920, height))
        QSettings().clear()
        window = Window()
        assert window.isMaximized() == maximised
        window.close()
        settle(qtbot, window.session)


def test_a_log_folder_that_cannot_be_made_does_not_stop_the_start(monkeypatch):
    def refuse():
        raise PermissionError

    monkeypatch.setattr(app, "log_path", refuse)
    handlers = list(logging.root.handlers)
    app.start_log()
    assert logging.root.handlers == handlers


def test_typing_a_name_finds_its_row(qtbot, session):
    view = TableView(session)
    qtbot.addWidget(view)
    view.show_table(Table("", "", ("speaker", "n"), [("ann", 1), ("bob", 2), ("x" * 200, 3)]))
    qtbot.keyClicks(view.grid, "b")
    assert view.grid.currentIndex().row() == 1 and view.grid.columnWidth(0) < 300
