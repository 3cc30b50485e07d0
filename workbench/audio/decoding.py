"""From a file to its samples, in all its channels.

libsndfile does most of the work, but it believes headers: given a wrong length it returns too little without a
word. So each format's length is checked here, and FFmpeg takes the files that libsndfile cannot read whole.
"""

import io
import os
import stat
import sys
from typing import BinaryIO

import numpy as np
import soundfile

from workbench.audio import joins
from workbench.audio.chunks import find_samples
from workbench.audio.decoded import Decoded, check_size, length_warning
from workbench.audio.sphere import decode_sphere
from workbench.core.errors import WorkbenchError

_UNKNOWN_LENGTH = 2**62
_LONGEST_OGG_PAGE = 65307


class _OnePass(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Stops soundfile from seeking after the read, which decodes part of a FLAC file again."""
        return False


def native_path(path: str) -> str | bytes:
    """The form in which libsndfile opens any name, even one that is not valid Unicode."""
    return path if sys.platform == "win32" else os.fsencode(path)


def _with_ffmpeg(file: BinaryIO) -> Decoded:
    from workbench.audio.containers import decode_container

    file.seek(0)
    return decode_container(file)


def _with_libsndfile(file: BinaryIO, narrow: bool = False) -> Decoded:
    name = getattr(file, "name", "")
    file.seek(0)
    try:
        # By name is faster, but soundfile takes any name in .raw for a file without a header.
        sound = _OnePass(native_path(name) if name and not name.lower().endswith(".raw") else io.BytesIO(file.read()))
    except soundfile.LibsndfileError:
        return _with_ffmpeg(file)
    with sound:
        length, channels, rate = sound.frames, sound.channels, sound.samplerate
        if length >= _UNKNOWN_LENGTH:
            return _with_ffmpeg(file)
        check_size(length, channels, rate)
        kind = "int16" if narrow and channels == 1 and sound.subtype in ("PCM_16", "ULAW", "ALAW") else "float32"
        frames = np.empty((length, channels), kind)
        try:
            read = sound.buffer_read_into(frames, kind) if length else 0
        except soundfile.LibsndfileError:
            raise WorkbenchError("it is damaged or cut short, and cannot be decoded") from None
    return Decoded(frames[:read], rate, length_warning(read / rate, length / rate) if read < length else "")


def _chunked(file: BinaryIO, size: int, narrow: bool) -> Decoded:
    """WAV and AIFF."""
    found = find_samples(file, size)
    if found.declared == found.actual:
        return _with_libsndfile(file, narrow)
    sound = _with_libsndfile(io.BytesIO(found.mended(file)))
    if found.unfinished or not found.actual:
        return sound
    seconds = len(sound.frames) / sound.rate
    return Decoded(sound.frames, sound.rate, length_warning(seconds, seconds * found.declared / found.actual))


def _ogg(file: BinaryIO, size: int) -> Decoded:
    file.seek(max(0, size - _LONGEST_OGG_PAGE))
    page = b"OggS\0" + file.read().rpartition(b"OggS\0")[2]
    whole = len(page) > 27 and len(page) >= 27 + page[26] + sum(page[27 : 27 + page[26]])
    # Of several streams in a row, libsndfile reads only the first.
    sound = _with_ffmpeg(file) if joins.begins_again(file, joins.OGG) else _with_libsndfile(file)
    if whole and page[5] & 4:
        return sound
    return Decoded(sound.frames, sound.rate, "the file is cut short: its stream has no end")


def _by_content(file: BinaryIO, size: int, narrow: bool) -> Decoded:
    head = file.read(24)
    if head.startswith(b"NIST_1A"):
        return decode_sphere(file, size)
    if head[8:12] in (b"WAVE", b"AIFF", b"AIFC"):
        return _chunked(file, size, narrow)
    if head.startswith(b"OggS"):
        return _ogg(file, size)
    if head.startswith(b"version https://git-lfs"):
        raise WorkbenchError("it is a Git LFS pointer, not the sound; run “git lfs pull”")
    if head.startswith(b"fLaC"):
        joins.refuse_joined(file, joins.FLAC)
        return _with_libsndfile(file, narrow)
    if head[4:8] == b"ftyp":
        joins.refuse_joined(file, joins.MP4)
    return _with_ffmpeg(file)


def decode(path: str, *, narrow: bool = False) -> Decoded:
    """At least one sample, or a `WorkbenchError` that gives the cause.

    With `narrow`, a mono file of 16 bits may come as int16, which is how a project stores it.
    """
    try:
        status = os.stat(path)  # noqa: PTH116
        if not stat.S_ISREG(status.st_mode):
            raise WorkbenchError("it is a folder or a device, not a file")
        if not status.st_size:
            raise WorkbenchError("the file is empty")
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            sound = _by_content(file, status.st_size, narrow)
    except OSError as error:
        raise WorkbenchError((error.strerror or str(error)).lower()) from None
    except MemoryError:
        raise WorkbenchError("there is not enough memory to read it; split it") from None
    if not len(sound.frames):
        raise WorkbenchError("it holds no samples")
    return sound
