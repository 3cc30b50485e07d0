"""Beside the signal: the spectrum at the cursor or over the selection, and the measures there."""

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QLabel, QSpinBox, QWidget

from workbench.dsp.measures import MEASURES
from workbench.gui.export_button import ExportButton
from workbench.gui.inspect.chart_canvas import ChartCanvas
from workbench.gui.inspect.choices import Choices
from workbench.gui.inspect.latest import Latest
from workbench.gui.session import Session
from workbench.gui.widgets import STRETCH, Choice, column, label, row, tooltip
from workbench.report.charts import Chart
from workbench.report.signals.inspection import Inspection
from workbench.report.signals.readings import values_at
from workbench.report.signals.recording import Span
from workbench.report.signals.slices import SLICES, Slice


class SlicePanel(QWidget):
    def __init__(self, session: Session, choices: Choices) -> None:
        super().__init__()
        self._choices = choices
        self._place: tuple[Inspection, Span] | None = None
        self._charts = Latest[Chart](session.jobs, self._show_chart)
        self.kind = Choice("Kind of spectrum", self._request, SLICES)
        self.canvas, self.caption = ChartCanvas(), label(wrap=True)
        self.export = ExportButton(session, lambda: self.canvas.chart)
        self.window_ms = QDoubleSpinBox(minimum=2, maximum=1000, decimals=1, singleStep=5, suffix=" ms")
        self.window_ms.setToolTip(tooltip("The Hamming window around the cursor, and of each frame in a mean."))
        self.order = QSpinBox(minimum=0, maximum=100, singleStep=2)
        self.order.setSpecialValueText("auto")
        self.order.setToolTip(tooltip("The LPC order. Auto is two poles for each kilohertz shown, and two more."))
        for name, box in (("Window", self.window_ms), ("LPC order", self.order)):
            box.setAccessibleName(name)
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self._edited)
        self.values: dict[str, QLabel] = {}
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(2)
        for place in (1, 3):
            self._grid.setColumnStretch(place, 1)
        controls = row("Window", self.window_ms, STRETCH, "LPC", self.order)
        layout = column(row(self.kind, STRETCH, self.export), self.canvas, self.caption, controls, self._grid)
        layout.setStretch(1, 1)
        layout.setContentsMargins(2, 0, 0, 0)
        self.setLayout(layout)

    def show_place(self, inspection: Inspection, selection: Span) -> None:
        if self._place and self._place[0] is not inspection:
            self._charts.cancel()
        self._place = inspection, selection
        settings = self._choices.display.spectrum
        with QSignalBlocker(self.window_ms), QSignalBlocker(self.order):
            self.window_ms.setValue(settings.window_ms)
            self.order.setValue(settings.order)
        self._request()

    def show_values(self) -> None:
        values = dict(values_at(self._place[0], self._choices.display, self._place[1])) if self._place else {}
        if list(values) != list(self.values):
            while (item := self._grid.takeAt(0)) and (widget := item.widget()):
                widget.deleteLater()
            self.values = {name: label() for name in values}
            rows = -(-len(values) // 2)
            for number, (name, value) in enumerate(self.values.items()):
                title = label(MEASURES[name].label)
                title.setToolTip(tooltip(MEASURES[name].meaning))
                self._grid.addWidget(title, number % rows, 2 * (number // rows))
                self._grid.addWidget(value, number % rows, 2 * (number // rows) + 1)
        for name, text in values.items():
            self.values[name].setText(text)

    def clear(self) -> None:
        self._charts.cancel()
        self._place = None
        self.canvas.show_chart(None)

    def _edited(self) -> None:
        settings = replace(self._choices.display.spectrum, window_ms=self.window_ms.value(), order=self.order.value())
        self._choices.change(spectrum=settings)

    def _request(self) -> None:
        if self._place and "slice" in self._choices.display.shown:
            describe = SLICES[self.kind.currentText()]
            self.order.setEnabled(describe in (Slice.spectrum, Slice.long_time))
            spanned = describe is Slice.spectrum and self._place[1].seconds > 0
            self.window_ms.setEnabled(not spanned and describe not in (Slice.harmonics, Slice.mel_outputs))
            place = Slice(self._place[0], self._choices.display, self._place[1])
            self._charts.request(lambda _: describe(place))

    def _show_chart(self, chart: Chart) -> None:
        self.canvas.show_chart(chart)
        self.caption.setText(chart.caption)
        self.show_values()
