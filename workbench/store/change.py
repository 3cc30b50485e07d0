"""One change to a project: a catalogue being edited, and the writes that go with it."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace

from workbench.core.arrays import Array
from workbench.store import layout
from workbench.store.audio import SAMPLE_TYPES, Audio, SampleType
from workbench.store.catalogue import Catalogue, Entry
from workbench.store.container import Transaction
from workbench.store.datasets import to_json, write_array, write_json

_STEP = 1 << 20  # samples written at a time; reads get their turn in between


class Change:
    def __init__(self, transaction: Transaction, before: Catalogue) -> None:
        self.catalogue = before.copy()
        self._transaction, self._before = transaction, before
        self._touched: set[int] = set()
        self._audio_end = transaction.run(layout.audio_end)
        self._unwritten: dict[SampleType, list[Array]] = {kind: [] for kind in SAMPLE_TYPES}
        self._unwritten_samples = 0
        self._writing: Future[None] | None = None

    def put(self, entry: Entry) -> None:
        self.catalogue.entries[entry.token.id] = entry
        self._touched.add(entry.token.id)

    def take(self, token_id: int) -> Entry:
        self._touched.add(token_id)
        return self.catalogue.entries.pop(token_id)

    def append_audio(self, audio: Audio) -> int:
        """Return the offset at which it will lie."""
        kind, offset = audio.sample_type, self._audio_end[audio.sample_type]
        self._audio_end[kind] += len(audio.samples)
        for start in range(0, len(audio.samples), _STEP):
            self._unwritten[kind].append(piece := audio.samples[start : start + _STEP])
            self._unwritten_samples += len(piece)
            if self._unwritten_samples >= _STEP:
                self._write_audio()
        return offset

    def _write_audio(self) -> None:
        """In the background, while the caller gets on with the next tokens."""
        for kind, pieces in self._unwritten.items():
            if pieces:
                samples = np.concatenate(pieces)
                pieces.clear()
                self._wait()
                self._writing = self._transaction.start(partial(layout.append_audio, kind=kind, samples=samples))
        self._unwritten_samples = 0

    def _wait(self) -> None:
        if self._writing:
            self._writing.result()

    def write_run(self, id: int, details: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
        self._transaction.run(partial(write_json, name=f"runs/{id}/details", text=to_json(details)))
        for name, array in arrays.items():
            if {"", "."} & set(name.split("/")) or "\0" in name:
                raise ValueError(f"{name!r} cannot name an array")
            self._transaction.run(partial(write_array, name=f"runs/{id}/arrays/{name}", array=np.asarray(array)))

    def follow(self, moves: Iterable[tuple[str, str]]) -> None:
        """When tokens pass from one name to another, erasing the new name must find what was kept under the old."""
        runs, settings = self.catalogue.runs, self.catalogue.settings
        moves = list(moves)
        left = {old for old, _ in moves} - {entry.token.speaker for entry in self.catalogue.entries.values()}
        for id, run in runs.items():
            if gained := {new for old, new in moves if old in run.speakers} - {*run.speakers}:
                runs[id] = replace(run, speakers=(*run.speakers, *sorted(gained)))
        for key, setting in settings.items():
            if gained := {new for old, new in moves if old in left and old in setting.speakers} - {*setting.speakers}:
                settings[key] = replace(setting, speakers=(*setting.speakers, *sorted(gained)))

    def finish(self) -> None:
        self._write_audio()
        self._wait()
        for page in layout.pages_of(self._touched):
            self._transaction.run(partial(layout.write_page, catalogue=self.catalogue, page=page))
        self._transaction.run(partial(layout.write_catalogue, old=self._before, new=self.catalogue))
        if not self._touched:  # the same tuple tells a window that its list of tokens still holds
            self.catalogue.tokens = self._before.tokens
        _ = self.catalogue.speakers  # worked out here, so that nobody who asks has to wait
