import shutil

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QWidget

from tests.gui.driving import choose_file, click, open_project, settle
from workbench.gui.importing.dialog import open_import_dialog
from workbench.gui.importing.options import TIER
from workbench.gui.importing.report import ReportDialog


@pytest.fixture
def folder(shared, tmp_path):
    (tmp_path / "corpus").mkdir()
    for path in (shared / "corpora/words").glob("s0[12]/*_[bc]*_0[12].flac"):
        shutil.copyfile(path, tmp_path / "corpus" / path.name)
    return tmp_path / "corpus"


@pytest.fixture
def parent(qtbot):
    widget = QWidget()
    qtbot.addWidget(widget)
    return widget


@pytest.fixture
def dialog(qtbot, session, parent, tmp_path):
    open_project(qtbot, session, tmp_path / "p.h5")
    return open_import_dialog(session, parent)


def drop(widget, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    details = QPointF(9, 9), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(widget, kind(*details))


def retype(qtbot, field, text):
    field.selectAll()
    qtbot.keyClicks(field, text)


def test_a_dropped_folder_is_previewed_then_imported_with_its_skipped_files_listed(
    qtbot, session, dialog, parent, folder
):
    count = len(list(folder.iterdir()))
    (folder / "s01_<b>bad_01.flac").write_text("no sound")
    assert not dialog.go.isEnabled()
    drop(dialog, folder)
    settle(qtbot, session)
    assert dialog.pattern.text() == "{speaker}_{word}_{take}.flac"
    assert ("s02_backward_01.flac", "s02", "backward", "01") in dialog.sounds.table.rows
    assert session.tokens == ()
    click(qtbot, dialog, "Import")
    settle(qtbot, session)
    assert len(session.tokens) == count
    ((name, cause),) = parent.findChild(ReportDialog).views[0].table.rows
    assert name == "s01_<b>bad_01.flac"
    assert "not a sound" in cause


def test_import_waits_for_the_preview_of_what_was_typed(qtbot, session, dialog, folder):
    drop(dialog, folder)
    settle(qtbot, session)
    retype(qtbot, dialog.pattern, "{speaker")
    assert not dialog.go.isEnabled()
    qtbot.waitUntil(lambda: "brace" in dialog.sounds.title.text())
    retype(qtbot, dialog.pattern, "{speaker}_backward_{session}")
    qtbot.waitUntil(dialog.go.isEnabled)
    assert dialog.sounds.title.text() == "4 sounds, 2 speakers, 2 sessions"
    assert dialog.skipped.isVisible()
    click(qtbot, dialog, "Cancel")
    settle(qtbot, session)
    assert session.tokens == ()


def test_cutting_a_chosen_file_by_a_tier(qtbot, session, dialog, parent, shared):
    click(qtbot, dialog, "Add files…")
    choose_file(qtbot, dialog, shared / "samples/textgrids/mary.wav")
    retype(qtbot, dialog.speaker, "Mary")
    qtbot.waitUntil(dialog.go.isEnabled)
    dialog.options.cut.setCurrentText(TIER)
    dialog.options.tier.setCurrentText("word")
    click(qtbot, dialog, "Import")
    settle(qtbot, session)
    assert [(token.speaker, token.word) for token in session.tokens[:2]] == [("Mary", "mary"), ("Mary", "rolled")]
    assert parent.findChild(ReportDialog) is None
