"""One colour-blind-safe palette, so that a speaker, a sex or a system looks the same everywhere."""

from collections.abc import Sequence
from zlib import crc32

# Okabe and Ito's set, with grey for black so that it shows on a dark ground too.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#C9BC1F", "#8C8C8C")
GREY = 7
MAPS = {
    "grey": ("#FFFFFF", "#000000"),
    "viridis": ("#440154", "#472D7B", "#3B528B", "#2C728E", "#21918C", "#28AE80", "#5EC962", "#ADDC30", "#FDE725"),
    "diverging": ("#B35806", "#F1A340", "#F7F7F7", "#67A9CF", "#08306B"),
}
_SEXES = {"f": 1, "m": 2}
_SYSTEMS = {"baseline": GREY, "A": 6, "B1": 0, "B2": 4, "C1": 5, "C2": 1, "control": 2}
_SYSTEMS |= {"AP8": 5, "MFCC26": 4, "MFCC39": 0, "best": 3}


def colour_code(colour: int) -> str:
    return COLOURS[colour % len(COLOURS)]


def style_number(colour: int, styles: int) -> int:
    """Which dash, marker or hatch goes with a colour; it also parts series that share a colour."""
    return (colour + colour // len(COLOURS)) % styles


def sex_colour(sex: str) -> int:
    return _SEXES.get(sex, 0)


def system_colour(name: str) -> int:
    return _SYSTEMS.get(name, crc32(name.encode()) % 64)


def speaker_colour(name: str, speakers: Sequence[str]) -> int:
    """`speakers` is everybody, in natural order."""
    return speakers.index(name) if name in speakers else GREY
