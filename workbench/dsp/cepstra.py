"""Mel filter banks and cepstra (Chen 1997, §6.4)."""

from functools import lru_cache

import numpy as np

from workbench.core.arrays import Array, Floats
from workbench.core.kernel import kernel

POWER_FLOOR = 1e-12  # keeps the logarithm of digital silence finite


def hz_to_mel(hz: Floats | float) -> Floats:
    return np.asarray(2595 * np.log10(1 + hz / 700))


def mel_to_hz(mel: Floats | float) -> Floats:
    return np.asarray(700 * (10 ** (mel / 2595) - 1))


def mel_edges(filters: int, low_hz: float, high_hz: float) -> Floats:
    """`filters` + 2 frequencies: filter j rises from edge j, peaks at edge j + 1 and ends at edge j + 2."""
    return mel_to_hz(np.linspace(hz_to_mel(low_hz), hz_to_mel(high_hz), filters + 2))


@lru_cache(maxsize=32)
def mel_filter_bank(rate: float, fft_size: int, filters: int, low_hz: float, high_hz: float) -> Floats:
    """Triangles of height 1 on the mel scale, (fft_size / 2 + 1, filters)."""
    low, high = hz_to_mel(low_hz), hz_to_mel(high_hz)
    position = (hz_to_mel(np.fft.rfftfreq(fft_size, 1 / rate)) - low) / (high - low) * (filters + 1)
    return np.asarray(np.maximum(0, 1 - np.abs(position[:, None] - np.arange(1, filters + 1))), np.float32)


def _scaled_spectra(frames: Floats) -> Array:
    """The DFT over its length: only a scaled transform stays in single precision in NumPy, and that is quicker."""
    return np.fft.rfft(frames, norm="forward")


def power_spectra(frames: Floats) -> Floats:
    """|DFT|² of each row."""
    spectra = _scaled_spectra(frames)
    return np.asarray((spectra.real**2 + spectra.imag**2) * frames.shape[-1] ** 2)


@kernel
def _log_filter_powers(spectra: Floats, bank: Floats, scale: float) -> Floats:
    """`spectra` has real and imaginary parts side by side."""
    bins, filters = bank.shape
    gains, spans = np.zeros((filters, 2 * bins), np.float32), np.zeros((filters, 2), np.int64)
    for j in range(filters):
        for k in range(bins):
            if bank[k, j] > 0:
                gains[j, 2 * k] = gains[j, 2 * k + 1] = bank[k, j] * scale
                spans[j, 0] = spans[j, 0] if spans[j, 1] else 2 * k
                spans[j, 1] = 2 * k + 2
    logs = np.empty((len(spectra), filters), np.float32)
    for frame in range(len(spectra)):
        for j in range(filters):
            power = np.float32(POWER_FLOOR)
            for n in range(np.uint64(spans[j, 0]), np.uint64(spans[j, 1])):  # unsigned, or it would not vectorise
                power += gains[j, n] * (spectra[frame, n] * spectra[frame, n])
            logs[frame, j] = np.log(power)
    return logs


def log_mel(frames: Floats, bank: Floats) -> Floats:
    """Natural logarithm of each filter's power, (frames, filters)."""
    return _log_filter_powers(_scaled_spectra(frames).view(np.float32), bank, float(frames.shape[-1] ** 2))


@lru_cache(maxsize=32)
def cosines(filters: int, count: int) -> Floats:
    """The cosine transform's basis from order 0, (count, filters)."""
    return np.cos(np.pi * np.outer(np.arange(count), np.arange(filters) + 0.5) / filters).astype(np.float32)


@kernel
def _product(rows: Floats, matrix: Floats) -> Floats:
    """Unlike with BLAS, how a row is rounded cannot depend on the other rows."""
    product = np.zeros((len(rows), matrix.shape[1]), np.float32)
    for row in range(len(rows)):
        for j in range(len(matrix)):
            value = rows[row, j]
            for i in range(matrix.shape[1]):
                product[row, i] += value * matrix[j, i]
    return product


def mel_to_cepstra(log_powers: Floats, count: int) -> Floats:
    """c₁ … c_count (eq. 6.2); there is no c₀."""
    return _product(log_powers, cosines(log_powers.shape[-1], count + 1)[1:].T.copy())


def deltas(tracks: Floats) -> Floats:
    """Slope per frame of a line through five frames."""
    padded = np.pad(tracks, ((2, 2), (0, 0)), "edge")
    return np.asarray((padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / 10, np.float32)
