"""Chart layers as pyqtgraph items, in the colours of the present theme."""

import html
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from workbench.report.charts import Bars, Colour, ColourMap, Image, Layer, Line, Notes, Points
from workbench.report.palette import MAPS, colour_code, style_number

_SYMBOLS = ("o", "s", "t1", "d", "t", "t3", "t2")


def ink(colour: Colour = None) -> QColor:
    return QApplication.palette().color(QPalette.ColorRole.Text) if colour is None else QColor(colour_code(colour))


def paper() -> QColor:
    return QApplication.palette().color(QPalette.ColorRole.Base)


def colour_map(name: ColourMap) -> Any:
    return pg.ColorMap(None, [QColor(code) for code in MAPS[name]])


def new_plot(**options: Any) -> Any:
    """A PlotItem without pyqtgraph's menus and button, whose exporters do not work with this Qt."""
    plot = pg.PlotItem(enableMenu=False, **options)
    plot.hideButtons()
    for side in ("left", "bottom", "right", "top"):
        paint_axis(plot.getAxis(side))
    return plot


def paint_axis(axis: Any, label: str | None = None) -> None:
    axis.autoSIPrefix = False  # enableAutoSIPrefix(False) would rescale the numbers one last time
    axis.setStyle(maxTickLevel=1, tickLength=4)
    axis.setPen(ink())
    axis.setTextPen(ink())
    if label is not None:
        axis.setLabel(html.escape(label) or None, color=ink().name())
        axis.showLabel(bool(label))


def _series(layer: Bars | Line | Points) -> Any:
    colour = ink(layer.colour)
    if isinstance(layer, Bars):
        base = np.broadcast_to(layer.base, len(layer.x))
        return pg.BarGraphItem(
            x=layer.x, y0=base, height=np.nan_to_num(layer.y), width=layer.width, brush=colour, pen=pg.mkPen(None)
        )
    symbol = _SYMBOLS[style_number(layer.colour or 0, len(_SYMBOLS))]
    marks: dict[str, Any] = {"symbol": symbol, "symbolBrush": colour, "symbolPen": None}
    if isinstance(layer, Points):
        return pg.PlotDataItem(layer.x, layer.y, pen=None, symbolSize=layer.size, antialias=True, **marks)
    sparse = len(layer.x) <= 300  # wide, smooth pens are slow
    pen = pg.mkPen(colour, width=2 if sparse and not layer.faint else 1)
    marks = marks | {"symbolSize": 7} if layer.markers else {}
    return pg.PlotDataItem(layer.x, layer.y, pen=pen, connect="finite", antialias=sparse, **marks)


def items_of(layer: Layer) -> list[Any]:
    """The first item stands for the layer in a legend or colour bar."""
    if isinstance(layer, Image):
        image = pg.ImageItem(layer.values, axisOrder="row-major", levels=layer.limits)
        image.setColorMap(colour_map(layer.colours))
        image.setRect(QRectF(layer.x[0], layer.y[0], layer.x[1] - layer.x[0], layer.y[1] - layer.y[0]))
        return [image]
    if isinstance(layer, Notes):
        texts = [pg.TextItem(text, ink(), anchor=(layer.anchor[0], 1 - layer.anchor[1])) for text in layer.texts]
        for text, x, y in zip(texts, layer.x, layer.y, strict=True):
            text.setPos(x, y)
        return texts
    items = [_series(layer)]
    if layer.interval:
        ends = (np.array(layer.interval) + (layer.base if isinstance(layer, Bars) else 0)).T
        known = np.isfinite(ends).all(axis=1)
        pen = pg.mkPen(ink(None if isinstance(layer, Bars) else layer.colour))
        items.append(pg.PlotCurveItem(np.repeat(layer.x[known], 2), ends[known].ravel(), connect="pairs", pen=pen))
    return items
