"""Changes to frames of log mel bands that imitate other microphones, rooms and speakers.

They work in place on (rows, neighbours, bands), and treat a row's neighbours alike.
"""

from functools import lru_cache

import numpy as np

from workbench.core.arrays import Floats
from workbench.dsp.cepstra import cosines

NEPERS_PER_DB = float(np.log(10) / 10)
_RIPPLES, _SMOOTH_RIPPLES = 10, 12


def smooth_part(spectra: Floats) -> Floats:
    """Of each row: as much as a microphone could account for. Finer detail, such as harmonics, is the voice's."""
    bands = spectra.shape[1]
    ripples = cosines(bands, min(bands, _SMOOTH_RIPPLES))
    return np.asarray((spectra @ ripples.T / (ripples**2).sum(axis=1)) @ ripples)


def _curves(count: int, bands: int, deviation: float, random: np.random.Generator) -> Floats:
    """Smooth and random, (count, 1, bands)."""
    heights = random.standard_normal((count, _RIPPLES), np.float32) * (deviation / ((_RIPPLES + 1) / 2) ** 0.5)
    return np.asarray(heights @ cosines(bands, _RIPPLES))[:, None]


def colour(frames: Floats, deviation_db: float, random: np.random.Generator) -> None:
    frames += _curves(len(frames), frames.shape[2], deviation_db * NEPERS_PER_DB, random)


@lru_cache(maxsize=8)
def _stretching(bands: int, factor: float) -> Floats:
    places = np.arange(bands)
    return np.array([np.interp(places / factor, places, band) for band in np.eye(bands)], np.float32)


def stretch(frames: Floats, factor: float) -> None:
    """Along the bands, which moves pitch and formants as in a smaller or larger speaker."""
    frames[:] = (frames.reshape(-1, frames.shape[2]) @ _stretching(frames.shape[2], factor)).reshape(frames.shape)


def add_noise(frames: Floats, usual: Floats, random: np.random.Generator) -> None:
    """Noise of roughly the `usual` spectrum, up to 22 dB under it."""
    noise = (
        usual + _curves(len(frames), frames.shape[2], 0.9, random) - 5 * random.random((len(frames), 1, 1), np.float32)
    )
    _mix(frames, noise + 1.7 * (random.random(frames.shape, np.float32) - 0.5))


def add_background(frames: Floats, quiet: Floats, random: np.random.Generator) -> None:
    """One of the `quiet` frames, from 2 dB stronger to 9 dB weaker: anybody might speak in anybody's room."""
    gains = 0.5 - 2.5 * random.random((len(frames), 1, 1), np.float32)
    _mix(frames, quiet[random.integers(len(quiet), size=(len(frames), 1))] + gains)


def _mix(frames: Floats, noise: Floats) -> None:
    # np.logaddexp gives the same, several times slower.
    frames[:] = np.maximum(frames, noise) + np.log1p(np.exp(-np.abs(frames - noise)))
