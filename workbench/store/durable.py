"""Making and replacing files so that a power cut leaves the old or the new."""

import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO


def create_like(path: Path, model: Path) -> BinaryIO:
    """A new file that is no more widely readable than `model`. A link in its place is removed, not followed."""
    mode = stat.S_IMODE(model.stat().st_mode)
    path.unlink(missing_ok=True)
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))


def sync_folder(folder: Path) -> None:
    # Windows cannot open a folder, and some network file systems cannot sync one.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
