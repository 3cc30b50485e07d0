"""Finding the sounds, and their labels, in what the user names: files, folders, manifests and Kaldi folders."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.entries import Entry, Remark, check_count
from workbench.corpus.folders import Disk, in_natural_order, sounds_under, starts_like_sound
from workbench.corpus.kaldi import read_kaldi
from workbench.corpus.labels import standard_name, standard_value
from workbench.corpus.layouts import known_labels
from workbench.corpus.manifests import MANIFEST_SUFFIXES, read_manifest
from workbench.corpus.patterns import Pattern

LISTING_SUFFIXES = (*MANIFEST_SUFFIXES, ".scp")
LISTINGS = ("manifest.csv", "manifest.tsv", "manifest.xlsx", "wav.scp")  # these speak for their folder


class Found(Struct):
    entries: list[Entry] = []
    skipped: list[Remark] = []


def _is_sound(source: str) -> bool:
    path = Path(source)
    if not path.is_file():
        return not path.is_dir()
    return path.suffix.lower() not in LISTING_SUFFIXES or starts_like_sound(source)


class _Search:
    def __init__(self, pattern: Pattern | None, given: dict[str, str], need_speaker: bool, progress: Progress) -> None:
        self._pattern, self._given, self._progress, self._disk = pattern, given, progress, Disk()
        self._need_speaker = need_speaker and "speaker" not in (*given, *(pattern.names if pattern else ()))

    def _listed(self, source: str) -> Iterator[Entry | Remark]:
        path = Path(source)
        if path.is_dir():
            listing = next((path / name for name in LISTINGS if (path / name).is_file()), None)
            if not listing or (self._pattern and listing.suffix != ".scp"):
                return sounds_under(source, self._progress)
            path = listing
        if path.suffix.lower() == ".scp":
            return read_kaldi(str(path), self._disk)
        return read_manifest(str(path), self._disk, need_speaker=self._need_speaker)

    def _contents(self, source: str) -> list[Entry | Remark]:
        """All of it or, if its listing is faulty, none."""
        items: list[Entry | Remark] = []
        try:
            for item in self._listed(source):
                items.append(item)
                check_count(len(items))
                self._progress.check()
        except WorkbenchError as error:
            return [Remark(source, str(error))]
        except OSError as error:
            return [Remark(source, str(error.strerror).lower())]
        return items or [Remark(source, f"it {'holds' if Path(source).is_dir() else 'lists'} no sound files")]

    def everything(self, sources: Iterable[str | Path]) -> Iterator[Entry | Remark]:
        for are_sounds, group in groupby(map(os.path.abspath, sources), _is_sound):
            paths = list(group)
            if are_sounds:  # a shell puts take 10 before take 2
                yield from map(Entry, in_natural_order(paths) if len(paths) > 1 else paths)
            else:
                yield from chain.from_iterable(map(self._contents, paths))

    def completed(self, entry: Entry) -> Entry:
        try:
            status = os.stat(entry.path)  # noqa: PTH116
        except (FileNotFoundError, ValueError):
            raise WorkbenchError("there is no such file") from None
        except OSError as error:
            raise WorkbenchError(str(error.strerror).lower()) from None
        if not stat.S_ISREG(status.st_mode):
            raise WorkbenchError("it is a folder or a device, not a file")
        labels = self._given | (self._pattern.labels(entry.path) if self._pattern else {}) | entry.labels
        if "speaker" not in labels:
            labels = known_labels(entry.path) | labels
        return replace(entry, labels=labels, size=status.st_size, textgrid=self._disk.textgrid(entry.path))


def find_sources(
    sources: Iterable[str | Path],
    *,
    pattern: str | None = None,
    labels: Mapping[str, str] | None = None,
    need_speaker: bool = False,
    progress: Progress | None = None,
) -> Found:
    """List the sounds without decoding them: folders in natural order, manifests in the order of their rows.

    A label comes from the manifest, or else from `pattern`, or else from `labels`, or else from a known layout.
    With `need_speaker`, a manifest that leaves the speakers unknown is refused.
    """
    progress = progress or Progress()
    progress.stage("Looking for sounds")
    named = {standard_name(name): value for name, value in (labels or {}).items()}
    given = {name: text for name, value in named.items() if (text := standard_value(name, value))}
    found, search = Found(), _Search(Pattern(pattern) if pattern else None, given, need_speaker, progress)
    seen: dict[object, dict[str, str]] = {}
    for item in search.everything(sources):
        if isinstance(item, Remark):
            found.skipped.append(item)
            continue
        progress.check()
        try:
            entry = search.completed(item)
            first = seen.setdefault((entry.path, entry.channel, entry.start_s, entry.end_s), entry.labels)
            if first is entry.labels:
                found.entries.append(entry)
            elif first != entry.labels:
                raise WorkbenchError("it is listed again with other labels; only its first listing counts")
        except WorkbenchError as error:
            found.skipped.append(Remark(item.path, str(error)))
    return found
