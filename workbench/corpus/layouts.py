"""Labels that the corpora published by NIST carry in their file names and headers."""

import os
import re
from contextlib import suppress
from pathlib import Path
from string import ascii_lowercase

from workbench.audio.sphere import read_header
from workbench.core.errors import WorkbenchError
from workbench.corpus.labels import clean

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
TI46_WORDS = {
    **{f"0{digit}": word for digit, word in enumerate(_DIGITS)},
    **{f"0{letter}": letter.upper() for letter in ascii_lowercase},
    **{"en": "enter", "er": "erase", "go": "go", "hp": "help", "no": "no"},
    **{"rb": "rubout", "rp": "repeat", "sp": "stop", "st": "start", "ys": "yes"},
}
_TI46 = re.compile(rf"/({'|'.join(TI46_WORDS)})(([fm])[1-8])s([e1-8])t(\d)\.[\w.]+$")
_TIMIT = re.compile(r"/(train|test)/(dr[1-8])/(([fm])[a-z]{3}\d)/(s[aix]\d+)\.[\w.]+$")


def _ti46(path: str) -> dict[str, str]:
    if not (match := _TI46.search(path)):
        return {}
    prompt, speaker, sex, session, take = match.groups()
    # The thesis counts the enrolment session as 1, and the eight test sessions as 2 to 9.
    number = 1 if session == "e" else int(session) + 1
    return {"speaker": speaker, "word": TI46_WORDS[prompt], "session": str(number), "sex": sex, "take": take}


def _timit(path: str) -> dict[str, str]:
    # Its "train" and "test" have different speakers, so they are no roles.
    match = _TIMIT.search(path)
    return dict(zip(("set", "dialect", "speaker", "sex", "sentence"), match.groups(), strict=True)) if match else {}


def _sphere(path: str) -> dict[str, str]:
    with suppress(OSError, WorkbenchError), Path(path).open("rb", buffering=0) as file:
        if file.read(7) == b"NIST_1A" and (speaker := clean(read_header(file).get("speaker_id", ""))):
            return {"speaker": speaker}
    return {}


def known_labels(path: str) -> dict[str, str]:
    """Empty for a file of no known corpus."""
    name = path.replace(os.sep, "/").lower()
    return _ti46(name) or _timit(name) or _sphere(path)
