"""A token's sound, of any length, read only as far as a picture needs it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from workbench.core.arrays import Floats
from workbench.core.progress import Progress
from workbench.core.text import file_name
from workbench.corpus.tokens import Token
from workbench.dsp.frames import frame_starts, resample

Parts = Callable[[list[tuple[int, int]]], list[Floats]]

BLOCK = 256  # samples for each point of the outline
_HELD = 1 << 21  # a sound of no more samples stays in memory
_SCANNED_AT_ONCE = 1 << 19
_WORTH_SKIPPING = 20_000  # samples that take about as long to read as one more request


class Span(NamedTuple):
    """Seconds into a token. A cursor has `start` equal to `end`."""

    start: float
    end: float

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @property
    def centre(self) -> float:
        return (self.start + self.end) / 2

    def __str__(self) -> str:
        return f"{self.start:.3f}–{self.end:.3f} s" if self.seconds else f"{self.start:.3f} s"


def token_name(token: Token) -> str:
    labels = (token.speaker, token.word, token.session and f"session {token.session}")
    return " ".join((" · ".join(filter(None, labels)) or file_name(token.source) or f"token {token.id}").split())


def _extremes(lows: Floats, highs: Floats, size: int) -> Floats:
    starts = np.arange(0, len(lows), size)
    return np.array([np.minimum.reduceat(lows, starts), np.maximum.reduceat(highs, starts)])


def _finite(samples: Floats) -> Floats:
    return samples if np.isfinite(samples).all() else np.nan_to_num(samples, posinf=0, neginf=0)


def _padded(inside: Floats, start: int, stop: int) -> Floats:
    """`inside` is as much of the range as the sound has."""
    if len(inside) == stop - start:
        return inside
    padded = np.zeros(stop - start, np.float32)
    padded[max(0, -start) : max(0, -start) + len(inside)] = inside
    return padded


class Recording:
    """`source` gives the samples from a start to a stop, and `parts` many such, where that is quicker.

    Making one reads nothing; any thread may use it.
    """

    def __init__(self, token: Token, source: Callable[[int, int], Floats], parts: Parts | None = None) -> None:
        self.rate, self.length, self.seconds = token.rate, token.length, token.seconds
        self.outline: Floats | None = None  # the lowest and highest sample of each BLOCK, once scanned
        self._source = source
        self._parts = parts or (lambda ranges: [source(start, stop) for start, stop in ranges])
        self._held: Floats | None = None
        self._mean = 0.0  # once scanned

    @property
    def is_long(self) -> bool:
        return self.length > _HELD

    def read(self, start: int, stop: int) -> Floats:
        """With zeros outside the sound, and for samples that are not numbers."""
        first, last = self._inside(start, stop)
        if not self.is_long and self._held is None:
            self._held = _finite(self._source(0, self.length))
        return _padded(
            _finite(self._source(first, last)) if self._held is None else self._held[first:last], start, stop
        )

    def _inside(self, start: int, stop: int) -> tuple[int, int]:
        return min(max(0, start), self.length), min(max(0, stop), self.length)

    def samples_of(self, span: Span) -> Floats:
        return self.read(round(span.start * self.rate), round(span.end * self.rate))

    def as_studied(self, span: Span, rate: int) -> Floats:
        """The samples as a feature set gets them: less the mean of the whole sound, and at its `rate`."""
        if self.outline is None:
            self.scan()
        start, stop = round(span.start * self.rate), round(span.end * self.rate)
        centred = self.read(*self._inside(start, stop)) - np.float32(self._mean)
        return resample(_padded(centred, start, stop), self.rate, rate)

    def frames(self, times: Floats, size: int) -> Floats:
        """`size` samples around each of (rows, times that lie close together), as (rows, times, size)."""
        starts = frame_starts(times, self.rate, size)
        if not self.is_long or np.ptp(starts) < _WORTH_SKIPPING * min(len(starts), 256):
            first = int(starts.min())
            return np.asarray(sliding_window_view(self.read(first, int(starts.max()) + size), size)[starts - first])
        firsts = starts.min(axis=1, keepdims=True)
        width = int((starts - firsts).max()) + size
        ranges = [(first, first + width) for first in firsts.ravel().tolist()]
        parts = self._parts([self._inside(*each) for each in ranges])
        rows = _finite(np.array([_padded(part, *each) for part, each in zip(parts, ranges, strict=True)]))
        return np.asarray(sliding_window_view(rows, size, axis=1)[np.arange(len(rows))[:, None], starts - firsts])

    def scan(self, progress: Progress | None = None) -> None:
        """Read it all once, for the outline and the mean."""
        parts, total = [], 0.0
        for start in range(0, self.length, _SCANNED_AT_ONCE):
            if progress:
                progress.check()
            samples = self.read(start, min(self.length, start + _SCANNED_AT_ONCE))
            parts.append(_extremes(samples, samples, BLOCK))
            total += float(samples.sum())
        self._mean = total / max(1, self.length)
        self.outline = np.hstack(parts) if parts else np.zeros((2, 1), np.float32)

    def loudest_times(self, edges: Floats) -> Floats:
        """Between each two of these evenly spaced times, at least a BLOCK apart. Needs the outline."""
        assert self.outline is not None
        blocks = edges * self.rate / BLOCK
        inside = blocks[:-1, None].astype(int) + np.arange(max(1, int(blocks[1] - blocks[0])))
        lows, highs = self.outline.take(inside, axis=1, mode="clip")
        return np.asarray((inside[:, 0] + np.argmax(highs - lows, axis=1) + 0.5) * BLOCK / self.rate)

    def waveform(self, span: Span, pixels: int) -> tuple[Floats, Floats]:
        """Times and values: the samples themselves where there is room, else the extremes of each stretch in turn.

        A wide view of a long sound is empty until it has been scanned.
        """
        size = 1 << max(0, int(span.seconds * self.rate / pixels).bit_length() - 1)
        start = max(0, int(span.start * self.rate) - 1) // size * size
        stop = min(self.length, int(span.end * self.rate) + size + 1)
        if size < 4 or stop <= start:
            return (np.arange(start, stop) + 0.5) / self.rate, self.read(start, max(start, stop))
        if size >= BLOCK and self.outline is not None:
            lows, highs = self.outline[:, start // BLOCK : -(-stop // BLOCK)]
            extremes = _extremes(lows, highs, size // BLOCK)
        elif stop - start <= _HELD:
            samples = self.read(start, stop)
            extremes = _extremes(samples, samples, size)
        else:
            extremes = np.empty((2, 0), np.float32)
        return np.repeat(start + (np.arange(extremes.shape[1]) + 0.5) * size, 2) / self.rate, extremes.T.ravel()
