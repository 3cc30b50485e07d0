"""Reading and writing sound files. A file's content decides its format, never its name."""

import os
from pathlib import Path

import numpy as np
import soundfile
from msgspec import Struct
from msgspec.structs import replace

from workbench.audio.channels import Channel, find_voices, take
from workbench.audio.decoded import Decoded
from workbench.audio.decoding import decode, native_path
from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError


class Sound(Struct, frozen=True, gc=False):
    """Mono float32 samples. `warning` says what was wrong with the file, if anything: show it to the user."""

    samples: Floats
    rate: int
    warning: str = ""
    side: int = 0  # its channel, if the file's other channels hold other talkers


def voices_of(decoded: Decoded, channel: Channel = None) -> list[Sound]:
    """The chosen channel; by default the first that is alive, or each side of a call."""
    frames, rate, warning = decoded.frames, decoded.rate, decoded.warning
    if channel is not None:
        return [Sound(take(frames, channel), rate, warning)]
    voices, differing = find_voices(frames, rate)
    if len(voices) > 1:
        return [Sound(take(frames, voice), rate, warning, voice) for voice in voices]
    if differing:
        warning = "; ".join(filter(None, [warning, f"its channels differ, and channel {voices[0]} was read"]))
    return [Sound(take(frames, voices[0]), rate, warning)]


def first_voice(voices: list[Sound]) -> Sound:
    if len(voices) == 1:
        return voices[0]
    note = f"its channels hold different talkers, and only channel {voices[0].side} was read"
    return replace(voices[0], warning="; ".join(filter(None, [voices[0].warning, note])))


def read_sound(path: str | Path, *, channel: Channel = None) -> Sound:
    """Read any supported file whole. `channel` counts from 1, or is "mix"; the default is the first that is alive.

    The `WorkbenchError` for a bad file gives the cause and leaves it to the caller to name the file.
    """
    return first_voice(voices_of(decode(os.fspath(path)), channel))


def write_wav(path: str | Path, samples: Floats, rate: int) -> None:
    """Write the smallest of 16-bit, 24-bit and float WAV that holds every sample exactly."""
    data, subtype = samples, "FLOAT"
    for bits in (24, 16):
        full_scale = 2.0 ** (bits - 1)
        steps = samples.astype(np.float64) * full_scale
        if np.array_equal(steps, np.clip(np.rint(steps), -full_scale, full_scale - 1)):
            data, subtype = (steps * 2.0 ** (32 - bits)).astype(np.int32), f"PCM_{bits}"
    container = "RF64" if samples.size * 4 > 2**32 - 1024 else "WAV"
    try:
        soundfile.write(native_path(os.fspath(path)), data, rate, subtype, format=container)
    except soundfile.LibsndfileError as error:
        raise WorkbenchError(f"Cannot write {path}: is its folder there, writable and not full?") from error
