"""Spectra to look at: the DFT, the LPC envelope with its peaks, harmonics and the cepstrum.

A spectrum is a one-sided power density in full scale² per hertz, so it does not depend on the window or the rate.
"""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.dsp.cepstra import power_spectra
from workbench.dsp.lpc import levinson

Shape = Literal["Gaussian", "Hamming", "Hann", "rectangular"]

FLOOR_DB = -200.0  # stands for digital silence; the rounding noise of 24 bits lies over it
_EMPHASIS_FROM_HZ = 150.0
_ENVELOPE_POINTS = 1025


class Spectrum(NamedTuple):
    hz: Floats  # evenly spaced from 0
    power: Floats

    @property
    def db(self) -> Floats:
        return to_db(self.power)

    def up_to(self, top_hz: float) -> "Spectrum":
        count = max(2, int(np.searchsorted(self.hz, top_hz, "right")))
        return Spectrum(self.hz[:count], self.power[:count])


def to_db(power: Floats) -> Floats:
    return np.asarray(10 * np.log10(np.maximum(power, 10 ** (FLOOR_DB / 10))))


@lru_cache(maxsize=16)
def taper(shape: Shape, size: int) -> Floats:
    phase = (np.arange(size) + 0.5) / size - 0.5
    if shape == "Gaussian":
        return np.asarray((np.exp(-48 * phase**2) - np.exp(-12)) / (1 - np.exp(-12)), np.float32)
    pedestal = {"Hamming": 0.54, "Hann": 0.5, "rectangular": 1.0}[shape]
    return np.asarray(pedestal + (1 - pedestal) * np.cos(2 * np.pi * phase), np.float32)


def dft_size(at_least: float) -> int:
    return 1 << (int(np.ceil(at_least)) - 1).bit_length()


def densities(frames: Floats, rate: float, shape: Shape, size: int, bins: slice = slice(None)) -> Floats:
    """Of each frame along the last axis, tapered and padded to `size`."""
    window = taper(shape, frames.shape[-1])
    padded = np.zeros((*frames.shape[:-1], size), np.float32)
    np.multiply(frames, window, out=padded[..., : len(window)])
    return power_spectra(padded)[..., bins] * np.float32(2 / (rate * float(window @ window)))


def mean_spectrum(frames: Floats, rate: float, shape: Shape = "Hamming") -> Spectrum:
    """Padded to twice the frame at least, so that its inverse transform is the frames' autocorrelation."""
    size = dft_size(max(2 * frames.shape[1], rate / 12))
    blocks = np.array_split(frames, 1 + len(frames) * size // 2**20)
    total = sum(densities(block, rate, shape, size).sum(axis=0, dtype=np.float64) for block in blocks)
    return Spectrum(np.fft.rfftfreq(size, 1 / rate), np.asarray(total) / len(frames))


def usual_order(top_hz: float) -> int:
    """Two poles for each kilohertz, and two for the source."""
    return 2 * round(top_hz / 1000) + 2


def lpc_envelope(spectrum: Spectrum, order: int, *, emphasis: bool = True) -> tuple[Spectrum, Ints]:
    """The all-pole model of just this band, as if it were sampled at twice its top; and the places of its peaks.

    With `emphasis`, the model is fitted and its peaks are found after a rise of 6 dB per octave, which is then undone.
    """
    top_hz = spectrum.hz[-1]

    def gain(hz: Floats) -> Floats:
        pole = np.exp(-np.pi * _EMPHASIS_FROM_HZ / top_hz) if emphasis else 0.0
        return np.asarray(1 + pole**2 - 2 * pole * np.cos(np.pi * hz / top_hz))

    correlation = np.fft.irfft(spectrum.power * gain(spectrum.hz))[: min(order + 1, len(spectrum.hz))]
    filters, residuals = levinson(np.ascontiguousarray(correlation[None], np.float64))
    model = residuals[0] / np.abs(np.fft.rfft(filters[0], 2 * (_ENVELOPE_POINTS - 1))) ** 2
    hz = np.linspace(0, top_hz, _ENVELOPE_POINTS)
    peaks = 1 + np.flatnonzero((model[1:-1] > model[:-2]) & (model[1:-1] >= model[2:]))
    return Spectrum(hz, model / gain(hz)), peaks


def harmonics(spectrum: Spectrum, f0_hz: float, count: int) -> Ints:
    """The place of the highest level near each multiple of F0 that the spectrum holds."""
    places = []
    for number in range(1, min(count, int(spectrum.hz[-1] / f0_hz)) + 1):
        reach = max(min(0.1 * number, 0.4) * f0_hz, spectrum.hz[1])
        near = np.flatnonzero(np.abs(spectrum.hz - number * f0_hz) <= reach)
        places.append(near[np.argmax(spectrum.power[near])])
    return np.array(places, int)


def cepstrum(spectrum: Spectrum) -> tuple[Floats, Floats]:
    """Quefrencies in seconds, and the inverse transform of the spectrum in dB."""
    values = np.fft.irfft(spectrum.db)[: len(spectrum.hz)]
    return np.arange(len(values)) / (2 * spectrum.hz[-1]), values
