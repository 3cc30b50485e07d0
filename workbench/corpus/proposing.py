"""Guessing a pattern from a corpus's paths, for the user to confirm."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from workbench.core.errors import WorkbenchError
from workbench.corpus.labels import standard_value

_SPEAKER = re.compile(r"(s|sp|spk|speaker|subj|subject|p|id|[fmwbg])\d+", re.IGNORECASE)
_SESSION = re.compile(r"(ses|sess|session|day)\d+", re.IGNORECASE)
_TAKE = re.compile(r"(t|r|rep|take)?\d{1,3}", re.IGNORECASE)
_SAMPLE = 2000


def _is_label(name: str, values: set[str]) -> bool:
    try:
        return all(standard_value(name, value) for value in values)
    except WorkbenchError:
        return False


def _evident(values: set[str]) -> str:
    for name in ("sex", "role"):
        if _is_label(name, values):
            return name
    for name, form in (("session", _SESSION), ("speaker", _SPEAKER), ("take", _TAKE)):
        if all(form.fullmatch(value) for value in values):
            return name
    return "speaker" if all(value.isdecimal() for value in values) else ""


def _names(columns: list[tuple[str, ...]], taken: set[str]) -> dict[tuple[str, ...], str]:
    """A label's name for each distinct column that varies."""
    kinds = {column: _evident(set(column)) for column in columns if len(set(column)) > 1}
    names: dict[tuple[str, ...], str] = {}
    for column, kind in kinds.items():
        if kind == "speaker" and kind in (*taken, *names.values()):
            kinds[column] = kind = "take" if column == columns[-1] else "session"
        if kind not in ("", "take", *taken, *names.values()):
            names[column] = kind
    numbers = [column for column, kind in kinds.items() if kind == "take"]
    if numbers and (len(kinds) > 1 or taken):
        names[numbers.pop()] = "take"
    rest = [column for column, kind in kinds.items() if not kind] + numbers
    spare = [name for name in ("speaker", "word", "session") if name not in (*taken, *names.values())]
    return names | dict(zip(rest, spare, strict=False))


def propose_pattern(paths: Sequence[str], *, speaker_known: bool = False) -> str:
    """From the commonest shape of name and the two folders above it; "" if nothing in them varies."""
    parts = [PurePath(path) for path in paths[:: max(1, len(paths) // _SAMPLE) | 1]]
    splits = [(path, re.split(r"([_\-. ]+)", path.stem)) for path in parts]
    shapes = Counter(tuple(pieces[1::2]) for _, pieces in splits)
    if not shapes:
        return ""
    separators = shapes.most_common(1)[0][0]
    rows = [
        (path.parent.parent.name, path.parent.name, *pieces[::2])
        for path, pieces in splits
        if tuple(pieces[1::2]) == separators
    ]
    if all(first.startswith(folder) and first != folder for _, folder, first, *_ in rows):  # as in b01/b01ae.wav
        rows = [(above, folder, folder, first.removeprefix(folder), *rest) for above, folder, first, *rest in rows]
        separators = ("", *separators)
    columns = list(zip(*rows, strict=True))
    names = _names(columns, {"speaker"} if speaker_known else set())
    if not names:
        return ""
    fields = [
        f"{{{names[column]}}}" if column in names
        else column[0] if len(set(column)) == 1 and not re.search(r"[{}*\\]", column[0])
        else "*"
        for column in columns
    ]  # fmt: skip
    first = next((index for index in (0, 1) if columns[index] in names), 2)
    name = "".join(field + separator for field, separator in zip(fields[2:], (*separators, ""), strict=True))
    suffixes = {path.suffix.lower() for path in parts}
    return "/".join([*fields[first:2], name + (suffixes.pop() if len(suffixes) == 1 else ".*")])
