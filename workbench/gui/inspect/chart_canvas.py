"""A spectrum or a comparison: panels in a grid, on equal scales."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QLineF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPen

from workbench.gui.inspect.axes import draw_frame, draw_legend, draw_x_axis, draw_y_axis
from workbench.gui.inspect.canvas import Canvas
from workbench.gui.inspect.painting import PanelPainter, Plot
from workbench.report.charts import Chart, Line
from workbench.report.signals.readings import panel_reading

_LEFT, _RIGHT, _BOTTOM, _GAP = 52, 16, 36, 8


class ChartCanvas(Canvas):
    clicked = Signal(int)  # a panel's number
    double_clicked = Signal(int)
    pointed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self._playing: tuple[int, float] | None = None
        self.setMouseTracking(True)
        self.setMinimumSize(220, 140)

    def show_chart(self, chart: Chart | None) -> None:
        self.chart, self.plots = chart, []
        self.redraw()

    def show_playing(self, panel_and_time: tuple[int, float] | None) -> None:
        self._playing = panel_and_time
        self.update()

    def paint_picture(self, painter: PanelPainter) -> list[Plot]:
        if not self.chart:
            return []
        panels, columns, plots = self.chart.panels, self.chart.columns, []
        firsts = panels[::columns]
        gaps = [_GAP + painter.fontMetrics().height() * bool(panel.title) for panel in firsts]
        unit = max(self.height() - _BOTTOM - sum(gaps), 2 * len(firsts)) / sum(panel.height for panel in firsts)
        between = 2 * _RIGHT
        width = (self.width() - _LEFT - _RIGHT - between * (columns - 1)) // columns
        top = bottom = 0
        for number, panel in enumerate(panels):
            row, column = divmod(number, columns)
            if column == 0:
                top = bottom + gaps[row]
                bottom = top + int(unit * panel.height)
            plot = Plot.of(panel, QRectF(_LEFT + column * (width + between), top, max(1, width), bottom - top))
            plots.append(plot)
            painter.layers(panel, plot)
            draw_frame(painter, plot)
            draw_y_axis(painter, plot, replace(panel.y, label="", ticks=()) if column else panel.y, _LEFT)
            if number + columns >= len(panels):
                draw_x_axis(painter, plot, panel.x.label)
            if number == len(panels) - 1:
                lines = [layer for layer in panel.layers if isinstance(layer, Line)]
                draw_legend(painter, plot, lines, stacked=len(panels) == 1 and self.width() > 500)
            title = painter.fitted(panel.title, width)
            painter.setPen(painter.ink())
            painter.write(title, painter.text_box(title, plot.rect.center().x(), top - 1, (0.5, 0)))
        return plots

    def paint_marks(self, painter: PanelPainter) -> None:
        if self._playing and self._playing[0] < len(self.plots):
            plot = self.plots[self._playing[0]]
            x = float(plot.across(self._playing[1]))
            painter.setPen(QPen(painter.ink(5), 2))
            painter.drawLine(QLineF(x, plot.rect.top(), x, plot.rect.bottom()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        number, text = self.plot_at(event.position()), ""
        if self.chart and number is not None:
            text = panel_reading(self.chart.panels[number], *self.plots[number].values_at(event.position()))
        self.pointed.emit(text)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit("")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (number := self.plot_at(event.position())) is not None:
            self.clicked.emit(number)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (number := self.plot_at(event.position())) is not None:
            self.double_clicked.emit(number)
