"""Finding the sounds, and their labels, in what the user names: files, folders and manifests."""
# ruff: noqa: PTH  (pathlib is ten times slower, which shows on a million files)

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.entries import Entry, Remark
from workbench.corpus.manifests import read_manifest
from workbench.corpus.patterns import Pattern


class Found(Struct):
    entries: list[Entry]
    skipped: list[Remark]


def _list(source: Path) -> Iterator[Entry | Remark]:
    from natsort import natsorted

    if source.suffix.lower() == ".csv":
        yield from read_manifest(str(source))
    elif source.is_dir():
        sounds = (str(path) for path in source.rglob("*") if path.suffix.lower() in {".wav", ".flac", ".mp3", ".sph"})
        yield from map(Entry, natsorted(sounds))
    else:
        yield Entry(str(source))


def find_sources(
    sources: Iterable[str | Path], *, pattern: str | None = None, progress: Progress | None = None
) -> Found:
    """List the sounds without reading them: folders in natural order, manifests in the order of their rows."""
    found, reader = Found([], []), Pattern(pattern) if pattern else None
    for source in sources:
        for entry in _list(Path(os.path.abspath(source))):
            if isinstance(entry, Remark):
                found.skipped.append(entry)
                continue
            try:
                found.entries.append(Entry(entry.path, reader.labels(entry.path)) if reader else entry)
            except WorkbenchError as error:
                found.skipped.append(Remark(entry.path, str(error)))
    return found
