from pathlib import PurePosixPath, PureWindowsPath

from hypothesis import example, given
from hypothesis import strategies as st

from workbench.core.text import from_cell, to_cell, to_file_name, to_terminal

awkward = st.text(st.sampled_from("=+-@'\t\r\n ./\\:aN1王\x00\x1b"), max_size=8) | st.text()


@given(awkward)
def test_a_cell_is_never_a_formula_and_reads_back(text):
    cell = to_cell(text)
    assert not cell.lstrip().startswith(("=", "+", "-", "@"))
    assert from_cell(cell) == text


@given(awkward)
@example("..")
@example("NUL.txt")
@example("c:x")
def test_a_file_name_is_one_plain_component(text):
    name = to_file_name(text)
    for path in (PurePosixPath(name), PureWindowsPath(name)):
        assert path.parts == (name,) and not path.drive
    assert not name.startswith((".", "-")) and name.split(".")[0].upper() != "NUL"
    assert len(name.encode()) <= 150


def test_a_terminal_is_shown_escape_sequences():
    assert to_terminal("a\x1b[2J\n王") == "a\\x1b[2J\n王"
