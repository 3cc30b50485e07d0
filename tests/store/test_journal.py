import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.store.journal import PAGE, Disk, Draft, View

places = st.integers(0, 4 * PAGE)


def whole(view, size):
    view.seek(0)
    return view.read(size)


@settings(max_examples=150)
@given(st.integers(1, 3 * PAGE), st.lists(st.tuples(places, places), max_size=5), st.integers(1, 5 * PAGE), places)
def test_a_commit_cut_short_at_any_byte_reads_as_the_whole_change(kept, writes, size, applied):
    before = b"\xff" * kept
    expected = bytearray(before.ljust(8 * PAGE, b"\0"))
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "file")).write_bytes(before)
        disk = Disk(path, "r+")
        with disk.file:
            draft = Draft(disk, kept)
            for number, (start, length) in enumerate(writes, 1):
                expected[start : start + length] = data = bytes([number]) * length
                draft.seek(start)
                draft.write(data)
            draft.truncate(size)
            assert whole(draft, size) == expected[:size]
            pages = draft.commit()
            assert path.read_bytes()[:kept] == before

            disk.write(0, whole(View(disk, pages), min(applied, disk.size)))
            disk.apply(disk.journalled_pages())
        assert path.read_bytes()[:size] == expected[:size]
