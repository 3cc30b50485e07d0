"""What can be done to the token on show: setting its endpoints, cutting a new one from it, and saving parts."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QMenu, QWidget

from workbench.core.arrays import Floats
from workbench.corpus.labels import clean
from workbench.corpus.tokens import Token
from workbench.gui.corpus.commands import add_tokens, change_tokens
from workbench.gui.inspect.choices import Choices
from workbench.gui.inspect.saving import Saver
from workbench.gui.inspect.token_page import TokenPage
from workbench.gui.session import Session
from workbench.report.signals.boundaries import cut_from
from workbench.report.signals.inspection import Inspection
from workbench.report.signals.recording import Span


class LabelDialog(QDialog):
    def __init__(self, parent: QWidget, token: Token, then: Callable[[Token], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("New token")
        form = QFormLayout(self)
        self.fields = {name: QLineEdit(token.label(name)) for name in ("speaker", "word", "session")}
        for name, field in self.fields.items():
            form.addRow(name.capitalize(), field)
        self.fields["word" if token.speaker else "speaker"].setFocus()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form.addRow(buttons)
        self.accepted.connect(lambda: then(self._labelled(token)))
        self.finished.connect(self.deleteLater)

    def _labelled(self, token: Token) -> Token:
        labels = {name: clean(field.text()) for name, field in self.fields.items()}
        return replace(token, sex=token.sex if labels["speaker"] == token.speaker else "", **labels)


class TokenCommands:
    def __init__(self, session: Session, page: TokenPage, choices: Choices) -> None:
        self._session, self._page, self._choices = session, page, choices
        page.view.endpoints_dragged.connect(self._give_endpoints)

    def add_edits(self, menu: QMenu) -> None:
        self._add(menu, "Set the &endpoints to the selection\tE", self.set_endpoints, self._selected)
        self._add(menu, "&Detect the endpoints", lambda: self._give_endpoints(None), lambda: self._token.endpoints)
        self._add(menu, "Make a &token of the selection…\tT", self.make_token, self._selected)

    def add_exports(self, menu: QMenu) -> None:
        view, session = self._page.view, self._session
        menu.addSeparator()
        self._add(menu, "Save the &tracks in view…", lambda: self._saver().tracks(self._choices.display, view.span))
        self._add(menu, "Save the selection as &WAV…", lambda: self._saver().sound(view.selection), self._selected)
        self._add(menu, "Save as a Text&Grid…", lambda: self._saver().textgrid())
        self._add(
            menu,
            "Save the &boundaries of all tokens from this file…",
            lambda: self._saver().file_textgrid(),
            lambda: any(token.source == self._token.source != "" for token in session.tokens),
        )

    def set_endpoints(self) -> None:
        if self._selected():
            self._give_endpoints(self._page.view.selection)

    def make_token(self) -> None:
        if not self._selected():
            self._session.message.emit("First drag over the part that is to become a token.")
            return
        inspection, span, session = self._inspection, self._page.view.selection, self._session

        def labelled(token: Token) -> None:
            def add(samples: Floats) -> None:
                session.with_project(lambda: self._store(inspection.token, token, samples))

            session.jobs.start("", lambda _: inspection.recording.samples_of(span), add)

        LabelDialog(self._page, cut_from(inspection.token, span), labelled).open()

    @property
    def _inspection(self) -> Inspection:
        assert self._page.inspection is not None
        return self._page.inspection

    @property
    def _token(self) -> Token:
        return self._inspection.token

    def _selected(self) -> bool:
        return self._page.view.selection.seconds * self._token.rate >= 1

    def _saver(self) -> Saver:
        return Saver(self._session, self._page, self._inspection)

    def _add(
        self, menu: QMenu, text: str, run: Callable[[], object], able: Callable[[], object] = lambda: True
    ) -> None:
        action = menu.addAction(text, run)
        menu.aboutToShow.connect(lambda: action.setEnabled(bool(self._page.inspection and able())))

    def _give_endpoints(self, span: Span | None) -> None:
        endpoints = (float(span.start), float(span.end)) if span else None
        if self._token.id:
            text = "Move the endpoints" if span else "Detect the endpoints"
            change_tokens(self._session, text, [self._token], lambda token: replace(token, endpoints=endpoints))
        else:  # a loose file, which nothing is written to
            self._inspection.token = replace(self._token, endpoints=endpoints)
            self._page.show_inspection(self._inspection)

    def _store(self, parent: Token, token: Token, samples: Floats) -> None:
        session, text = self._session, "Make a token of the selection"
        session.undo.beginMacro(text)
        if not parent.source:
            change_tokens(session, text, [parent], lambda whole: replace(whole, source=token.source))
        add_tokens(session, text, [(token, samples)])
        session.undo.endMacro()
