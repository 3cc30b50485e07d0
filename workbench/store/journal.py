"""All-or-nothing changes to a file, by a redo journal. Nothing here knows HDF5.

A change is made on a `Draft`. What it adds past the old end goes straight to disk, where it harms nothing; what it
writes over old bytes waits in memory. To commit, those pages go to a journal beside the file, and only then into
the file. Whoever finds a whole journal later takes its pages as written.
"""

import io
import os
import stat
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
from xxhash import xxh3_128_digest

from workbench.store.durable import create_like, sync_folder

PAGE = 8192
_MAGIC = b"Speaker Workbench journal 1\n"
_HEADER = len(_MAGIC) + 16


class Patch(msgspec.Struct, array_like=True):
    page: int
    old: bytes
    new: bytes


class Disk:
    """An open file and its journal."""

    def __init__(self, path: Path, mode: str) -> None:
        self.file = io.FileIO(path, mode)
        self.path = path
        self.journal = path.with_name(f"{path.name}-journal")
        self._position = threading.Lock()

    @property
    def size(self) -> int:
        return os.fstat(self.file.fileno()).st_size

    def read_into(self, offset: int, buffer: memoryview) -> None:
        """Past the end of the file there are zeros."""
        with self._position:
            self.file.seek(offset)
            while buffer and (count := self.file.readinto(buffer)):
                buffer = buffer[count:]
        buffer[:] = bytes(len(buffer))

    def write(self, offset: int, data: bytes | memoryview) -> None:
        rest = memoryview(data)
        with self._position:
            self.file.seek(offset)
            while rest:
                rest = rest[self.file.write(rest) :]

    def truncate(self, size: int) -> None:
        self.file.truncate(size)

    def sync(self) -> None:
        os.fsync(self.file.fileno())

    def page(self, number: int) -> bytes:
        buffer = bytearray(PAGE)
        self.read_into(number * PAGE, memoryview(buffer))
        return bytes(buffer)

    def write_journal(self, patches: list[Patch]) -> None:
        """The change counts as made once this returns."""
        body = msgspec.msgpack.encode(patches)
        try:
            with create_like(self.journal, self.path) as journal:
                journal.write(_MAGIC + xxh3_128_digest(body) + body)
                journal.flush()
                os.fsync(journal.fileno())
            sync_folder(self.path.parent)
        except BaseException:
            self.journal.unlink(missing_ok=True)
            raise

    def journalled_pages(self) -> dict[int, bytes]:
        """The pages of a journal that is whole and belongs to this file as it now is."""
        try:
            if not stat.S_ISREG(self.journal.lstat().st_mode):
                return {}
            content = self.journal.read_bytes()
            if content[:_HEADER] != _MAGIC + xxh3_128_digest(content[_HEADER:]):
                return {}
            patches = msgspec.msgpack.decode(content[_HEADER:], type=list[Patch])
        except (FileNotFoundError, msgspec.DecodeError):
            return {}
        return {patch.page: patch.new for patch in patches} if all(map(self._fits, patches)) else {}

    def _fits(self, patch: Patch) -> bool:
        """A page may have been left half written, but each of its bytes is then either old or new."""
        if not (0 <= patch.page * PAGE < self.size and len(patch.old) == len(patch.new) == PAGE):
            return False
        found, old, new = (np.frombuffer(page, np.uint8) for page in (self.page(patch.page), patch.old, patch.new))
        return bool(((found == old) | (found == new)).all())

    def write_pages(self, pages: Mapping[int, bytes]) -> None:
        size = self.size
        for number, page in sorted(pages.items()):
            self.write(number * PAGE, page[: size - number * PAGE])

    def apply(self, pages: Mapping[int, bytes]) -> None:
        if pages:
            self.write_pages(pages)
            self.sync()
        self.journal.unlink(missing_ok=True)


class View(io.RawIOBase):
    """The file as it would be with `pages` written."""

    def __init__(self, disk: Disk, pages: Mapping[int, bytes]) -> None:
        self.disk = disk
        self.pages = dict(pages)
        self.size = disk.size
        self._position = 0

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self.size)[whence]
        return self._position

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        target = memoryview(buffer).cast("B")
        self.disk.read_into(self._position, target)
        if self.pages:
            for number, in_page, in_target in _pieces(self._position, len(target)):
                if page := self.pages.get(number):
                    target[in_target] = page[in_page]
        self._position += len(target)
        return len(target)


class Draft(View):
    """A change in the making, which leaves the first `kept` bytes on disk alone.

    HDF5 cannot recover from a failed write, so it never sees one: the bytes stay in memory and `check` raises later.
    """

    def __init__(self, disk: Disk, kept: int) -> None:
        super().__init__(disk, {})
        self.size = self.kept = kept
        self._error: OSError | None = None

    def write(self, buffer: memoryview) -> int:  # type: ignore[override]
        data, start = memoryview(buffer).cast("B"), self._position
        held = min(len(data), max(0, self.kept - start))
        if held < len(data) and not self._error:
            try:
                self.disk.write(start + held, data[held:])
            except OSError as error:
                self._error = error
        for number, in_page, in_data in _pieces(start, len(data)):
            if self._error or number * PAGE < self.kept:
                page = bytearray(self.pages.get(number) or self.disk.page(number))
                page[in_page] = data[in_data]
                self.pages[number] = bytes(page)
        self._position += len(data)
        self.size = max(self.size, self._position)
        return len(data)

    def truncate(self, size: int | None = None) -> int:
        self.size = self._position if size is None else size
        return self.size

    def check(self) -> None:
        if self._error:
            raise self._error

    def commit(self) -> dict[int, bytes]:
        """Write the journal, and return the pages that are now to be applied."""
        self.check()
        self.disk.truncate(end := max(self.size, self.kept))
        new = {number: page[: end - number * PAGE].ljust(PAGE, b"\0") for number, page in self.pages.items()}
        patches = [Patch(number, old, page) for number, page in new.items() if (old := self.disk.page(number)) != page]
        # Rewriting the old bytes fills any holes in a sparse file, so that a full disk shows now and not in mid-apply.
        self.disk.write_pages({patch.page: patch.old for patch in patches})
        self.disk.sync()
        changed = {patch.page: patch.new for patch in patches}
        # The last page ties the journal to what was added: a backup from just before the change lacks it.
        if (last := (self.size - 1) // PAGE) not in changed:
            patches.append(Patch(last, self.disk.page(last), self.disk.page(last)))
        self.disk.write_journal(patches)
        return changed

    def discard(self) -> None:
        with suppress(OSError):
            self.disk.truncate(self.kept)


def _pieces(start: int, length: int) -> Iterator[tuple[int, slice, slice]]:
    """Split a run of bytes by page: the page's number, the part of the page, the part of the run."""
    for number in range(start // PAGE, -(-(start + length) // PAGE)):
        base = number * PAGE
        first, last = max(start, base), min(start + length, base + PAGE)
        yield number, slice(first - base, last - base), slice(first - start, last - start)
