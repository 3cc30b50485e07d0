"""Choosing who is recorded, in which session, from which script and how."""

import msgspec
from natsort import natsorted
from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import QWidget

from workbench.core.errors import WorkbenchError
from workbench.corpus.scripts import Script, built_in_prompts
from workbench.corpus.sittings import Sitting, is_take, sessions_for
from workbench.corpus.tokens import Speaker
from workbench.gui.record.prompter import MODES, Prompter
from workbench.gui.record.script_dialog import ScriptDialog
from workbench.gui.record.speaker_dialog import SpeakerDialog
from workbench.gui.widgets import STRETCH, Choice, button, label, row, tooltip
from workbench.store.project import Project


def _script_of(project: Project) -> Script:
    try:
        script = msgspec.convert(project.setting("script"), Script)
        script.check()
    except (msgspec.ValidationError, WorkbenchError):  # none has been chosen
        return Script(prompts=built_in_prompts("thesis"))
    return script


class SittingBar(QWidget):
    chosen = Signal()

    def __init__(self, prompter: Prompter) -> None:
        super().__init__()
        self._prompter, self._session = prompter, prompter.session
        self._project: Project | None = None
        self.script = Script(prompts=())
        self.speaker = Choice("Speaker", self._speaker_chosen)
        self.speaker.setMinimumContentsLength(6)
        self.speaker.setMaximumWidth(170)
        self.session = Choice("Session", self._sit)
        self.mode = Choice("Mode", self._mode_chosen)
        self.mode.fill(MODES, str(QSettings().value("recording mode", "")))
        self.mode.setToolTip(tooltip("Manual: Space starts and stops each take.\nHands-free: a pause ends each take."))
        self.consent = label()
        add, edit = button("Add…", self.add_speaker, "Add a speaker."), button("Notes…", self.edit_speaker)
        script = button("Script…", self.edit_script, "The prompts, their rounds and their order.")
        layout = row(
            "Speaker", self.speaker, add, edit, "Session", self.session, script, self.mode, self.consent, STRETCH
        )
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def refresh(self) -> None:
        """Follow the project's speakers. In a project just opened, take up the last sitting."""
        project, sitting = self._session.project, self._prompter.sitting
        names = natsorted(filter(None, project.speakers)) if project else []
        opened, self._project = project is not self._project, project
        if opened and project:
            self.script = _script_of(project)
        if opened or not sitting or sitting.speaker not in names:
            last = next((token.speaker for token in reversed(self._session.tokens) if is_take(token)), None)
            self.speaker.fill(names, last or self._session.speaker)
            self._speaker_chosen()
        elif names != [self.speaker.itemText(index) for index in range(self.speaker.count())]:
            self.speaker.fill(names)
        self._show_consent()

    def choose_speaker(self, name: str) -> None:
        self.refresh()
        if (index := self.speaker.findText(name)) >= 0:
            self.speaker.setCurrentIndex(index)

    def add_speaker(self) -> None:
        self._ask_about(None)

    def edit_speaker(self) -> None:
        if self._session.project:
            self._ask_about(self._session.project.speakers.get(self.speaker.currentText()))

    def edit_script(self) -> None:
        self._prompter.pause()
        ScriptDialog(self, self._session.jobs, self.script, self.use_script).open()

    def use_script(self, script: Script) -> None:
        self.script = script
        self._session.change("", lambda project, _: project.set_setting("script", msgspec.to_builtins(script)))
        sessions, _ = sessions_for(script, self.speaker.currentText(), self._session.tokens)
        self.session.fill(sessions)
        self._sit()

    def _ask_about(self, speaker: Speaker | None) -> None:
        def save(noted: Speaker) -> None:
            self._session.change(
                "", lambda project, _: project.set_speaker(noted), lambda _: self.choose_speaker(noted.name)
            )

        assert self._session.project
        self._prompter.pause()
        SpeakerDialog(self, speaker, self._session.project.speakers, save).open()

    def _speaker_chosen(self) -> None:
        self.session.fill(*sessions_for(self.script, self.speaker.currentText(), self._session.tokens))
        self._sit()

    def _mode_chosen(self) -> None:
        QSettings().setValue("recording mode", self.mode.currentText())
        self._sit()

    def _sit(self) -> None:
        speaker, session = self.speaker.currentText(), self.session.currentText()
        if session == self.session.itemText(self.session.count() - 1) and session.isdecimal():
            self.session.addItem(str(int(session) + 1))  # there is always a next session to choose
        sitting = Sitting(self.script, speaker, session, self._session.tokens) if speaker else None
        self._prompter.sit(sitting, self.mode.currentText())
        self._show_consent()
        self.chosen.emit()

    def _show_consent(self) -> None:
        speaker = self._project and self._project.speakers.get(self.speaker.currentText())
        self.consent.setText("No consent noted" if speaker and not speaker.consent else "")
