"""The toolbar's choice of which run the panes show."""

from PySide6.QtWidgets import QWidget

from workbench.corpus.tokens import fingerprint
from workbench.gui.session import Session
from workbench.gui.widgets import Choice, label, row, tooltip


class RunPicker(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._ids: list[int] = []
        self._corpus = ""
        self.choice = Choice("Run", lambda: session.select_run(self._ids[self.choice.currentIndex()]))
        self.warning = label()
        self.warning.setStyleSheet("color: #D55E00; font-weight: bold")
        self.warning.setToolTip(tooltip("Run the study again to bring the results up to date."))
        self._checked: object = None  # the tokens that `_corpus` is the fingerprint of
        layout = row("Showing", self.choice, self.warning)
        layout.setContentsMargins(6, 0, 0, 0)
        self.setLayout(layout)
        session.tokens_changed.connect(self._check_corpus)
        session.runs_changed.connect(self._refresh)
        session.run_changed.connect(self._check_corpus)
        session.run_changed.connect(self._refresh)
        self._refresh()

    def _check_corpus(self) -> None:
        def checked(corpus: str) -> None:
            self._corpus = corpus
            self._refresh()

        tokens = self._session.tokens
        if self._session.run and tokens is not self._checked:
            self._checked, self._corpus = tokens, ""
            self._session.jobs.start("", lambda _: fingerprint(tokens), checked, key="fingerprint")

    def _refresh(self) -> None:
        project, run = self._session.project, self._session.run
        runs = project.runs[::-1] if project else ()
        self._ids = [info.id for info in runs]
        names = {info.id: f"run {info.id}: {info.summary.get('recipe', '')}" for info in runs}
        self.choice.fill(names.values() or ["no run yet"], names.get(run.id) if run else None)
        self.choice.setEnabled(bool(runs))
        stale = run and self._corpus and run.fingerprint != self._corpus
        self.warning.setText("Out of date: the corpus has changed since this run." if stale else "")
