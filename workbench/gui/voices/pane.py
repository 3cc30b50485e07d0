"""Each speaker's pitch and formants."""

from typing import TYPE_CHECKING

from natsort import natsorted
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from workbench.core.progress import Progress
from workbench.gui.chart_view import ChartView
from workbench.gui.jobs import Job
from workbench.gui.pane import Pane
from workbench.gui.session import Session
from workbench.gui.table_view import TableView
from workbench.gui.voices.measure import open_measure_dialog
from workbench.gui.widgets import STRETCH, Choice, button, column, row

if TYPE_CHECKING:
    from workbench.report.voices import Voices

_CHARTS = ("Mean F0", "Variability of F0", "Formants", "F1 against F2")


class VoicesPane(Pane):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.voices: Voices | None = None
        self._job: Job | None = None
        self._words: list[str] = []
        self.word, self.kind = Choice("Word", self.refresh), Choice("Chart", self._draw, _CHARTS)
        self.chart, self.table = ChartView(session), TableView(session)
        measure = button(
            "Measure files…",
            lambda: open_measure_dialog(session, self),
            "F0, formants and voice quality of any sound files, as one table.",
        )
        both = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        both.addWidget(self.chart)
        both.addWidget(self.table)
        both.setSizes([600, 400])
        layout = column(row("Chart", self.kind, "Word", self.word, STRETCH, measure), both)
        layout.setStretch(1, 1)
        self.body.setLayout(layout)
        self.table.picked.connect(lambda place, _: self._choose(place))
        self.chart.clicked.connect(lambda _, x, y: self._choose(round(x)) if self._by_speaker else None)
        session.selection_changed.connect(lambda: None if self._by_speaker else self._draw())
        session.jobs.changed.connect(self._notice_cancel)
        session.project_closing.connect(self._forget)
        self.watch(session.tokens_changed, session.project_changed)

    @property
    def _by_speaker(self) -> bool:
        return self.kind.currentText() != _CHARTS[-1]

    def refresh(self) -> None:
        project, memo = self.session.project, self.session.memo
        tokens = [token for token in self.session.tokens if token.speaker and not token.excluded]
        self._job = None
        self.session.jobs.cancel(self)
        if not (project and tokens):
            self.voices = None
            advice = "Import or record some speakers to compare their pitch and formants."
            self.show_advice(advice, "Import…", lambda: self.session.command_requested.emit("import"))
            return
        word = self._words[self.word.currentIndex()] if self._words else ""
        self._words = ["", *natsorted({token.word for token in tokens} - {""})]
        word = word if word in self._words else ""
        self.word.fill(["(all)", *self._words[1:]], word or "(all)")
        self.word.setEnabled(len(self._words) > 1)
        sexes = {name: speaker.sex for name, speaker in project.speakers.items()}

        def work(progress: Progress) -> "Voices":
            from workbench.report.voices import Voices
            from workbench.study.voices import token_voices  # the trackers take long to import

            chosen = [token for token in tokens if word in ("", token.word)]
            return Voices(chosen, token_voices(project, chosen, memo, progress), sexes, word and f"“{word}”")

        if self.voices is None:
            self.show_advice("Measuring the voices…")
        self._job = self.session.jobs.start("Measuring voices", work, self._show, failed=self._offer_again, key=self)

    def _forget(self) -> None:
        self._job = self.voices = None

    def _offer_again(self, cause: str) -> None:
        self._forget()
        self.show_advice(cause, "Measure the voices", self.refresh)

    def _notice_cancel(self) -> None:
        if self._job and self._job.progress.cancelled:
            self._offer_again("Measuring was stopped. It will go on from where it was.")

    def _show(self, voices: "Voices") -> None:
        self._job, self.voices = None, voices
        self.table.show_table(voices.table())
        self._draw()
        self.show_body()

    def _draw(self) -> None:
        if voices := self.voices:
            charts = (
                voices.pitch,
                voices.pitch_spread,
                voices.formants,
                lambda: voices.vowel_space(self.session.speaker),
            )
            self.chart.show_chart(charts[self.kind.currentIndex()]())

    def _choose(self, place: int) -> None:
        if self.voices and 0 <= place < len(self.voices.names):
            self.session.select(speaker=self.voices.names[place])
