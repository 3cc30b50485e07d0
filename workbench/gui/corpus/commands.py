"""Edits that go on the session's undo stack and are carried out in the background."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QUndoCommand

from workbench.core.arrays import Floats
from workbench.corpus.tokens import Token
from workbench.gui.session import Session
from workbench.store import edits
from workbench.store.project import Project


class _Command(QUndoCommand):
    """A step that failed, as on a full disk, is not reversed, so undo and redo can simply be tried again."""

    def __init__(self, session: Session, text: str, edit: Callable[[Project], edits.Undo]) -> None:
        super().__init__(text)
        self._session, self._text, self._edit = session, text, edit
        self._undo: edits.Undo | None = None  # used only on the queue's thread

    def redo(self) -> None:
        self._session.change("", lambda project, _: self._make(project), lambda _: self._say(self._text))

    def undo(self) -> None:
        self._session.change("", lambda *_: self._take_back(), lambda _: self._say(f"Undone: {self._text}"))

    def _make(self, project: Project) -> None:
        self._undo = self._undo or self._edit(project)

    def _take_back(self) -> None:
        if self._undo:
            self._undo()
            self._undo = None

    def _say(self, text: str) -> None:
        self._session.message.emit(text)


def perform(session: Session, text: str, edit: Callable[[Project], edits.Undo]) -> None:
    """`text` says what is done, as in "Delete 3 tokens"."""
    session.undo.push(_Command(session, text, edit))


def change_tokens(session: Session, text: str, tokens: Sequence[Token], how: Callable[[Token], Token]) -> None:
    """`how` is given each token as it is when the change's turn comes."""
    perform(session, text, lambda project: edits.change(project, tokens, how))


def add_tokens(session: Session, text: str, items: Sequence[tuple[Token, Floats]]) -> None:
    perform(session, text, edits.Addition(items))
