"""What is known about a sound before it is read, and what to say when it cannot be used."""

from msgspec import Struct

from workbench.audio.channels import Channel


class Entry(Struct, frozen=True, gc=False):
    """A sound file, or a stretch or channel of one, and its labels."""

    path: str  # absolute
    labels: dict[str, str] = {}
    channel: Channel = None
    start_s: float = 0.0
    end_s: float | None = None


class Remark(Struct, frozen=True, gc=False):
    """Why a file was skipped, or what was wrong with one that was kept."""

    path: str
    cause: str

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"
