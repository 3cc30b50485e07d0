"""Feature sets made from windowed frames: mel cepstra, mel bands and LPC cepstra."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta

from workbench.core.arrays import Floats, Ints, cut_up, joined
from workbench.dsp import cepstra
from workbench.dsp.frames import STEP_S, cut_frames, frame_starts, pre_emphasise
from workbench.dsp.lpc import lpc, lpc_to_cepstra
from workbench.study.features import FeatureSet

Filters = Annotated[int, Meta(ge=2, le=128, title="Filters", description="Triangular, equally spaced in mel.")]
Coefficients = Annotated[int, Meta(ge=1, le=100, title="Coefficients", description="From c1 up; there is no c0.")]

_FRAMES_AT_ONCE = 2048
_LONGEST_OVERHANG_S = 5 * STEP_S  # how far past its sound a needed frame's centre can lie


@cache
def _hamming(size: int) -> Floats:
    return np.hamming(size).astype(np.float32)


class _Windowed(FeatureSet, frozen=True, kw_only=True):
    """A subclass gives `names` and `analyse`, and `finish` if a row depends on the rest of its token."""

    window_ms: Annotated[float, Meta(ge=5, le=100, title="Window (ms)", description="Of a Hamming frame.")] = 25.6
    pre_emphasis: Annotated[
        float, Meta(ge=0, le=1, title="Pre-emphasis", description="The share of the previous sample to subtract.")
    ] = 0.0

    @property
    def window_size(self) -> int:
        return round(self.window_ms / 1000 * self.rate)

    @property
    def frame_width(self) -> int:
        """With the zeros after the window."""
        return self.window_size

    def analyse(self, frames: Floats) -> Floats:
        """A row for each windowed frame."""
        raise NotImplementedError

    def needed_frames(self, kept: Ints) -> Ints:
        return kept

    def finish(self, rows: Floats, kept: Ints) -> Floats:
        """From the rows of the needed frames."""
        return rows

    def analyse_frames(
        self, sounds: Sequence[Floats], numbers: Sequence[Ints], analyse: Callable[[Floats], Floats]
    ) -> list[Floats]:
        """`analyse` of those frames of each sound."""
        if self.pre_emphasis:
            sounds = [pre_emphasise(sound, self.pre_emphasis) for sound in sounds]
        size, counts = self.window_size, list(map(len, numbers))
        gap = size + round(_LONGEST_OVERHANG_S * self.rate)
        whole, firsts = joined(sounds, np.float32, gap), np.cumsum([0, *(len(sound) + gap for sound in sounds[:-1])])
        starts = frame_starts((np.concatenate(numbers) + 0.5) * STEP_S, self.rate, size) + firsts.repeat(counts)
        # The FFT takes frames several at a time, and might round any that are left over differently.
        starts = np.resize(starts, -(-len(starts) // 16) * 16)
        pieces = (starts[first : first + _FRAMES_AT_ONCE] for first in range(0, len(starts), _FRAMES_AT_ONCE))
        rows = np.concatenate([analyse(cut_frames(whole, each, _hamming(size), self.frame_width)) for each in pieces])
        return cut_up(rows, counts)

    def compute(self, samples: Floats, kept: Ints) -> Floats:
        return self.compute_many([samples], [kept])[0]

    def compute_many(self, sounds: Sequence[Floats], kept: Sequence[Ints]) -> list[Floats]:
        rows = self.analyse_frames(sounds, list(map(self.needed_frames, kept)), self.analyse)
        return list(map(self.finish, rows, kept))


class MelFiltered(_Windowed, frozen=True, kw_only=True):
    """What the feature sets on a mel filter bank share."""

    widest: ClassVar[float] = 0.5  # of the rate: the upper edge where none is given

    filters: Filters = 20
    low_hz: Annotated[float, Meta(ge=0, le=24000, title="Lower edge (Hz)", description="Of the filter bank.")] = 0.0
    high_hz: Annotated[
        float, Meta(ge=0, le=48000, title="Upper edge (Hz)", description="Of the filter bank; 0 follows the rate.")
    ] = 0.0
    fft_size: Annotated[
        int, Meta(ge=64, le=16384, title="DFT size", description="It grows to hold the window if need be.")
    ] = 512

    def __post_init__(self) -> None:
        if self.low_hz >= self.band[1]:
            raise ValueError(f"low_hz must lie under the upper edge of {self.band[1]:g} Hz")

    @property
    def band(self) -> tuple[float, float]:
        return self.low_hz, min(self.high_hz or self.widest * self.rate, self.rate / 2)

    @property
    def frame_width(self) -> int:
        return max(self.fft_size, 1 << (self.window_size - 1).bit_length())

    def log_filter_outputs(self, frames: Floats) -> Floats:
        return cepstra.log_mel(frames, cepstra.mel_filter_bank(self.rate, self.frame_width, self.filters, *self.band))

    def log_mel(self, samples: Floats, kept: Ints) -> Floats:
        return self.analyse_frames([samples], [kept], self.log_filter_outputs)[0]


class MFCC(MelFiltered, frozen=True, kw_only=True, tag="mfcc"):
    """Mel-frequency cepstra"""

    coefficients: Coefficients = 15
    subtract_mean: Annotated[
        bool, Meta(title="Subtract mean", description="Remove each token's mean, and with it the microphone's colour.")
    ] = False
    deltas: Annotated[int, Meta(ge=0, le=2, title="Deltas", description="1 adds slopes, 2 accelerations too.")] = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.coefficients >= self.filters:
            raise ValueError(f"{self.filters} filters give at most {self.filters - 1} coefficients")

    def names(self) -> list[str]:
        return [f"{'d' * order}c{i + 1}" for order in range(1 + self.deltas) for i in range(self.coefficients)]

    def analyse(self, frames: Floats) -> Floats:
        return cepstra.mel_to_cepstra(self.log_filter_outputs(frames), self.coefficients)

    def needed_frames(self, kept: Ints) -> Ints:
        """Slopes need the neighbours of the kept frames too."""
        reach = 2 * self.deltas
        return np.arange(max(0, kept[0] - reach), kept[-1] + reach + 1) if reach else kept

    def finish(self, rows: Floats, kept: Ints) -> Floats:
        columns = rows
        if self.deltas:
            orders = [rows]
            for _ in range(self.deltas):
                orders.append(cepstra.deltas(orders[-1]))
            columns = np.hstack(orders)[kept - self.needed_frames(kept)[0]]
        if self.subtract_mean:
            columns[:, : self.coefficients] -= columns[:, : self.coefficients].mean(axis=0)
        return columns


class MelBands(MelFiltered, frozen=True, kw_only=True, tag="mel"):
    """Log mel bands"""

    part_title: ClassVar[str] = "Band (Hz)"
    widest: ClassVar[float] = 0.46  # resampling empties the bands above, so they would tell a file's rate

    filters: Filters = 32
    group: Annotated[
        int,
        Meta(ge=1, le=64, title="Group", description="Neighbours stand in for each other, so this many go together."),
    ] = 4

    def _edges(self) -> Floats:
        return cepstra.mel_edges(self.filters, *self.band)

    def names(self) -> list[str]:
        return [f"{centre:.0f}" for centre in self._edges()[1:-1]]

    def parts(self) -> tuple[list[str], Ints]:
        edges = np.append(np.arange(0, self.filters, self.group), self.filters)
        crossings = ((self._edges()[:-1] + self._edges()[1:]) / 2)[edges]
        return [f"{low:.0f}–{high:.0f}" for low, high in pairwise(crossings)], edges

    def analyse(self, frames: Floats) -> Floats:
        return self.log_filter_outputs(frames)

    def finish(self, rows: Floats, kept: Ints) -> Floats:
        # One constant for the token removes the microphone's gain. A frame's own mean would leak each band into all.
        return np.asarray(rows - rows.mean(), np.float32)


class LPCC(_Windowed, frozen=True, kw_only=True, tag="lpcc"):
    """LPC cepstra"""

    order: Annotated[int, Meta(ge=2, le=64, title="Order", description="Of the all-pole model.")] = 14
    coefficients: Coefficients = 15

    def names(self) -> list[str]:
        return [f"c{i + 1}" for i in range(self.coefficients)]

    def analyse(self, frames: Floats) -> Floats:
        return lpc_to_cepstra(lpc(frames, self.order)[0], self.coefficients)
