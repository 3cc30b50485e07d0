"""Imitations of other channels: a telephone line, other microphones and noise."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.dsp.cepstra import hz_to_mel
from workbench.dsp.endpoints import find_speech, intensity

Response = tuple[tuple[float, float], ...]  # (Hz, dB), joined by straight lines on the mel scale

TELEPHONE: Response = ((100, -50), (300, 0), (3400, 0), (3900, -50))
MUFFLED: Response = ((0, 3), (500, 2), (2000, -4), (8000, -18))  # as under clothing, or turned away
THIN: Response = ((0, -24), (400, -3), (1000, 0), (3500, 7), (8000, 0))  # as in a laptop's lid
_RINGING_S = 0.05


def random_response(random: np.random.Generator) -> Response:
    """A smooth curve with a deviation of 4 dB."""
    corners = (0, 250, 550, 1000, 1600, 2400, 3500, 5200, 8000)
    return tuple(zip(corners, random.normal(0, 4, len(corners)).tolist(), strict=True))


def through(samples: Floats, rate: int, response: Response) -> Floats:
    """Filtered with no shift in time."""
    size = 1 << (len(samples) + round(_RINGING_S * rate)).bit_length()
    hz, db = np.array(response, float).T
    gains = 10 ** (np.interp(hz_to_mel(np.fft.rfftfreq(size, 1 / rate)), hz_to_mel(hz), db) / 20)
    return np.fft.irfft(np.fft.rfft(samples, size) * gains)[: len(samples)].astype(np.float32)


def with_noise(samples: Floats, rate: int, snr_db: float, random: np.random.Generator) -> Floats:
    """With white noise `snr_db` under the mean power of the speech; pauses do not count towards that."""
    levels = intensity(samples, rate)
    loud = find_speech(levels)
    power = np.mean(10 ** ((levels[loud] if loud.any() else levels) / 10))
    return samples + random.standard_normal(len(samples), np.float32) * np.float32(np.sqrt(power / 10 ** (snr_db / 10)))
