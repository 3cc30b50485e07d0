import numpy as np
import pytest
from msgspec.structs import replace

from tests.store.samples import contents, noise, take
from workbench.core.errors import Cancelled, WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.tokens import Interval, Speaker, Tier
from workbench.store.project import Project


def stored(seed):
    return (noise(seed)[100:130] * 32768).astype(np.int16).tobytes()


def test_nothing_of_an_erased_speaker_is_left_in_the_bytes(project, path):
    talk = Tier("Zoë", (Interval(0, 0.1, "thank you, Zoë"),))
    _, deleted, other = project.add(
        [
            take(1, "Zoë", source="/clinic/patient-4711.wav"),
            take(2, "Zoë", labels={"born": "1961-02-03"}),
            take(3, "Bo", source="/calls/Bo_Zoë.wav", labels={"partner": "Zoë", "aunt": "Zoëlla"}, tiers=(talk,)),
        ]
    )
    project.remove([deleted])
    project.set_speaker(Speaker(name="Zoë", notes="hoarse on Mondays"))
    project.set_speaker(Speaker(name="Bo", notes="son of Zoë"))
    project.set_setting("sitting", "stopped at prompt 88", speaker="Zoë")
    project.set_setting("last", {"speakers": ["Zoë"]})
    project.save_run({}, {"who": "Zoë"}, {"codebook": noise(4)}, speakers=["Bo", "Zoë"])
    kept = project.save_run({}, {}, {"codebook": noise(5)}, speakers=["Bo"])
    traces = [stored(1), stored(2), noise(4).tobytes(), b"4711.wav", b"hoarse", b"prompt 88"]
    assert all(trace in path.read_bytes() for trace in traces)

    project.erase_speaker("Zoë")

    after = path.read_bytes().replace("Zoëlla".encode(), b"")
    assert [trace for trace in [*traces, b"1961-02", "Zoë".encode()] if trace in after] == []
    assert list(path.parent.iterdir()) == [path]
    assert [(token.id, token.labels["aunt"]) for token in project.tokens] == [(other.id, "Zoëlla")]
    np.testing.assert_array_equal(project.read(other), noise(3))
    assert [run.id for run in project.runs] == [kept]
    with Project(path, read_only=True) as again:
        assert contents(again) == contents(project)


def test_erasing_finds_what_was_kept_under_an_earlier_name(project, path):
    [token] = project.add([take(1, "Margaret")])
    project.set_setting("sitting", "Margaret's prompts", speaker="Margaret")
    project.save_run({}, {}, {}, speakers=["Margaret"])
    project.update([replace(token, speaker="S01")])
    project.erase_speaker("S01")
    assert b"Margaret" not in path.read_bytes()


def test_a_study_that_ends_after_an_erasure_cannot_bring_the_speaker_back(project):
    project.add([take(1)])
    project.erase_speaker("anna")
    with pytest.raises(WorkbenchError, match="erased"):
        project.save_run({}, {}, {}, speakers=["anna"])


def test_erasing_a_number_leaves_the_same_number_elsewhere(project):
    _, other = project.add([take(1, "1"), take(2, "2", labels={"take": "1"}, source="2_1.wav")])
    project.erase_speaker("1")
    assert project.tokens == (other,)


def test_initials_go_where_people_are_named_but_stay_where_they_may_be_a_phone(project):
    phones = (Interval(0, 0.1, "AE"),)
    other = take(2, "JK", source="/calls/JK_AE.wav", labels={"vowel": "AE"}, tiers=(Tier("AE - phones", phones),))
    project.add([take(1, "AE"), other])
    project.set_speaker(Speaker(name="JK", notes="sister of AE"))
    project.erase_speaker("AE")
    (token,) = project.tokens
    assert (token.source, project.speakers["JK"].notes) == ("/calls/JK_[erased].wav", "sister of [erased]")
    assert (token.labels, token.tiers) == ({"vowel": "AE"}, (Tier("[erased] - phones", phones),))


def test_a_cancelled_erasure_changes_nothing(project, path):
    project.add([take(1), take(2, "bo")])
    before, progress = contents(project), Progress()
    progress.advance = lambda: progress.cancel() or progress.check()
    with pytest.raises(Cancelled):
        project.erase_speaker("anna", progress)
    assert contents(project) == before
    assert list(path.parent.iterdir()) == [path]


def test_save_as_carries_nothing_deleted_and_overwrites_no_project(project, path):
    gone, renamed = project.add([take(1, word="deleted-word"), take(2, word="earlier-word")])
    project.remove([gone])
    project.update([replace(renamed, word="new")])
    project.delete_run(project.save_run({}, {}, {"x": noise(4)}, speakers=[]))
    project.save_as(copy := path.with_name("copy.h5"))
    traces = [stored(1), noise(4)[:30].tobytes(), b"deleted-word", b"earlier-word"]
    assert [trace for trace in traces if trace in copy.read_bytes()] == []
    with Project(copy) as opened:
        assert contents(opened) == contents(project)
        assert opened.add([take(5)])[0].id == 3
    for taken in (path, copy):
        with pytest.raises(WorkbenchError, match="never overwritten"):
            project.save_as(taken)


def test_rewriting_keeps_permissions_and_links(project, path):
    project.close()
    path.chmod(0o600)
    (link := path.with_name("link.h5")).symlink_to(path)
    with Project(link) as project:
        project.compact()
    assert link.is_symlink()
    assert path.stat().st_mode & 0o777 == 0o600
