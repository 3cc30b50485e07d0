"""The columns of a spectrogram, with Praat's meaning of each setting and its defaults."""

import numpy as np
from msgspec import Struct

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.dsp.spectra import FLOOR_DB, Shape, densities, dft_size, to_db

WIDE_BAND_MS, NARROW_BAND_MS = 5.0, 30.0
_FEWEST_ROWS, _MOST_ROWS = 64, 1024
_LARGEST_PADDING = 16384


LIMITS = {
    "low_hz": (0, 96000),
    "high_hz": (100, 96000),
    "window_ms": (1, 200),
    "range_db": (10, 150),
    "emphasis_db": (0, 24),
}


class SpectrogramSettings(Struct, frozen=True, kw_only=True):
    low_hz: float = 0.0
    high_hz: float = 5000.0
    window_ms: float = WIDE_BAND_MS  # a Gaussian window is twice this long
    shape: Shape = "Gaussian"
    range_db: float = 70.0  # under the strongest point in view
    emphasis_db: float = 6.0  # per octave, from 1 kHz

    def __post_init__(self) -> None:
        for name, (low, high) in LIMITS.items():
            if not low <= getattr(self, name) <= high:
                raise WorkbenchError(f"A spectrogram's {name} must be from {low} to {high}.")
        if self.high_hz < self.low_hz + 100:
            raise WorkbenchError("The spectrogram must span 100 Hz at least.")

    def band(self, rate: float) -> tuple[float, float]:
        """The range, as far as a sound at this rate has it."""
        high = min(self.high_hz, rate / 2)
        return self.low_hz if self.low_hz < high else 0.0, high

    def limits(self, strongest_db: float) -> tuple[float, float]:
        """The levels drawn as white and as black. Silence is white."""
        top = max(strongest_db, FLOOR_DB + self.range_db)
        return top - self.range_db, top


class Analyser:
    """Turns frames of `frame_size` samples into levels at the frequencies `hz`."""

    def __init__(self, settings: SpectrogramSettings, rate: int) -> None:
        self.settings, self.rate = settings, rate
        self.frame_size = max(2, round(settings.window_ms / 1000 * rate * (2 if settings.shape == "Gaussian" else 1)))
        low, high = settings.band(rate)
        self._size = dft_size(max(2 * self.frame_size, min(_FEWEST_ROWS * rate / (high - low), _LARGEST_PADDING)))
        spacing = rate / self._size
        first, stop = int(low / spacing), min(int(np.ceil(high / spacing)), self._size // 2) + 1
        self._pooled = -(-(stop - first) // _MOST_ROWS)
        self._bins = slice(first, stop - (stop - first) % self._pooled)
        self.hz: Floats = np.arange(first, self._bins.stop).reshape(-1, self._pooled).mean(axis=1) * spacing
        self.edges_hz = (first - 0.5) * spacing, (self._bins.stop - 0.5) * spacing
        octaves = np.log2(np.maximum(self.hz, spacing / 4) / 1000)
        self._gains = (10 ** (settings.emphasis_db * octaves / 10)).astype(np.float32)

    def levels(self, frames: Floats) -> Floats:
        """From (columns, frames of a column, frame_size) to (len(hz), columns), in dB/Hz after pre-emphasis."""
        power = densities(frames, self.rate, self.settings.shape, self._size, self._bins).mean(axis=1)
        return to_db(power.reshape(len(power), -1, self._pooled).mean(axis=2) * self._gains).T

    def emphasis_at(self, hz: float) -> float:
        return float(np.interp(hz, self.hz, 10 * np.log10(self._gains)))
