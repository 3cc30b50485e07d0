"""The Inspect pane: follows the selection, and holds the commands that its two pages share."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QStackedWidget

from workbench.corpus.sources import LISTING_SUFFIXES
from workbench.corpus.tokens import Token
from workbench.dsp.spectrogram import NARROW_BAND_MS, WIDE_BAND_MS
from workbench.gui.corpus.token_list import TokenList
from workbench.gui.export_button import ExportButton
from workbench.gui.inspect.choices import Choices, ShowMenu
from workbench.gui.inspect.compare_page import ComparePage
from workbench.gui.inspect.listening import Listener
from workbench.gui.inspect.settings_dialog import SettingsDialog
from workbench.gui.inspect.token_commands import TokenCommands
from workbench.gui.inspect.token_page import TokenPage
from workbench.gui.keys import Key, KeyBinder
from workbench.gui.pane import Pane
from workbench.gui.session import Session
from workbench.gui.widgets import Choice, ask_for_files, button, column, heading, row, tooltip
from workbench.report.signals.inspection import Features, Inspection
from workbench.report.signals.loose_file import open_loose_file
from workbench.report.signals.recording import Recording, token_name

_PANE_KEYS = (
    Key("Tab", "Play the selection, or stop", "play_or_stop"),
    Key("Space", "Play the selection, or stop", "play_or_stop"),
    Key("Esc", "Stop playing", "stop"),
    Key("Down", "Next token", "next_token"),
    Key("Right", "Next token", "next_token"),
    Key("Up", "Previous token", "previous_token"),
    Key("Left", "Previous token", "previous_token"),
    Key("B", "Wide or narrow band", "switch_band"),
)
_VIEW_KEYS = (
    Key("Ctrl+I", "Zoom in (or turn the wheel)", "zoom_in"),
    Key("Ctrl+O", "Zoom out", "zoom_out"),
    Key("Ctrl+N", "Zoom to the selection", "zoom_to_selection"),
    Key("Ctrl+A", "Show the whole token", "zoom_to_all"),
    Key("PgUp", "Scroll back (or turn the wheel with Shift)", "page_back"),
    Key("PgDown", "Scroll on", "page_on"),
    Key(",", "Move the cursor 10 ms back", "cursor_back"),
    Key(".", "Move the cursor 10 ms on", "cursor_on"),
    Key("Shift+Left", "Extend the selection 10 ms back", "extend_back"),
    Key("Shift+Right", "Extend the selection 10 ms on", "extend_on"),
)
_TOKEN_KEYS = (
    Key("E", "Set the endpoints to the selection", "set_endpoints"),
    Key("T", "Make a token of the selection", "make_token"),
)
_BANDS = {"Wide band": WIDE_BAND_MS, "Narrow band": NARROW_BAND_MS}


class InspectPane(Pane):
    KEYS = (*_PANE_KEYS, *_VIEW_KEYS, *_TOKEN_KEYS)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._loose: Inspection | None = None  # a file that is in no project
        self._known: tuple[object, object, Features] | None = None  # the tokens and the run that gave these features
        self._owner: object = None  # the project of the token on show
        self._settings: SettingsDialog | None = None
        self.choices, self.listener = Choices(self), Listener(session, self)
        self.single, self.several = TokenPage(session, self.choices), ComparePage(session, self.choices, self.listener)
        self.commands = TokenCommands(session, self.single, self.choices)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.single)
        self.pages.addWidget(self.several)
        self.play = button("Play", self.play_or_stop, "Tab plays the selection; Esc stops.")
        self.title = heading()
        self.title.setWordWrap(False)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.band = Choice("Spectrogram", self._band_picked)
        self.show_menu, shows = ShowMenu(self.choices, self), QPushButton("Show")
        shows.setMenu(self.show_menu)
        self.export = ExportButton(session, lambda: self._page().chart())
        self.commands.add_exports(self.export.menu())
        self.edit = QPushButton("Token")
        self.edit.setMenu(QMenu(self.edit))
        self.commands.add_edits(self.edit.menu())
        self.edit.menu().addSeparator()
        self.edit.menu().addAction("&Open a sound file…", self.ask_for_file)
        head = row(
            self.play, self.title, self.band, shows, button("Settings…", self.open_settings), self.edit, self.export
        )
        head.setStretch(1, 1)
        for control in (self.play, self.band, shows, self.edit, self.export):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the signal
        layout = column(head, self.pages)
        layout.setContentsMargins(6, 6, 6, 2)
        self.body.setLayout(layout)
        self._connect()

    def _connect(self) -> None:
        session, view = self.session, self.single.view
        for keys, handler in ((_PANE_KEYS, self), (_VIEW_KEYS, self.single), (_TOKEN_KEYS, self.commands)):
            KeyBinder(view, keys, handler)
        KeyBinder(self.several.canvas, _PANE_KEYS, self)
        session.selection_changed.connect(self._drop_loose_file)
        session.project_closing.connect(self.stop)
        self.watch(session.selection_changed, session.tokens_changed, session.run_changed, session.project_changed)
        self.watch(self.choices.changed)
        self.listener.changed.connect(self._playing_changed)
        self.listener.moved.connect(self._playing_moved)

    def refresh(self) -> None:
        session, tokens = self.session, self._tokens()
        spoken = (token for token in tokens if token.speaker == session.speaker)
        first = next(chain(session.selected, spoken, tokens), None)
        comparing = len(session.selected) > 1 and not self._loose
        if comparing:
            self.several.show_tokens(session.selected, self._inspector())
            self._show_token(None)
            self.title.setText(f"{len(session.selected):,} tokens")
        else:
            self.several.show_tokens(())
            self._show_token(self._loose or (self._inspection_of(first) if first else None))
        if not (comparing or self.single.inspection):
            advice = "Drop a sound file here to look at it, or import or record some tokens."
            self.show_advice(advice, "Open a sound file…", self.ask_for_file)
            self.setFocusProxy(self.next_button)
            return
        focused = self.single.view.hasFocus() or self.several.canvas.hasFocus()
        self.pages.setCurrentIndex(int(comparing))
        self.setFocusProxy(self._page())
        self.show_body()
        if focused:
            self.setFocus()
        window_ms = self.choices.display.spectrogram.window_ms
        name = next((name for name, ms in _BANDS.items() if ms == window_ms), f"{window_ms:g} ms")
        self.band.fill(dict.fromkeys([*_BANDS, name]), name)

    def take_files(self, paths: Sequence[Path]) -> bool:
        """One sound is looked at; folders, manifests and several files are for importing."""
        if len(paths) != 1 or not paths[0].is_file() or paths[0].suffix.lower() in LISTING_SUFFIXES:
            return False
        run = self.session.run

        def opened(found: tuple[Inspection, str]) -> None:
            self.session.select(())
            self._loose, warning = found
            self.invalidate()
            self.setFocus()
            if warning:
                self.session.failed.emit(warning)

        self.session.jobs.start(f"Opening {paths[0].name}", lambda _: open_loose_file(paths[0], run), opened, key=self)
        return True

    def ask_for_file(self) -> None:
        def chosen(paths: list[Path]) -> None:
            if not self.take_files(paths):
                self.session.failed.emit(f"{paths[0].name} is no sound file. File ▸ Import reads lists of files.")

        ask_for_files(self, "Look at a sound file", "", chosen)

    def open_settings(self) -> None:
        self._settings = self._settings or SettingsDialog(self.choices, self)
        self._settings.show()
        self._settings.raise_()

    def play_or_stop(self) -> None:
        if self.listener.playing:
            self.stop()
        else:
            self.listener.play(self._page().to_play())

    def stop(self) -> None:
        self.listener.stop()

    def next_token(self) -> None:
        self._step(1)

    def previous_token(self) -> None:
        self._step(-1)

    def switch_band(self) -> None:
        self.band.setCurrentIndex(int(self.band.currentIndex() == 0))

    def shut_down(self) -> None:
        self.stop()

    def hideEvent(self, event: QHideEvent) -> None:
        self.stop()

    def _page(self) -> TokenPage | ComparePage:
        return self.several if self.pages.currentIndex() else self.single

    def _tokens(self) -> Sequence[Token]:
        """Not the session's, which lag behind while one project replaces another."""
        return self.session.project.tokens if self.session.project else ()

    def _step(self, by: int) -> None:
        """Through the corpus list as it is sorted and filtered, or through the pages of a comparison."""
        if not self.single.inspection:
            self.several.turn(by)
            return
        listed = self.window().findChild(TokenList)
        tokens, shown = listed.listing.tokens if listed else self._tokens(), self.single.inspection.token
        place = next((number + by for number, token in enumerate(tokens) if token.id == shown.id), 0)
        if 0 <= place < len(tokens):
            self.session.select([tokens[place]])

    def _features(self) -> Features:
        tokens, run = self._tokens(), self.session.run
        if not (self._known and self._known[0] is tokens and self._known[1] is run):
            self._known = tokens, run, Features.of(tokens, run)
        return self._known[2]

    def _inspector(self) -> Callable[[Token], Inspection]:
        project, features = self.session.project, self._features()
        assert project is not None

        def inspect(token: Token) -> Inspection:
            recording = Recording(token, partial(project.read, token), partial(project.read_parts, token))
            return Inspection(token, recording, features)

        return inspect

    def _inspection_of(self, token: Token) -> Inspection:
        """The one on show is kept through edits of its token, and with it the zoom and the tracks."""
        shown = self.single.inspection
        if shown and shown.token.id == token.id and self._owner is self.session.project:
            shown.token, shown.features = token, self._features()
            return shown
        self._owner = self.session.project
        return self._inspector()(token)

    def _show_token(self, inspection: Inspection | None) -> None:
        if inspection is not self.single.inspection:
            self.stop()
        self.single.show_inspection(inspection)
        if inspection:
            token = inspection.token
            self.title.setText(f"{token_name(token)}   ({token.seconds:.2f} s, {token.rate / 1000:g} kHz)")
            self.title.setToolTip(tooltip(token.source))
            self.show_menu.coefficients = inspection.features.mfcc.coefficients

    def _drop_loose_file(self) -> None:
        if self.session.selected:
            self._loose = None

    def _band_picked(self) -> None:
        if window_ms := _BANDS.get(self.band.currentText()):
            self.choices.change(spectrogram=replace(self.choices.display.spectrogram, window_ms=window_ms))

    def _playing_changed(self) -> None:
        self.play.setText("Stop" if self.listener.playing else "Play")
        self.single.view.show_playing(None)
        self.several.canvas.show_playing(None)

    def _playing_moved(self, number: int, time: float) -> None:
        self.single.view.show_playing(time)
        self.several.show_playing(number, time)
