from msgspec.structs import replace

from tests.store.samples import contents, take
from workbench.corpus.tokens import Speaker
from workbench.store import edits


def test_undoing_leaves_what_others_changed_meanwhile(project):
    tokens = project.add([take(0, word="a"), take(1, word="a")])
    undo = edits.relabel(project, tokens, "word", "b")
    project.update([replace(project.tokens[0], excluded=True)])
    project.remove(tokens[1:])
    undo()
    assert project.tokens == (replace(tokens[0], excluded=True),)


def test_merging_two_speakers_loses_no_note_and_can_be_undone(project):
    project.add([take(0, "ann", sex="m"), take(1, "Ann", sex="f")])
    project.set_speaker(Speaker(name="ann", notes="has a cold", consent="form 1"))
    project.set_speaker(Speaker(name="Ann", notes="smoker"))
    before = contents(project)
    undo = edits.rename(project, "ann", "Ann")
    assert project.speakers == {"Ann": Speaker(name="Ann", sex="f", notes="smoker\nhas a cold", consent="form 1")}
    assert {(token.speaker, token.sex) for token in project.tokens} == {("Ann", "f")}
    undo()
    assert contents(project) == before
