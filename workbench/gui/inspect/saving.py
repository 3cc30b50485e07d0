"""Saving a selection, a token's tracks and its boundaries."""

from collections.abc import Callable, Mapping
from pathlib import Path, PurePath

from PySide6.QtWidgets import QWidget

from workbench.audio.files import write_wav
from workbench.core.progress import Progress
from workbench.core.text import to_file_name
from workbench.corpus.textgrid import format_textgrid
from workbench.corpus.tokens import Token
from workbench.gui.session import Session
from workbench.gui.widgets import ask_to_save
from workbench.report.signals.boundaries import file_tiers, token_tiers
from workbench.report.signals.display import Display
from workbench.report.signals.inspection import Inspection
from workbench.report.signals.readings import tracks_table
from workbench.report.signals.recording import Span
from workbench.report.table_files import TABLE_FORMATS, save_table
from workbench.store.outputs import output_file

_TEXTGRID = {".TextGrid": "Praat TextGrid"}


def _stem(token: Token) -> str:
    return "_".join(filter(None, (token.speaker, token.word, token.session))) or PurePath(token.source).stem or "token"


def _write_text(path: Path, text: str) -> None:
    with output_file(path) as temporary:
        temporary.write_text(text, encoding="utf-8", errors="replace")


class Saver:
    def __init__(self, session: Session, parent: QWidget, inspection: Inspection) -> None:
        self._session, self._parent, self._inspection = session, parent, inspection
        self._token = inspection.token

    def sound(self, span: Span) -> None:
        def write(path: Path, _: Progress) -> None:
            with output_file(path) as temporary:
                write_wav(temporary, self._inspection.recording.samples_of(span), self._token.rate)

        name = f"{_stem(self._token)}_{1000 * span.start:.0f}-{1000 * span.end:.0f}ms"
        self._ask(name, {".wav": "WAV sound"}, write)

    def tracks(self, display: Display, span: Span) -> None:
        def write(path: Path, progress: Progress) -> None:
            save_table(tracks_table(self._inspection, display, span, progress), path)

        self._ask(f"{_stem(self._token)}_tracks", TABLE_FORMATS, write)

    def textgrid(self) -> None:
        tokens = self._session.tokens

        def write(path: Path, _: Progress) -> None:
            _write_text(path, format_textgrid(token_tiers(self._inspection, tokens), self._token.seconds))

        self._ask(_stem(self._token), _TEXTGRID, write)

    def file_textgrid(self) -> None:
        tokens, source = self._session.tokens, self._token.source
        name = f"{PurePath(source).stem}_tokens"
        self._ask(name, _TEXTGRID, lambda path, _: _write_text(path, format_textgrid(file_tiers(source, tokens), 0)))

    def _ask(self, name: str, formats: Mapping[str, str], write: Callable[[Path, Progress], None]) -> None:
        def start(path: Path) -> None:
            jobs, message = self._session.jobs, self._session.message
            jobs.start(
                f"Saving {path.name}", lambda progress: write(path, progress), lambda _: message.emit(f"Saved {path}")
            )

        ask_to_save(self._parent, "Export", to_file_name(name), formats, start)
