"""What a project knows about its tokens and speakers."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Literal

from msgspec import Struct, msgpack

Role = Literal["enrol", "measure", "test"]
ROLES: tuple[Role, ...] = ("enrol", "measure", "test")
STANDARD_LABELS = ("speaker", "word", "session", "sex", "role")


class Interval(Struct, frozen=True, array_like=True, gc=False):
    """A labelled stretch, in seconds; a point has `start` equal to `end`."""

    start: float
    end: float
    text: str


class Tier(Struct, frozen=True, gc=False):
    """One tier of a Praat TextGrid."""

    name: str
    intervals: tuple[Interval, ...]
    points: bool = False


class Token(Struct, frozen=True, kw_only=True, gc=False):
    """One stretch of one speaker's speech. An empty label means "not given".

    `id`, `length` and `digest` are set by the project when it stores the audio.
    """

    speaker: str
    rate: int
    word: str = ""
    session: str = ""
    sex: str = ""  # "f", "m" or ""
    role: str = ""  # one of ROLES or ""
    labels: dict[str, str] = {}  # any further labels
    source: str = ""  # the file it came from
    start_s: float = 0.0  # where in that file
    endpoints: tuple[float, float] | None = None  # seconds into the token, where the user has set them
    tiers: tuple[Tier, ...] = ()  # annotation, in seconds into the token
    excluded: bool = False
    id: int = 0  # never reused; ascending in the order of recording or import
    length: int = 0  # samples
    digest: str = ""  # equal for equal audio

    @property
    def seconds(self) -> float:
        return self.length / self.rate

    def label(self, name: str) -> str:
        return str(getattr(self, name)) if name in STANDARD_LABELS else self.labels.get(name, "")


class Speaker(Struct, frozen=True, kw_only=True):
    """What is noted about a person, who may have no tokens yet."""

    name: str
    sex: str = ""
    notes: str = ""
    consent: str = ""


def fingerprint(tokens: Iterable[Token]) -> str:
    """Changes with anything that could change a study's result."""
    facts = [
        (token.id, token.digest, token.speaker, token.word, token.session, token.sex, token.role, token.endpoints)
        for token in tokens
        if not token.excluded
    ]
    return blake2b(msgpack.encode(facts), digest_size=16).hexdigest()
