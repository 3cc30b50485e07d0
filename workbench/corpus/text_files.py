"""Reading the text files that describe a corpus."""

from json import detect_encoding
from pathlib import Path

from workbench.core.errors import WorkbenchError

MAX_BYTES = 500_000_000


def read_text(path: str | Path) -> str:
    """A file in UTF-8 or UTF-16. Older encodings are refused: their bytes do not tell ø from ř or ш."""
    path = Path(path)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise WorkbenchError(f"{path.name} is larger than {MAX_BYTES // 10**6} MB, the limit for a text file")
        data = path.read_bytes()
        return data.decode(detect_encoding(data))
    except UnicodeDecodeError as error:
        line = len((error.object[: error.start] + b".").splitlines())
        raise WorkbenchError(
            f"line {line} of {path.name} is not Unicode text, so its letters could be misread;"
            " save it as UTF-8 (in Excel, as “CSV UTF-8” or xlsx)"
        ) from None
    except OSError as error:
        raise WorkbenchError(f"{path.name} cannot be read: {error.strerror}") from None
