"""What every decoder returns, and the limits that they share."""

from msgspec import Struct

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.limits import MAX_HOURS, MAX_RATE

MAX_SAMPLES = 1_500_000_000  # in all channels together; four hours of 48 kHz stereo fit


class Decoded(Struct, frozen=True, gc=False):
    frames: Floats  # (length, channels)
    rate: int
    warning: str = ""


def check_size(length: int, channels: int, rate: int) -> None:
    if rate > MAX_RATE:
        raise WorkbenchError(f"its sampling rate is {rate:,} Hz and the limit is {MAX_RATE:,}")
    if rate < 1 or channels < 1:
        raise WorkbenchError(f"the header is damaged: it gives {channels} channels at {rate} Hz")
    if length > MAX_HOURS * 3600 * rate:
        raise WorkbenchError(f"it lasts {length / rate / 3600:.2f} hours and the limit is {MAX_HOURS}; split it")
    if length * channels > MAX_SAMPLES:
        raise WorkbenchError(f"it holds {length * channels:,} samples and the limit is {MAX_SAMPLES:,}; split it")


def length_warning(loaded_s: float, declared_s: float) -> str:
    if loaded_s < declared_s:
        return f"the file is cut short: it holds {loaded_s:.6g} s of the {declared_s:.6g} s that its header gives"
    return f"the header gives {declared_s:.6g} s but the file holds {loaded_s:.6g} s; all of it was read"
