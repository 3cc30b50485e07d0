"""MP3, m4a, webm and their like, through FFmpeg."""

from collections.abc import Iterator
from typing import BinaryIO

import av
import numpy as np

from workbench.audio.decoded import Decoded, check_size, length_warning
from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError

# Without this list FFmpeg also follows playlists to other files and to the network.
_FORMATS = "aac,aiff,amr,asf,au,avi,caf,flac,matroska,mov,mp3,ogg,w64,wav,wv"
_UNREADABLE = "it is not a sound file in a known format, or it is damaged"
_PADDING_S = 0.2  # what encoders add, and containers count or not; only MP3 gives its length without it


def _as_floats(frame: av.AudioFrame) -> Floats:
    values = frame.to_ndarray()
    values = values.T if frame.format.is_planar else values.reshape(frame.samples, -1)
    if values.dtype.kind == "f":
        return values.astype(np.float32, copy=False)
    full_scale = 2.0 ** (8 * values.itemsize - 1)
    return (values / full_scale - (values.dtype.kind == "u")).astype(np.float32)


def _declared_s(container: av.container.InputContainer, stream: av.AudioStream) -> float:
    """0 where the file gives no length and FFmpeg guesses one from the bit rate."""
    if container.format.name in ("aac", "amr") or (container.format.name == "mp3" and not stream.start_time):
        return 0.0
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return (container.duration or 0) / av.time_base if len(container.streams) == 1 else 0.0


def _frames(container: av.container.InputContainer, stream: av.AudioStream) -> Iterator[av.AudioFrame | None]:
    """None stands for a packet that is damaged."""
    for packet in container.demux(stream):
        if packet.is_corrupt:
            yield None
        try:
            yield from stream.decode(packet)
        except av.InvalidDataError:
            yield None


def _decode(container: av.container.InputContainer) -> Decoded:
    if not container.streams.audio or container.streams.audio[0].codec_context is None:
        raise WorkbenchError("it holds no sound in a known format")
    stream = container.streams.audio[0]
    declared_s = _declared_s(container, stream)
    blocks: list[Floats] = []
    length = rate = 0
    warning = "it has several sound tracks; the first was read" if len(container.streams.audio) > 1 else ""
    for frame in _frames(container, stream):
        if frame is None:
            warning = "the file is damaged or cut short: a part could not be decoded and is left out"
            continue
        block = _as_floats(frame)
        if blocks and (frame.sample_rate, block.shape[1]) != (rate, blocks[0].shape[1]):
            raise WorkbenchError("its sampling rate or its channels change part-way; split it")
        blocks.append(block)
        length, rate = length + len(block), frame.sample_rate
        check_size(max(length, int((declared_s - _PADDING_S) * rate)), block.shape[1], rate)
    if not blocks:
        raise WorkbenchError(_UNREADABLE)
    if length / rate < declared_s - (0.01 if container.format.name == "mp3" else _PADDING_S):
        warning = length_warning(length / rate, declared_s)
    return Decoded(np.concatenate(blocks), rate, warning)


def decode_container(file: BinaryIO) -> Decoded:
    # By name where there is one: PyAV prints a traceback whenever a damaged file leads a Python seek astray.
    source = f"file:{file.name}" if hasattr(file, "name") else file
    try:
        with av.open(source, "r", container_options={"format_whitelist": _FORMATS}) as container:
            return _decode(container)
    except av.FFmpegError:
        raise WorkbenchError(_UNREADABLE) from None
