"""Files that are not what they should be are refused by name and left as they were."""

import json
import random

import h5py
import numpy as np
import pytest

from tests.store.samples import contents, take
from workbench.core.errors import WorkbenchError
from workbench.store.datasets import write_json
from workbench.store.project import Project


@pytest.fixture
def saved(project):
    project.add([take(0), take(1)])
    project.save_run({"a": 1}, {"b": 2}, {"scores": np.arange(500.0)}, speakers=["anna"])
    held = contents(project)
    project.close()
    return held


def assert_refused(path, words):
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    for options in ({}, {"create": True}, {"read_only": True}):
        with pytest.raises(WorkbenchError, match=words) as refusal, Project(path, **options) as project:
            contents(project)
        assert path.name in str(refusal.value)
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


def test_missing_files_and_folders(tmp_path):
    with pytest.raises(WorkbenchError, match="no project"):
        Project(tmp_path / "none.h5")
    with pytest.raises(WorkbenchError, match="cannot be created"):
        Project(tmp_path / "none" / "p.h5", create=True)
    with pytest.raises(WorkbenchError, match="not a file"):
        Project(tmp_path, create=True)
    assert not any(tmp_path.iterdir())


def test_foreign_files(path):
    path.write_bytes(b"RIFF....WAVEfmt ")
    assert_refused(path, "not a Speaker Workbench project")
    with h5py.File(path, "w") as file:
        file.attrs["format"] = "something else"
    assert_refused(path, "HDF5 file, but not")


def test_a_newer_file(saved, path):
    with h5py.File(path, "r+") as file:
        file.attrs["version"] = 2
    assert_refused(path, "newer.*format 2")


@pytest.mark.parametrize("length", [20, 3000, -1])
def test_a_file_cut_short(saved, path, length):
    path.write_bytes(path.read_bytes()[:length])
    assert_refused(path, "damaged")


def virtual(file, name, other):
    layout = h5py.VirtualLayout((9000,), "int16")
    layout[:] = h5py.VirtualSource(other, "x", (9000,))
    file.create_virtual_dataset(name, layout)


STAND_INS = {
    "external link": lambda file, name, other: file.__setitem__(name, h5py.ExternalLink(other, "x")),
    "soft link": lambda file, name, _: file.__setitem__(name, h5py.SoftLink("/settings")),
    "external storage": lambda file, name, other: file.create_dataset(
        name, (9000,), "i2", external=[(other, 0, 18000)]
    ),
    "virtual": virtual,
    "8 TB": lambda file, name, _: file.create_dataset(name, (4 * 10**12,), "i2", chunks=(1 << 17,)),
    "filter": lambda file, name, _: file.create_dataset(name, data=np.zeros(9000, "i2"), compression="gzip"),
    "strings": lambda file, name, _: file.create_dataset(name, data=["a", "b"]),
}


@pytest.mark.parametrize("stand_in", STAND_INS)
@pytest.mark.parametrize("name", ["audio/int16", "tokens/000000", "runs/1/arrays/scores"])
def test_nothing_leads_out_of_the_file_or_beyond_its_size(saved, path, name, stand_in):
    with h5py.File(other := str(path.with_name("other.h5")), "w") as file:
        file["x"] = np.ones(9000, "int16")
    with h5py.File(path, "r+") as file:
        del file[name]
        STAND_INS[stand_in](file, name, other)
    assert_refused(path, f"damaged: /?{name} (is|claims)")


@pytest.mark.parametrize("fields", [{"length": 10**13}, {"length": -1}, {"rate": 0}, {"id": 700}, {"speaker": 7}])
def test_impossible_tokens(saved, path, fields):
    with h5py.File(path, "r+") as file:
        entries = json.loads(file["tokens/000000"][:].tobytes())
        entries[0]["token"] |= fields
        write_json(file, "tokens/000000", json.dumps(entries).encode())
    assert_refused(path, "damaged")


def test_a_flipped_bit_is_noticed_or_harmless(saved, path):
    original, chance, refusals = path.read_bytes(), random.Random(1), 0
    used = np.flatnonzero(np.frombuffer(original, np.uint8))
    for _ in range(150):
        damaged = bytearray(original)
        damaged[chance.choice(used[: chance.choice([1000, 3000, None])])] ^= 1 << chance.randrange(8)
        path.write_bytes(damaged)
        try:
            with Project(path) as project:
                assert contents(project) == saved
        except WorkbenchError:
            refusals += 1
        assert path.read_bytes() == damaged
    assert refusals > 50


def test_links_in_the_place_of_side_files_are_not_followed(saved, path):
    other = path.with_name("thesis.txt")
    other.write_text("years of work")
    with Project(path) as project:
        for side, change in [("journal", lambda: project.set_setting("a", 1)), ("rewrite", project.compact)]:
            path.with_name(f"p.h5-{side}").symlink_to(other)
            change()
    assert other.read_text() == "years of work"
