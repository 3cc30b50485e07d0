"""Every acoustic measure of one block of sound. Each step is done when it is first needed, and once."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.dsp import pitch
from workbench.dsp.cepstra import power_spectra
from workbench.dsp.creak import find_creak
from workbench.dsp.cycles import harmonics_to_noise, perturbation
from workbench.dsp.endpoints import find_speech, intensity
from workbench.dsp.formants import track_formants
from workbench.dsp.frames import SILENCE_DB, cut_frames, frame_starts, frame_times, resample
from workbench.dsp.harmonics import cepstral_peak_prominence, formant_gain, level_near, spectral_slope
from workbench.dsp.measures import BANDWIDTHS, FORMANTS, TrackSettings
from workbench.dsp.periodicity import channel_periodicity

WIDE_RATE = 16000
_SPECTRUM_S = 0.032
_BIN_HZ = 1 / _SPECTRUM_S


class Analysis:
    """`samples` are at 8 or 16 kHz, and hold nothing over `nyquist_hz`."""

    def __init__(self, samples: Floats, rate: int, nyquist_hz: float, settings: TrackSettings) -> None:
        self.samples = samples - np.float32(samples.mean(dtype=np.float64))
        self.rate, self.nyquist_hz, self.settings = rate, nyquist_hz, settings
        self.times = frame_times(len(samples), rate)
        self.levels = intensity(samples, rate)

    @cached_property
    def narrow(self) -> Floats:
        return resample(self.samples, self.rate, pitch.RATE)

    @cached_property
    def wide(self) -> Floats:
        """Single cycles need fine sampling, whatever the band."""
        return resample(self.samples, self.rate, WIDE_RATE)

    @cached_property
    def _pitches(self) -> Floats:
        floor, ceiling = self.settings.pitch_floor_hz, self.settings.pitch_ceiling_hz
        f0 = pitch.track_pitch(self.narrow, self.times, floor_hz=floor, ceiling_hz=ceiling)
        return np.where(self.levels > SILENCE_DB, f0, np.nan)

    @property
    def f0(self) -> Floats:
        return np.asarray(self._pitches[0])

    @cached_property
    def sounding(self) -> Ints:
        return np.flatnonzero(find_speech(self.levels) | (self.f0 > 0))

    def where_sounding(self, values: Floats) -> Floats:
        spread = np.full((len(self.times), *values.shape[1:]), np.nan, np.float32)
        spread[self.sounding] = values
        return spread

    @cached_property
    def powers(self) -> Floats:
        """The spectra of the sounding frames."""
        size = round(_SPECTRUM_S * self.rate)
        starts, window = frame_starts(self.times[self.sounding], self.rate, size), np.hanning(size).astype(np.float32)
        return power_spectra(cut_frames(self.samples, starts, window, size))[:, : int(self.nyquist_hz / _BIN_HZ) + 1]

    @cached_property
    def resonances(self) -> Floats:
        """(frames, 8): F1 to F4, then B1 to B4."""
        ceiling = self.settings.formant_ceiling_hz
        found = track_formants(self.powers, _BIN_HZ, self.sounding, self.f0[self.sounding], ceiling_hz=ceiling)
        return self.where_sounding(np.hstack(list(found)))

    @cached_property
    def channels(self) -> Floats:
        """The power of each frame and channel, then its periodic share."""
        return channel_periodicity(self.samples, self.rate, self._pitches[1], self.nyquist_hz)

    def energy(self, shares: Floats) -> Floats:
        powers = self.channels[0].sum(1)
        return np.asarray(10 * np.log10(np.clip((self.channels[0] * shares).sum(1), 0, powers) + 1e-30))

    def level(self, hz: Floats) -> Floats:
        return level_near(self.samples, self.rate, self.times, self.f0, hz)

    @cached_property
    def harmonics(self) -> tuple[Floats, Floats]:
        return self.level(self.f0), self.level(2 * self.f0)

    def corrected(self, number: int) -> Floats:
        gains = (formant_gain(number * self.f0, self.resonances[:, k], self.f0, WIDE_RATE) for k in (0, 1))
        return self.harmonics[number - 1] - sum(gains)

    def nasality(self) -> Floats:
        """A1-P0; undefined where F1's harmonic is the nasal peak's, or under it."""
        h1, h2 = self.harmonics
        second = (h2 > h1) & (2 * self.f0 <= 350)
        number = np.rint(self.resonances[:, 0] / self.f0)
        return np.where(number > 1 + second, self.level(number * self.f0) - np.where(second, h2, h1), np.nan)

    @cached_property
    def perturbation(self) -> Floats:
        return perturbation(self.wide, WIDE_RATE, self.times, self.f0)


def _resonance(column: int) -> Callable[[Analysis], Floats]:
    return lambda block: block.resonances[:, column]


# Energies are relative to full scale here. The last two have a column for each channel.
TRACKERS: dict[str, Callable[[Analysis], Floats]] = {
    "f0_hz": lambda block: block.f0,
    **{name: _resonance(column) for column, name in enumerate(FORMANTS + BANDWIDTHS)},
    "periodic_db": lambda block: block.energy(block.channels[1]),
    "aperiodic_db": lambda block: block.energy(1 - block.channels[1]),
    "slope_db_per_khz": lambda block: block.where_sounding(spectral_slope(block.powers, _BIN_HZ)),
    "h1_h2_db": lambda block: block.harmonics[0] - block.harmonics[1],
    "intensity_db": lambda block: block.levels,
    "h1_h2_corrected_db": lambda block: block.corrected(1) - block.corrected(2),
    "cpp_db": lambda block: cepstral_peak_prominence(block.samples, block.rate, block.times, block.f0),
    "hnr_db": lambda block: harmonics_to_noise(block.wide, WIDE_RATE, block.times, block.f0),
    "jitter_percent": lambda block: block.perturbation[0],
    "shimmer_percent": lambda block: block.perturbation[1],
    "creak": lambda block: block.where_sounding(find_creak(block.samples, block.rate, block.f0)[block.sounding]),
    "a1_p0_db": Analysis.nasality,
    "channel_power": lambda block: block.channels[0],
    "channel_share": lambda block: np.maximum(block.channels[1], 0),
}
