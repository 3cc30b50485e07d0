"""Reading the text files that describe a corpus."""

from pathlib import Path

from workbench.core.errors import WorkbenchError

MAX_BYTES = 500_000_000


def read_text(path: str | Path) -> str:
    """A file in UTF-8, in UTF-16 or in the Western encoding of Windows."""
    from charset_normalizer import from_bytes

    path = Path(path)
    if path.stat().st_size > MAX_BYTES:
        raise WorkbenchError(f"{path.name} is larger than {MAX_BYTES // 10**6} MB, the limit for a text file")
    text = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None:
        raise WorkbenchError(f"{path.name} is not text in a known encoding; save it as UTF-8")
    return str(text)
