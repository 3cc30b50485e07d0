"""Measures of the spectrum's shape: slope, the levels of harmonics as in VoiceSauce, and cepstral peak prominence."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.kernel import kernel
from workbench.dsp.cepstra import POWER_FLOOR, power_spectra
from workbench.dsp.frames import cut_frames, frame_starts

SLOPE_BAND_HZ = (100, 3400)
_PROBES = 16

# Hawks and Miller's polynomials for a man's bandwidths, under and over 500 Hz, lowest power first.
_LOW_BANDWIDTHS = (165.327516, -0.673636734, 1.80874446e-3, -4.52201682e-6, 7.49514e-9, -4.70219241e-12)
_HIGH_BANDWIDTHS = (15.8146139, 8.10159009e-2, -9.79728215e-5, 5.28725064e-8, -1.07099364e-11, 7.91528509e-16)


def spectral_slope(powers: Floats, bin_hz: float) -> Floats:
    """Of the least-squares line through each dB spectrum over SLOPE_BAND_HZ, in dB per kHz."""
    bins = np.arange(np.ceil(SLOPE_BAND_HZ[0] / bin_hz), SLOPE_BAND_HZ[1] / bin_hz).astype(int)
    khz = ((bins - bins.mean()) * bin_hz / 1000).astype(np.float32)
    return np.asarray(10 * np.log10(powers[:, bins] + POWER_FLOOR) @ khz / (khz @ khz))


@kernel
def _peak_amplitudes(samples: Floats, centres: Floats, periods: Floats, angles: Floats) -> Floats:
    """Goertzel's recursion at _PROBES frequencies at once."""
    amplitudes = np.full(len(centres), np.nan)
    twice_cosine, last, earlier = np.empty(_PROBES), np.empty(_PROBES), np.empty(_PROBES)
    for row in range(len(centres)):
        if not (periods[row] > 0 and 0 < angles[row] < np.pi):
            continue
        size = round(3 * periods[row])
        start = round(centres[row] - size / 2)
        if start < 0 or start + size > len(samples):
            continue
        for k in range(_PROBES):
            twice_cosine[k], last[k], earlier[k] = 2 * np.cos(angles[row] * (0.9 + 0.2 * k / (_PROBES - 1))), 0, 0
        for n in range(start, start + size):
            value = samples[n]
            for k in range(_PROBES):
                last[k], earlier[k] = value - earlier[k] + twice_cosine[k] * last[k], last[k]
        highest = POWER_FLOOR
        for k in range(_PROBES):
            highest = max(highest, last[k] ** 2 + earlier[k] ** 2 - twice_cosine[k] * last[k] * earlier[k])
        amplitudes[row] = 2 * np.sqrt(highest) / size
    return amplitudes


def level_near(samples: Floats, rate: float, times: Floats, f0_hz: Floats, hz: Floats) -> Floats:
    """The highest level within 10% of `hz` in three untapered periods around each time, in dB re a full-scale sine."""
    periods, angles = rate / f0_hz.astype(np.float64), 2 * np.pi / rate * hz.astype(np.float64)
    return np.asarray(20 * np.log10(_peak_amplitudes(samples, times * rate, periods, angles)), np.float32)


def formant_gain(hz: Floats, formant_hz: Floats, f0_hz: Floats, rate: float) -> Floats:
    """What a formant adds to the level at `hz`, in dB (Iseli and Alwan), with Hawks and Miller's bandwidth."""
    formant_hz = formant_hz.astype(np.float64)
    low, high = (np.polyval(terms[::-1], formant_hz) for terms in (_LOW_BANDWIDTHS, _HIGH_BANDWIDTHS))
    radius = np.exp(-np.pi * (1 + 0.25 * (f0_hz - 132) / 88) * np.where(formant_hz < 500, low, high) / rate)

    def distance_db(apart_hz: Floats) -> Floats:
        return np.asarray(10 * np.log10(1 + radius**2 - 2 * radius * np.cos(2 * np.pi * apart_hz / rate)))

    return 2 * distance_db(formant_hz) - distance_db(formant_hz + hz) - distance_db(formant_hz - hz)


def cepstral_peak_prominence(samples: Floats, rate: float, times: Floats, f0_hz: Floats) -> Floats:
    """The cepstral peak at the period, in dB over a line fitted from 1 ms upward, in five Hamming-windowed periods."""
    prominence = np.full(len(times), np.nan, np.float32)
    periods = rate / f0_hz
    sizes = np.maximum(np.ceil(5 * periods / 32), 3) * 32  # frames of one size are transformed together
    for size in np.unique(sizes[f0_hz > 0]).astype(int).tolist():
        rows = np.flatnonzero(sizes == size)
        frames = cut_frames(samples, frame_starts(times[rows], rate, size), np.hamming(size).astype(np.float32), size)
        quefrencies = np.arange(round(min(rate / 1000, periods[rows].min())), size // 2)
        powers = power_spectra(frames)
        cepstra = np.fft.irfft(np.log(powers + 1e-10 * powers.mean(1, keepdims=True) + 1e-30))[:, quefrencies]
        levels, centred = 10 * np.log10(cepstra**2 + POWER_FLOOR), quefrencies - quefrencies.mean()
        over = levels - levels.mean(1, keepdims=True) - np.outer(levels @ centred / (centred @ centred), centred)
        near = np.abs(quefrencies - periods[rows, None]) <= np.maximum(0.1 * periods[rows, None], 1)
        prominence[rows] = np.where(near, over, -np.inf).max(1)
    return prominence
