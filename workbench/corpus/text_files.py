"""Reading the text files that describe a corpus."""

from pathlib import Path

from workbench.core.errors import WorkbenchError

MAX_BYTES = 500_000_000


def read_text(path: str | Path) -> str:
    """A file in UTF-8, in UTF-16 with a byte-order mark, or in the Western encoding of Windows."""
    from ftfy import guess_bytes

    path = Path(path)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise WorkbenchError(f"{path.name} is larger than {MAX_BYTES // 10**6} MB, the limit for a text file")
        return guess_bytes(path.read_bytes())[0].removeprefix("\ufeff")
    except UnicodeError:
        raise WorkbenchError(f"{path.name} is not valid text; save it as UTF-8") from None
    except OSError as error:
        raise WorkbenchError(f"{path.name} cannot be read: {error.strerror}") from None
