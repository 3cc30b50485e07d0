"""What needs no microphone."""

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from tests.gui.driving import choose_file, click, open_project
from tests.gui.record.operating import Operator
from workbench.corpus.tokens import Speaker
from workbench.gui.record.script_dialog import ScriptDialog
from workbench.gui.record.speaker_dialog import SpeakerDialog


@pytest.fixture
def operator(qtbot, no_portaudio, window, tmp_path):
    return Operator(qtbot, window, tmp_path / "p.h5")


def add_takes(operator, count, **changes):
    sitting = operator.prompter.sitting
    tokens = [replace(sitting.new_token(slot, 8000, ""), **changes) for slot in sitting.slots[:count]]
    operator.session.change("", lambda project, _: project.add((token, np.ones(9, np.float32)) for token in tokens))
    operator.settle()


def test_from_an_empty_project_to_the_first_prompt(qtbot, operator):
    operator.press("Space")
    dialog = operator.pane.findChild(SpeakerDialog)
    qtbot.keyClicks(dialog.name, " <b>s1 ")
    dialog.sex.setCurrentText("Female")
    qtbot.keyClicks(dialog.consent, "signed")
    click(qtbot, dialog, "OK")
    operator.settle()
    assert operator.project.speakers == {"<b>s1": Speaker(name="<b>s1", sex="f", consent="signed")}
    assert (operator.cue.prompt, operator.cue.progress[:8]) == ("zero", "0 of 200")
    operator.press("Right", "Down", "Right", "Left")
    assert operator.cue.prompt == "two"


def test_a_second_speaker_of_the_same_name_is_refused(qtbot, operator):
    click(qtbot, operator.prepare().pane, "Add…")
    dialog = operator.pane.findChild(SpeakerDialog)
    qtbot.keyClicks(dialog.name, "S1")
    qtbot.keyClick(dialog.name, Qt.Key.Key_Return)
    assert dialog.isVisible()
    assert "already" in dialog.problem.text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_prompts_are_loaded(qtbot, operator, tmp_path, encoding):
    (tmp_path / "prompts.txt").write_text("نعم\r\n\r\nלא \r\n=1+1", encoding)
    click(qtbot, operator.prepare().pane, "Script…")
    dialog = operator.pane.findChild(ScriptDialog)
    click(qtbot, dialog, "Load…")
    choose_file(qtbot, dialog, tmp_path / "prompts.txt")
    operator.settle()
    click(qtbot, dialog, "OK")
    assert [slot.text for slot in operator.prompter.sitting.slots] == ["نعم", "לא", "=1+1"]


def test_sentences_are_not_labelled_as_words(qtbot, operator):
    click(qtbot, operator.prepare().pane, "Script…")
    dialog = operator.pane.findChild(ScriptDialog)
    dialog.list.setCurrentText("Sentences")
    click(qtbot, dialog, "OK")
    add_takes(operator, 1)
    (token,) = operator.project.tokens
    assert (token.word, token.label("prompt")[:12]) == ("", "My neighbour")


def test_a_sitting_resumes_with_its_speaker_script_and_order(qtbot, operator, tmp_path):
    operator.prepare(speaker="s1").prepare("abcdefg", speaker="s2", rounds=2, order="random")
    slots = operator.prompter.sitting.slots
    add_takes(operator, 9)
    open_project(qtbot, operator.session, tmp_path / "other.h5")
    assert operator.prompter.sitting is None
    open_project(qtbot, operator.session, tmp_path / "p.h5")
    assert (operator.prompter.sitting.speaker, operator.prompter.slot) == ("s2", slots[9])


def test_looking_at_another_speaker_elsewhere_does_not_change_who_is_recorded(operator):
    operator.prepare(speaker="s1").prepare(speaker="s2")
    operator.window.show_pane("Models")
    operator.session.select(speaker="s1")
    operator.window.show_pane("Record")
    assert operator.prompter.sitting.speaker == "s2"


def test_the_grid_shows_what_is_missing(operator):
    operator.prepare(speaker="s1").prepare(speaker="s2", rounds=2)
    add_takes(operator, 3)
    add_takes(operator, 4, excluded=True)
    coverage = operator.pane.coverage
    operator.pane.views.setCurrentWidget(coverage)
    cells = [[coverage.cells.index(row, column).data() for column in range(2)] for row in range(2)]
    assert cells == [["0/2", "0/2"], ["2/2", "1/2"]]
    assert "5 missing" in coverage.summary.text()
    operator.pane.next_missing()
    assert operator.prompter.slot == ("no", 2)


def test_the_full_screen_has_the_prompt_and_the_keys(qtbot, operator):
    screen = operator.prepare().pane.full_screen
    operator.press("F")
    qtbot.keyClick(screen, Qt.Key.Key_Right)
    assert (screen.isFullScreen(), screen.cue.prompt) == (True, "no")
    qtbot.keyClick(screen, Qt.Key.Key_Escape)
    assert not screen.isVisible()


def test_a_key_held_down_does_nothing(operator):
    repeat = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Space, Qt.KeyboardModifier.NoModifier, " ", True)
    QApplication.sendEvent(operator.prepare().pane.stage, repeat)
    assert not operator.prompter.running


def test_the_pane_fits_a_small_screen(operator):
    operator.prepare(["A very long prompt. " * 40], speaker="n" * 200)
    add_takes(operator, 1, labels={"recorded": "", "repetition": "1", "fault": "too quiet, noisy, drop-out, cut off"})
    operator.press("Left")
    size = operator.pane.minimumSizeHint()
    assert size.width() <= 900
    assert size.height() <= 600
