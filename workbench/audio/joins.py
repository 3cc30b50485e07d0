"""Noticing files that were joined end to end, of which decoders read only the first without a word."""

import re
from typing import BinaryIO

from workbench.core.errors import WorkbenchError

JOINED = "it is several files joined end to end; import them one by one"

# How a file of each format begins: too long to turn up by chance.
FLAC = re.compile(rb"fLaC[\0\x80]\0\0\x22")
MP4 = re.compile(rb"ftyp(?<=\0\0\0.ftyp)[ -~]{4}", re.DOTALL)
OGG = re.compile(rb"OggS\0\x02\0{8}")
_BLOCK, _OVERLAP = 1 << 20, 16


def begins_again(file: BinaryIO, beginning: re.Pattern[bytes]) -> bool:
    position = 8
    while True:
        file.seek(position)
        block = file.read(_BLOCK + _OVERLAP)
        if beginning.search(block):
            return True
        if len(block) <= _BLOCK:
            return False
        position += _BLOCK


def refuse_joined(file: BinaryIO, beginning: re.Pattern[bytes]) -> None:
    if begins_again(file, beginning):
        raise WorkbenchError(JOINED)
