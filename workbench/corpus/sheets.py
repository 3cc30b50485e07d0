"""The cells of a table file, as the text that a spreadsheet shows."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from pathlib import Path
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.corpus.text_files import MAX_BYTES, read_text

Rows = Iterator[tuple[int, list[str]]]  # each with its number as the user sees it


def _delimited(text: str, delimiter: str) -> Rows:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in rows:
            yield line, row
            line = rows.line_num + 1
    except csv.Error:
        raise WorkbenchError(f"row {line} has a quotation mark that is not closed where its cell ends") from None


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if re.fullmatch(r"0+", cell.number_format) and value == int(value):
            return f"{int(value):0{len(cell.number_format)}}"  # 7, shown as 007
        return f"{value:.15g}"
    return "" if value is None else str(value)


def _sheet(sheet: Any) -> Rows:
    # Not `iter_rows`, which makes every cell up to the farthest one that was ever formatted.
    cells = {place: _shown(cell) for place, cell in sheet._cells.items() if cell.value is not None}
    for merged in sheet.merged_cells.ranges:
        for row in range(merged.min_row, merged.max_row + 1):
            cells[row, merged.min_col] = cells.get((merged.min_row, merged.min_col), "")
    rows: dict[int, list[str]] = {}
    for (row, column), text in sorted(cells.items()):
        texts = rows.setdefault(row, [])
        texts += [""] * (column - 1 - len(texts)) + [text]
    yield from rows.items()


def _workbook(path: Path) -> list[Rows]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size <= MAX_BYTES:
            with path.open("rb") as file:
                sheets = openpyxl.load_workbook(file, data_only=True).worksheets
            return [_sheet(sheet) for sheet in sheets if sheet.sheet_state == "visible"]
    except Exception:  # openpyxl passes on whatever its XML and zip readers raise
        raise WorkbenchError("it is not an xlsx workbook, or it is damaged; save it as xlsx or CSV") from None
    raise WorkbenchError(f"it unpacks to more than {MAX_BYTES // 10**6} MB, the limit for a manifest")


def readings(path: str | Path) -> tuple[list[Rows], bool]:
    """The ways to read a table, and whether they are the sheets of a workbook or one text split by each delimiter."""
    path = Path(path)
    with path.open("rb") as file:
        head = file.read(4)
    if head == b"PK\3\4":
        return _workbook(path), True
    if head == b"\xd0\xcf\x11\xe0":
        raise WorkbenchError("it is an old or encrypted Excel workbook; save it as xlsx or CSV")
    text = read_text(path)
    return [_delimited(text, delimiter) for delimiter in ",;\t| "], False
