"""The one way that exports reach the disk."""

import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workbench.core.errors import WorkbenchError

_HDF5 = re.compile(rb"\x89HDF\r\n\x1a\n|Speaker Workbench journal")
_SOUND = re.compile(
    rb"(RIF[FX]|RF64|BW64)....WAVE|riff\x2e\x91|FORM....(AIF[FC]|8SVX|16SV)|fLaC|OggS|NIST_1A|ajkg|caff\x00|\.snd|dns\."
    rb"|ID3[\x02-\x04]|....ftyp|\x1a\x45\xdf\xa3|#!AMR|wvpk|\x30\x26\xb2\x75|Creative Voice|FORMDS16"
    rb"|\xff[\xe2-\xfd]",  # a bare MPEG frame; FF FE, which begins UTF-16 text, is left out
    re.DOTALL,
)


def check_output(path: Path) -> None:
    """Refuse a path that holds a project or a recording, whatever it is called."""
    if not path.exists():
        return
    if not path.is_file():
        raise WorkbenchError(f"{path} is not an ordinary file. Choose another name.")
    with path.open("rb") as file:
        start = file.read(32)
    if _HDF5.match(start):
        raise WorkbenchError(f"{path} is a project or other HDF5 file and is never overwritten. Choose another name.")
    if _SOUND.match(start):
        raise WorkbenchError(f"{path} is a sound recording and is never overwritten. Choose another name.")


@contextmanager
def output_file(path: str | Path) -> Iterator[Path]:
    """Yield a path to write to, with the same suffix; it takes the place of `path` if the block succeeds.

    Missing folders are made.
    """
    path = Path(path)
    temporary = path.parent / f".{secrets.token_hex(8)}{path.suffix}"
    try:
        check_output(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield temporary
            check_output(path)
            if path.exists():
                shutil.copymode(path, temporary)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise WorkbenchError(f"{path} could not be written: {error.strerror or error}.") from error
