"""A project is always in the state before a change or after it."""

import errno
import multiprocessing
import os
import random
import time
from itertools import count

import numpy as np
import pytest
from msgspec.structs import replace

from tests.store.samples import contents, noise, take
from workbench.core.errors import WorkbenchError
from workbench.store.journal import Disk
from workbench.store.project import Project


def make_step(project, step):
    """One commit of several kinds, whose outcome follows from its number."""
    with project.together():
        earlier = project.tokens[-1:]
        project.add([take(step, word=str(step), length=20_000)])
        project.update(replace(token, session="seen") for token in earlier)
        for run in project.runs:
            project.delete_run(run.id)
        project.save_run({"step": step}, {}, {"scores": noise(step, 9000)}, speakers=["anna"])
        project.set_setting("step", step)


def checked_step(project):
    step = project.setting("step")
    assert [token.word for token in project.tokens] == [str(number) for number in range(step + 1)]
    assert [token.session for token in project.tokens] == ["seen"] * step + [""]
    np.testing.assert_array_equal(project.read_many(project.tokens)[-1], noise(step, 20_000))
    [run] = project.runs
    np.testing.assert_array_equal(project.load_run(run.id)[1]["scores"], noise(step, 9000))
    return step


def write_for_ever(path, pipe, compacting, pause=0):
    project = Project(path)
    pipe.send(project.setting("step"))
    for step in count(project.setting("step") + 1):
        make_step(project, step)
        pipe.send(step)
        time.sleep(pause)
        if compacting:
            project.compact()


@pytest.fixture
def start(project):
    """Start a function in a process of its own, on a closed project that has had one step."""
    make_step(project, 0)
    project.close()
    processes = []
    context = multiprocessing.get_context("forkserver" if os.name == "posix" else "spawn")
    context.set_forkserver_preload(["filelock", "numpy.random", "numpy.fft", "pytest", "workbench.store.project"])

    def start(function, *arguments):
        ours, theirs = context.Pipe(duplex=False)
        processes.append(context.Process(target=function, args=(project.path, theirs, *arguments)))
        processes[-1].start()
        theirs.close()
        return processes[-1], ours

    yield start
    for process in processes:
        process.kill()
        process.join()


def test_a_writer_killed_at_100_random_moments_loses_nothing_committed(start, path):
    chance = random.Random(3)
    for kill in range(100):
        writer, pipe = start(write_for_ever, kill % 5 == 0)
        committed = pipe.recv()
        time.sleep(chance.uniform(0, 0.06))
        writer.kill()
        writer.join()
        with pytest.raises(EOFError):
            while True:
                committed = pipe.recv()
        with Project(path, read_only=True) as viewer, Project(path) as project:
            assert checked_step(viewer) == checked_step(project) in (committed, committed + 1)
        assert os.listdir(path.parent) == [path.name]  # noqa: PTH208
    assert committed > 0


def test_a_viewer_sees_whole_states_beside_a_busy_writer(start, path):
    _, pipe = start(write_for_ever, False, 0.02)
    for _ in range(40):
        pipe.recv()
        time.sleep(0.02)
        with Project(path, read_only=True) as viewer:
            step = viewer.setting("step")
            assert len(viewer.read_many(viewer.tokens)) == step + 1 == viewer.runs[0].id


def write_under_limits(path, pipe):
    import resource

    outcomes, chance = [], random.Random(5)
    with Project(path) as project:
        for _ in range(40):
            step = checked_step(project)
            room = path.stat().st_size + chance.randrange(50_000)
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
            try:
                project.add(take(seed, length=700_000) for seed in range(3))
            except WorkbenchError as error:
                outcomes.append(str(error))
            resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
            make_step(project, step + 1)
    pipe.send(outcomes)


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on file size")
def test_the_system_refusing_to_grow_the_file_loses_nothing(start, path):
    outcomes = start(write_under_limits)[1].recv()
    assert len(outcomes) == 40
    assert all("p.h5 could not be saved" in outcome for outcome in outcomes)
    with Project(path) as project:
        assert checked_step(project) == 40


@pytest.fixture
def fill_disk(monkeypatch):
    """After so many more operations the disk takes nothing, and the write that meets this is torn."""
    left = [float("inf")]
    write, fsync = Disk.write, os.fsync

    def spend():
        left[0] -= 1
        if left[0] < 0:
            raise OSError(errno.ENOSPC, "No space left on device")

    def failing_write(disk, offset, data):
        if left[0] == 0:
            write(disk, offset, data[: len(data) // 2])
        spend()
        write(disk, offset, data)

    monkeypatch.setattr(Disk, "write", failing_write)
    monkeypatch.setattr(os, "fsync", lambda descriptor: spend() or fsync(descriptor))
    return lambda operations: left.__setitem__(0, operations)


@pytest.mark.parametrize("change", [lambda project: make_step(project, 2), Project.compact], ids=["commit", "compact"])
def test_a_disk_that_fills_at_each_write_in_turn_loses_nothing(project, path, fill_disk, change):
    make_step(project, 0)
    make_step(project, 1)
    project.close()
    original, outcomes = path.read_bytes(), []
    for operations in count():
        path.write_bytes(original)
        with Project(path) as project:
            fill_disk(operations)
            try:
                change(project)
                outcomes.append("journalled" if path.with_name("p.h5-journal").exists() else "saved")
            except WorkbenchError as error:
                assert "No space left" in str(error)
                assert path.read_bytes() == original
                outcomes.append("refused")
            assert checked_step(project) == (1 if outcomes[-1] == "refused" or change is Project.compact else 2)
            held = contents(project)
        for room in (0, float("inf")):
            fill_disk(room)
            with Project(path) as project:
                assert contents(project) == held
        if outcomes[-1] == "saved":
            break
    assert outcomes.count("refused") > 3
    assert change is Project.compact or outcomes.count("journalled") > 1


@pytest.fixture
def interrupted(project, path, monkeypatch):
    """The file as it was after steps 0 and 1, and the journal of a step 2 that was never applied."""
    backups = []
    for step in (0, 1):
        make_step(project, step)
        backups.append(path.read_bytes())
    with monkeypatch.context() as patch:
        patch.setattr(Disk, "apply", lambda *_: None)
        patch.setattr(type(project._container), "tidy", lambda _: None)
        make_step(project, 2)
    project.close()
    return backups, path.with_name("p.h5-journal")


@pytest.mark.parametrize("step", [0, 1])
def test_a_journal_is_not_applied_to_a_restored_backup(interrupted, path, step):
    path.write_bytes(backup := interrupted[0][step])
    with Project(path) as project:
        assert checked_step(project) == step
    assert path.read_bytes() == backup


def test_a_torn_journal_means_that_the_change_was_not_made(interrupted, path):
    journal = interrupted[1]
    with Project(path, read_only=True) as project:
        assert checked_step(project) == 2
    journal.write_bytes(journal.read_bytes()[:-9] + bytes(range(9)))
    with Project(path) as project:
        assert checked_step(project) == 1
