"""From a file to its samples, in all its channels."""

import soundfile

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError


def decode(path: str) -> tuple[Floats, int, str]:
    try:
        frames, rate = soundfile.read(path, dtype="float32", always_2d=True)
    except soundfile.LibsndfileError as error:
        raise WorkbenchError(error.error_string) from error
    return frames, rate, ""
