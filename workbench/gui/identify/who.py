"""Speak or give files, and see who it is."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from workbench.audio.files import Sound, read_sound
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.folders import SOUND_SUFFIXES
from workbench.gui.record.utterance import UtteranceButton
from workbench.gui.session import Session
from workbench.gui.table_view import TableView
from workbench.gui.widgets import STRETCH, Choice, ask_for_files, button, column, heading, holder, label, row
from workbench.report.answers import ranking_table, verdict
from workbench.report.tables import Table
from workbench.study.identify import Answer, Identifier, default_system
from workbench.study.recipe import load_recipe
from workbench.study.record import Run

_INVITATION = "Press Speak and say something, or drop sound files here."
_ANY_WORD = "(any)"


class _Question(NamedTuple):
    name: str
    read: Callable[[], Sound]


class WhoTab(QWidget):
    """The questions stay when the run, system or word changes, and are answered anew."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._run: Run | None = None
        self._identifier: Identifier | None = None
        self._questions: list[_Question] = []
        self.answers: list[Answer] = []
        self.speak = UtteranceButton()
        self.speak.recorded.connect(lambda x, rate: self._ask([_Question("What you said", lambda: Sound(x, rate))]))
        self.speak.failed.connect(self._say)
        self.system, self.word = Choice("System", self._answer), Choice("Word", self._answer)
        self._system_box, self._word_box = holder(row("System", self.system)), holder(row("Word", self.word))
        self.subject, self.verdict = label(wrap=True), heading(_INVITATION)
        font = self.verdict.font()
        font.setPointSizeF(1.4 * font.pointSizeF())
        self.verdict.setFont(font)
        self.retrain = button("", self._retrain)
        self.files, self.ranking = TableView(session), TableView(session)
        self.files.picked.connect(lambda number, _: self._show_answer(number))
        choose = button("Choose files…", self._choose_files)
        tables = row(self.files, self.ranking)
        layout = column(row(self.speak, choose, STRETCH, self._system_box, self._word_box), self.subject, self.verdict)
        layout.addLayout(row(self.retrain, STRETCH))
        layout.addLayout(tables, 100)
        layout.addStretch(1)
        self.setLayout(layout)
        self._say(_INVITATION)

    def show_run(self, run: Run | None) -> None:
        self._run, self._identifier = run, None
        if run:
            self.system.fill(run.recipe.systems, default_system(run))
            self.word.fill([_ANY_WORD, *filter(None, run.design.words)])
            self._system_box.setVisible(self.system.count() > 1)
            self._word_box.setVisible(self.word.count() > 1)
        self._answer()

    def forget(self) -> None:
        self._ask([])

    def ask_about_files(self, paths: Sequence[Path]) -> None:
        self._ask([_Question(path.name, partial(read_sound, path)) for path in paths])

    def _choose_files(self) -> None:
        sounds = f"Sounds ({' '.join(f'*{suffix}' for suffix in SOUND_SUFFIXES)})"
        ask_for_files(self, "Identify", sounds, self.ask_about_files, several=True)

    def _ask(self, questions: list[_Question]) -> None:
        self._questions = questions
        self._answer()

    def _answer(self) -> None:
        project, run, questions, known = self._session.project, self._run, self._questions, self._identifier
        self._session.jobs.cancel(self)
        if not (project and run and questions):
            self._say(_INVITATION)
            return
        system, word = self.system.currentText(), self.word.currentText() if self.word.currentIndex() else ""

        def answer(progress: Progress) -> tuple[Identifier, list[Answer]]:
            ready = known if known and known.outcome.name == system else None
            identifier, answers = ready or Identifier(project, run, system, progress=progress), []
            progress.stage("Listening", len(questions))
            for question in progress.over(questions):
                try:
                    sound = question.read()
                    answers.append(identifier.identify(sound.samples, sound.rate, word))
                except WorkbenchError as error:
                    answers.append(Answer(refused=str(error).rstrip(".")))
            return identifier, answers

        self._say("Working…")
        self._session.jobs.start("Identifying", answer, self._show_answers, failed=self._say, key=self)

    def _say(self, text: str) -> None:
        self.answers = []
        self.verdict.setText(text)
        for widget in (self.subject, self.retrain, self.files, self.ranking):
            widget.hide()

    def _show_answers(self, found: tuple[Identifier, list[Answer]]) -> None:
        self._identifier, self.answers = found
        rows = [
            (question.name, answer.speaker or ("(refused)" if answer.refused else "(nobody enrolled)"))
            for question, answer in zip(self._questions, self.answers, strict=True)
        ]
        self.files.show_table(Table("identified", "Files", ("file", "speaker"), rows))
        self.files.setVisible(len(rows) > 1)
        self._show_answer(0)

    def _show_answer(self, number: int) -> None:
        assert self._identifier
        answer = self.answers[number]
        self.subject.setText(self._questions[number].name)
        self.subject.show()
        self.verdict.setText(verdict(answer, self._identifier))
        self.ranking.show_table(ranking_table(answer))
        self.ranking.setVisible(bool(answer.ranking))
        self._retrain_rate = answer.retrain_rate
        self.retrain.setText(f"Retrain at {answer.retrain_rate:,} Hz")
        self.retrain.setVisible(bool(answer.retrain_rate))

    def _retrain(self) -> None:
        assert self._run
        try:
            self._session.run_recipe(load_recipe(self._run.recipe, {"features.rate": self._retrain_rate}))
        except WorkbenchError as error:
            self._session.failed.emit(str(error))
