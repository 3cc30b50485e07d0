"""Reading weights from a table."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import dropwhile
from pathlib import Path

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.text import from_cell, some
from workbench.corpus.sheets import readings

Rows = list[tuple[int, list[str]]]


def _from_header(path: Path, wanted: Sequence[str]) -> Rows:
    """The rows from the one that names every part; a title may stand above it."""
    for reading in readings(path)[0]:
        with suppress(WorkbenchError):  # split at the wrong sign, a text may not parse
            rows = [(line, [cell.strip() for cell in cells]) for line, cells in reading if "".join(cells).strip()]
            if rows := list(dropwhile(lambda row: not set(wanted) <= {cell.casefold() for cell in row[1]}, rows)):
                return rows
    raise WorkbenchError(f"it needs a header row with {some(wanted)}")


def _weight(line: int, cells: Sequence[str], place: int) -> float:
    cell = cells[place] if place < len(cells) else ""
    with suppress(ValueError):
        if 0 <= (weight := float(cell.replace(",", "."))) <= 1e9:
            return weight
    raise WorkbenchError(f"line {line} has “{cell}” where a weight of 0 or more belongs")


def _weights(path: Path, parts: Sequence[str], speakers: Sequence[str]) -> Floats:
    wanted = [part.casefold() for part in parts]
    (_, header), *rows = _from_header(path, wanted)
    names = [cell.casefold() for cell in header]
    places = [names.index(part) for part in wanted]
    if len(rows) == 1:
        return np.array([[_weight(*rows[0], place) for place in places]])
    column = names.index("speaker") if "speaker" in names else 0
    own: dict[str, list[float]] = {}
    for line, cells in rows:
        weights, name = (
            [_weight(line, cells, place) for place in places],
            from_cell("".join(cells[column : column + 1])),
        )
        if name in own:
            raise WorkbenchError(f"line {line} is a second row for {name}")
        own[name] = weights
    if missing := [speaker for speaker in speakers if speaker not in own]:
        raise WorkbenchError(f"it has no row for {some(missing)}")
    return np.array([own[speaker] for speaker in speakers])


def read_weights(path: str | Path, parts: Sequence[str], speakers: Sequence[str]) -> Floats:
    """A CSV or xlsx table with a column for each part: one row for everybody, or one for each speaker."""
    try:
        return _weights(Path(path), parts, speakers)
    except WorkbenchError as error:
        raise WorkbenchError(f"{Path(path).name} cannot be read as weights: {error}.") from None
