"""Reading any part of a sound file, without holding all of a long one in memory."""

import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

from workbench.audio import joins
from workbench.audio.channels import Channel, find_voices, take
from workbench.audio.chunks import find_samples
from workbench.audio.decoded import check_size
from workbench.audio.decoding import native_path
from workbench.audio.files import Sound, read_sound
from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError

_READ_WHOLE = 1 << 23  # samples in all channels
_PROBES, _PROBE_FRAMES = 32, 1 << 15


class OpenSound(NamedTuple):
    read: Callable[[int, int], Floats]  # the samples from a start to a stop, from any thread
    length: int
    rate: int
    warning: str

    @classmethod
    def holding(cls, sound: Sound) -> "OpenSound":
        return cls(lambda start, stop: sound.samples[start:stop], len(sound.samples), sound.rate, sound.warning)


def _can_seek(sound: soundfile.SoundFile, path: Path) -> bool:
    """Only where a seek lands on the very sample, and the header is right about the length."""
    if sound.format == "FLAC":
        sound.seek(sound.frames - 1)
        with path.open("rb") as file:
            return len(sound.read(1)) == 1 and not joins.begins_again(file, joins.FLAC)
    if sound.format not in ("WAV", "WAVEX", "RF64", "AIFF") or not sound.subtype.startswith(("PCM", "FLOAT", "DOUBLE")):
        return False
    with path.open("rb") as file:
        found = find_samples(file, path.stat().st_size)
    return found.declared == found.actual


def _seeking(sound: soundfile.SoundFile, name: str, asked: Channel) -> OpenSound:
    lock = threading.Lock()
    short = sound.subtype == "PCM_16"  # NumPy scales these several times faster than libsndfile

    def frames(start: int, stop: int) -> Floats:
        with lock:
            try:
                sound.seek(start)
                found: Floats = sound.read(stop - start, "int16" if short else "float32", always_2d=True)
            except soundfile.LibsndfileError:
                found = np.empty((0, sound.channels), np.float32)
        if len(found) < stop - start:
            raise WorkbenchError(f"{name} is damaged near {start / sound.samplerate:.1f} s, or has been changed.")
        return np.multiply(found, 2.0**-15, dtype=np.float32) if short else found

    channel, warning = asked or 1, ""
    if sound.channels > 1 and not asked:
        size = min(_PROBE_FRAMES, sound.frames)
        starts = np.linspace(0, sound.frames - size, _PROBES, dtype=int).tolist()
        voices, differing = find_voices(np.vstack([frames(start, start + size) for start in starts]), sound.samplerate)
        channel, warning = voices[0], f"its channels differ, and channel {voices[0]} was read" * differing

    def read(start: int, stop: int) -> Floats:
        return take(frames(start, stop), channel)

    read(0, 1)  # so that a channel that is not there is refused now
    weakref.finalize(read, sound.close)
    return OpenSound(read, sound.frames, sound.samplerate, warning)


def open_sound(path: Path, *, channel: Channel = None) -> OpenSound:
    """Like `read_sound`, which it falls back on for short files and for formats that cannot be read in parts."""
    if path.is_file():
        with suppress(soundfile.LibsndfileError, TypeError):  # `read_sound` reads the file or says why not
            sound = soundfile.SoundFile(native_path(str(path)))
            if sound.frames * sound.channels > _READ_WHOLE and _can_seek(sound, path):
                check_size(sound.frames, 1, sound.samplerate)
                return _seeking(sound, path.name, channel)
            sound.close()
    return OpenSound.holding(read_sound(path, channel=channel))
