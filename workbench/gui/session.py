"""What all panes share: the open project, one selection, the jobs and the undo history."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from workbench.core.progress import Progress
from workbench.corpus.tokens import Token
from workbench.gui.jobs import Job, Jobs
from workbench.store.project import Project, ProjectBusy
from workbench.study.engine import run_study
from workbench.study.memo import Memo
from workbench.study.recipe import Recipe
from workbench.study.record import Information, Run, Trained, load_run

Result = TypeVar("Result")


class Session(QObject):
    project_closing = Signal()  # the last moment to queue a change to it
    project_changed = Signal()
    tokens_changed = Signal()  # or the speakers
    runs_changed = Signal()
    run_changed = Signal()
    saving_changed = Signal()
    selection_changed = Signal()
    message = Signal(str)  # for the status bar
    failed = Signal(str)  # for a message box
    pane_requested = Signal(str)  # by its title
    command_requested = Signal(str)  # by its name in actions.py
    project_wanted = Signal(object)  # with what to do once there is one

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project: Project | None = None
        self.tokens: tuple[Token, ...] = ()
        self.selected: tuple[Token, ...] = ()
        self.speaker = ""
        self.run: Run | None = None
        self.memo = Memo()
        self.undo = QUndoStack(self)
        self.jobs = Jobs(self)
        self.jobs.changed.connect(self._notice_changes)
        self.jobs.failed.connect(self.failed)
        self._changes: list[Job] = []
        self._speakers: object = None
        self._run_ids: list[int] = []

    @property
    def saving(self) -> bool:
        """Whether a change or a run is under way."""
        return any(not job.progress.cancelled for job in self._changes)

    def open(self, path: Path, *, create: bool = False, then: Callable[[], object] | None = None) -> None:
        def open_file(_: Progress) -> Project:
            try:
                return Project(path, create=create, read_only=path.is_file() and not os.access(path, os.W_OK))
            except ProjectBusy:
                return Project(path, read_only=True)

        def opened(project: Project) -> None:
            self._replace_project(project)
            if project.read_only:
                self.failed.emit(
                    f"{path.name} is write-protected or open in another program, so it is shown read-only."
                )
            elif then:
                then()

        if self.project and not self.project.read_only and self.project.path.resolve() == path.resolve():
            if then:
                then()
            return
        self.jobs.start(f"Opening {path.name}", open_file, opened, queued=True)

    def with_project(self, then: Callable[[], object]) -> None:
        """Call `then` once there is a project to change, asking the user where to make one if need be."""
        if self.project and self.project.read_only:
            self.failed.emit(f"{self.project.path.name} is open read-only. Save a copy and open that to change it.")
        elif self.project:
            then()
        else:
            self.project_wanted.emit(then)

    def change(
        self,
        title: str,
        work: Callable[[Project, Progress], Result],
        done: Callable[[Result], object] | None = None,
        *,
        failed: Callable[[str], object] | None = None,
    ) -> Job:
        """Change the project in the background, after all earlier changes. The signals follow by themselves.

        A change without a title cannot be cancelled, so it is made even if the window closes first.
        """
        project = self.project
        assert project is not None
        job = self.jobs.start(title, lambda progress: work(project, progress), done, failed=failed, queued=True)
        self._changes.append(job)
        self.saving_changed.emit()
        return job

    def run_recipe(self, recipe: Recipe, then: Callable[[], object] = lambda: None) -> None:
        """Not as a `change`: takes and edits must not wait behind the training. The new run is then shown."""
        project, memo = self.project, self.memo
        assert project is not None

        def done(run: Run) -> None:
            self.jobs.cancel("run")
            self._show_run(run)
            self.message.emit(f"Run {run.id} is done: see {'Information and ' if run.information else ''}Errors.")
            then()

        def study(progress: Progress) -> Run:
            return run_study(project, recipe, memo=memo, progress=progress)

        self._changes.append(self.jobs.start(f"Running {recipe.name}", study, done, key="study"))
        self.saving_changed.emit()

    def select(self, tokens: Iterable[Token] = (), *, speaker: str | None = None) -> None:
        """Choose tokens, a speaker or both. The speaker follows the first token unless given."""
        selected = tuple(tokens)
        if speaker is None:
            speaker = selected[0].speaker if selected else self.speaker
        if (selected, speaker) != (self.selected, self.speaker):
            self.selected, self.speaker = selected, speaker
            self.selection_changed.emit()

    def select_run(self, run_id: int) -> None:
        if project := self.project:
            self.jobs.start("", lambda _: load_run(project, run_id), self._show_run, key="run")

    def close(self) -> None:
        """Stop the jobs, finish the changes and close the project."""
        self._replace_project(None)
        self.jobs.close()

    def _replace_project(self, project: Project | None) -> None:
        self.project_closing.emit()
        for job in self.jobs.running:
            if job.title or job not in self._changes:
                job.cancel()
        old, self.project, self.memo = self.project, project, Memo()
        self.selected, self.speaker, self._run_ids = (), "", []
        self.undo.clear()
        self._show_run(None)
        if old:
            self._changes.append(self.jobs.start("", lambda _: old.close(), queued=True))
        self._notice_changes()
        self.project_changed.emit()
        self.runs_changed.emit()
        self.selection_changed.emit()

    def _show_run(self, run: Run | None) -> None:
        self.run = run
        self.run_changed.emit()

    def _notice_changes(self) -> None:
        tokens, speakers = (self.project.tokens, self.project.speakers) if self.project else ((), None)
        if tokens is not self.tokens or speakers != self._speakers:
            self.tokens, self._speakers = tokens, None if speakers is None else dict(speakers)
            before = self.selected
            if before:
                by_id = {token.id: token for token in tokens}
                self.selected = tuple(by_id[token.id] for token in before if token.id in by_id)
            self.tokens_changed.emit()
            if self.selected != before:
                self.selection_changed.emit()
        run_ids = [run.id for run in self.project.runs] if self.project else []
        if run_ids != self._run_ids:
            if set(self._run_ids) - set(run_ids):
                self.memo.forget(Trained, Information)  # or a deleted run would go on taking memory
            added, self._run_ids = set(run_ids) - set(self._run_ids), run_ids
            if self.run and self.run.id not in run_ids:
                self._show_run(None)
            if run_ids and (added or not self.run):
                self.select_run(run_ids[-1])
            self.runs_changed.emit()
        if (changes := [job for job in self._changes if job in self.jobs.running]) != self._changes:
            self._changes = changes
            self.saving_changed.emit()
