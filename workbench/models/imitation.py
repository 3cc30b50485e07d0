"""Changes to frames of log mel bands that imitate other microphones, rooms and people.

Each works in place on (rows, neighbours, bands), and treats a row's neighbours alike.
"""

from functools import lru_cache

import numpy as np

from workbench.core.arrays import Floats

NEPERS_PER_DB = float(np.log(10) / 10)
_RIPPLES = 6
_WARP = 0.07
_MEL_SPAN = 2.2  # log(1 + f / 700) at the top of the band, between its values for 4 and 8 kHz


@lru_cache(maxsize=8)
def _ripples(bands: int) -> Floats:
    return np.cos(np.pi * np.outer(np.arange(_RIPPLES), np.arange(bands) + 0.5) / bands).astype(np.float32)


def _curves(count: int, bands: int, deviation: float, random: np.random.Generator) -> Floats:
    """Smooth and random, (count, 1, bands)."""
    heights = random.standard_normal((count, _RIPPLES), np.float32) * (deviation / ((_RIPPLES + 1) / 2) ** 0.5)
    return (heights @ _ripples(bands))[:, None]


def colour(frames: Floats, deviation_db: float, random: np.random.Generator) -> None:
    frames += _curves(len(frames), frames.shape[2], deviation_db * NEPERS_PER_DB, random)


def add_noise(frames: Floats, usual: Floats, random: np.random.Generator) -> None:
    """Noise of roughly the `usual` spectrum, up to 22 dB under it."""
    noise = (
        usual + _curves(len(frames), frames.shape[2], 0.9, random) - 5 * random.random((len(frames), 1, 1), np.float32)
    )
    noise = noise + 1.7 * (random.random(frames.shape, np.float32) - 0.5)
    # np.logaddexp gives the same, several times slower.
    frames[:] = np.maximum(frames, noise) + np.log1p(np.exp(-np.abs(frames - noise)))


@lru_cache(maxsize=8)
def _warping(bands: int, upwards: bool) -> Floats:
    places = np.arange(bands)
    shifts = _WARP * bands / _MEL_SPAN * (1 - np.exp(-_MEL_SPAN * (places + 1) / bands))
    return np.array(
        [np.interp(places + (-shifts if upwards else shifts), places, band) for band in np.eye(bands)], np.float32
    )


def warp(frames: Floats) -> None:
    """Raise every frequency of half the rows by 7% and lower the others', which makes the voices somebody else's."""
    bands = frames.shape[2]
    for half, upwards in zip(np.array_split(frames, 2), (True, False), strict=True):
        half[:] = (half.reshape(-1, bands) @ _warping(bands, upwards)).reshape(half.shape)
