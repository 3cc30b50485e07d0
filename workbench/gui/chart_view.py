"""A chart on screen."""

import html
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtWidgets import QWidget

from workbench.gui.export_button import ExportButton
from workbench.gui.plotting import colour_map, ink, items_of, new_plot, paint_axis, paper
from workbench.gui.session import Session
from workbench.gui.widgets import captioned, heading, label
from workbench.report.charts import Axis, Chart, Image, Notes, Panel

_LEGEND_COLUMNS = 8


class _Axis(pg.AxisItem):  # type: ignore[misc]
    """Shows as many of the given ticks as have room."""

    described = Axis()

    def describe(self, axis: Axis) -> None:
        self.described = axis
        paint_axis(self, axis.label)
        self.fit_ticks()

    def fit_ticks(self) -> None:
        axis = self.described
        if self.orientation == "left":
            # Numbers get one width, so that stacked panels line up.
            self.setWidth(None if axis.ticks else 62)
            self.setTicks(None if axis.ticks is None else [axis.thinned_ticks(int(self.height() / 13))])
            return
        most = int(self.width() / (7 * max((len(text) for _, text in axis.ticks or ()), default=1) + 3))
        if axis.ticks and len(axis.ticks) > most:  # names take turns on two lines
            ticks = [(at, "\n" * (n % 2) + text) for n, (at, text) in enumerate(axis.thinned_ticks(2 * most))]
            self.setTicks([ticks])
        else:
            self.setTicks(None if axis.ticks is None else [axis.ticks])

    def resizeEvent(self, event: Any = None) -> None:
        super().resizeEvent(event)
        self.fit_ticks()


class ChartView(QWidget):
    """Draws a `Chart` with its caption and an Export button. Positions are (panel, x, y) in the axes' units."""

    clicked = Signal(int, float, float)
    hovered = Signal(int, float, float)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.plots: list[Any] = []
        self._spare_plots: list[Any] = []  # making one takes longer than filling it
        self.canvas = pg.GraphicsLayoutWidget()
        self.canvas.setMinimumSize(200, 120)
        self.canvas.scene().sigMouseClicked.connect(lambda event: self._point(self.clicked, event.scenePos()))
        self.canvas.scene().sigMouseMoved.connect(lambda position: self._point(self.hovered, position))
        self.title, self.caption = heading(), label(wrap=True)
        self.export = ExportButton(session, lambda: self.chart)
        self.setLayout(captioned(self.title, self.export, self.canvas, self.caption))

    def show_chart(self, chart: Chart | None) -> None:
        self.chart = chart
        self.canvas.setBackground(paper())
        self.canvas.clear()
        self._spare_plots += reversed(self.plots)
        self.plots = []
        self.title.setText(chart.title if chart else "")
        self.caption.setText(chart.caption if chart else "")
        self.caption.setVisible(bool(self.caption.text()))
        self.export.setEnabled(chart is not None)
        if chart:
            self._draw(chart)

    def position(self, scene_position: QPointF) -> tuple[int, float, float] | None:
        for number, plot in enumerate(self.plots):
            if plot.vb.sceneBoundingRect().contains(scene_position):
                point = plot.vb.mapSceneToView(scene_position)
                return number, point.x(), point.y()
        return None

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.show_chart(self.chart)

    def _point(self, signal: Any, scene_position: QPointF) -> None:
        if position := self.position(scene_position):
            signal.emit(*position)

    def _draw(self, chart: Chart) -> None:
        grid, legend = self.canvas.ci.layout, {}
        for number in range(grid.rowCount()):
            grid.setRowStretchFactor(number, 0)
        for number, panel in enumerate(chart.panels):
            down, across = divmod(number, chart.columns)
            plot = self._spare_plots.pop() if self._spare_plots else _empty_plot()
            self.plots.append(plot)
            self.canvas.addItem(plot, down, 2 * across)
            grid.setRowStretchFactor(down, round(10 * panel.height))
            for layer, item in _fill(plot, panel):
                if isinstance(layer, Image):
                    self.canvas.addItem(_colour_bar(layer), down, 2 * across + 1)
                else:
                    legend[layer.label] = item
        if legend:
            entry = 60 + 7 * max(map(len, legend))
            # A legend wider than the canvas would push the plots out of sight.
            across = max(1, min(len(legend), _LEGEND_COLUMNS, max(self.width(), 360) // entry))
            box = pg.LegendItem(colCount=across, labelTextColor=ink(), frame=False)
            box.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
            for text, item in legend.items():
                box.addItem(item, html.escape(text))
            box.setMaximumHeight(26 * -(-len(legend) // across))
            box.setMaximumWidth(entry * across)
            self.canvas.addItem(box, -(-len(chart.panels) // chart.columns), 0, colspan=2 * chart.columns - 1)
            grid.setAlignment(box, Qt.AlignmentFlag.AlignHCenter)


def _empty_plot() -> Any:
    plot = new_plot(axisItems={side: _Axis(side) for side in ("left", "bottom")})
    plot.setMouseEnabled(False, False)
    return plot


def _fill(plot: Any, panel: Panel) -> list[tuple[Any, Any]]:
    """Returns each labelled layer with its item."""
    plot.clear()
    plot.disableAutoRange()
    plot.setTitle(html.escape(panel.title) or None, color=ink().name())
    labelled = []
    for layer in panel.layers:
        items = items_of(layer)
        for item in items:
            plot.addItem(item, ignoreBounds=isinstance(layer, Notes))
        if not isinstance(layer, Notes) and layer.label:
            labelled.append((layer, items[0]))
    for side, axis, invert, set_range in (
        ("bottom", panel.x, plot.invertX, plot.setXRange),
        ("left", panel.y, plot.invertY, plot.setYRange),
    ):
        plot.getAxis(side).describe(axis)
        invert(bool(axis.limits and axis.limits[0] > axis.limits[1]))
        if axis.limits:
            set_range(*sorted(axis.limits), padding=0)
    plot.enableAutoRange(x=not panel.x.limits, y=not panel.y.limits)
    return labelled


def _colour_bar(image: Image) -> Any:
    bar = pg.ColorBarItem(image.limits, 14, colour_map(image.colours), interactive=False, colorMapMenu=False)
    paint_axis(bar.getAxis("right"))
    paint_axis(bar.getAxis("left"), image.label)
    return bar
