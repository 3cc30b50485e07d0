"""Kaldi data folders: `wav.scp`, with `utt2spk`, `spk2gender`, `segments` and `text` where they exist."""

import re
from collections.abc import Iterator
from pathlib import Path

from workbench.audio.channels import parse_channel
from workbench.core.errors import WorkbenchError
from workbench.core.sequences import grouped
from workbench.corpus.entries import Entry, Remark, check_count, parse_stretch
from workbench.corpus.folders import Disk, in_natural_order
from workbench.corpus.labels import clean, standard_value
from workbench.corpus.text_files import read_text


def _table(path: Path) -> dict[str, str]:
    """The first word of each line, and the rest."""
    table: dict[str, str] = {}
    for line in re.split(r"[\r\n]+", read_text(path)) if path.is_file() else ():
        key, value = [*str(line).strip().split(None, 1), "", ""][:2]
        if key and table.setdefault(key, value) != value:
            raise WorkbenchError(f"{path.name} has two lines for {key}")
    return table


class _Folder:
    def __init__(self, listing: Path, disk: Disk) -> None:
        self._folder, self._disk = listing.parent, disk
        self._recordings = _table(listing)
        self._speakers, self._sexes, self._segments, self._texts, self._channels = (
            _table(self._folder / name)
            for name in ("utt2spk", "spk2gender", "segments", "text", "reco2file_and_channel")
        )
        check_count(len(self._segments or self._recordings))
        self._text_label = "word" if all(len(text.split()) <= 1 for text in self._texts.values()) else "text"
        self.utterances = in_natural_order(self._segments or self._recordings.keys() | self._speakers.keys())

    def _file(self, recording: str) -> str:
        written = self._recordings.get(recording)
        if not written:
            raise WorkbenchError(f"wav.scp names no file for {recording}")
        if written.endswith("|") or written.startswith("|"):
            raise WorkbenchError("wav.scp gives a command, and commands are never run; write the file's plain path")
        # Kaldi counts from where the recipe runs, which is usually two folders up.
        paths = []
        for folder in (self._folder, *self._folder.parents[:3], Path.cwd()):
            paths.append(self._disk.locate(written, str(folder)))
            if Path(paths[-1]).exists():
                return paths[-1]
        return paths[0]

    def entry(self, utterance: str) -> Entry:
        recording, start, end, *_ = *self._segments.get(utterance, utterance).split(), "", "", ""
        speaker = self._speakers.get(utterance, "")
        if self._speakers and not speaker:
            raise WorkbenchError("utt2spk names no speaker for it")
        labels = {
            "speaker": clean(speaker),
            "sex": standard_value("sex", self._sexes.get(speaker, "")),
            self._text_label: clean(self._texts.get(utterance, "")),
            "utterance": clean(utterance),
        }
        channel = parse_channel("".join(self._channels.get(recording, "").split()[1:2]))
        given = {name: value for name, value in labels.items() if value}
        return Entry(self._file(recording), given, channel, *parse_stretch(start, end))


def read_kaldi(listing: str, disk: Disk | None = None) -> Iterator[Entry | Remark]:
    """The utterances of the folder that holds `listing`, its `wav.scp`; those of one recording in order of time."""
    folder = _Folder(Path(listing), disk or Disk())
    entries = []
    for utterance in folder.utterances:
        try:
            entries.append(folder.entry(utterance))
        except WorkbenchError as error:
            yield Remark(listing, f"{utterance}: {error}")
    for of_recording in grouped(entries, lambda entry: entry.path).values():
        yield from sorted(of_recording, key=lambda entry: entry.start_s)
