"""From a number to a sound: the tokens behind a cell, each beside the speaker it was taken for."""

import numpy as np
from PySide6.QtWidgets import QWidget

from workbench.audio.playback import Player
from workbench.core.arrays import Bools, Floats
from workbench.core.progress import Progress
from workbench.core.text import file_name
from workbench.corpus.tokens import Token
from workbench.dsp.frames import resample
from workbench.gui.session import Session
from workbench.gui.table_view import TableView
from workbench.gui.widgets import STRETCH, button, column, row
from workbench.report.tables import Table
from workbench.study.evidence import error_rates
from workbench.study.record import Outcome, Run
from workbench.study.results import mistakes, overall_decisions

_PAUSE_S = 0.3


class Mistakes(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._pairs: list[tuple[int, int]] = []  # token ids
        self.player = Player(session.failed.emit)
        self.view = TableView(session)
        self.view.grid.setSelectionBehavior(self.view.grid.SelectionBehavior.SelectRows)
        self.view.grid.activated.connect(lambda: self.play())
        self._buttons = [
            button("Play both", self.play, "The token, then an enrol token of the speaker it was taken for."),
            button("Stop", self.player.stop),
            button("Inspect both", self.inspect),
        ]
        layout = row(self.view, column(*self._buttons, STRETCH, button("Close", self.hide)))
        layout.setContentsMargins(0, 4, 0, 0)
        self.setLayout(layout)
        self.hide()

    def show_among(self, run: Run, outcome: Outcome, among: Bools, name: str, *, interval: bool = True) -> None:
        """The errors among the test tokens that `among` marks. No `interval` suits tokens picked for being wrong."""
        design, found = run.design, mistakes(run, outcome, among)
        self._pairs = [(int(design.token[own]), int(design.token[other])) for own, other in found]
        words = design.token_labels.get("word")
        rows = [
            (
                ids[0],
                design.speakers[design.speaker[own]],
                words[own] if words else "",
                design.speakers[design.speaker[other]],
                file_name(design.sources[own]),
            )
            for ids, (own, other) in zip(self._pairs, found, strict=True)
        ]
        title = f"{outcome.name}, {name}: {len(rows):,} of {np.count_nonzero(among):,} wrong"
        if interval and among.any():
            decisions = overall_decisions(run, outcome)
            rate = error_rates(decisions.speaker[among], decisions.wrong[among, None]).scaled(100)
            title += f" (95% interval: {rate.low[0]:.1f} to {rate.high[0]:.1f}%)"
        self.view.show_table(Table("mistakes", title, ("token", "speaker", "word", "taken for", "file"), rows))
        self.view.grid.selectRow(0)
        for each in self._buttons:
            each.setEnabled(bool(rows))
        self.show()

    def _pair(self) -> list[Token]:
        project, ids = self._session.project, self._pairs[max(0, self.view.grid.currentIndex().row())]
        tokens = [token for id in ids if project and (token := project.token(id))]
        if len(tokens) < len(ids):
            self._session.message.emit("One of the two tokens has been deleted since this run.")
        return tokens

    def play(self) -> None:
        project, tokens = self._session.project, self._pair()
        if not (project and tokens):
            return
        rate = max(token.rate for token in tokens)

        def joined(_: Progress) -> Floats:
            pause = np.zeros(round(_PAUSE_S * rate), np.float32)
            sounds = [resample(project.read(token), token.rate, rate) for token in tokens]
            return np.concatenate([piece for sound in sounds for piece in (pause, sound)][1:])

        self._session.jobs.start("", joined, lambda samples: self.player.play(samples, rate), key=self)

    def inspect(self) -> None:
        self._session.select(self._pair())
        self._session.pane_requested.emit("Inspect")
