"""The many ways in which people write the standard labels."""

import re
import unicodedata
from functools import lru_cache

from workbench.core.errors import WorkbenchError


def _spellings(**names: str) -> dict[str, str]:
    return {spelling: name for name, others in names.items() for spelling in (name, *others.split())}


_INVISIBLE = dict.fromkeys(map(ord, "\0\ufeff\u200b\u200e\u200f\u2060"))
_NAMES = _spellings(
    path="file filename filepath pathname wav wavfile wavpath audio audiofile audiopath soundfile",
    speaker="speakerid speakername spk spkid spkr talker talkerid subject subjectid participant participantid",
    word="",
    session="sessionid",
    sex="gender",
    role="",
    channel="",
)
_VALUES = {
    "sex": _spellings(f="female woman women w girl g", m="male man men boy b")
    | dict.fromkeys(["", "?", "-", "na", "n/a", "u", "unknown", "x", "other", "nonbinary", "non-binary"], ""),
    "role": _spellings(
        enrol="enroll enrolment enrollment train training",
        measure="dev development val valid validation",
        test="testing eval evaluation",
    )
    | dict.fromkeys(["", "-", "na", "n/a"], ""),
}


def valid_text(text: str) -> str:
    """With the bytes of a file name that are not valid Unicode written as \\xNN."""
    return text if text.isascii() else text.encode(errors="surrogateescape").decode(errors="backslashreplace")


def clean(text: str) -> str:
    """Without the differences that nobody can see: outer spaces, kinds of space, ways to encode an accent."""
    return unicodedata.normalize("NFC", " ".join(valid_text(text).translate(_INVISIBLE).split()))


def standard_name(name: str) -> str:
    """`speaker` for `Speaker ID`, `sex` for `gender`; a name of the user's own stays."""
    return _NAMES.get(re.sub(r"[\s_.:#-]", "", clean(name).casefold()), clean(name))


@lru_cache(maxsize=4096)
def standard_value(name: str, value: str) -> str:
    """`f` for the sex `Female`, `enrol` for the role `train`; any other label stays the text that it is."""
    value = clean(value)
    if name == "session":  # a column of numbers with a gap in it is often saved as 1.0, 2.0
        return re.sub(r"^(\d+)\.0+$", r"\1", unicodedata.normalize("NFKC", value))
    if name not in _VALUES:
        return value
    spelling = unicodedata.normalize("NFKC", value).casefold().rstrip(".")
    if spelling not in _VALUES[name]:
        allowed = ", ".join(filter(None, dict.fromkeys(_VALUES[name].values())))
        raise WorkbenchError(f"the {name} is “{value}”; write {allowed} or nothing")
    return _VALUES[name][spelling]
