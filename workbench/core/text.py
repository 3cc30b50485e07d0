"""Keeping users' text as text in spreadsheets, file names and terminals."""

import re
from collections.abc import Sequence

_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*%]|^[.\- ]|[. ]$')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def to_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def from_cell(cell: str) -> str:
    """Undo `to_cell`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def to_file_name(text: str) -> str:
    """One harmless path component on any system, with what is not allowed written as %XX."""
    name = _NOT_IN_FILE_NAMES.sub(lambda match: f"%{ord(match[0]):02X}", text)
    if _WINDOWS_DEVICE.match(name):
        name = f"%{ord(name[0]):02X}{name[1:]}"
    return name.encode()[:150].decode(errors="ignore") or "_"


def to_terminal(text: str) -> str:
    """Show control characters instead of letting a terminal obey them. Line breaks stay."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", lambda match: ascii(match[0])[1:-1], text)


def counted(number: int, noun: str) -> str:
    """As in “1 token” and “6,000 tokens”."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: Sequence[str], most: int = 5) -> str:
    """The first few of a list, and how many more there are."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def file_name(path: str) -> str:
    """The last part of a path that may have been written on another system."""
    return path.rpartition("/")[2].rpartition("\\")[2]
