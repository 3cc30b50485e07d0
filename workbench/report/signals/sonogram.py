"""The spectrogram of what is in view, at about the resolution of the screen.

Columns lie on a grid whose step is a power of two, and are kept in tiles. So panning computes only what comes into
view, and zooming nothing until the step changes.
"""

from functools import lru_cache

import numpy as np

from workbench.core.arrays import Floats
from workbench.dsp.spectrogram import Analyser, SpectrogramSettings
from workbench.report.charts import Image
from workbench.report.signals.recording import BLOCK, Recording, Span
from workbench.study.memo import Memo

_TILE = 128  # columns
_MOST_FRAMES = 4  # averaged in a column, so that glottal pulses do not beat against the pixels
_analyser = lru_cache(maxsize=8)(Analyser)


class Sonogram:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._tiles = Memo(20_000_000)

    def image(self, settings: SpectrogramSettings, span: Span, pixels: int, *, colour: bool = False) -> Image:
        """In dB/Hz after pre-emphasis, with one to two columns for each pixel."""
        recording, analyser = self._recording, _analyser(settings, self._recording.rate)
        step = 2.0 ** np.floor(np.log2(max(span.seconds / pixels, settings.window_ms / 16_000)))
        first = max(0, int(span.start / step) - 1)
        stop = max(first + 1, int(np.ceil(min(span.end + step, recording.seconds) / step)))
        tiles = [self._tile(analyser, step, number) for number in range(first // _TILE, (stop - 1) // _TILE + 1)]
        levels = np.hstack(tiles)[:, first % _TILE :][:, : stop - first]
        limits = settings.limits(float(levels.max()))
        return Image(levels, (first * step, stop * step), analyser.edges_hz, limits, "viridis" if colour else "grey")

    def emphasis_at(self, settings: SpectrogramSettings, hz: float) -> float:
        return _analyser(settings, self._recording.rate).emphasis_at(hz)

    def _tile(self, analyser: Analyser, step: float, number: int) -> Floats:
        recording, window = self._recording, analyser.settings.window_ms / 1000
        stretch = min(step, _MOST_FRAMES * window)
        # Where a column stands for much more than it can analyse, it shows the loudest part: no burst goes unseen.
        sparse = step > 2 * stretch and step * recording.rate >= 4 * BLOCK
        if sparse and recording.outline is None and not recording.is_long:
            recording.scan()
        loudest = sparse and recording.outline is not None
        key = analyser.settings, step, number, loudest
        tile: Floats | None = self._tiles.find(key)
        if tile is None:
            edges = (number * _TILE + np.arange(_TILE + 1)) * step
            edges = edges[: max(2, np.searchsorted(edges, recording.seconds) + 1)]
            centres = recording.loudest_times(edges) if loudest else edges[:-1] + step / 2
            count = min(_MOST_FRAMES, int(np.ceil(2 * step / window)))
            times = centres[:, None] + ((np.arange(count) + 0.5) / count - 0.5) * stretch
            tile = analyser.levels(recording.frames(times, analyser.frame_size))
            self._tiles.keep(key, tile)
        return tile
