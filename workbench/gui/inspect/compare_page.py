"""Several tokens, sessions or speakers compared."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from natsort import natsorted
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QSpinBox, QWidget

from workbench.core.progress import Progress
from workbench.corpus.tokens import Token
from workbench.gui.inspect.chart_canvas import ChartCanvas
from workbench.gui.inspect.choices import Choices
from workbench.gui.inspect.listening import Listener
from workbench.gui.session import Session
from workbench.gui.widgets import Choice, column, label, row, tooltip
from workbench.report.charts import Chart
from workbench.report.signals.comparison import (
    COMPARISONS,
    GROUPINGS,
    MOST_GROUPS,
    Compared,
    Comparison,
    usual_grouping,
)
from workbench.report.signals.inspection import Inspection
from workbench.report.signals.lanes import TIME
from workbench.report.signals.recording import Recording, Span


class ComparePage(QWidget):
    def __init__(self, session: Session, choices: Choices, listener: Listener) -> None:
        super().__init__()
        self._session, self._choices, self._listener = session, choices, listener
        self._tokens: Sequence[Token] = ()
        self._inspect: Callable[[Token], Inspection] | None = None
        self._shown: Sequence[Token] = ()  # by each panel
        self._first_played = 0
        self.kind = Choice("Kind of comparison", self._request, COMPARISONS)
        self.by = Choice("Compare by", self._request, GROUPINGS)
        self.match_levels = QCheckBox("Match levels")
        self.match_levels.setToolTip(tooltip("Take away differences of overall level, such as the microphone's gain."))
        self.canvas, self.caption, self.reading = ChartCanvas(), label(wrap=True), label()
        self.reading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.reading.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.page = QSpinBox(minimum=1, prefix="Page ")
        self.page.setAccessibleName("Page")
        self.page.valueChanged.connect(self._request)
        head = row(self.kind, "by", self.by, self.match_levels, self.page, self.reading)
        head.setStretch(head.count() - 1, 1)
        layout = column(head, self.canvas, self.caption)
        layout.setStretch(1, 1)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.setFocusProxy(self.canvas)
        self.canvas.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.canvas.setAccessibleName("Comparison")
        self.match_levels.toggled.connect(self._request)
        self.canvas.pointed.connect(self.reading.setText)
        self.canvas.clicked.connect(self._play_panel)
        self.canvas.double_clicked.connect(self._open_panel)

    def show_tokens(self, tokens: Sequence[Token], inspect: Callable[[Token], Inspection] | None = None) -> None:
        if [token.id for token in tokens] != [token.id for token in self._tokens]:
            self._listener.stop()
            self.by.fill(GROUPINGS, usual_grouping(tokens))
            self.canvas.show_chart(None)
            self.caption.clear()
            self._shown = ()
            self._count_pages(1)
        self._tokens, self._inspect = tokens, inspect
        self._request()

    def turn(self, pages: int) -> None:
        self.page.setValue(self.page.value() + pages)

    def chart(self) -> Chart | None:
        return self.canvas.chart

    def to_play(self, first: int = 0) -> list[tuple[Recording, Span]]:
        """Each token in turn."""
        self._first_played = first
        tokens = {token.id: token for token in self._shown[first:] or self._tokens[:MOST_GROUPS]}.values()
        return [(each.recording, each.whole) for each in map(self._inspect, tokens)] if self._inspect else []

    def show_playing(self, number: int, time: float) -> None:
        if (chart := self.canvas.chart) and chart.panels[0].x.label == TIME:
            self.canvas.show_playing((self._first_played + number, time))

    def _count_pages(self, pages: int) -> None:
        with QSignalBlocker(self.page):
            self.page.setMaximum(pages)
        self.page.setSuffix(f" of {pages}")
        self.page.setVisible(pages > 1)

    def _request(self) -> None:
        self._session.jobs.cancel(self)
        if not (self._inspect and (project := self._session.project)):
            return
        (describe, per_page), by = COMPARISONS[self.kind.currentText()], self.by.currentText()
        groups = len(self._tokens if by == "token" else {token.label(by) for token in self._tokens})
        self._count_pages(-(-groups // per_page))
        comparison = Comparison(self._tokens, by, self._inspect, self._choices.display, natsorted(project.speakers))
        comparison = replace(
            comparison,
            match_levels=self.match_levels.isChecked(),
            page=self.page.value() - 1,
            per_page=per_page,
            pixels=max(comparison.pixels, round(self.width() * self.devicePixelRatio())),
        )

        def work(progress: Progress) -> Compared:
            return describe(replace(comparison, progress=progress))

        self._session.jobs.start("Comparing", work, self._show, key=self)

    def _show(self, compared: Compared) -> None:
        chart, self._shown = compared
        self.canvas.show_chart(chart)
        hint = "Click one to hear it; double-click to inspect it." * bool(self._shown)
        self.caption.setText(" ".join(filter(None, [f"{chart.title}.", chart.caption, hint])))

    def _play_panel(self, number: int) -> None:
        if number < len(self._shown):
            self._listener.play(self.to_play(number)[:1])

    def _open_panel(self, number: int) -> None:
        if number < len(self._shown):
            self._session.select([self._shown[number]])
