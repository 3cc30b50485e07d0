"""Adding files to a project."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from workbench.core.errors import WorkbenchError
from workbench.core.limits import MAX_TOKENS
from workbench.core.parallel import parallel_map
from workbench.core.progress import Progress
from workbench.core.sequences import batched, grouped
from workbench.core.text import counted, file_name
from workbench.corpus.entries import Entry, Remark
from workbench.corpus.loading import Loaded, Reading, load_file
from workbench.corpus.sources import Found, find_sources
from workbench.corpus.tokens import STANDARD_LABELS, Token
from workbench.store.audio import Audio, as_floats, prepare
from workbench.store.project import Project

BATCH_BYTES, BATCH_FILES = 1_000_000, 64  # either is enough for one task of the pool
LARGE_BYTES = 20_000_000  # a file beyond this is read alone, so that only one is in memory

Batch = list[list[Entry]]  # for each file, its entries
Prepared = tuple[list[tuple[Token, Audio]], list[Remark], list[Remark], int]


class ImportReport(Struct):
    added: list[Token] = []
    already_there: int = 0
    skipped: list[Remark] = []
    warnings: list[Remark] = []  # about files that were imported all the same
    labelled: list[Token] = []  # were there without a speaker, and have their labels now

    def summary(self) -> str:
        parts = [f"Added {counted(len(self.added), 'token')}"]
        parts += [f"{self.already_there:,} already there"] if self.already_there else []
        parts += [f"{len(self.labelled):,} of those newly labelled"] if self.labelled else []
        parts += [counted(len(self.warnings), "warning")] if self.warnings else []
        parts += [f"skipped {len(self.skipped):,}"] if self.skipped else []
        return "; ".join(parts) + "."


def _prepare(batch: Batch, reading: Reading) -> Prepared:
    loaded = Loaded()
    for entries in batch:
        load_file(entries, reading, loaded, narrow=True)
    pieces = [(token, prepare(samples)) for token, samples in loaded.pieces]
    return pieces, loaded.skipped, loaded.warnings, sum(entries[0].size for entries in batch)


def _prepared(entries: Iterable[Entry], reading: Reading) -> Iterator[Prepared]:
    work = partial(_prepare, reading=reading)
    files = (list(group) for _, group in groupby(entries, attrgetter("path")))
    for large, alike in groupby(files, lambda file: file[0].size > LARGE_BYTES):
        batches = batched(alike, BATCH_BYTES, lambda file: max(file[0].size, BATCH_BYTES // BATCH_FILES))
        yield from (map if large else parallel_map)(work, batches)


class _Stored:
    """The tokens that a project had before the import."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._by_digest = grouped(project.tokens, lambda token: token.digest)
        self._by_source = grouped(project.tokens, lambda token: token.source)

    def twin(self, token: Token, audio: Audio) -> Token | None:
        """The same audio from the same place; or, since corpora move, under the same file name or the same labels."""
        same = [old for old in self._by_digest.get(audio.digest, ()) if old.rate == token.rate]
        for key in (
            attrgetter("source", "start_s"),
            lambda token: (file_name(token.source), token.start_s),
            attrgetter(*STANDARD_LABELS),
        ):
            for old in same:
                if key(old) == key(token):
                    return old
        return None

    def overlapping(self, token: Token, audio: Audio) -> Token | None:
        """A token cut otherwise from the same recording. Of the two, one could train and the other test."""
        for old in self._by_source.get(token.source, ()):
            shift = round((token.start_s - old.start_s) * token.rate)
            start, stop = max(0, shift), min(old.length, shift + len(audio.samples))
            if start < stop and old.rate == token.rate:
                stop = min(stop, start + 10 * token.rate)
                shared = as_floats(audio.samples[start - shift : stop - shift])
                if shared.any() and np.array_equal(self._project.read(old, start, stop), shared):
                    return old
        return None


def _labelled(old: Token, new: Token) -> Token:
    standard = {name: old.label(name) or new.label(name) for name in STANDARD_LABELS}
    return replace(old, **standard, labels=new.labels | old.labels)


def import_found(
    project: Project, found: Found, *, reading: Reading | None = None, progress: Progress | None = None
) -> ImportReport:
    """Add every readable sound that the project lacks, in order and in one commit: if cancelled, none."""
    if len(found.entries) > MAX_TOKENS:
        raise WorkbenchError(f"These are {len(found.entries):,} sounds, and a project holds {MAX_TOKENS:,} at most.")
    report, steps = ImportReport(skipped=list(found.skipped)), progress or Progress()
    steps.stage("Importing", sum(next(group).size for _, group in groupby(found.entries, attrgetter("path"))))

    def new_pieces(stored: _Stored) -> Iterator[tuple[Token, Audio]]:
        for pieces, skipped, warnings, size in _prepared(found.entries, reading or Reading()):
            report.skipped += skipped
            report.warnings += dict.fromkeys(warnings)
            for token, audio in pieces:
                if old := stored.twin(token, audio):
                    report.already_there += 1
                    if token.speaker and not old.speaker:
                        report.labelled.append(_labelled(old, token))
                elif old := stored.overlapping(token, audio):
                    cause = f"its sound from {token.start_s:g} s is in token {old.id}, cut otherwise; delete that first"
                    report.skipped.append(Remark(token.source, cause))
                else:
                    yield token, audio
            steps.advance(size)

    with project.together():
        report.added = project.add(new_pieces(_Stored(project)))
        if report.labelled:
            project.update(report.labelled)
    return report


def import_sources(
    project: Project,
    sources: Iterable[str | Path],
    *,
    pattern: str | None = None,
    labels: Mapping[str, str] | None = None,
    reading: Reading | None = None,
    progress: Progress | None = None,
) -> ImportReport:
    """Find the sounds in files, folders and manifests (see `find_sources`) and add them (see `import_found`)."""
    need_speaker = not (reading and reading.gives_speaker)
    found = find_sources(sources, pattern=pattern, labels=labels, need_speaker=need_speaker, progress=progress)
    return import_found(project, found, reading=reading, progress=progress)
