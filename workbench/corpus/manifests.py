"""Manifests: tables with a row for each sound file."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from workbench.audio.channels import parse_channel
from workbench.core.errors import WorkbenchError
from workbench.core.limits import MAX_TOKENS
from workbench.core.text import from_cell
from workbench.corpus.entries import Entry, Remark, check_count, parse_stretch
from workbench.corpus.folders import SOUND_SUFFIXES, Disk
from workbench.corpus.labels import clean, standard_name, standard_value
from workbench.corpus.sheets import Rows, readings

MANIFEST_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".xlsx", ".xlsm", ".xls", ".ods")
NO_SPEAKER = "(no speaker)"  # says that the speaker was not merely forgotten
TITLE_ROWS = 100  # how far down the header may be


def _column_names(header: list[str]) -> list[str]:
    """Of two names for one label, as `speaker` and `speaker_name`, the second stays a label of its own."""
    written = [clean(from_cell(cell)) for cell in header]
    exact = {name.casefold() for name in written}
    names: list[str] = []
    for name in written:
        standard = standard_name(name)
        if standard != name.casefold() and standard != name and (standard in exact or standard in names):
            standard = name
        if standard and standard in names:
            raise WorkbenchError(f"two columns are named “{standard}”; rename one")
        names.append(standard)
    return names


def _below_header(rows: Rows) -> tuple[int, list[str], Rows]:
    """The row that is most like a header, how much like one it is (0 to 2), and the rows after it."""
    best: tuple[int, list[str], int] = 0, [], 0
    seen = []
    with suppress(WorkbenchError):  # quotes go wrong under a wrong delimiter
        for number, row in islice(rows, TITLE_ROWS):
            seen.append((number, row))
            names = {standard_name(cell) for cell in row[:1000] if len(cell) < 100}
            if "path" in names and "speaker" in names:
                return 2, row, rows
            if "path" in names and not best[0]:
                best = 1, row, len(seen)
        return best[0], best[1], chain(seen[best[2] :], rows)
    return 0, [], rows


def _tables(path: str, need_speaker: bool) -> list[tuple[list[str], Rows]]:
    ways, are_sheets = readings(path)
    found = []
    for rows in ways:
        found.append(_below_header(rows))
        if found[-1][0] == 2 and not are_sheets:
            break
    best = max((likeness for likeness, _, _ in found), default=0)
    if not best:
        raise WorkbenchError("no row names the columns; a manifest needs a header with “path” and “speaker”")
    if need_speaker and best < 2:
        raise WorkbenchError("it has no “speaker” column; add one, or read the speaker from the paths with a pattern")
    return [(header, rows) for likeness, header, rows in found if likeness == best][: None if are_sheets else 1]


def _entry(names: list[str], row: list[str], disk: Disk, folder: str, need_speaker: bool) -> Entry:
    if any(cell.strip() for cell in row[len(names) :]):
        raise WorkbenchError(f"it has {len(row)} cells for {len(names)} columns; put quotes around text with a comma")
    labels, written = {}, ""
    for name, cell in zip(names, row, strict=False):
        if name == "path":
            written = from_cell(cell.strip()).strip('"')
        elif name and (value := standard_value(name, from_cell(cell))):
            labels[name] = value
    if not written:
        raise WorkbenchError("it names no file")
    if need_speaker and "speaker" not in labels:
        raise WorkbenchError(f"it names no speaker for {written}")
    if labels.get("speaker") == NO_SPEAKER:
        del labels["speaker"]
    path, channel = disk.locate(written, folder), None
    if "channel" in labels:
        with suppress(WorkbenchError):  # to some, the channel is "telephone"
            channel = parse_channel(labels["channel"])
    if "start_s" in names and "end_s" in names:
        return Entry(path, labels, channel, *parse_stretch(labels.pop("start_s", ""), labels.pop("end_s", "")))
    return Entry(path, labels, channel)


def _is_note(row: list[str]) -> bool:
    """A comment, a heading or a footer: it starts with #, or it names no sound file and is one cell or a total."""
    filled = [text for cell in row if (text := cell.strip())]
    if filled[0].startswith("# " if len(filled) > 1 else "#"):
        return True
    is_text = len(filled) == 1 or filled[0].casefold().rstrip(":") in ("total", "totals", "sum")
    return is_text and not any(text.lower().endswith(SOUND_SUFFIXES) for text in filled)


def read_manifest(path: str, disk: Disk | None = None, *, need_speaker: bool = False) -> Iterator[Entry | Remark]:
    """An entry for each row in order, or a remark for a row that cannot be used."""
    disk, folder = disk or Disk(), str(Path(path).parent)
    for header, rows in _tables(path, need_speaker):
        names = _column_names(header)
        several = sum(map(bool, names)) > 1
        filled = list(islice(((number, row) for number, row in rows if "".join(row).strip()), MAX_TOKENS + 1))
        check_count(len(filled))  # before the slow part, looking the files up
        for number, row in filled:
            if row == header or (several and _is_note(row)):
                continue
            try:
                yield _entry(names, row, disk, folder, need_speaker)
            except WorkbenchError as error:
                yield Remark(path, f"row {number}: {error}")
