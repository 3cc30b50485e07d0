"""Periodic and aperiodic energy in the channels of an auditory filter bank, in the style of the APP detector.

A channel is periodic so far as it repeats after one pitch period: its waveform or, where it holds several harmonics,
its envelope. The filters are applied to the spectrum of each half second, so they have no delay, and each channel
comes back shifted down to 0 Hz, where 2,000 complex samples a second are enough.
"""

from functools import lru_cache

import numpy as np

from workbench.core.arrays import Array, Floats, Ints
from workbench.core.kernel import kernel
from workbench.dsp.frames import cut_frames

CHANNELS = 60
_RATE = 2000
_SEGMENT, _MARGIN, _STEP, _WINDOW = 1024, 112, 20, 40  # in samples at _RATE
_FRAMES = (_SEGMENT - 2 * _MARGIN) // _STEP
_BIN_HZ = _RATE / _SEGMENT
_ENVELOPE_FROM_HZ = 1000
_ENVELOPE_CHANCE = 0.5  # the envelope of noise correlates this well now and then


def channel_centres(nyquist_hz: float) -> Floats:
    """Evenly spaced in ERB number, from 100 Hz to just under the Nyquist frequency."""
    low, high = np.log(1 + 0.00437 * np.array([100, 0.95 * nyquist_hz]))
    return np.asarray(np.rint(np.expm1(np.linspace(low, high, CHANNELS)) / 0.00437 / _BIN_HZ) * _BIN_HZ)


@lru_cache(maxsize=8)
def _filter_bank(size: int, nyquist_hz: float) -> tuple[Ints, Floats, Floats]:
    """Each channel's bins and gains, (_SEGMENT, CHANNELS), and its centre. Together they keep the sound's power."""
    centres = channel_centres(nyquist_hz)
    offsets = np.arange(_SEGMENT) - _SEGMENT // 2
    bins = np.rint(centres / _BIN_HZ).astype(np.int64)[:, None] + np.fft.ifftshift(offsets)
    widths = 1.019 * 24.7 * (1 + 0.00437 * centres[:, None])
    inside = (bins > 0) & (bins <= size // 2)
    gains = inside * (1 + ((bins * _BIN_HZ - centres[:, None]) / widths) ** 2) ** -2.0  # a fourth-order gammatone's
    bins = bins * inside
    together = np.bincount(bins.ravel(), gains.ravel() ** 2)
    gains *= np.sqrt(2 / np.maximum(together, 0.5)[bins]) * _SEGMENT
    return bins.T.copy(), gains.T.astype(np.float32, order="C"), centres


@kernel
def _filtered(spectrum: Array, bins: Ints, gains: Floats, channels: Array) -> None:
    for n in range(_SEGMENT):
        for c in range(CHANNELS):
            channels[n, c] = spectrum[bins[n, c]] * gains[n, c]


@kernel
def _shares(signals: Floats, centre: int, f0_hz: float, centres_hz: Floats, shares: Floats) -> None:
    """Compare a window with the one a period later. `signals` is (samples, 3, CHANNELS): real, imaginary, envelope."""
    lag, part = int(_RATE / f0_hz), np.float32(_RATE / f0_hz % 1)
    first = centre - (_WINDOW + lag) // 2
    sums, later = np.zeros((8, CHANNELS), np.float32), np.empty((3, CHANNELS), np.float32)
    for n in range(first, first + _WINDOW):
        now, before, after = signals[n], signals[n + lag], signals[n + lag + 1]
        for k in range(3):
            for c in range(CHANNELS):
                later[k, c] = before[k, c] + part * (after[k, c] - before[k, c])
        for c in range(CHANNELS):
            sums[0, c] += later[0, c] * now[0, c] + later[1, c] * now[1, c]
            sums[1, c] += later[1, c] * now[0, c] - later[0, c] * now[1, c]
            sums[2, c] += later[0, c] * later[0, c] + later[1, c] * later[1, c]
        for c in range(CHANNELS):
            sums[3, c] += now[2, c]
            sums[4, c] += later[2, c]
            sums[5, c] += now[2, c] * now[2, c]
            sums[6, c] += later[2, c] * later[2, c]
            sums[7, c] += now[2, c] * later[2, c]
    for c in range(CHANNELS):
        turn = np.float32(2 * np.pi * centres_hz[c] / f0_hz)  # undoes the shift down to 0 Hz
        share = (sums[0, c] * np.cos(turn) - sums[1, c] * np.sin(turn)) / np.sqrt(1.0 * sums[2, c] * sums[5, c] + 1e-40)
        if centres_hz[c] > _ENVELOPE_FROM_HZ:
            spread = (sums[5, c] - sums[3, c] ** 2 / _WINDOW) * (sums[6, c] - sums[4, c] ** 2 / _WINDOW)
            likeness = (sums[7, c] - sums[3, c] * sums[4, c] / _WINDOW) / np.sqrt(max(spread, 1e-40))
            if likeness > _ENVELOPE_CHANCE:
                share = max(share, (likeness - _ENVELOPE_CHANCE) / (1 - _ENVELOPE_CHANCE))
        shares[c] = min(share, 1.0)


@kernel
def _describe(
    channels: Array, centres_hz: Floats, f0_hz: Floats, signals: Floats, powers: Floats, shares: Floats
) -> None:
    for n in range(_SEGMENT):
        for c in range(CHANNELS):
            real, imag = channels[n, c].real, channels[n, c].imag
            signals[n, 0, c], signals[n, 1, c], signals[n, 2, c] = real, imag, np.sqrt(real * real + imag * imag)
    for frame in range(len(f0_hz)):
        centre = _MARGIN + frame * _STEP + _STEP // 2
        for n in range(centre - _WINDOW // 2, centre + _WINDOW // 2):
            for c in range(CHANNELS):
                powers[frame, c] += signals[n, 2, c] * signals[n, 2, c] * np.float32(1 / _WINDOW)
        if f0_hz[frame] > 0:
            _shares(signals, centre, float(f0_hz[frame]), centres_hz, shares[frame])


def channel_periodicity(samples: Floats, rate: int, f0_hz: Floats, nyquist_hz: float) -> Floats:
    """Each channel's power, and the share of it that is periodic: (2, frames, CHANNELS). `rate` is 8 or 16 kHz.

    In noise a share is as often under 0 as over it, so that chance cancels in a sum over channels.
    """
    scale = rate // _RATE
    window = np.ones(_SEGMENT * scale, np.float32)
    fade = np.sin(np.linspace(0, np.pi / 2, 16 * scale)) ** 2
    window[: len(fade)], window[-len(fade) :] = fade, fade[::-1]
    bins, gains, centres = _filter_bank(len(window), nyquist_hz)
    firsts = np.arange(0, len(f0_hz), _FRAMES)
    spectra = np.fft.rfft(cut_frames(samples, (firsts * _STEP - _MARGIN) * scale, window, len(window)), norm="forward")
    found = np.zeros((2, len(f0_hz), CHANNELS), np.float32)
    # Fresh memory for each segment would cost more than the transforms.
    channels: Array = np.empty((_SEGMENT, CHANNELS), np.complex64)
    signals = np.empty((_SEGMENT, 3, CHANNELS), np.float32)
    for first, spectrum in zip(firsts, spectra, strict=True):
        frames = slice(first, first + _FRAMES)
        _filtered(spectrum, bins, gains, channels)
        np.fft.ifft(channels, axis=0, out=channels)
        _describe(channels, centres, f0_hz[frames], signals, found[0, frames], found[1, frames])
    return found
