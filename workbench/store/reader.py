"""Reading a project: its catalogue from memory, audio and runs from the file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any, Self, TypeVar

import h5py
import msgspec

from workbench.core.arrays import Array, Floats
from workbench.core.errors import WorkbenchError
from workbench.core.sequences import batched
from workbench.corpus.levels import Levels
from workbench.corpus.tokens import Speaker, Token
from workbench.store import layout
from workbench.store.audio import all_as_floats, as_floats, digest_of
from workbench.store.catalogue import Catalogue, Entry, RunInfo
from workbench.store.container import SIGNATURE, Container
from workbench.store.datasets import Damaged

Result = TypeVar("Result")

# h5py reports a broken file by whichever of these is nearest to what it was doing.
_SIGNS_OF_DAMAGE = (Damaged, OSError, KeyError, ValueError, TypeError, RuntimeError, OverflowError, msgspec.DecodeError)
_BATCH_SAMPLES = 1 << 21


class Reader:
    """The half of `Project` that changes nothing."""

    def __init__(self, path: Path, *, read_only: bool) -> None:
        self.path, self.read_only = path, read_only
        self._catalogue = Catalogue()
        self._closed = False
        try:
            self._container = Container(path, read_only=read_only)
        except FileNotFoundError:
            raise WorkbenchError(f"There is no project at {path}.") from None
        except OSError as error:
            purpose = "reading" if read_only else "changing"
            raise WorkbenchError(f"{path} cannot be opened for {purpose}: {error.strerror}.") from error

    def load(self) -> None:
        if not self._container.disk.page(0).startswith(SIGNATURE):
            raise WorkbenchError(f"{self.path} is not a Speaker Workbench project.")
        try:
            self._catalogue = self._look(layout.read_catalogue)
        except layout.Foreign:
            raise WorkbenchError(f"{self.path} is an HDF5 file, but not a Speaker Workbench project.") from None
        except layout.Newer as newer:
            raise WorkbenchError(
                f"{self.path} was saved by a newer Speaker Workbench (format {newer}; this one reads up to "
                f"{layout.VERSION}). Upgrade to open it."
            ) from None

    @property
    def tokens(self) -> tuple[Token, ...]:
        """By ascending id. The same tuple until a token changes."""
        return self._catalogue.tokens

    @property
    def speakers(self) -> Mapping[str, Speaker]:
        """Everybody who is noted or has a token."""
        return self._catalogue.speakers

    @property
    def noted_speakers(self) -> Mapping[str, Speaker]:
        """Just what `set_speaker` was given."""
        return self._catalogue.noted

    def known_names(self) -> set[str]:
        """Everybody who could be erased: also those who remain only in a run, a setting or deleted tokens."""
        catalogue = self._catalogue
        return {
            *catalogue.speakers,
            *(name for run in catalogue.runs.values() for name in run.speakers),
            *(name for setting in catalogue.settings.values() for name in setting.speakers),
            *(entry.token.speaker for entry in catalogue.removed.values()),
        }

    @property
    def runs(self) -> tuple[RunInfo, ...]:
        return tuple(self._catalogue.runs.values())

    @property
    def levels(self) -> dict[int, Levels]:
        """By token id, for the health check."""
        return {id: entry.levels for id, entry in self._catalogue.entries.items()}

    def token(self, id: int) -> Token | None:
        entry = self._catalogue.entries.get(id)
        return entry.token if entry else None

    def setting(self, key: str, default: Any = None) -> Any:
        setting = self._catalogue.settings.get(key)
        return deepcopy(setting.value) if setting else default

    def read(self, token: Token, start: int = 0, stop: int | None = None) -> Floats:
        """The token's samples, or the slice `[start:stop]` of them."""
        return self.read_parts(token, [(start, stop)])[0]

    def read_parts(self, token: Token, spans: Iterable[tuple[int, int | None]]) -> list[Floats]:
        """Many slices, each (start, stop), in one trip to the file."""
        return [as_floats(samples) for samples in self._stored([(token, slice(*span)) for span in spans])]

    def read_many(self, tokens: Iterable[Token]) -> list[Floats]:
        return [sound for _, stored in self._batches(tokens) for sound in all_as_floats(stored)]

    def stream(self, tokens: Iterable[Token]) -> Iterator[tuple[Token, Array]]:
        """Each token with its samples as they are stored, int16 or float32, in little memory."""
        for batch, stored in self._batches(tokens):
            yield from zip(batch, stored, strict=True)

    def _batches(self, tokens: Iterable[Token]) -> Iterator[tuple[list[Token], list[Array]]]:
        for batch in batched(tokens, _BATCH_SAMPLES, lambda token: token.length):
            yield batch, self._stored([(token, slice(None)) for token in batch])

    def _stored(self, parts: Sequence[tuple[Token, slice]]) -> list[Array]:
        def fetch(file: h5py.File) -> tuple[list[Entry], list[Array]]:
            # Looked up on the file's thread, since compaction moves the audio.
            entries, spans = [self._entry(token) for token, _ in parts], []
            for entry, (_, part) in zip(entries, parts, strict=True):
                start, stop, _ = part.indices(entry.token.length)
                spans.append((entry.sample_type, entry.offset + start, entry.offset + max(start, stop)))
            return entries, layout.read_audio(file, spans)

        entries, pieces = self._look(fetch, lasting=True)
        for entry, samples in zip(entries, pieces, strict=True):
            token = entry.token
            if len(samples) == token.length and digest_of(samples) != token.digest:
                raise WorkbenchError(
                    f"{self.path} is damaged: the audio of token {token.id} (speaker {token.speaker}) is not as it "
                    "was saved. Delete that token, or go back to a backup."
                )
        return pieces

    def _entry(self, token: Token) -> Entry:
        """A study that is under way can still read a token that has been removed."""
        if entry := self._catalogue.entries.get(token.id) or self._catalogue.removed.get(token.id):
            return entry
        raise WorkbenchError(f"Token {token.id} is not in {self.path}.")

    def load_run(self, id: int) -> tuple[dict[str, Any], dict[str, Array]]:
        """The details and arrays that `save_run` was given."""
        if run := self._look(lambda file: f"runs/{id}" in file and layout.read_run(file, id)):
            return run
        raise WorkbenchError(f"There is no run {id} in {self.path}.")

    def _look(self, look: Callable[[h5py.File], Result], *, lasting: bool = False) -> Result:
        self._check_open()
        try:
            return self._container.read(look, lasting=lasting)
        except _SIGNS_OF_DAMAGE as error:
            self._check_open()
            raise WorkbenchError(f"{self.path} is damaged: {error}. It has been left as it is.") from error

    def _check_open(self) -> None:
        if self._closed:
            raise WorkbenchError(f"{self.path} has been closed.")

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._container.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
