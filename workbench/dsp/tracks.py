"""Acoustic measures every 10 ms, on the grid of `frame_times`, for sounds of any length."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import soxr

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.parallel import parallel_map
from workbench.core.progress import Progress
from workbench.dsp.analysis import TRACKERS, WIDE_RATE, Analysis
from workbench.dsp.endpoints import find_speech
from workbench.dsp.frames import STEP_S, frame_count
from workbench.dsp.measures import AP8, DEFAULTS, ENERGIES, LOWEST_RATE, TrackSettings, check_columns
from workbench.dsp.periodicity import channel_centres

Tracks = dict[str, Floats]

ENERGY_FLOOR_DB = -50.0
_BLOCK, _OVERLAP = 3000, 120  # frames
CHUNK = 1 << 20  # samples


class PeriodicityMap(NamedTuple):
    """Figures 1b and 2 of Espy-Wilson et al. 2006. The arrays are (frames, channels)."""

    channels_hz: Floats
    level_db: Floats  # under the strongest cell
    periodic_share: Floats  # from 0 to 1; NaN in silent frames and channels


def _blocks(chunks: Iterable[Floats], rate: int, new_rate: int) -> Iterator[tuple[Floats, slice]]:
    """Overlapping blocks at `new_rate`, each with the slice of its frames that no other block gives."""
    step = round(new_rate * STEP_S)
    stream = soxr.ResampleStream(rate, new_rate, 1) if rate != new_rate else None
    held, length, done, first = np.empty(0, np.float32), 0, 0, 0
    for chunk in chunks:
        chunk = np.ascontiguousarray(chunk, np.float32)
        if not np.isfinite(chunk).all():
            raise WorkbenchError("The sound holds samples that are not numbers.")
        held, length = np.concatenate([held, stream.resample_chunk(chunk) if stream else chunk]), length + len(chunk)
        while len(held) >= (first + _BLOCK + _OVERLAP) * step:
            yield held[: (first + _BLOCK + _OVERLAP) * step], slice(first, first + _BLOCK)
            held, done, first = held[(first + _BLOCK - _OVERLAP) * step :], done + _BLOCK, _OVERLAP
    if stream:
        held = np.concatenate([held, stream.resample_chunk(held[:0], last=True)])
    last = first + frame_count(length, rate) - done
    yield np.pad(held, (0, max(0, last * step - len(held)))), slice(first, last)


def _track(
    chunks: Iterable[Floats], rate: int, names: Sequence[str], settings: TrackSettings, progress: Progress | None
) -> Tracks:
    if rate < LOWEST_RATE:
        raise WorkbenchError(f"The measures need a sampling rate of at least {LOWEST_RATE} Hz, not {rate} Hz.")
    new_rate = LOWEST_RATE if rate == LOWEST_RATE else WIDE_RATE

    def analyse(block: tuple[Floats, slice]) -> Tracks:
        if progress:
            progress.check()
        analysis = Analysis(block[0], new_rate, min(rate, new_rate) / 2, settings)
        return {name: TRACKERS[name](analysis)[block[1]] for name in {*names, "intensity_db", "f0_hz"}}

    parts = list(parallel_map(analyse, _blocks(chunks, rate, new_rate)))
    tracks = {name: np.concatenate([part.pop(name) for part in parts], dtype=np.float32) for name in list(parts[0])}

    levels = tracks["intensity_db"]
    loud = find_speech(levels)
    speech = levels[loud]
    speech_db = 10 * np.log10(np.mean(10 ** (speech / 10))) if len(speech) else np.float32(np.inf)
    # A block that is all pause cannot tell its noise from speech, or its hum from a voice.
    pause = (levels < speech_db - 45) | ~(loud | (tracks["f0_hz"] > 0))
    for name, track in tracks.items():
        if name in ENERGIES:
            track[:] = np.maximum(track - speech_db, ENERGY_FLOOR_DB) if len(speech) else np.nan
        elif name != "intensity_db":
            track[pause] = np.nan
    return {name: tracks[name] for name in names}


def _chunks(samples: Floats) -> Iterator[Floats]:
    return (samples[start : start + CHUNK] for start in range(0, len(samples), CHUNK))


def measure_stream(
    chunks: Iterable[Floats],
    rate: int,
    columns: Sequence[str] = ("f0_hz", *AP8),
    settings: TrackSettings = DEFAULTS,
    progress: Progress | None = None,
) -> Tracks:
    """`measure` for a sound that arrives piece by piece. Only a few minutes of it are ever held."""
    check_columns(columns)
    return _track(chunks, rate, columns, settings, progress)


def measure(
    samples: Floats,
    rate: int,
    columns: Sequence[str] = ("f0_hz", *AP8),
    settings: TrackSettings = DEFAULTS,
    progress: Progress | None = None,
) -> Tracks:
    """A float32 track for each of `columns` (see MEASURES), NaN where it is undefined.

    `progress` is only asked whether to stop.
    """
    return measure_stream(_chunks(samples), rate, columns, settings, progress)


def periodicity_map(
    samples: Floats, rate: int, settings: TrackSettings = DEFAULTS, progress: Progress | None = None
) -> PeriodicityMap:
    """Where in time and frequency the sound is periodic. It takes 48 kB for each second."""
    powers, shares = _track(_chunks(samples), rate, ("channel_power", "channel_share"), settings, progress).values()
    powers = np.nan_to_num(powers)
    frames = powers.sum(1, keepdims=True)
    levels = 10 * np.log10(powers / (powers.max() + 1e-20) + 1e-12)
    shares[(levels < -45) | (frames < frames.max() * 10**-3.5)] = np.nan
    return PeriodicityMap(channel_centres(min(rate, WIDE_RATE) / 2), levels, shares)
