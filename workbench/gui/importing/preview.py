"""What an import would add, worked out without writing anything."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.text import counted
from workbench.corpus.entries import Entry, Remark
from workbench.corpus.labels import valid_text
from workbench.corpus.proposing import propose_pattern
from workbench.corpus.sources import Found, find_sources
from workbench.corpus.textgrid import read_textgrid
from workbench.corpus.tokens import STANDARD_LABELS
from workbench.report.tables import Table


@dataclass(frozen=True)
class Preview:
    found: Found
    pattern: str
    tier_names: list[str]
    sounds: Table
    skipped: Table


def _short_names(paths: Sequence[str]) -> list[str]:
    """Without the folders that all have in common."""
    shared = len(os.path.commonprefix(list(paths)).rpartition(os.sep)[0])  # noqa: RUF071
    return [valid_text(path[shared + 1 :] if shared else path) for path in paths]


def remarks_table(name: str, title: str, remarks: Sequence[Remark], caption: str = "") -> Table:
    names = _short_names([remark.path for remark in remarks])
    rows = [(file, valid_text(remark.cause)) for file, remark in zip(names, remarks, strict=True)]
    return Table(name, title, ("File", "Cause"), rows, caption)


def _sounds_table(entries: Sequence[Entry]) -> Table:
    used = dict.fromkeys(name for entry in entries for name in entry.labels)
    names = [name for name in dict.fromkeys([*STANDARD_LABELS, *used]) if name in used or name == "speaker"]
    files = _short_names([entry.path for entry in entries])
    rows = [(file, *(entry.labels.get(name, "") for name in names)) for file, entry in zip(files, entries, strict=True)]
    title = [counted(len(entries), "sound")]
    for name in ("speaker", "word", "session"):
        if name in used:
            title.append(counted(len({entry.labels.get(name) for entry in entries} - {None}), name))
    nameless = sum("speaker" not in entry.labels for entry in entries)
    caption = f"No speaker is known for {counted(nameless, 'sound')}. Give a pattern or a speaker." if nameless else ""
    return Table("sounds", ", ".join(title), ("File", *names), rows, caption)


def _tier_names(entries: Sequence[Entry]) -> list[str]:
    """Of the first TextGrid. A tier whose name is empty or repeated goes by its number."""
    with suppress(WorkbenchError, StopIteration):
        tiers = read_textgrid(next(entry.textgrid for entry in entries if entry.textgrid))
        names = [tier.name.strip() for tier in tiers]
        return [
            name if name and names.count(name) == 1 else str(index + 1)
            for index, name in enumerate(names)
            if not tiers[index].points
        ]
    return []


def make_preview(sources: Sequence[Path], pattern: str | None, speaker: str, progress: Progress) -> Preview:
    """With no `pattern` at all, one is proposed if nothing else gives labels."""
    find = partial(find_sources, sources, labels={"speaker": speaker}, progress=progress)
    found = find(pattern=pattern)
    if pattern is None and all(
        entry.labels.keys() <= ({"speaker"} if speaker.strip() else set()) for entry in found.entries
    ):
        pattern = propose_pattern([entry.path for entry in found.entries], speaker_known=bool(speaker.strip()))
        found = find(pattern=pattern) if pattern else found
    skipped = remarks_table("skipped", f"{len(found.skipped):,} will be skipped", found.skipped)
    return Preview(found, pattern or "", _tier_names(found.entries), _sounds_table(found.entries), skipped)
