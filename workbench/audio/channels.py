"""From several channels to one voice.

Nothing is mixed unless the user asks: a sum cancels an inverted channel, colours the spectrum of spaced
microphones, and joins the two sides of a call.
"""

from typing import Literal

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError

Channel = int | Literal["mix"] | None

FRAME_S = 0.02
DEAD_DB = 45.0  # this far under the strongest channel, there is nothing
WEAK_DB = 10.0  # of channels with the same sound, one this far under the strongest is passed over
FAINT_DB = 30.0  # and of different ones; a loud laryngograph must not displace the microphone
SPEECH_RANGE_DB = 12.0  # hum and hiss vary less than this
APART_DB = 18.0  # how far one side of a call falls under the other while it listens
_NAMES = {"a": 1, "l": 1, "left": 1, "b": 2, "r": 2, "right": 2}


def parse_channel(text: str) -> Channel:
    """From a number, `A` or `B`, `left` or `right`, `mix`, or nothing."""
    text = text.strip().casefold()
    if text in ("", "auto"):
        return None
    if text == "mix":
        return "mix"
    if text in _NAMES or (text.isdecimal() and 0 < int(text[:5]) < 10_000):
        return _NAMES.get(text) or int(text)
    raise WorkbenchError(f"the channel is “{text}”; write a number from 1, A, B or mix")


def take(frames: Floats, channel: int | Literal["mix"]) -> Floats:
    """One channel, counted from 1, or the mean of all."""
    if channel == "mix":
        return np.asarray(frames.mean(axis=1)) if frames.shape[1] > 1 else frames[:, 0]
    if not 0 < channel <= frames.shape[1]:
        raise WorkbenchError(f"it has no channel {channel}, only {frames.shape[1]}")
    return np.ascontiguousarray(frames[:, channel - 1])


def _statistics(frames: Floats, rate: int) -> tuple[Floats, Floats]:
    """The level in dB of each channel in each frame, and the channels' covariance."""
    size = min(len(frames), max(2, round(FRAME_S * rate)))
    count, length = frames.shape[1], len(frames) // size * size
    levels, covariance = [], np.zeros((count, count))
    for start in range(0, length, 500 * size):
        block = frames[start : min(length, start + 500 * size)].T.astype(np.float64, order="C")
        block = np.nan_to_num(block, copy=False, posinf=0, neginf=0).reshape(count, -1, size)
        block -= block.mean(axis=2, keepdims=True)
        levels.append(10 * np.log10(np.einsum("cfn,cfn->cf", block, block) / size + 1e-14))
        covariance += np.einsum("cfn,dfn->cd", block, block)
    return np.hstack(levels), covariance


def _speaks_alone(one: Floats, other: Floats) -> bool:
    """Whether `one` is often loud while `other` is quiet; both in dB under their own peaks."""
    loud = one > -12
    alone = np.count_nonzero(loud & (other < one - APART_DB))
    return bool(alone >= max(4, 0.2 * np.count_nonzero(loud)))


def find_voices(frames: Floats, rate: int) -> tuple[list[int], bool]:
    """A channel (from 1) for each talker, and whether some other channel has a different sound all the same."""
    if frames.shape[1] == 1:
        return [1], False
    levels, covariance = _statistics(frames, rate)
    ordered = np.sort(levels, axis=1)
    peaks = ordered[:, -min(4, levels.shape[1])]  # a click is no peak
    live = peaks >= peaks.max() - DEAD_DB
    varying = live & (peaks - ordered[:, levels.shape[1] // 20] > SPEECH_RANGE_DB)
    candidates = [int(channel) for channel in np.flatnonzero(varying if varying.any() else live)]
    alike = covariance**2 >= 0.25 * np.outer(np.diag(covariance), np.diag(covariance))
    outdone = peaks[None, :] - peaks[:, None] > np.where(alike, WEAK_DB, FAINT_DB)
    first = next(channel for channel in candidates if not outdone[channel, candidates].any())
    relative = levels - peaks[:, None]
    voices = [first]
    for channel in candidates:
        own = relative[channel]
        if all(_speaks_alone(own, relative[voice]) and _speaks_alone(relative[voice], own) for voice in voices):
            voices.append(channel)
    return [voice + 1 for voice in sorted(voices)], not alike[first, candidates].all()
