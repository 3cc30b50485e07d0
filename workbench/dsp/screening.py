"""Whether a sound holds a speaking voice, and how high its band reaches."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.dsp import pitch
from workbench.dsp.cepstra import power_spectra
from workbench.dsp.endpoints import find_speech, intensity
from workbench.dsp.frames import STEP_S, cut_frames, frame_starts, frame_times, resample

_SILENT_DB = -75.0
_FEWEST_VOICED_FRAMES, _LEAST_VOICED_SHARE = 4, 0.1
_LEAST_PITCH_MOVEMENT = 0.0012  # from frame to frame; a machine holds its pitch better than any voice
_LEAST_LEVEL_RANGE_DB = 5.0
_LEAST_OVERTONES = 0.002  # share of the power beside the strongest peak
_MOST_SPECTRA = 300
_CLIFF_DB, _CLIFF_HZ = 28, 500
_EMPTY_DB = 75  # under the peak; a voice has cliffs of its own, but with more than this above them


def _spectra(samples: Floats, rate: int, times: Floats, size: int) -> Floats:
    starts = frame_starts(times[:: -(-len(times) // _MOST_SPECTRA)], rate, size)
    return power_spectra(cut_frames(samples, starts, np.blackman(size).astype(np.float32), size))


def _overtones(samples: Floats, times: Floats) -> float:
    spectra = _spectra(samples - samples.mean(), pitch.RATE, times, 256)
    beside = np.abs(np.arange(spectra.shape[1]) - spectra.argmax(axis=1)[:, None]) > 3
    return float(np.median((spectra * beside).sum(axis=1) / spectra.sum(axis=1)))


def lack_of_speech(samples: Floats, rate: int) -> str:
    """Why this is not speech, or "" if it is. Whispering has no voice, so it counts as noise."""
    samples = resample(samples, rate, pitch.RATE)
    levels = intensity(samples, pitch.RATE)
    loud = find_speech(levels)
    if not loud.any() or levels.max() < _SILENT_DB:
        return "it is silent"
    times = frame_times(len(samples), pitch.RATE)
    f0 = np.where(loud, pitch.track_pitch(samples, times, floor_hz=50.0, ceiling_hz=700.0)[0], np.nan)
    steps = np.abs(np.diff(np.log(f0)))
    steps = steps[steps < 0.1]  # a voice moves on smoothly; what passes for pitch in noise jumps about
    if len(steps) < max(_FEWEST_VOICED_FRAMES, _LEAST_VOICED_SHARE * loud.sum()):
        return "no voice can be heard in it"
    steady = np.ptp(np.percentile(levels, [5, 95])) < _LEAST_LEVEL_RANGE_DB and len(levels) * STEP_S > 0.5
    if steady or np.median(steps) < _LEAST_PITCH_MOVEMENT or _overtones(samples, times[f0 > 0]) < _LEAST_OVERTONES:
        return "it holds a tone or a hum, not speech"
    return ""


def band_edge(samples: Floats, rate: int) -> float:
    """In Hz: where the spectrum falls off a cliff for good, as after resampling or a telephone; else half the rate."""
    size = 2 * max(16, round(rate / 100))
    db = 10 * np.log10(_spectra(samples, rate, frame_times(len(samples), rate), size).mean(axis=0) + 1e-20)
    reach = round(_CLIFF_HZ * size / rate)
    most_above = np.maximum.accumulate(db[::-1])[::-1]
    for edge in range(len(db) - 2 * reach, 4 * reach, -1):
        if most_above[edge + reach] < min(np.median(db[edge - reach : edge]) - _CLIFF_DB, most_above[0] - _EMPTY_DB):
            return edge * rate / size
    return rate / 2
