"""The files in which takes wait beside a project.

Each is PROJECT-take-TIME.STATE: one line of JSON with the token, then little-endian float32 samples.
"""

import glob
import re
import time
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.corpus.tokens import Token

UNFINISHED, FINISHED, WITH_GAP = ".unfinished", ".finished", ".gap"


def read_spool(path: Path) -> tuple[Token, Floats] | None:
    """None if the program died before it wrote any sound."""
    with path.open("rb") as file:
        header = file.readline()
        samples = np.fromfile(file, "<f4")
    try:
        return (msgspec.json.decode(header, type=Token), samples) if len(samples) else None
    except msgspec.DecodeError:
        raise WorkbenchError(f"{path} should hold a take, but is damaged. Move or delete it.") from None


def _take_files(project: Path) -> dict[Path, int]:
    """Each with the time at which it was begun, oldest first."""
    found = {}
    for path in sorted(project.parent.glob(f"{glob.escape(project.name)}-take-*")):
        if (began := re.search(r"-take-([0-9]+)$", path.stem)) and path.suffix in (UNFINISHED, FINISHED, WITH_GAP):
            found[path] = int(began[1])
    return found


def left_behind(project: Path, opened_ns: int) -> list[Path]:
    """The takes from before the project was opened, oldest first."""
    return [path for path, began in _take_files(project).items() if not opened_ns < began <= time.time_ns()]


def discard_takes(project: Path, speaker: str) -> None:
    """A take that could not be saved would bring an erased speaker back at the next opening."""
    for path in _take_files(project):
        try:
            with suppress(FileNotFoundError, msgspec.DecodeError):
                with path.open("rb") as file:
                    token = msgspec.json.decode(file.readline(), type=Token)
                if token.speaker == speaker:
                    path.unlink()
        except OSError as error:
            raise WorkbenchError(f"The speaker is erased, but {path} may hold a take of theirs. Delete it.") from error
