import time

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

from workbench.core.errors import WorkbenchError
from workbench.corpus.scripts import Script, Slot
from workbench.corpus.sittings import Sitting
from workbench.corpus.synthetic import synthetic_corpus
from workbench.report.signals.boundaries import cut_from
from workbench.report.signals.recording import Span
from workbench.store.project import Project
from workbench.store.take_files import left_behind
from workbench.store.takes import commit_take


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path / "a [1].h5", create=True) as project:
        yield project


@pytest.fixture(scope="module")
def samples():
    return np.pad(next(synthetic_corpus())[1], 8000)


def spooled(project, samples, state, slot=Slot("yes", 1)):  # noqa: B008
    token = Sitting(Script(prompts=("yes",)), "s", "1", ()).new_token(slot, 16_000, "")
    path = project.path.with_name(f"{project.path.name}-take-1.{state}")
    path.write_bytes(msgspec.json.encode(token) + b"\n" + samples.tobytes() + b"\1\2")  # ends in a torn sample
    return path


@pytest.mark.parametrize(("state", "fault"), [("finished", ""), ("unfinished", "interrupted"), ("gap", "drop-out")])
def test_a_take_left_behind_is_added_once(project, samples, state, fault):
    path = spooled(project, samples, state)
    assert left_behind(project.path, time.time_ns()) == [path]
    content = path.read_bytes()
    commit_take(project, path)
    path.write_bytes(content)  # as if the program had died before it removed the file
    assert commit_take(project, path) is None
    (token,) = project.tokens
    assert (token.word, token.label("fault"), token.excluded) == ("yes", fault, bool(fault))
    np.testing.assert_array_equal(project.read(token), samples)
    assert not path.exists()


def test_an_interrupted_free_recording_is_used(project, samples):
    assert not commit_take(project, spooled(project, samples, "unfinished", None)).token.excluded


def test_a_take_begun_since_opening_is_not_left_behind(project):
    opened_ns = time.time_ns() - 1000
    project.path.with_name(f"{project.path.name}-take-{opened_ns + 1}.unfinished").touch()
    project.path.with_name(f"{project.path.name}-take-1.wav").touch()
    assert left_behind(project.path, opened_ns) == []


def test_a_damaged_file_is_named_and_left(project, samples):
    path = spooled(project, samples, "finished")
    path.write_bytes(b"?" + path.read_bytes())
    with pytest.raises(WorkbenchError, match="take-1"):
        commit_take(project, path)
    assert path.exists()


def test_erasing_a_speaker_takes_their_unsaved_takes_and_nobody_elses(project, samples):
    path = spooled(project, samples, "finished")
    project.erase_speaker("somebody else")
    assert path.exists()
    project.erase_speaker("s")
    assert list(path.parent.iterdir()) == [project.path]


def test_a_retake_replaces_a_take_from_which_a_part_was_cut(project, samples):
    first = commit_take(project, spooled(project, samples, "finished")).token
    part = cut_from(first, Span(0.5, 0.75))
    project.update([replace(first, source=part.source)])
    project.add([(part, samples[8000:12000])])
    commit_take(project, spooled(project, samples / 2, "finished"))
    assert [token.excluded for token in project.tokens] == [True, False, False]
