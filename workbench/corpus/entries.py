"""What is known about a sound before it is read, and what to say when it cannot be used."""

from msgspec import Struct

from workbench.audio.channels import Channel
from workbench.core.errors import WorkbenchError
from workbench.core.limits import MAX_TOKENS


class Entry(Struct, frozen=True, gc=False):
    """A sound file, or a stretch or channel of one, and its labels."""

    path: str  # absolute
    labels: dict[str, str] = {}
    channel: Channel = None
    start_s: float = 0.0
    end_s: float | None = None
    size: int = 0  # of the file, in bytes
    textgrid: str = ""  # the one beside it


class Remark(Struct, frozen=True, gc=False):
    """Why a file was skipped, or what was wrong with one that was kept."""

    path: str
    cause: str

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


def check_count(count: int) -> None:
    if count > MAX_TOKENS:
        raise WorkbenchError(f"it lists more than {MAX_TOKENS:,} sounds, the limit for a project")


def parse_stretch(start: str, end: str) -> tuple[float, float | None]:
    """Seconds, with a point or a comma. No end, or −1 as in Kaldi, is the end of the file."""
    try:
        start_s, end_s = float(start.replace(",", ".") or 0), float(end.replace(",", ".") or -1)
    except ValueError:
        raise WorkbenchError(f"“{start}” to “{end}” is not a stretch in seconds") from None
    if not (0 <= start_s < 1e9 and (end_s == -1 or start_s < end_s < 1e9)):
        raise WorkbenchError(f"the stretch from {start} s to {end} s is empty or before the start")
    return start_s, None if end_s == -1 else end_s
