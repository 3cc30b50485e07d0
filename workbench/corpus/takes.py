"""Judging a take: whether the speaker has finished, and whether it is fit to keep."""

import numpy as np
from msgspec import Struct

from workbench.core.arrays import Floats
from workbench.corpus.levels import measure_levels
from workbench.dsp.endpoints import find_speech, find_word, intensity, without_clicks
from workbench.dsp.frames import SILENCE_DB, STEP_S

QUIET_DB = -40.0  # of the loudest 50 ms, re full scale
NOISE_MARGIN_DB = 20.0  # the least by which speech should exceed the background
_STANDS_OUT_DB = 10.0
_FAINTEST_DB = -70.0
_TRIGGER_DB = QUIET_DB - 5
_UNDER_USUAL_DB = 18.0
_SHORTEST_S = 0.1
_EDGE_FRAMES = 3
_GAP_S, _REACH_S = 0.002, 0.008  # the reach spans a pitch period
_AUDIBLE, _LOUD_SHARE = 0.01, 0.2


class Verdict(Struct, frozen=True):
    faults: tuple[str, ...]  # none if the take is good
    peak_db: float
    background_db: float

    @property
    def spoken(self) -> bool:
        """Whether anything stands out from the background."""
        return self.peak_db >= max(_FAINTEST_DB, self.background_db + _STANDS_OUT_DB)


def _peak_and_background(levels: Floats) -> tuple[float, float]:
    return float(without_clicks(levels).max()), float(np.sort(levels)[len(levels) // 10])


def silence_since_speech(samples: Floats, rate: int, usual_peak_db: float = SILENCE_DB) -> float | None:
    """For how many seconds the speaker has been quiet, or None if they have not begun.

    A click is too short to count as speech, and a breath too far under the speaker's usual peak.
    """
    levels = intensity(samples, rate)
    peak, background = _peak_and_background(levels)
    if peak < max(_TRIGGER_DB, usual_peak_db - _UNDER_USUAL_DB, background + _STANDS_OUT_DB + 5):
        return None
    speech = np.flatnonzero(find_speech(levels, over_noise_db=8, under_peak_db=30))
    return float(len(levels) - 1 - speech[-1]) * STEP_S if len(speech) * STEP_S >= _SHORTEST_S else None


def check_take(samples: Floats, rate: int, *, one_word: bool) -> Verdict:
    """Faults are "silent", or any of "clipped", "too quiet", "noisy", "drop-out" and "cut off"."""
    levels = intensity(samples, rate)
    peak, background = _peak_and_background(levels)
    if peak < _FAINTEST_DB or (peak < background + _STANDS_OUT_DB and peak < QUIET_DB):
        return Verdict(("silent",), peak, background)
    noisy = peak < background + NOISE_MARGIN_DB
    found = {
        "clipped": measure_levels(samples).clipped > 0,
        "too quiet": peak < QUIET_DB,
        "noisy": noisy,
        "drop-out": _has_gap(samples, rate),
        "cut off": not noisy and _reaches_edge(levels, one_word),
    }
    return Verdict(tuple(fault for fault, applies in found.items() if applies), peak, background)


def _reaches_edge(levels: Floats, one_word: bool) -> bool:
    """Around a single word, other sounds may touch the edge: the operator's last syllable, say."""
    if one_word:
        first, after = find_word(levels, over_noise_db=8, under_peak_db=25)
    else:
        speech = np.flatnonzero(find_speech(levels, over_noise_db=10, under_peak_db=20))
        first, after = int(speech[0]), int(speech[-1]) + 1
    return first < _EDGE_FRAMES or after > len(levels) - _EDGE_FRAMES


def _has_gap(samples: Floats, rate: int) -> bool:
    """Zeros with sound right up to both ends, as a driver puts in for what it lost, or zeros that cut off loud sound,
    as when a microphone is unplugged. A noise gate does neither.
    """
    runs = np.flatnonzero(np.diff(samples == 0, prepend=False, append=False)).reshape(-1, 2)
    reach, loud = max(1, round(_REACH_S * rate)), max(_AUDIBLE, _LOUD_SHARE * float(samples.max()))
    for start, stop in runs[runs[:, 1] - runs[:, 0] >= max(2, _GAP_S * rate)]:
        before = np.abs(samples[max(0, start - reach) : start]).max(initial=0)
        if before > loud or min(before, np.abs(samples[stop : stop + reach]).max(initial=0)) > _AUDIBLE:
            return True
    return False


def warm_up() -> None:
    """Compile or load the kernels, so that the first take does not wait for them."""
    burst = np.pad(np.sin(np.arange(2000, dtype=np.float32)) / 2, 2000)
    silence_since_speech(burst, 8000)
    check_take(burst, 8000, one_word=True)
