"""Praat TextGrids, in the long and the short text form."""

import math
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.corpus.text_files import read_text
from workbench.corpus.tokens import Interval, Tier

SUFFIXES = (".TextGrid", ".textgrid", ".Textgrid", ".TEXTGRID")

# Both forms are the same series of quoted texts and free-standing numbers; all else is comment.
_DATUM = re.compile(r'"((?:[^"]++|"")*+)"|![^\n]*|(?<![^\s=])([-+]?(?:\d+[.,]?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?!\S)')


class _Data:
    def __init__(self, text: str) -> None:
        self._text = text
        self._matches = (match for match in _DATUM.finditer(text) if match.lastindex)

    def _next(self, group: int, kind: str) -> str:
        match = next(self._matches, None)
        if match is None:
            raise WorkbenchError("it ends too soon")
        if match[group] is None:
            line = self._text.count("\n", 0, match.start()) + 1
            raise WorkbenchError(f"line {line} has {match[0][:40]} where {kind} should be")
        return match[group]

    def text(self) -> str:
        return self._next(1, "a text").replace('""', '"')

    def number(self) -> float:
        number = float(self._next(2, "a number").replace(",", "."))
        if not math.isfinite(number):
            raise WorkbenchError("it holds an infinite number")
        return number + 0.0  # no negative zero

    def finish(self) -> None:
        if next(self._matches, None):
            raise WorkbenchError("it holds more intervals or tiers than it declares")


def _tier(data: _Data) -> Tier:
    kind, name, _, _, count = data.text(), data.text(), data.number(), data.number(), data.number()
    if kind not in {"IntervalTier", "TextTier"}:
        raise WorkbenchError(f"“{kind}” is no kind of tier")
    intervals = []
    for _ in range(int(count)):
        start = data.number()
        end = data.number() if kind == "IntervalTier" else start
        if end < start:
            raise WorkbenchError(f"the interval at {start:g} s in the tier “{name}” ends before it starts")
        intervals.append(Interval(start, end, data.text()))
    return Tier(name, tuple(intervals), points=kind == "TextTier")


def parse_textgrid(text: str) -> tuple[Tier, ...]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    data = _Data(text)
    if "ooTextFile" not in text[:100] or not data.text() or data.text() != "TextGrid":
        raise WorkbenchError("it is not a TextGrid in text form; in Praat, use “Save as text file”")
    data.number(), data.number()
    if "<absent>" in text and "<exists>" not in text:
        return ()
    tiers = tuple(_tier(data) for _ in range(int(data.number())))
    data.finish()
    return tiers


def read_textgrid(path: str | Path) -> tuple[Tier, ...]:
    """Every tier in order, with its empty intervals too. Names may repeat."""
    text = read_text(path)
    try:
        return parse_textgrid(text)
    except WorkbenchError as error:
        raise WorkbenchError(f"Cannot read {Path(path).name}: {error}") from None


def textgrid_beside(audio_path: str | Path, exists: Callable[[str], bool] = os.path.isfile) -> Path | None:
    stem = os.path.splitext(audio_path)[0]  # noqa: PTH122
    return next((Path(stem + suffix) for suffix in SUFFIXES if exists(stem + suffix)), None)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _without_gaps(intervals: Iterable[Interval], seconds: float) -> Iterator[Interval]:
    """Praat needs a tier's intervals to cover its whole time, each once."""
    reached = 0.0
    for item in sorted(intervals, key=lambda item: item.start):
        if item.start > reached:
            yield Interval(reached, item.start, "")
            reached = item.start
        if item.end > reached:
            yield Interval(reached, item.end, item.text)
            reached = item.end
    if reached < seconds:
        yield Interval(reached, seconds, "")


def format_textgrid(tiers: Iterable[Tier], seconds: float) -> str:
    """The long text form, to be saved as UTF-8."""
    tiers = tuple(tiers)
    end = float(max([seconds, *(item.end for tier in tiers for item in tier.intervals)]))
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", "xmin = 0", f"xmax = {end}"]
    lines += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, tier in enumerate(tiers, 1):
        kind, noun = ("TextTier", "points") if tier.points else ("IntervalTier", "intervals")
        items = tier.intervals if tier.points else tuple(_without_gaps(tier.intervals, end))
        head = [f'class = "{kind}"', f"name = {_quoted(tier.name)}", "xmin = 0", f"xmax = {end}"]
        lines += [f"    item [{number}]:", *(" " * 8 + line for line in [*head, f"{noun}: size = {len(items)}"])]
        for index, item in enumerate(items, 1):
            if tier.points:
                body = [f"number = {item.start}", f"mark = {_quoted(item.text)}"]
            else:
                body = [f"xmin = {item.start}", f"xmax = {item.end}", f"text = {_quoted(item.text)}"]
            lines += [f"        {noun} [{index}]:", *(" " * 12 + line for line in body)]
    return "\n".join(lines) + "\n"
