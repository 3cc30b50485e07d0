"""How quiet a room is, from a few seconds in which nobody speaks."""

import numpy as np
from msgspec import Struct

from workbench.core.arrays import Floats

ROOM_S = 3
_QUIET_DB, _USABLE_DB = -60, -48
_HARMONICS = 8
_PROMINENT_DB, _FAINTEST_HUM_DB = 13, -85


class Room(Struct, frozen=True):
    """Levels are RMS, in dB re full scale."""

    noise_db: float
    hum_hz: int = 0  # the mains frequency, if there is hum
    hum_db: float = -np.inf

    @property
    def good(self) -> bool:
        return self.noise_db < _USABLE_DB and not self.hum_hz

    def __str__(self) -> str:
        grade = "quiet" if self.noise_db < _QUIET_DB else "usable" if self.noise_db < _USABLE_DB else "too noisy"
        noise = f"Background noise is {self.noise_db:.0f} dB re full scale: {grade}."
        if self.noise_db >= _USABLE_DB:
            noise += " Silence fans, or move the microphone closer and lower the gain."
        hum = f"There is {self.hum_hz} Hz mains hum at {self.hum_db:.0f} dB: move the cable away from power leads."
        return f"{noise} {hum if self.hum_hz else 'No mains hum.'}"


def _decibels(power: float) -> float:
    return float(10 * np.log10(max(power, 1e-15)))


def check_room(samples: Floats, rate: int) -> Room:
    """Hum is the power of those harmonics of 50 or 60 Hz that stand out from the spectrum around them."""
    centred, window = samples - samples.mean(dtype=np.float64), np.hanning(len(samples))
    power = 2 * np.abs(np.fft.rfft(centred * window)) ** 2 / (len(samples) * (window**2).sum())
    hz = np.fft.rfftfreq(len(samples), 1 / rate)

    def harmonic(at_hz: float) -> float:
        line, around = power[np.abs(hz - at_hz) <= 1.5], np.median(power[np.abs(hz - at_hz) <= 20])
        return float(line.sum()) if _decibels(line.max()) > _decibels(around) + _PROMINENT_DB else 0.0

    hum, mains = max((sum(harmonic(n * mains) for n in range(1, _HARMONICS + 1)), mains) for mains in (50, 60))
    noise_db = _decibels(centred.var())
    return Room(noise_db, mains, _decibels(hum)) if _decibels(hum) > _FAINTEST_HUM_DB else Room(noise_db)
