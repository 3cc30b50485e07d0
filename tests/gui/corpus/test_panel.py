import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialog

from tests.gui.driving import choose_file, click, open_project, settle
from tests.store.samples import contents, noise, take
from workbench.core.errors import WorkbenchError
from workbench.corpus.tokens import Speaker, Token
from workbench.gui.corpus.commands import add_tokens, perform
from workbench.store import edits
from workbench.store.project import Project


@pytest.fixture
def panel(qtbot, window, tmp_path):
    """Tokens 1 to 6 are Ann's and 7 to 12 <b>Bo's; 12 is silent."""
    cells = [(who, word, session) for who in ("Ann", "<b>Bo") for word in ("yes", "no") for session in ("10", "9", "1")]
    items = [take(seed, who, word=word, session=session) for seed, (who, word, session) in enumerate(cells)]
    items[-1] = items[-1][0], np.zeros(4000)
    with Project(tmp_path / "p.h5", create=True) as project:
        project.add(items)
        project.set_speaker(Speaker(name="Ann", sex="f", consent="signed"))
    open_project(qtbot, window.session, tmp_path / "p.h5")
    window.activateWindow()
    return window.corpus


@pytest.fixture
def user(qtbot, panel):
    class User:
        def wait(self):
            settle(qtbot, panel.session)

        def click_row(self, view, row, modifier=Qt.KeyboardModifier.NoModifier):
            view.scrollTo(index := view.model().index(row, 0))
            view.setFocus()
            qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, modifier, view.visualRect(index).center())
            self.wait()

        def choose(self, first, last):
            self.click_row(panel.tokens, first)
            self.click_row(panel.tokens, last, Qt.KeyboardModifier.ShiftModifier)

        def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
            qtbot.keyClick(panel.tokens, key, modifier)
            self.wait()

        def menu(self, *texts):
            panel.editor.aboutToShow.emit()
            actions = panel.editor.actions()
            for text in texts:
                (action,) = [action for action in actions if action.text().replace("&", "") == text]
                assert action.isEnabled()
                actions = action.menu().actions() if action.menu() else ()
            action.trigger()
            self.wait()

        def dialog(self):
            (dialog,) = [dialog for dialog in panel.findChildren(QDialog) if dialog.isVisible()]
            return dialog

        def answer(self, verb, **texts):
            dialog = self.dialog()
            for name, text in texts.items():
                getattr(dialog, name).setCurrentText(text)
            click(qtbot, dialog, verb)
            self.wait()

        def command(self, name):
            panel.window().commands[name].trigger()
            self.wait()

    return User()


def listed(panel):
    return [token.id for token in panel.tokens.listing.tokens]


def test_an_empty_panel_says_what_to_do(qtbot, window, tmp_path):
    assert window.corpus.next_button.text() == "Open a project…"
    open_project(qtbot, window.session, tmp_path / "p.h5")
    assert window.corpus.next_button.text() == "Import…"


def test_another_project_starts_with_no_filter_and_no_choice(qtbot, panel, user, tmp_path):
    panel.session.project.save_as(tmp_path / "copy.h5")
    user.click_row(panel.speakers, 2)
    user.choose(0, 1)
    open_project(qtbot, panel.session, tmp_path / "copy.h5")
    assert (len(listed(panel)), panel.tokens.chosen(), panel.health.text()) == (12, [], "1 problem")


def test_speaker_filter_and_sort_narrow_and_order_the_list(qtbot, panel, user):
    user.click_row(panel.speakers, 2)
    assert (panel.session.speaker, listed(panel)) == ("Ann", [1, 2, 3, 4, 5, 6])
    qtbot.keyClicks(panel.filter, "YE")
    user.wait()
    assert panel.count.text() == "3 of 12 tokens"
    header = panel.tokens.horizontalHeader()
    for expected in ([3, 2, 1], [1, 2, 3]):
        qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(header.sectionPosition(2) + 15, 8))
        user.wait()
        assert listed(panel) == expected
    click(qtbot, panel, "Show all")
    panel.filter.setText("session=1 word=no")
    user.wait()
    assert listed(panel) == [6, 12]


def test_the_selection_is_shared_both_ways(panel, user):
    user.choose(1, 2)
    assert [token.id for token in panel.session.selected] == [2, 3]
    user.click_row(panel.speakers, 2)
    panel.session.select(panel.session.tokens[8:9])
    user.wait()
    assert [token.id for token in panel.tokens.chosen()] == [9]


def relabel(user):
    user.press(Qt.Key.Key_F2)
    user.answer("Relabel", name="microphone", text=" head  set ")


def rename(user):
    user.menu("Rename speaker…")
    user.answer("Rename", name="S1")


EDITS = {
    "relabel": (relabel, lambda token: token.labels == {"microphone": "head set"}, [2, 3, 4]),
    "role": (lambda user: user.menu("Role", "test"), lambda token: token.role == "test", [2, 3, 4]),
    "exclude": (
        lambda user: user.press(Qt.Key.Key_K, Qt.KeyboardModifier.ControlModifier),
        lambda token: token.excluded,
        [2, 3, 4],
    ),
    "delete": (lambda user: user.press(Qt.Key.Key_Delete), lambda token: token.id < 7, [1, 5, 6]),
    "sex": (lambda user: user.menu("Sex", "male"), lambda token: token.sex == "m", [1, 2, 3, 4, 5, 6]),
    "rename": (rename, lambda token: token.speaker == "S1", [1, 2, 3, 4, 5, 6]),
}


@pytest.mark.parametrize("name", EDITS)
def test_each_edit_is_saved_and_can_be_undone_and_redone(panel, user, name):
    def saved():
        with Project(panel.session.project.path, read_only=True) as project:
            assert tuple(panel.tokens.listing.tokens) == project.tokens
            return contents(project)

    edit, shows, ids = EDITS[name]
    before = saved()
    user.choose(1, 3)
    edit(user)
    after = saved()
    assert [token.id for token in after[0] if shows(token)] == ids
    user.command("undo")
    assert saved() == before
    user.command("redo")
    assert saved() == after


def test_tokens_that_a_filter_hides_are_not_deleted(panel, user):
    user.choose(0, 5)
    panel.filter.setText("yes")
    user.wait()
    user.press(Qt.Key.Key_Delete)
    assert [token.id for token in panel.session.tokens if token.speaker == "Ann"] == [4, 5, 6]


def test_a_label_that_cannot_be_is_explained(panel, user):
    user.choose(0, 0)
    user.press(Qt.Key.Key_F2)
    user.answer("Relabel", name="Role", text="judge")
    assert "enrol, measure, test" in user.dialog().note.text()
    assert not panel.session.undo.canUndo()


def test_a_problem_leads_to_its_tokens_and_goes_when_mended(panel, user):
    assert panel.health.text() == "1 problem"
    user.click_row(panel.problems, 0)
    assert listed(panel) == [12]
    user.choose(0, 0)
    user.menu("Exclude or include")
    assert (panel.health.text(), len(listed(panel))) == ("No problems found", 12)


def test_a_speaker_whose_tokens_were_deleted_can_still_be_erased(panel, user):
    user.choose(6, 11)
    user.press(Qt.Key.Key_Delete)
    user.menu("Erase a speaker for good…")
    user.answer("Erase for good", name="<b>Bo")
    content = panel.session.project.path.read_bytes()
    assert b"<b>Bo" not in content
    assert (noise(7)[:30] * 32768).astype("<i2").tobytes() not in content
    assert (listed(panel), panel.session.undo.canUndo()) == ([1, 2, 3, 4, 5, 6], False)


def test_chosen_tokens_are_exported(qtbot, panel, user, tmp_path):
    (folder := tmp_path / "out").mkdir()
    user.choose(0, 1)
    user.menu("Export these tokens…")
    choose_file(qtbot, panel, folder)
    user.wait()
    assert sorted(path.name for path in folder.rglob("*.*")) == ["000001_yes.wav", "000002_yes.wav", "manifest.csv"]


def test_an_added_token_comes_back_as_itself(panel, user):
    add_tokens(panel.session, "Add", [(Token(speaker="Cy", rate=8000), noise(40))])
    for command, count in [("undo", 12), ("redo", 13)]:
        user.wait()
        user.command(command)
        assert listed(panel) == list(range(1, count + 1))


def test_an_undo_that_failed_can_be_tried_again(panel, user, failures):
    full = [True]

    def edit(project):
        restore = edits.delete(project, project.tokens)

        def undo():
            if full and full.pop():
                raise WorkbenchError("disk full")
            restore()

        return undo

    perform(panel.session, "Delete", edit)
    for command in ("undo", "redo", "undo"):
        user.command(command)
    assert (failures.pop(), len(listed(panel))) == ("disk full", 12)
