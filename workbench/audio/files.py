"""Reading and writing sound files. A file's content decides its format, never its name."""

import os
from pathlib import Path

import numpy as np
import soundfile
from msgspec import Struct

from workbench.audio.channels import Channel, to_mono
from workbench.audio.decoding import decode
from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError


class Sound(Struct, frozen=True, gc=False):
    """Mono float32 samples. `warning` says what was wrong with the file, if anything: show it to the user."""

    samples: Floats
    rate: int
    warning: str = ""


def read_sound(path: str | Path, *, channel: Channel = None) -> Sound:
    """Read any supported file whole. `channel` counts from 1; see `to_mono` for "mix" and the default.

    The `WorkbenchError` for a bad file gives the cause and leaves it to the caller to name the file.
    """
    frames, rate, warning = decode(os.fspath(path))
    return Sound(to_mono(frames, rate, channel), rate, warning)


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
        soundfile.write(os.fspath(path), data, rate, subtype, format=container)
    except soundfile.LibsndfileError as error:
        raise WorkbenchError(f"Cannot write {path}: is its folder there, writable and not full?") from error
