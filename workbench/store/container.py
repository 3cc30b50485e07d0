"""An HDF5 file that is locked, used from one thread and changed only by whole transactions."""

import os
import shutil
import stat
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import h5py

from workbench.core.errors import WorkbenchError
from workbench.store.durable import create_like, sync_folder
from workbench.store.journal import Disk, Draft, View

Result = TypeVar("Result")

SIGNATURE = b"\x89HDF\r\n\x1a\n"
# The format of HDF5 1.10 has checksums on all structure, and remembers free space from one opening to the next.
_OPTIONS = {"libver": ("v110", "v110"), "rdcc_nbytes": 0}
_NEW_FILE = {"fs_strategy": "fsm", "fs_persist": True}
_READ_ATTEMPTS = 50


class ProjectBusy(WorkbenchError):
    """Another program has the project open for changing. It can still be opened read-only."""


class Transaction:
    """The file, open for writing on a draft."""

    def __init__(self, thread: ThreadPoolExecutor, draft: Draft) -> None:
        self._thread, self.draft = thread, draft
        mode, options = ("r+", _OPTIONS) if draft.kept else ("w", _OPTIONS | _NEW_FILE)
        self._file = thread.submit(h5py.File, draft, mode, **options).result()

    def start(self, step: Callable[[h5py.File], Result]) -> Future[Result]:
        """Reads wait for a step, so each should be short."""
        self.draft.check()
        return self._thread.submit(step, self._file)

    def run(self, step: Callable[[h5py.File], Result]) -> Result:
        return self.start(step).result()

    def close(self) -> None:
        self._thread.submit(self._file.close).result()


class Container:
    """Reads see the last committed state, even while a transaction is under way. One transaction at a time."""

    def __init__(self, path: Path, *, read_only: bool) -> None:
        self.path, self.read_only = path.resolve(), read_only
        if not stat.S_ISREG(self.path.stat().st_mode):
            raise WorkbenchError(f"{path} is not a file, so it cannot be a project.")
        self.disk = Disk(self.path, "r") if read_only else self._locked()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="workbench-store")
        self._readers: list[h5py.File] = []
        self._reader_state: object = None
        self._unapplied = self.disk.journalled_pages()
        # HDF5 would otherwise call into Python to close its files after Python has gone.
        self._close_at_exit = weakref.finalize(self, _close_all, self._readers)

    def _locked(self) -> Disk:
        from filelock import lock_descriptor

        disk = Disk(self.path, "r+")
        descriptor = disk.file.fileno()
        if lock_descriptor(descriptor, blocking=False) and os.path.samestat(os.fstat(descriptor), self.path.stat()):
            return disk
        disk.file.close()
        raise ProjectBusy(f"{self.path} is open in another program or window. Close it there, then try again.")

    @property
    def _replacement(self) -> Path:
        return self.path.with_name(f"{self.path.name}-rewrite")

    def read(self, look: Callable[[h5py.File], Result], *, lasting: bool = False) -> Result:
        """`lasting` says that no commit alters what `look` reads, so another program's commits cannot mislead it."""
        if self.read_only:
            return self._thread.submit(self._look_unlocked, look, lasting).result()
        return self._thread.submit(self._look, look).result()

    def _look(self, look: Callable[[h5py.File], Result]) -> Result:
        if not self._readers:
            self._readers.append(h5py.File(View(self.disk, self._unapplied), "r", **_OPTIONS))
        return look(self._readers[0])

    def _look_unlocked(self, look: Callable[[h5py.File], Result], lasting: bool) -> Result:
        """Look again if another program committed meanwhile, since what was seen may be half of each state."""
        for _ in range(_READ_ATTEMPTS):
            if (state := self._commit_state()) != self._reader_state:
                _close_all(self._readers)
                self._reader_state, self._unapplied = state, self.disk.journalled_pages()
            try:
                result = self._look(look)
                if lasting or self._commit_state() == state:
                    return result
            except Exception:
                if self._commit_state() == state:
                    raise
        raise ProjectBusy(f"{self.path} keeps being changed by another program. Try again when that has finished.")

    def _commit_state(self) -> object:
        """The first page holds the revision, which every commit changes before any later page."""
        return os.path.lexists(self.disk.journal), self.disk.page(0)

    def tidy(self) -> None:
        """Finish a commit that was cut short, and drop whatever an unfinished change left."""
        self.disk.apply(self._unapplied)
        self._unapplied = {}
        self._replacement.unlink(missing_ok=True)
        if (end := self._end_of_data()) < self.disk.size:
            self.disk.truncate(end)

    def _end_of_data(self) -> int:
        """From the superblock, if that has our form: version 3, 8-byte addresses, no base address."""
        block = self.disk.page(0)
        if block[:11] == SIGNATURE + b"\x03\x08\x08" and not any(block[12:20]):
            return int.from_bytes(block[28:36], "little")
        return self.disk.size

    @contextmanager
    def transaction(self, committed: Callable[[], None]) -> Iterator[Transaction]:
        """`committed` is called at the moment when reads begin to see the change."""
        self.tidy()
        draft = Draft(self.disk, self.disk.size)
        try:
            with self._writing(draft) as transaction:
                yield transaction
        except BaseException:
            draft.discard()
            raise

        def publish(pages: dict[int, bytes]) -> None:
            _close_all(self._readers)
            self._unapplied = pages
            committed()

        def commit() -> None:
            try:
                pages = draft.commit()
            except BaseException:
                draft.discard()
                raise
            self._thread.submit(publish, pages).result()
            with suppress(OSError):  # the journal holds the change, and the next one tries again
                self.tidy()

        _uninterrupted(commit)

    @contextmanager
    def _writing(self, draft: Draft) -> Iterator[Transaction]:
        transaction = Transaction(self._thread, draft)
        try:
            yield transaction
        finally:
            transaction.close()

    @contextmanager
    def new_file(self, path: Path) -> Iterator[Transaction]:
        """Write another file, from nothing, on this one's thread."""
        create_like(path, self.path).close()
        disk = Disk(path, "r+")
        with disk.file:
            with self._writing(draft := Draft(disk, 0)) as transaction:
                yield transaction
            draft.check()
            disk.truncate(draft.size)
            disk.sync()

    def replace(self, write: Callable[[Path], None], replaced: Callable[[], None]) -> None:
        """Have `write` make a new file, and put that in this one's place; then, before any read, call `replaced`."""

        def swap() -> None:
            _close_all(self._readers)
            with self.disk.file:
                if os.name == "nt":  # where an open file cannot be replaced
                    self.disk.file.close()
                try:
                    self._replacement.replace(self.path)
                    replaced()
                finally:
                    self.disk.file.close()
                    self.disk = self._locked()
            sync_folder(self.path.parent)

        self.tidy()
        try:
            write(self._replacement)
            shutil.copymode(self.path, self._replacement)
            _uninterrupted(lambda: self._thread.submit(swap).result())
        finally:
            self._replacement.unlink(missing_ok=True)

    def close(self) -> None:
        self._thread.submit(self._close_at_exit).result()
        self._thread.shutdown()
        self.disk.file.close()


def _uninterrupted(work: Callable[[], None]) -> None:
    """Ctrl-C strikes only the main thread; there it waits until `work` is done."""
    with ThreadPoolExecutor(1, thread_name_prefix="workbench-commit") as thread:
        thread.submit(work).result()


def _close_all(files: list[h5py.File]) -> None:
    while files:
        files.pop().close()
