"""NIST SPHERE: a text header, then PCM, µ-law or A-law samples, plain or compressed by shorten."""

import io
from typing import BinaryIO

import numpy as np
import soundfile

from workbench.audio.decoded import Decoded, check_size, length_warning
from workbench.core.errors import WorkbenchError

_COMPANDED = {"ulaw": "ULAW", "mu-law": "ULAW", "alaw": "ALAW"}
_PCM = {1: "PCM_S8", 2: "PCM_16", 3: "PCM_24", 4: "PCM_32"}


def read_header(file: BinaryIO) -> dict[str, str]:
    """The header's fields; the file is left at the first sample."""
    file.seek(8)
    size = file.read(8).strip()
    text, end, _ = file.read(max(0, int(size) - 16) if size.isdigit() else 0).decode("latin-1").partition("end_head")
    if not end:
        raise WorkbenchError("the SPHERE header is damaged or cut short")
    return {parts[0]: parts[2].strip() for line in text.split("\n") if len(parts := line.split(None, 2)) == 3}


def _number(header: dict[str, str], name: str, default: int | None = None) -> int:
    try:
        return round(float(header.get(name, default)))  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        raise WorkbenchError(f"the SPHERE header gives no valid {name}") from None


def decode_sphere(file: BinaryIO, size: int) -> Decoded:
    header = read_header(file)
    rate, channels = _number(header, "sample_rate"), _number(header, "channel_count", 1)
    declared = max(0, _number(header, "sample_count", 0))
    coding, _, compression = header.get("sample_coding", "pcm").lower().partition(",")
    width = 1 if coding in _COMPANDED else _number(header, "sample_n_bytes", 2)
    order = header.get("sample_byte_format", "01")
    known = coding in _COMPANDED or (coding == "pcm" and width in _PCM)
    if not known or "pack" in order or (compression and "shorten" not in compression):
        raise WorkbenchError(f"the SPHERE coding “{compression or order if known else coding}” is not supported")
    check_size(declared, channels, rate)
    subtype, big_endian = _COMPANDED.get(coding) or _PCM[width], not order.startswith("0")
    if compression:
        from workbench.audio.shorten import unshorten

        values = unshorten(file.read(), channels, rate, declared)
        data, subtype, big_endian = values.tobytes(), "ULAW" if values.itemsize == 1 else "PCM_16", False
    else:
        check_size((size - file.tell()) // (width * channels), channels, rate)
        data = file.read()
    endian = "BIG" if big_endian else "LITTLE"
    try:
        frames, _ = soundfile.read(
            io.BytesIO(data), dtype="float32", always_2d=True,
            samplerate=rate, channels=channels, format="RAW", subtype=subtype, endian=endian,
        )  # fmt: skip
    except soundfile.LibsndfileError:
        raise WorkbenchError(f"the SPHERE header is damaged: it gives {channels} channels at {rate} Hz") from None
    warning = ""
    if declared and len(frames) > declared and not np.ptp(frames[declared:]):
        frames = frames[:declared]  # padding up to a block of the disc
    elif declared and len(frames) != declared:
        warning = length_warning(len(frames) / rate, declared / rate)
    elif (
        compression and "sample_checksum" in header and int(values.sum()) % 65536 != _number(header, "sample_checksum")
    ):
        warning = "the samples do not match the header's checksum; the file may be damaged"
    return Decoded(frames, rate, warning)
