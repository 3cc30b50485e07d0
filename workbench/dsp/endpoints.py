"""Finding the speech in a token from its frame levels."""

import numpy as np

from workbench.core.arrays import Bools, Floats
from workbench.core.kernel import brief_kernel, kernel
from workbench.dsp.frames import SILENCE_DB, STEP_S, frame_levels, frame_starts, frame_times

WINDOW_S = 0.0256
HIGH_OVER_LOW_DB = float(20 * np.log10(3))
CLICK_FRAMES = 4  # an impulse raises three overlapping windows, a short knock four


def intensity(samples: Floats, rate: float) -> Floats:
    """Level in dB re full scale of a 25.6 ms window every 10 ms; DC offset does not count."""
    size = max(1, round(WINDOW_S * rate))
    return frame_levels(samples, frame_starts(frame_times(len(samples), rate), rate, size), size)


@kernel
def without_clicks(levels: Floats) -> Floats:
    """Flatten every peak that lasts CLICK_FRAMES or less (a morphological opening)."""
    width = min(CLICK_FRAMES + 1, len(levels))
    opened = np.full(len(levels), SILENCE_DB, np.float32)
    for start in range(len(levels) - width + 1):
        lowest = levels[start]
        for n in range(start + 1, start + width):
            lowest = min(lowest, levels[n])
        for n in range(start, start + width):
            opened[n] = max(opened[n], lowest)
    return opened


@kernel
def low_threshold(levels: Floats, over_noise_db: float, under_peak_db: float) -> float:
    """A little over the quietest tenth of the frames, but not far under the peak.

    Digital silence is padding, not noise. Where the quietest frames are themselves speech, as in a trimmed
    token, the threshold gives way so that the peak still passes the high one.
    """
    ordered, first = np.sort(levels), 0
    while first < len(ordered) and ordered[first] <= SILENCE_DB:
        first += 1
    if first == len(ordered):
        return SILENCE_DB
    quietest, noise, peak = ordered[first : first + max(1, (len(ordered) - first) // 10)], 0.0, ordered[-1]
    for level in quietest:
        noise += level / len(quietest)
    return float(min(max(noise + over_noise_db, peak - under_peak_db), peak - HIGH_OVER_LOW_DB - 3))


@brief_kernel
def _strongest_word(levels: Floats, over_noise_db: float, under_peak_db: float, hold: int) -> tuple[int, int]:
    steady = without_clicks(levels)
    low = max(low_threshold(steady, over_noise_db, under_peak_db), SILENCE_DB)
    best, best_energy, frame = (0, 0), 0.0, 0
    while frame < len(levels):
        if steady[frame] < low + HIGH_OVER_LOW_DB:
            frame += 1
            continue
        start = stop = frame
        while start > 0 and levels[start - 1] > low:
            start -= 1
        while frame < len(levels) and frame <= stop + hold:
            if steady[frame] >= low + HIGH_OVER_LOW_DB or (frame == stop and levels[frame] > low):
                stop = frame + 1
            frame += 1
        energy = 0.0
        for n in range(start, stop):
            energy += 10 ** (steady[n] / 10)
        if energy > best_energy:
            best, best_energy = (start, stop), energy
    return best


def find_word(
    levels: Floats, *, over_noise_db: float = 4.0, under_peak_db: float = 35.0, hold_s: float = 0.2
) -> tuple[int, int]:
    """The word's first frame and the one after its last, by Chen's two thresholds (1997, §6.3).

    Of several stretches the strongest is the word, so a breath or cough before it is passed over.
    Silence gives (0, 0).
    """
    return _strongest_word(levels, float(over_noise_db), float(under_peak_db), round(hold_s / STEP_S))


def find_speech(levels: Floats, *, over_noise_db: float = 4.0, under_peak_db: float = 35.0) -> Bools:
    """Which frames of running speech are loud enough to keep."""
    steady = without_clicks(levels)
    return steady > max(low_threshold(steady, float(over_noise_db), float(under_peak_db)), SILENCE_DB)
