"""Where things are in a project file, as docs/project-file.md describes it."""

import secrets
from collections.abc import Iterable, Sequence
from typing import Any

import h5py
import numpy as np

from workbench.core.arrays import Array
from workbench.corpus.tokens import Speaker
from workbench.store.audio import SAMPLE_TYPES, SampleType
from workbench.store.catalogue import Catalogue, Entry, RunInfo, Setting
from workbench.store.datasets import (
    Damaged,
    attribute,
    dataset,
    read_array,
    read_json,
    refuse_links,
    to_json,
    write_json,
)

FORMAT = b"speaker-workbench"
VERSION = 1
TOKENS_PER_PAGE = 512  # a change rewrites only the pages of the tokens that it touches
_CHUNK = 1 << 17


class Foreign(Exception):
    """The file is HDF5, but not a project."""


class Newer(Exception):
    """The file has a later format."""


def create(file: h5py.File) -> None:
    # First, so that it lies in the first page, where other programs look to see whether anything has changed.
    file.attrs["revision"] = np.int64(0)
    file.attrs.update(format=np.bytes_(FORMAT), version=VERSION, next_token=1, next_run=1)
    for kind in SAMPLE_TYPES:
        file.create_dataset(f"audio/{kind}", (0,), kind, maxshape=(None,), chunks=(_CHUNK,), fill_time="never")
    file.create_group("tokens")
    file.create_group("runs")
    write_json(file, "speakers", b"[]")
    write_json(file, "settings", b"{}")


def write_catalogue(file: h5py.File, old: Catalogue, new: Catalogue) -> None:
    """All of `new` that differs from `old`, but for tokens."""
    file.attrs.modify("revision", secrets.randbits(63))
    file.attrs.modify("next_token", new.next_token)
    file.attrs.modify("next_run", new.next_run)
    if new.noted != old.noted:
        write_json(file, "speakers", to_json(list(new.noted.values())))
    if (settings := to_json(new.settings)) != to_json(old.settings):  # as text, since True == 1
        write_json(file, "settings", settings)
    for id in old.runs.keys() - new.runs.keys():
        del file[f"runs/{id}"]
    for id, run in new.runs.items():
        if run is not old.runs.get(id):
            write_json(file, f"runs/{id}/info", to_json(run))


def pages_of(token_ids: Iterable[int]) -> list[int]:
    return sorted({id // TOKENS_PER_PAGE for id in token_ids})


def write_page(file: h5py.File, catalogue: Catalogue, page: int) -> None:
    ids = range(page * TOKENS_PER_PAGE, (page + 1) * TOKENS_PER_PAGE)
    write_json(file, f"tokens/{page:06}", to_json([catalogue.entries[id] for id in ids if id in catalogue.entries]))


def read_catalogue(file: h5py.File) -> Catalogue:
    version = attribute(file, "version")
    if attribute(file, "format") != FORMAT or not isinstance(version, int):
        raise Foreign
    if version > VERSION:
        raise Newer(version)
    refuse_links(file)
    catalogue = Catalogue(
        noted={speaker.name: speaker for speaker in read_json(file, "speakers", list[Speaker])},
        settings=read_json(file, "settings", dict[str, Setting]),
        next_token=int(attribute(file, "next_token")),
        next_run=int(attribute(file, "next_run")),
    )
    for name in sorted(file["runs"], key=int):
        run = read_json(file, f"runs/{name}/info", RunInfo)
        if name != str(run.id) or run.id >= catalogue.next_run:
            raise Damaged(f"run {name} has a wrong number")
        catalogue.runs[run.id] = run
    sizes = {kind: len(_audio(file, kind)) for kind in SAMPLE_TYPES}
    for name in file["tokens"]:
        page = int(name)
        for entry in read_json(file, f"tokens/{name}", list[Entry]):
            token = entry.token
            if not (name == f"{token.id // TOKENS_PER_PAGE:06}" and 0 < token.id < catalogue.next_token):
                raise Damaged(f"token {token.id} is misplaced on page {page}")
            if token.rate <= 0 or not 0 <= entry.offset <= entry.offset + token.length <= sizes[entry.sample_type]:
                raise Damaged(f"token {token.id} has no audio")
            catalogue.entries[token.id] = entry
    if sum(token.length for token in catalogue.tokens) > sum(sizes.values()):
        raise Damaged("its tokens claim more audio than there is")
    return catalogue


def _audio(file: h5py.File, kind: SampleType) -> h5py.Dataset:
    found = dataset(file, f"audio/{kind}")
    if found.dtype != kind or found.chunks != (_CHUNK,):
        raise Damaged(f"{found.name} has the wrong form")
    return found


def audio_end(file: h5py.File) -> dict[SampleType, int]:
    return {kind: len(file[f"audio/{kind}"]) for kind in SAMPLE_TYPES}


def append_audio(file: h5py.File, kind: SampleType, samples: Array) -> None:
    target = file[f"audio/{kind}"]
    end = len(target)
    target.resize((end + len(samples),))
    target[end:] = samples


def read_audio(file: h5py.File, spans: Sequence[tuple[SampleType, int, int]]) -> list[Array]:
    """The samples of each (type, start, stop). Spans that follow one another are fetched in one piece."""
    sources = {kind: file[f"audio/{kind}"] for kind in {span[0] for span in spans}}
    pieces: list[Array] = []
    first = 0
    for index, (kind, _, stop) in enumerate(spans):
        if index + 1 == len(spans) or spans[index + 1][:2] != (kind, stop):
            base = spans[first][1]
            block = sources[kind][base:stop]
            pieces += [block[begin - base : end - base] for _, begin, end in spans[first : index + 1]]
            first = index + 1
    return pieces


def run_array_names(file: h5py.File, id: int) -> list[str]:
    names: list[str] = []
    if arrays := file.get(f"runs/{id}/arrays"):
        arrays.visititems(lambda name, item: None if isinstance(item, h5py.Group) else names.append(name))
    if sum(dataset(arrays, name).nbytes for name in names) > file.id.get_filesize():
        raise Damaged(f"run {id} claims to be larger than the file")
    return names


def read_run(file: h5py.File, id: int) -> tuple[dict[str, Any], dict[str, Array]]:
    details = read_json(file, f"runs/{id}/details", dict[str, Any])
    return details, {name: read_array(file, f"runs/{id}/arrays/{name}") for name in run_array_names(file, id)}
