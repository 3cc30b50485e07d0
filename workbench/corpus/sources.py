"""Finding the sounds, and their labels, in what the user names: files, folders, manifests and Kaldi folders."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path

from msgspec import Struct

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.entries import Entry, Remark, check_count
from workbench.corpus.folders import Disk, in_natural_order, sounds_under, starts_like_sound
from workbench.corpus.kaldi import read_kaldi
from workbench.corpus.labels import standard_name, standard_value
from workbench.corpus.layouts import known_labels
from workbench.corpus.manifests import MANIFEST_SUFFIXES, read_manifest
from workbench.corpus.patterns import Pattern

LISTINGS = ("manifest.csv", "manifest.tsv", "manifest.xlsx", "wav.scp")  # these speak for their folder


class Found(Struct):
    entries: list[Entry] = []
    skipped: list[Remark] = []


def _is_sound(source: str) -> bool:
    path = Path(source)
    if not path.is_file():
        return not path.is_dir()
    return path.suffix.lower() not in (*MANIFEST_SUFFIXES, ".scp") or starts_like_sound(source)


def _listed(source: str, disk: Disk, progress: Progress, by_pattern: bool) -> Iterator[Entry | Remark]:
    path = Path(source)
    if path.is_dir():
        listing = next((path / name for name in LISTINGS if (path / name).is_file()), None)
        if by_pattern or not listing:
            return sounds_under(source, progress)
        path = listing
    return (read_kaldi if path.suffix.lower() == ".scp" else read_manifest)(str(path), disk)


def _contents(source: str, disk: Disk, progress: Progress, by_pattern: bool) -> list[Entry | Remark]:
    """All of it or, if its listing is faulty, none."""
    items: list[Entry | Remark] = []
    try:
        for item in _listed(source, disk, progress, by_pattern):
            items.append(item)
            check_count(len(items))
            progress.check()
    except WorkbenchError as error:
        return [Remark(source, str(error))]
    except OSError as error:
        return [Remark(source, str(error.strerror).lower())]
    return items or [Remark(source, "it holds no sound files" if Path(source).is_dir() else "it lists no sound files")]


def _everything(
    sources: Iterable[str | Path], disk: Disk, progress: Progress, by_pattern: bool
) -> Iterator[Entry | Remark]:
    for are_sounds, paths in groupby((os.path.abspath(source) for source in sources), _is_sound):  # noqa: PTH100
        if are_sounds:
            files = list(paths)  # a shell puts take 10 before take 2
            yield from map(Entry, in_natural_order(files) if len(files) > 1 else files)
        else:
            for path in paths:
                yield from _contents(path, disk, progress, by_pattern)


def _completed(entry: Entry, disk: Disk, pattern: Pattern | None, given: dict[str, str]) -> Entry:
    try:
        status = os.stat(entry.path)  # noqa: PTH116
    except (FileNotFoundError, ValueError):
        raise WorkbenchError("there is no such file") from None
    except OSError as error:
        raise WorkbenchError(str(error.strerror).lower()) from None
    if not stat.S_ISREG(status.st_mode):
        raise WorkbenchError("it is a folder or a device, not a file")
    labels = given | (pattern.labels(entry.path) if pattern else {}) | entry.labels
    if "speaker" not in labels:
        labels = known_labels(entry.path) | labels
    return Entry(
        entry.path, labels, entry.channel, entry.start_s, entry.end_s, status.st_size, disk.textgrid(entry.path)
    )


def find_sources(
    sources: Iterable[str | Path],
    *,
    pattern: str | None = None,
    labels: Mapping[str, str] | None = None,
    progress: Progress | None = None,
) -> Found:
    """List the sounds without decoding them: folders in natural order, manifests in the order of their rows.

    A label comes from the manifest, or else from `pattern`, or else from `labels`, or else from a known layout.
    """
    progress = progress or Progress()
    progress.stage("Looking for sounds")
    reader = Pattern(pattern) if pattern else None
    named = {standard_name(name): value for name, value in (labels or {}).items()}
    given = {name: text for name, value in named.items() if (text := standard_value(name, value))}
    found, disk = Found(), Disk()
    seen: dict[object, dict[str, str]] = {}
    for item in _everything(sources, disk, progress, reader is not None):
        if isinstance(item, Remark):
            found.skipped.append(item)
            continue
        progress.check()
        try:
            entry = _completed(item, disk, reader, given)
            first = seen.setdefault((entry.path, entry.channel, entry.start_s, entry.end_s), entry.labels)
            if first is entry.labels:
                found.entries.append(entry)
            elif first != entry.labels:
                raise WorkbenchError("it is listed again with other labels; only its first listing counts")
        except WorkbenchError as error:
            found.skipped.append(Remark(item.path, str(error)))
    return found
