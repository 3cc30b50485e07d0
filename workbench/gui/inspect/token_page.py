"""One token: the signal view with its spectrum beside it, kept up to date in the background."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QScrollBar, QSizePolicy, QSplitter, QToolButton, QWidget

from workbench.core.progress import compiling
from workbench.dsp.frames import STEP_S
from workbench.gui.inspect.choices import Choices
from workbench.gui.inspect.latest import Latest
from workbench.gui.inspect.signal_view import SignalView
from workbench.gui.inspect.slice_panel import SlicePanel
from workbench.gui.session import Session
from workbench.gui.widgets import column, label, row, tooltip
from workbench.report.charts import Chart
from workbench.report.signals.inspection import LONGEST_TRACKED_S, Inspection
from workbench.report.signals.lanes import Lane, Timeline, signal_chart
from workbench.report.signals.readings import reading_at
from workbench.report.signals.recording import Recording, Span

_SCROLL_STEPS = 1 << 30


class TokenPage(QWidget):
    def __init__(self, session: Session, choices: Choices) -> None:
        super().__init__()
        self.inspection: Inspection | None = None
        self._choices = choices
        self._pictures = Latest[list[Lane]](session.jobs, self._show_lanes)
        self._tracks = Latest[bool](session.jobs, self._tracks_found)
        self._slow = QTimer(self, singleShot=True, interval=400)
        self._slow.timeout.connect(self._read_out)
        self.view, self.slice = SignalView(), SlicePanel(session, choices)
        self.scroll_bar, self.reading = QScrollBar(Qt.Orientation.Horizontal), label()
        self.reading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(self.view)
        splitter.addWidget(self.slice)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([650, 290])
        foot = row(*self._zoom_buttons(), self.scroll_bar, self.reading)
        foot.setStretch(foot.count() - 2, 5)
        foot.setStretch(foot.count() - 1, 4)
        layout = column(splitter, foot)
        layout.setStretch(0, 1)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.setFocusProxy(self.view)
        self.view.view_changed.connect(self._request_lanes)
        self.view.selection_changed.connect(self._request_slice)
        self.view.pointed.connect(self._read_out)
        self.slice.canvas.pointed.connect(self.reading.setText)
        session.failed.connect(self._show_speech)  # puts back endpoints that could not be saved
        self.scroll_bar.valueChanged.connect(self._scroll)

    def show_inspection(self, inspection: Inspection | None) -> None:
        """Given the same one again, it stays where it is."""
        if inspection is not self.inspection:
            self._pictures.cancel()
            self._tracks.cancel()
            self.inspection = inspection
            self.view.start_sound(inspection.whole.end if inspection else 0)
        if inspection is None:
            self.slice.clear()
        self.slice.setVisible("slice" in self._choices.display.shown)
        self._request_lanes()
        self._request_slice()

    def chart(self) -> Chart | None:
        """What is on screen, from the lanes that are there already."""
        return signal_chart(self.inspection, self.view.lanes) if self.inspection and self.view.lanes else None

    def to_play(self) -> list[tuple[Recording, Span]]:
        """The selection; or, as in Praat, from a cursor that the user has set to the end of the view."""
        span, selection = self.view.span, self.view.selection
        if selection.seconds:
            span = selection
        elif self.view.cursor_set and span.start < selection.start < span.end:
            span = Span(selection.start, span.end)
        return [(self.inspection.recording, span)] if self.inspection else []

    def zoom_in(self) -> None:
        span, centre = self.view.span, self.view.selection.centre
        centre = centre if span.start <= centre <= span.end else span.centre
        self.view.look_at(centre - span.seconds / 4, span.seconds / 2)

    def zoom_out(self) -> None:
        self.view.zoom(2, self.view.span.centre)

    def zoom_to_selection(self) -> None:
        if self.view.selection.seconds:
            self.view.look_at(self.view.selection.start, self.view.selection.seconds)

    def zoom_to_all(self) -> None:
        self.view.look_at(0, self.view.seconds)

    def page_back(self) -> None:
        self.view.pan(-0.8)

    def page_on(self) -> None:
        self.view.pan(0.8)

    def cursor_back(self) -> None:
        self.view.select(*[self.view.selection.start - STEP_S] * 2)

    def cursor_on(self) -> None:
        self.view.select(*[self.view.selection.end + STEP_S] * 2)

    def extend_back(self) -> None:
        self.view.select(self.view.selection.start - STEP_S, self.view.selection.end)

    def extend_on(self) -> None:
        self.view.select(self.view.selection.start, self.view.selection.end + STEP_S)

    def _zoom_buttons(self) -> list[QToolButton]:
        buttons = []
        for text, hint, action in (
            ("All", "Show the whole token (Ctrl+A)", self.zoom_to_all),
            ("In", "Zoom in (Ctrl+I)", self.zoom_in),
            ("Out", "Zoom out (Ctrl+O)", self.zoom_out),
            ("Sel", "Zoom to the selection (Ctrl+N)", self.zoom_to_selection),
        ):
            buttons.append(button := QToolButton())
            button.setText(text)
            button.setToolTip(tooltip(hint))
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.clicked.connect(action)
        return buttons

    def _scroll(self, value: int) -> None:
        self.view.look_at(value / _SCROLL_STEPS * self.view.seconds, self.view.span.seconds)

    def _request_lanes(self) -> None:
        if not self.inspection:
            return
        span, scale = self.view.span, _SCROLL_STEPS / max(self.view.seconds, self.view.span.end)
        timeline = Timeline(self.inspection, self._choices.display, span, self.view.pixels)
        self._pictures.request(lambda _: timeline.lanes())
        with QSignalBlocker(self.scroll_bar):
            page = round(span.seconds * scale)
            self.scroll_bar.setRange(0, _SCROLL_STEPS - page)
            self.scroll_bar.setPageStep(page)
            self.scroll_bar.setSingleStep(max(1, page // 10))
            self.scroll_bar.setValue(round(span.start * scale))
        self._read_out()

    def _request_slice(self) -> None:
        if self.inspection:
            self.slice.show_place(self.inspection, self.view.selection)

    def _show_lanes(self, lanes: list[Lane]) -> None:
        """The picture comes first; the tracks, which take longer, then bring another."""
        if inspection := self.inspection:
            self.view.show_lanes(lanes)
            self._show_speech()
            display, span = self._choices.display, self.view.span
            self._tracks.request(lambda progress: inspection.prepare(display, span, progress))
            self._slow.start()

    def _show_speech(self) -> None:
        if shown := self.inspection:
            self.view.show_speech(shown.endpoints, shown.speech, detected=not shown.token.endpoints)

    def _tracks_found(self, new: bool) -> None:
        self._show_speech()
        if new:
            self._slow.start()
            self._request_lanes()
            self.slice.show_values()

    def _read_out(self, lane: Lane | None = None, time: float = 0.0, y: float = 0.0) -> None:
        if lane and self.inspection:
            self.reading.setText(reading_at(self.inspection, self._choices.display, lane, time, y))
        elif self._tracks.busy and not self._slow.isActive():
            self.reading.setText("Compiling the trackers, on first use only…" if compiling.is_set() else "Analysing…")
        elif self.view.span.seconds > LONGEST_TRACKED_S:
            self.reading.setText(f"Tracks show in views of {LONGEST_TRACKED_S:.0f} s or less")
        else:
            self.reading.clear()
