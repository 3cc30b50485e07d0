"""How many bytes of samples a WAV or AIFF file really holds, whatever its header says."""

import re
from typing import BinaryIO, Literal

from msgspec import Struct

from workbench.audio.joins import JOINED
from workbench.core.errors import WorkbenchError

ByteOrder = Literal["little", "big"]

_CHUNK_NAME = re.compile(rb"[A-Za-z_][ -~]{3}")
_METADATA = re.compile(rb"LIST|id3 |ID3[ \x02-\x04]|cue |bext|iXML|smpl|_PMX|JUNK|ANNO|MARK|COMT")
_TAIL = 1 << 16


class SampleChunk(Struct, frozen=True):
    declared: int
    actual: int
    field: slice  # where the header gives the length
    order: ByteOrder

    @property
    def unfinished(self) -> bool:
        """Programs that write to a pipe or are still recording leave zero, or nearly the largest number."""
        return self.declared == 0 or any(0 <= top - self.declared <= 1 << 16 for top in (2**31, 2**32, 2**64))

    def mended(self, file: BinaryIO) -> bytearray:
        """The file with the right length in its header."""
        width = self.field.stop - self.field.start
        if self.actual >= 256**width:
            raise WorkbenchError("it is over 4 GB, more than its header can describe; convert it to RF64 or FLAC")
        file.seek(0)
        data = bytearray(file.read())
        data[self.field] = self.actual.to_bytes(width, self.order)
        data[4:8] = min(len(data) - 8, 2**32 - 1).to_bytes(4, self.order)
        return data


def _only_metadata(file: BinaryIO, position: int, size: int, order: ByteOrder) -> bool:
    """Whether chunks or tags, and no samples, lie between `position` and the end."""
    while position < size - 1:
        file.seek(position)
        head = file.read(9)
        if head[0] == 0:  # the padding after a chunk of odd length, which not every program writes
            head, position = head[1:], position + 1
        if head.startswith((b"RIFF", b"RIFX", b"RF64", b"FORM")):
            raise WorkbenchError(JOINED)
        if _METADATA.match(head) or (head.startswith(b"TAG") and size - position == 128):
            return True
        position += 8 + int.from_bytes(head[4:8], order)
        if len(head) < 8 or not _CHUNK_NAME.match(head) or head.startswith(b"data") or position > size:
            return False
    return True


def _end_of_samples(file: BinaryIO, start: int, size: int, order: ByteOrder) -> int:
    """The end of the file, or the start of the metadata that closes it."""
    offset = file.seek(max(start, size - _TAIL))
    tail = file.read()
    for match in _METADATA.finditer(tail):
        end = match.end() + 4 + int.from_bytes(tail[match.end() : match.end() + 4], order)
        if end <= len(tail) and _only_metadata(file, offset + end, size, order):
            return offset + match.start()
    return size


def find_samples(file: BinaryIO, size: int) -> SampleChunk:
    file.seek(0)
    order: ByteOrder = "big" if file.read(4) in (b"RIFX", b"FORM") else "little"
    position, long_field = 12, None
    while True:
        file.seek(position)
        head = file.read(8)
        if len(head) < 8 or not _CHUNK_NAME.match(head):
            raise WorkbenchError("the header is damaged or cut short: it leads to no samples")
        position += 8
        declared = int.from_bytes(head[4:], order)
        if head[:4] in (b"data", b"SSND"):
            break
        if head[:4] == b"ds64":
            long_field = slice(position + 8, position + 16)
        position += declared + declared % 2
    if long_field:
        file.seek(long_field.start)
        declared = int.from_bytes(file.read(8), order)
    right = position + declared <= size and _only_metadata(file, position + declared, size, order)
    actual = declared if right else _end_of_samples(file, position, size, order) - position
    return SampleChunk(declared, actual, long_field or slice(position - 4, position), order)
