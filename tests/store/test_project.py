import re
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from msgspec.structs import replace

from tests.store.samples import contents, noise, take
from workbench.core.errors import WorkbenchError
from workbench.corpus.tokens import Interval, Speaker, Tier, Token
from workbench.store import limits
from workbench.store.audio import prepare
from workbench.store.project import Project, ProjectBusy

names = st.text(max_size=12) | st.sampled_from(["/i:/", "..", "007", "NA", "محمد", "張偉", "a\0b"])
times = st.floats(0, 1e4)
intervals = st.lists(st.builds(Interval, times, times, names), max_size=2).map(tuple)
tokens = st.builds(
    Token,
    speaker=names,
    rate=st.integers(1000, 192_000),
    word=names,
    session=names,
    labels=st.dictionaries(names, names, max_size=2),
    source=names,
    start_s=times,
    endpoints=st.none() | st.tuples(times, times),
    tiers=st.lists(st.builds(Tier, names, intervals), max_size=2).map(tuple),
    excluded=st.booleans(),
)
lengths = st.integers(0, 200)
sounds = arrays(np.float32, lengths) | arrays(np.int16, lengths).map(lambda whole: whole / np.float32(32768))


@given(st.lists(st.tuples(tokens, sounds), max_size=4), names, names)
def test_everything_comes_back_as_it_went_in(items, name, text):
    with tempfile.TemporaryDirectory() as folder:
        with Project(Path(folder, "p.h5"), create=True) as project:
            added = project.add(items)
            project.set_speaker(Speaker(name=name, notes=text))
            project.set_setting(name, {text: [1, 2.5, None]})
            run = project.save_run({name: text}, {text: name}, {"a/b": np.eye(2)}, speakers=[name])
        with Project(Path(folder, "p.h5")) as project:
            assert list(project.tokens) == added
            assert [replace(token, id=0, length=0, digest="") for token in added] == [token for token, _ in items]
            for found, (_, samples) in zip(project.read_many(added), items, strict=True):
                np.testing.assert_array_equal(found, samples, strict=True)
            assert project.speakers[name].notes == text
            assert project.setting(name) == {text: [1, 2.5, None]}
            assert project.runs[0].summary == {name: text}
            assert project.load_run(run)[0] == {text: name}


@pytest.mark.parametrize(
    "array", [np.zeros((0, 3)), np.array(2.5), np.array([True]), np.arange(6).reshape(2, 3).T, np.float32([np.nan])]
)
def test_a_run_keeps_the_shape_and_type_of_its_arrays(project, array):
    _, found = project.load_run(project.save_run({}, {}, {"x/y": array}, speakers=[]))
    np.testing.assert_array_equal(found["x/y"], array, strict=True)


def test_slices_and_any_order_of_long_tokens(project):
    sounds = [noise(0, 2_500_000), noise(1) * np.float32(0.3), noise(2), noise(3)]
    added = project.add((Token(speaker="a", rate=16000), sound) for sound in sounds)
    for start, stop in [(0, None), (1_048_570, 1_048_590), (-5, None), (9, 3), (2_499_999, 9_000_000)]:
        np.testing.assert_array_equal(project.read(added[0], start, stop), sounds[0][start:stop])
    parts = project.read_parts(added[0], [(5, 9), (9, 12), (2_000_000, 2_000_003)])
    np.testing.assert_array_equal(np.concatenate(parts), sounds[0][np.r_[5:12, 2_000_000:2_000_003]])
    order = [2, 3, 1, 0, 2, 2]
    for index, found in zip(order, project.read_many(added[index] for index in order), strict=True):
        np.testing.assert_array_equal(found, sounds[index])


def test_the_digest_depends_on_the_sound_alone():
    sound = noise(0)
    forms = [sound, sound.astype(np.float64), (sound * 32768).astype(np.int16), np.repeat(sound, 2)[::2]]
    assert len({prepare(form).digest for form in forms}) == 1
    assert prepare(sound).samples.dtype == np.int16
    assert prepare(sound[:-1]).digest != prepare(sound).digest


def test_a_source_in_a_foreign_encoding_is_still_stored(project):
    assert project.add([take(0, source="caf\udce9.wav")])[0].source == "caf?.wav"


def test_edits_and_their_undoing_are_saved_and_ids_never_return(project, path):
    first, second, third = project.add(take(seed) for seed in range(3))
    project.update([replace(first, word="one", length=1)])
    project.remove([second, third])
    project.restore([second])
    project.close()
    with Project(path) as again:
        assert again.tokens == (replace(first, word="one"), second)
        assert again.add([take(9)])[0].id == 4
        with pytest.raises(WorkbenchError, match="no longer"):
            again.restore([third])


def test_a_failed_change_leaves_every_byte(project, path):
    [token] = project.add([take(0)])
    before = path.read_bytes()

    def failing():
        yield from (take(seed, length=600_000) for seed in range(5))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        project.add(failing())
    with pytest.raises(WorkbenchError), project.together():
        project.remove([token])
        project.delete_run(7)
    with pytest.raises(ValueError, match="endpoints"):
        project.update([replace(token, endpoints=(0, float("nan")))])
    assert project.tokens == (token,)
    assert path.read_bytes() == before


def test_reading_goes_on_during_a_long_add(project):
    [token] = project.add([take(0)])
    halfway, resume = threading.Event(), threading.Event()

    def slow():
        yield take(1, length=3_000_000)
        halfway.set()
        resume.wait()

    with ThreadPoolExecutor() as pool:
        adding = pool.submit(project.add, slow())
        halfway.wait()
        try:
            np.testing.assert_array_equal(pool.submit(project.read, token).result(60), noise(0))
            assert project.tokens == (token,)
        finally:
            resume.set()
        assert project.tokens[:1] + tuple(adding.result()) == project.tokens


def test_many_threads_may_change_read_and_compact_at_once(project):
    def work(seed):
        [token] = project.add([take(seed)])
        if seed % 3 == 0:
            project.remove([token])
            return project.compact()
        return np.testing.assert_array_equal(project.read(token), noise(seed))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(24)))
    assert len(project.tokens) == 16


def test_a_second_opener_is_told_or_reads_only(project, path):
    [token] = project.add([take(0)])
    run = project.save_run({}, {"n": 1}, {}, speakers=[])
    project.compact()
    with pytest.raises(ProjectBusy, match="another program"):
        Project(path)
    with Project(path, read_only=True) as viewer:
        assert contents(viewer) == contents(project)
        with pytest.raises(WorkbenchError, match="read-only"):
            viewer.remove([token])
        project.delete_run(run)
        project.save_run({}, {"n": 2}, {}, speakers=[])
        with pytest.raises(WorkbenchError, match="no run 1"):
            viewer.load_run(run)
        np.testing.assert_array_equal(viewer.read(token), noise(0))


def test_the_file_stops_growing_when_runs_come_and_go(project, path):
    project.add([take(0)])
    sizes = []
    for round in range(50):
        arrays = {f"part/{index}": np.ones(20_000 + round % 7 * 100) for index in range(10)}
        project.delete_run(project.save_run({"round": round}, {}, arrays, speakers=["anna"]))
        project.set_setting("step", round)
        sizes.append(path.stat().st_size)
    assert max(sizes[10:]) <= max(sizes[:10]) + 100_000


def test_limits(project, monkeypatch):
    endless = np.broadcast_to(np.float32(0), 4 * 3600 * 48000 + 1)
    with pytest.raises(WorkbenchError, match="4 hours"):
        project.add([(Token(speaker="a", rate=48000), endless)])
    with pytest.raises(WorkbenchError, match="sample rate"):
        project.add([(Token(speaker="a", rate=0), noise(0))])
    monkeypatch.setattr(limits, "MAX_TOKENS", 2)
    with pytest.raises(WorkbenchError, match="2 tokens at most"):
        project.add(take(seed) for seed in range(3))
    assert project.tokens == ()


def test_a_closed_project_says_so(project):
    [token] = project.add([take(0)])
    project.close()
    for use in (project.read, lambda token: project.remove([token])):
        with pytest.raises(WorkbenchError, match="closed"):
            use(token)


def test_a_program_that_never_closes_exits_cleanly_without_numba(path):
    script = "import sys; from workbench.store.project import Project; p = Project(sys.argv[1], create=True);"
    subprocess.run([sys.executable, "-c", script + "assert 'numba' not in sys.modules", path], check=True)


def test_the_manual_reads_a_project_with_plain_h5py(project, path, monkeypatch):
    project.add([take(0, word="één"), (Token(speaker="b", rate=8000), noise(1) / np.float32(3))])
    project.close()
    manual = (Path(__file__).parents[2] / "docs/project-file.md").read_text(encoding="utf-8")
    monkeypatch.chdir(path.rename(path.with_name("study.h5")).parent)
    exec(re.search(r"```python\n(import json.*?)```", manual, re.DOTALL)[1], scope := {})
    (token, first), (_, second) = scope["corpus"]
    assert (token["word"], token["rate"]) == ("één", 16000)
    np.testing.assert_array_equal(first, noise(0))
    np.testing.assert_array_equal(second, noise(1) / np.float32(3))
