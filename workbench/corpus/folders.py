"""Finding sound files on disk: all those under a folder, or the one that a written path means."""

# pathlib is ten times slower than os.path, which shows on a large corpus.
# ruff: noqa: PTH110, PTH111, PTH112, PTH118, PTH122, PTH123, PTH208

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

from workbench.core.progress import Progress
from workbench.corpus.entries import Entry, Remark
from workbench.corpus.textgrid import SUFFIXES, textgrid_beside

SOUND_SUFFIXES = (
    *(".wav", ".wave", ".rf64", ".w64", ".bwf", ".flac", ".aif", ".aiff", ".aifc", ".au", ".caf", ".sph", ".nist"),
    *(".wv1", ".wv2", ".ogg", ".oga", ".opus", ".mp3", ".m4a", ".mp4", ".aac", ".webm", ".mka", ".wma", ".amr", ".3gp"),
)
_SOUND_HEAD = re.compile(
    rb"(RIF[FX]|RF64)....WAVE|FORM....AIF|NIST_1A|fLaC|OggS|ID3[\2-\4]|\xff[\xfb\xf3\xe3]|....ftypM4A|\x1aE\xdf\xa3",
    re.DOTALL,
)
_CLUTTER = re.compile(
    r"[.~$]|(__MACOSX|@eaDir|System Volume Information|lost\+found)$|.*(~|\.(bak|tmp|part|crdownload))$", re.IGNORECASE
)


def in_natural_order(names: Iterable[str]) -> list[str]:
    """Take 10 after take 9."""
    from natsort import natsorted, ns

    return natsorted(sorted(names), key=os.path.splitext, alg=ns.IGNORECASE)


def starts_like_sound(path: str) -> bool:
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        return bool(_SOUND_HEAD.match(file.read(16)))
    return False


def sounds_under(folder: str, progress: Progress, visited: set[str] | None = None) -> Iterator[Entry | Remark]:
    """In natural order. Hidden files, backups and whatever is not sound are passed over."""
    progress.check()
    visited = set() if visited is None else visited
    if (real := os.path.realpath(folder)) in visited:  # links may lead in a circle
        return
    visited.add(real)
    try:
        with os.scandir(folder) as listing:
            items = {item.name: item for item in listing if not _CLUTTER.match(item.name)}
    except OSError as error:
        yield Remark(folder, str(error.strerror).lower())
        return
    for name in in_natural_order(items):
        path = items[name].path
        if os.path.isdir(path) if items[name].is_symlink() else items[name].is_dir():
            yield from sounds_under(path, progress, visited)
        elif name.lower().endswith(SOUND_SUFFIXES) or (os.path.isfile(path) and starts_like_sound(path)):  # noqa: PTH113
            yield Entry(path)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


class Disk:
    """Looks files up, listing each folder at most once."""

    def __init__(self) -> None:
        self._listing = cache(self._list)
        self._spellings = cache(self._spell)
        self._textgrids = cache(self._list_textgrids)

    @staticmethod
    def _list(folder: str) -> frozenset[str]:
        try:
            return frozenset(os.listdir(folder))
        except (OSError, ValueError):
            return frozenset()

    def _spell(self, folder: str) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for name in self._listing(folder):
            stem, suffix = os.path.splitext(_folded(name))
            for key in (stem + suffix, stem) if suffix in SOUND_SUFFIXES else (stem + suffix,):
                spellings.setdefault(key, []).append(name)
        return spellings

    def _list_textgrids(self, folder: str) -> set[str]:
        return {os.path.join(folder, name) for name in self._listing(folder) if name.endswith(SUFFIXES)}

    def textgrid(self, path: str) -> str:
        there = self._textgrids(path.rpartition(os.sep)[0] or os.sep)
        return str(textgrid_beside(path, there.__contains__) or "") if there else ""

    def _follow(self, path: str, names: list[str]) -> str | None:
        for name in names:
            if name not in self._listing(path) and name not in ("", ".", ".."):
                matches = self._spellings(path).get(_folded(name), [])
                if len(matches) != 1:
                    return None
                name = matches[0]
            path = os.path.join(path, name)
        return path

    def locate(self, written: str, folder: str) -> str:
        """The file that a path written in `folder` means, also if it was written on another system.

        Slashes may lean either way, case and accents may differ and the extension may be missing. An absolute path
        that is not there is looked for by its last parts, for the corpus may have moved together with its manifest.
        """
        plain = os.path.normpath(os.path.join(folder, written))
        parent, _, name = plain.rpartition(os.sep)
        if name in self._listing(parent or os.sep):
            return plain
        written = os.path.expanduser(written.replace("\\", "/").replace("\0", ""))
        names = written.split("/")
        absolute = bool(re.match(r"/|[A-Za-z]:/", written))
        plain = os.path.normpath(written if absolute else os.path.join(folder, written))
        if os.path.exists(plain):
            return plain
        starts = [(folder, names[start:]) for start in range(1, len(names))] if absolute else []
        for start, rest in [(os.sep if absolute else folder, names), *starts]:
            if found := self._follow(start, rest):
                return os.path.normpath(found)
        return plain
