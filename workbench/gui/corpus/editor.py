"""The menu of things to do to tokens and speakers."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from workbench.core.progress import Progress
from workbench.core.text import counted, some
from workbench.corpus.tokens import ROLES
from workbench.gui.corpus.commands import change_tokens, perform
from workbench.gui.corpus.dialogs import EraseDialog, RelabelDialog, RenameDialog
from workbench.gui.corpus.listing import own_labels
from workbench.gui.corpus.speaker_list import SpeakerList
from workbench.gui.corpus.token_list import TokenList
from workbench.gui.session import Session
from workbench.gui.widgets import ask_for_folder
from workbench.store import edits
from workbench.study.memo import Memo


class Editor(QMenu):
    """It acts on what is highlighted in the lists, never on tokens that a filter hides."""

    def __init__(self, parent: QWidget, session: Session, speakers: SpeakerList, tokens: TokenList) -> None:
        super().__init__(parent)
        self._panel, self._session, self._speakers, self._tokens = parent, session, speakers, tokens
        self._for_tokens = [
            self._keyed(tokens, "Re&label…", "F2", self.relabel),
            self._choices("&Role", {role: role for role in ROLES} | {"not given": ""}, self.set_role),
            self._keyed(tokens, "E&xclude or include", "Ctrl+K", self.toggle_excluded),
            self._keyed(tokens, "&Delete", "Del", self.delete),
        ]
        self.addSeparator()
        self._rename = self.addAction("Re&name speaker…", self.rename)
        self._sex = self._choices("&Sex", {"female": "f", "male": "m", "not given": ""}, self.set_sex)
        self.addAction("&Erase a speaker for good…", self.erase)
        self.addSeparator()
        self.addAction("Export &all audio…", lambda: self.export_audio(everything=True))
        self._for_tokens.append(self.addAction("Export these &tokens…", lambda: self.export_audio(everything=False)))
        self.aboutToShow.connect(self.enable)
        self.aboutToShow.connect(lambda: self._rename.setEnabled(len(self._names()) == 1))
        for view in (speakers, tokens):
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            view.customContextMenuRequested.connect(lambda at, view=view: self.popup(view.viewport().mapToGlobal(at)))

    def _keyed(self, view: QWidget, text: str, keys: str, act: Callable[[], object]) -> QAction:
        action = self.addAction(text, act)
        action.setShortcut(keys)
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        view.addAction(action)
        return action

    def _choices(self, title: str, values: dict[str, str], act: Callable[[str], object]) -> QAction:
        menu = self.addMenu(title)
        for text, value in values.items():
            menu.addAction(text, partial(act, value))
        return menu.menuAction()

    def enable(self) -> None:
        any_chosen = self._tokens.selectionModel().hasSelection()
        for action in self._for_tokens:
            action.setEnabled(any_chosen)
        self._sex.setEnabled(any_chosen or self._speakers.chosen is not None)

    def _names(self) -> set[str]:
        chosen = self._speakers.chosen
        return {token.speaker for token in self._tokens.chosen()} if chosen is None else {chosen}

    def relabel(self) -> None:
        tokens, corpus = self._tokens.chosen(), self._session.tokens
        RelabelDialog(self._panel, tokens, corpus, own_labels(corpus), self._labeller()).open()

    def set_role(self, role: str) -> None:
        self._labeller()("role", role)

    def _labeller(self) -> Callable[[str, str], None]:
        tokens = self._tokens.chosen()

        def set_label(name: str, text: str) -> None:
            title = f"Set the {name} of {counted(len(tokens), 'token')}"
            perform(self._session, title, lambda project: edits.relabel(project, tokens, name, text))

        return set_label

    def toggle_excluded(self) -> None:
        tokens = self._tokens.chosen()
        excluded = not all(token.excluded for token in tokens)
        title = f"{'Exclude' if excluded else 'Include'} {counted(len(tokens), 'token')}"
        change_tokens(self._session, title, tokens, lambda token: replace(token, excluded=excluded))

    def delete(self) -> None:
        tokens = self._tokens.chosen()
        perform(self._session, f"Delete {counted(len(tokens), 'token')}", lambda project: edits.delete(project, tokens))

    def set_sex(self, sex: str) -> None:
        names = self._names()
        title = f"Set the sex of {some(sorted(names), 3)}"
        perform(self._session, title, lambda project: edits.set_sex(project, names, sex))

    def rename(self) -> None:
        (old,) = self._names()

        def rename_to(new: str) -> None:
            perform(self._session, f"Rename {old} to {new}", lambda project: edits.rename(project, old, new))

        if project := self._session.project:
            RenameDialog(self._panel, old, project.speakers, rename_to).open()

    def erase(self) -> None:
        session, names = self._session, self._names()

        def erase(name: str) -> None:
            session.change("Erasing a speaker", lambda project, progress: project.erase_speaker(name, progress), erased)

        def erased(_: object) -> None:
            session.undo.clear()
            session.memo = Memo()
            session.select(speaker="")
            session.message.emit("The speaker has been erased from the project file")

        if project := session.project:
            EraseDialog(self._panel, project.known_names(), min(names) if len(names) == 1 else "", erase).open()

    def export_audio(self, *, everything: bool) -> None:
        session, project = self._session, self._session.project
        tokens = session.tokens if everything else self._tokens.chosen()

        def export(folder: Path, progress: Progress) -> str:
            from workbench.store.exporting import export_audio  # the audio libraries take long to import

            assert project is not None
            export_audio(project, folder, tokens=tokens, progress=progress)
            return f"Wrote {counted(len(tokens), 'token')} and manifest.csv to {folder}"

        def chosen(folder: Path) -> None:
            session.jobs.start("Exporting audio", partial(export, folder), session.message.emit)

        ask_for_folder(self._panel, "Export audio to a new or empty folder", chosen)
