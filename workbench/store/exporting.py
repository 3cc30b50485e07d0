"""A project's audio as ordinary files, which import again as the same corpus."""

import csv
import shutil
from collections.abc import Sequence
from pathlib import Path

from workbench.audio.files import write_wav
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.text import to_cell, to_file_name
from workbench.corpus.manifests import NO_SPEAKER
from workbench.corpus.textgrid import format_textgrid
from workbench.corpus.tokens import STANDARD_LABELS, Token
from workbench.store.audio import as_floats
from workbench.store.outputs import output_file
from workbench.store.reader import Reader

# Importing would take a label of such a name as the file or the part of it to read, or as the token's own state.
_RESERVED = ("path", "channel", "end_s", "excluded", "endpoint_start_s", "endpoint_end_s")


def export_audio(
    project: Reader, folder: str | Path, *, tokens: Sequence[Token] | None = None, progress: Progress | None = None
) -> Path:
    """Write each token as a lossless WAV, with a TextGrid if it has tiers, and return the path of their manifest.

    `folder` must be new or empty. If the export fails or is cancelled, it is left empty.
    """
    folder, progress = Path(folder), progress or Progress()
    tokens = project.tokens if tokens is None else tokens
    if folder.exists() and (not folder.is_dir() or any(not path.name.startswith(".") for path in folder.iterdir())):
        raise WorkbenchError(f"{folder} is not an empty folder. Choose a new one, so that nothing is overwritten.")
    progress.stage("Exporting audio", len(tokens))
    try:
        for token, samples in project.stream(tokens):
            path = folder / _relative_path(token)
            with output_file(path) as temporary:
                write_wav(temporary, as_floats(samples), token.rate)
            if token.tiers:
                with output_file(path.with_suffix(".TextGrid")) as temporary:
                    temporary.write_text(format_textgrid(token.tiers, token.seconds), encoding="utf-8")
            progress.advance()
        with output_file(manifest := folder / "manifest.csv") as temporary:
            _write_manifest(temporary, tokens)
    except BaseException:
        shutil.rmtree(folder / "audio", ignore_errors=True)
        raise
    return manifest


def _relative_path(token: Token) -> str:
    """The id keeps names apart, whatever a file system makes of case and accents."""
    name = f"{token.id:06}_{to_file_name(token.word[:30])}" if token.word else f"{token.id:06}"
    speaker = to_file_name(token.speaker).rstrip(". ")
    return f"audio/{speaker}/{name}.wav"


def _write_manifest(path: Path, tokens: Sequence[Token]) -> None:
    rows = [_row(token) for token in tokens]
    columns = dict.fromkeys(["path", *STANDARD_LABELS, *(name for row in rows for name in row)])
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(to_cell, columns))
        writer.writerows([to_cell(row.get(name, "")) for name in columns] for row in rows)


def _row(token: Token) -> dict[str, str]:
    row = {"path": _relative_path(token)} | {name: token.label(name) for name in STANDARD_LABELS}
    row["speaker"] = token.speaker or NO_SPEAKER
    if token.excluded:
        row["excluded"] = "yes"
    if token.endpoints:
        row["endpoint_start_s"], row["endpoint_end_s"] = map(repr, token.endpoints)
    own = {f"original_{name}" if name in _RESERVED else name: text for name, text in token.labels.items()}
    return row | own
