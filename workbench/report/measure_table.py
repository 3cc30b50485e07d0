"""The text of the table that `workbench measure` writes."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.text import to_cell
from workbench.corpus.entries import Entry
from workbench.corpus.tokens import Interval
from workbench.dsp.averages import averages, frames_between
from workbench.dsp.frames import STEP_S

Per = Literal["frame", "token", "interval"]
Stretch = tuple[str, Interval]  # with the name of its tier; times are in the file

_COUNTS = ("start_s", "end_s", "speech_frames", "voiced_frames")
_LEADING = {"frame": ("time_s",), "token": _COUNTS, "interval": ("tier", "text", *_COUNTS)}
_ROWS_AT_ONCE = 2000


def _labels(entry: Entry) -> dict[str, str]:
    return entry.labels | ({"channel": str(entry.channel)} if entry.channel else {})


class MeasureTable:
    """A row is the source, its place in the file, the measures, and then the labels that any of `entries` has."""

    def __init__(self, per: Per, columns: Sequence[str], entries: Sequence[Entry], separator: str) -> None:
        self._per, self._columns, self._separator = per, columns, separator
        self._label_names = list(dict.fromkeys(name for entry in entries for name in _labels(entry)))
        leading = ["%.4f"] if per == "frame" else ["%.4f", "%.4f", "%d", "%d"]
        self._numbers = separator.join([*leading, *("%.1f" if name.endswith("_hz") else "%.2f" for name in columns)])

    def _cells(self, texts: Sequence[str]) -> str:
        line = io.StringIO()
        csv.writer(line, delimiter=self._separator).writerow(map(to_cell, texts))
        return line.getvalue()

    def header(self) -> str:
        names = ["source", *_LEADING[self._per], *self._columns]
        for name in self._label_names:
            while name in names:
                name = f"label_{name}"
            names.append(name)
        return self._cells(names)

    def _lines(self, entry: Entry, texts: Sequence[str], rows: Sequence[Sequence[float]]) -> str:
        # The csv module would take longer over the numbers than the trackers do.
        before = self._cells([entry.path, *texts]).removesuffix("\r\n") + self._separator
        after = self._cells(["", *(_labels(entry).get(name, "") for name in self._label_names)])
        after = after if self._label_names else "\r\n"
        return "".join(before + (self._numbers % tuple(row)).replace("nan", "") + after for row in rows)

    def frames(self, entry: Entry, start_s: float, tracks: Mapping[str, Floats]) -> Iterator[str]:
        """`start_s` is where in the file the tracks begin."""
        for first in range(0, len(tracks[self._columns[0]]), _ROWS_AT_ONCE):
            values = [tracks[column][first : first + _ROWS_AT_ONCE] for column in self._columns]
            times = start_s + (first + np.arange(len(values[0])) + 0.5) * STEP_S
            yield self._lines(entry, (), np.column_stack([times, *values]).tolist())

    def means(
        self, entry: Entry, start_s: float, tracks: Mapping[str, Floats], stretches: Sequence[Stretch]
    ) -> Iterator[str]:
        for tier, interval in stretches:
            means = averages(tracks, self._columns, frames_between(interval.start - start_s, interval.end - start_s))
            texts = (tier, interval.text) if self._per == "interval" else ()
            yield self._lines(entry, texts, [[interval.start, interval.end, *means]])
