"""A project: one HDF5 file of audio, labels, settings and runs."""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from workbench.core.arrays import Array, Floats
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.health import sitting_of
from workbench.corpus.levels import measure_bandwidth
from workbench.corpus.tokens import Speaker, Token
from workbench.store.audio import Audio, prepare
from workbench.store.catalogue import Catalogue, Entry, RunInfo, Setting
from workbench.store.change import Change
from workbench.store.container import ProjectBusy
from workbench.store.copying import write_copy
from workbench.store.datasets import as_stored
from workbench.store.erasing import without_speaker
from workbench.store.limits import check_token
from workbench.store.outputs import output_file
from workbench.store.reader import Reader
from workbench.store.take_files import discard_takes

__all__ = ["Project", "ProjectBusy", "RunInfo"]


class Project(Reader):
    """Safe to use from any thread. Every change is whole and on disk when its call returns, or not made at all.

    One program at a time may open it for changing; others get `ProjectBusy`, or open it `read_only` and see it as it
    was at that moment. `create` makes the file if it is missing.
    """

    def __init__(self, path: str | Path, *, create: bool = False, read_only: bool = False) -> None:
        path, create = Path(path), create and not read_only
        if create:
            try:
                with suppress(FileExistsError):
                    path.touch(exist_ok=False)
            except OSError as error:
                raise WorkbenchError(f"{path} cannot be created: {error.strerror}.") from error
        super().__init__(path, read_only=read_only)
        self._one_writer = threading.RLock()
        self._change: Change | None = None
        self._erased: set[str] = set()
        try:
            if create and not self._container.disk.size:
                self.compact()
            self.load()
            if not read_only:
                with suppress(OSError):  # a full disk must not keep anybody from reading
                    self._container.tidy()
        except BaseException:
            self.close()
            raise

    def add(self, items: Iterable[tuple[Token, Floats | Audio]]) -> list[Token]:
        """Store tokens with their samples, and return them with `id`, `length` and `digest` set.

        If `items` raises, nothing is added.
        """
        added = []
        seen: Counter[object] = Counter()
        with self._changing() as change:
            catalogue = change.catalogue
            for token, sound in items:
                length = len(sound.samples if isinstance(sound, Audio) else sound)
                check_token(rate=token.rate, length=length, tokens_before=len(catalogue.entries))
                audio = sound if isinstance(sound, Audio) else prepare(sound)
                token = as_stored(replace(token, id=catalogue.next_token, length=length, digest=audio.digest), Token)
                catalogue.next_token += 1
                levels = audio.levels
                seen[sitting := sitting_of(token)] += 1
                # Bandwidth comes from the equipment, so a few tokens of each sitting tell it.
                if not levels.silent and levels.finite and (seen[sitting] <= 3 or seen[sitting] % 16 == 0):
                    levels = replace(levels, bandwidth_hz=measure_bandwidth(audio.samples, token.rate))
                change.put(Entry(token, audio.sample_type, change.append_audio(audio), levels))
                added.append(token)
        return added

    def update(self, tokens: Iterable[Token]) -> None:
        """Replace the labels and annotation of the tokens with these ids. Their audio and rate stay."""
        with self._changing() as change:
            moves = set()
            for token in tokens:
                entry = self._present(change.catalogue.entries, token)
                old = entry.token
                token = as_stored(replace(token, rate=old.rate, length=old.length, digest=old.digest), Token)
                change.put(replace(entry, token=token))
                if token.speaker != old.speaker:
                    moves.add((old.speaker, token.speaker))
            if moves:
                change.follow(moves)

    def remove(self, tokens: Iterable[Token]) -> None:
        """Their audio stays in the file until it is compacted, and until then or closing they can be restored."""
        with self._changing() as change:
            for token in tokens:
                if token.id in change.catalogue.entries:
                    change.catalogue.removed[token.id] = change.take(token.id)

    def restore(self, tokens: Iterable[Token]) -> None:
        with self._changing() as change:
            for token in tokens:
                if token.id not in change.catalogue.entries:
                    change.put(self._present(change.catalogue.removed, token))
                    del change.catalogue.removed[token.id]

    def _present(self, entries: Mapping[int, Entry], token: Token) -> Entry:
        if token.id not in entries:
            raise WorkbenchError(f"Token {token.id} is no longer in {self.path}.")
        return entries[token.id]

    def set_speaker(self, speaker: Speaker) -> None:
        speaker = as_stored(speaker, Speaker)
        with self._changing() as change:
            change.catalogue.noted[speaker.name] = speaker

    def forget_speaker(self, name: str) -> None:
        """Undo `set_speaker`. Their tokens stay."""
        with self._changing() as change:
            change.catalogue.noted.pop(name, None)

    def set_setting(self, key: str, value: object, *, speaker: str = "") -> None:
        """Keep a JSON value, or with None drop it. It is erased with `speaker`, if one is given."""
        with self._changing() as change:
            if value is None:
                change.catalogue.settings.pop(key, None)
            else:
                change.catalogue.settings[key] = as_stored(Setting(value, (speaker,) if speaker else ()), Setting)

    def save_run(
        self, summary: dict[str, Any], details: dict[str, Any], arrays: Mapping[str, Array], *, speakers: Sequence[str]
    ) -> int:
        """Return the new run's id. It is erased with any of `speakers`.

        `summary` and `details` are JSON, where NaN becomes None. Arrays hold numbers; their names may hold "/".
        """
        created = datetime.now().astimezone().isoformat(timespec="seconds")
        with self._changing() as change:
            if any(name in self._erased and name not in self.speakers for name in speakers):
                raise WorkbenchError("A speaker was erased while this study ran, so it is not kept. Run it again.")
            id = change.catalogue.next_run
            change.catalogue.next_run += 1
            change.write_run(id, details, arrays)
            change.catalogue.runs[id] = as_stored(RunInfo(id, created, summary, tuple(speakers)), RunInfo)
        return id

    def delete_run(self, id: int) -> None:
        with self._changing() as change:
            if not change.catalogue.runs.pop(id, None):
                raise WorkbenchError(f"There is no run {id} in {self.path}.")

    @contextmanager
    def together(self) -> Iterator[None]:
        """Make the changes in the block one commit. None of them shows before the block ends."""
        with self._changing():
            yield

    def erase_speaker(self, name: str, progress: Progress | None = None) -> None:
        """Take a person's audio, name, settings and runs out of the file for good. This also compacts it."""
        with self._writing():
            self._rewrite(without_speaker(self._catalogue, name), progress)
            self._erased.add(name)
            discard_takes(self.path, name)

    def compact(self, progress: Progress | None = None) -> None:
        """Rewrite the file without what has been deleted."""
        with self._writing():
            self._rewrite(self._catalogue, progress)

    def save_as(self, path: str | Path, progress: Progress | None = None) -> None:
        """Write a copy without what has been deleted. This object stays with its own file."""
        with self._one_writer, output_file(path) as temporary:
            self._check_open()
            write_copy(self, self._container, self._catalogue, temporary, progress or Progress())

    def close(self) -> None:
        """Waits for a change that is under way."""
        with self._one_writer:
            super().close()

    def _rewrite(self, kept: Catalogue, progress: Progress | None) -> None:
        if self._change:
            raise RuntimeError("A project cannot be rewritten in the middle of a change.")
        written: list[Catalogue] = []
        self._container.replace(
            lambda path: written.append(write_copy(self, self._container, kept, path, progress or Progress())),
            lambda: self._publish(written[0]),
        )

    def _publish(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._one_writer:
            self._check_open()
            if self.read_only:
                raise WorkbenchError(f"{self.path} is open read-only, so it cannot be changed.")
            try:
                yield
            except OSError as error:
                if error.filename and not str(error.filename).startswith(str(self._container.path)):
                    raise  # about some other file, such as one being imported
                cause = error.strerror or error
                raise WorkbenchError(f"{self.path} could not be saved: {cause}. It is as it was before.") from error

    @contextmanager
    def _changing(self) -> Iterator[Change]:
        with self._writing():
            if self._change:
                yield self._change
                return
            with self._container.transaction(lambda: self._publish(change.catalogue)) as transaction:
                self._change = change = Change(transaction, self._catalogue)
                try:
                    yield change
                    change.finish()
                finally:
                    self._change = None
