"""Chart panels painted straight onto a widget, since Inspect must redraw several of them for every frame of a drag."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter, QPalette, QPen
from PySide6.QtWidgets import QWidget
from shiboken6 import Shiboken

from workbench.core.arrays import Array, Floats
from workbench.report.charts import Colour, ColourMap, Image, Line, Notes, Panel, Points
from workbench.report.palette import COLOURS, MAPS, colour_code

Limits = tuple[float, float]

_SMOOTHED = 1500  # more lines or points than this are drawn without antialiasing, which is slow
_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine)


@dataclass(frozen=True)
class Plot:
    """A rectangle of pixels, and the values at its edges."""

    rect: QRectF
    x: Limits
    y: Limits

    @classmethod
    def of(cls, panel: Panel, rect: QRectF, x: Limits | None = None) -> "Plot":
        return cls(rect, x or panel.x.limits or (0, 1), panel.y.limits or (0, 1))

    def across(self, x: Floats | float) -> Floats:
        share = (np.asarray(x, float) - self.x[0]) / (self.x[1] - self.x[0])
        return np.asarray(self.rect.left() + np.clip(share, -20, 20) * self.rect.width())

    def down(self, y: Floats | float) -> Floats:
        share = (np.asarray(y, float) - self.y[0]) / (self.y[1] - self.y[0])
        return np.asarray(self.rect.bottom() - np.clip(share, -20, 20) * self.rect.height())

    def values_at(self, point: QPointF) -> tuple[float, float]:
        across = (point.x() - self.rect.left()) / self.rect.width()
        up = (self.rect.bottom() - point.y()) / self.rect.height()
        return self.x[0] + across * (self.x[1] - self.x[0]), self.y[0] + up * (self.y[1] - self.y[0])


@cache
def _colour_table(name: ColourMap) -> Array:
    stops = np.array([QColor(code).getRgb() for code in MAPS[name]], float).T
    places = np.linspace(0, 255, len(MAPS[name]))
    red, green, blue, alpha = (np.interp(np.arange(256), places, stop).round().astype(np.uint32) for stop in stops)
    return np.asarray(alpha << 24 | red << 16 | green << 8 | blue)


class PanelPainter(QPainter):
    """In the colours of `widget`, with its font a little smaller."""

    def __init__(self, device: QPaintDevice, widget: QWidget) -> None:
        super().__init__(device)
        self.colours = widget.palette()
        font = widget.font()
        font.setPointSizeF(max(7.5, 0.88 * font.pointSizeF()))
        self.setFont(font)

    def ink(self, colour: Colour = None, opacity: float = 1.0) -> QColor:
        found = self.colours.color(QPalette.ColorRole.Text) if colour is None else QColor(colour_code(colour))
        found.setAlphaF(opacity)
        return found

    def paper(self, opacity: float = 1.0) -> QColor:
        found = self.colours.color(QPalette.ColorRole.Base)
        found.setAlphaF(opacity)
        return found

    def text_box(self, text: str, x: float, y: float, anchor: tuple[float, float]) -> QRectF:
        """`anchor` is the text's point at (x, y): (0, 0) bottom left, (1, 1) top right."""
        width, height = self.fontMetrics().horizontalAdvance(text), self.fontMetrics().height()
        return QRectF(x - anchor[0] * width, y - (1 - anchor[1]) * height, width, height)

    def write(self, text: str, box: QRectF) -> None:
        self.drawText(QPointF(box.left(), box.top() + self.fontMetrics().ascent()), text)

    def fitted(self, text: str, width: float) -> str:
        return self.fontMetrics().elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, int(width))

    def layers(self, panel: Panel, plot: Plot, *, halo: bool = False) -> None:
        """A `halo` keeps lines clear of a picture under them."""
        self.save()
        self.setClipRect(plot.rect)
        for layer in panel.layers:
            if isinstance(layer, Image):
                self._image(layer, plot)
            elif isinstance(layer, Line):
                self._line(layer, plot, halo)
            elif isinstance(layer, Points):
                self._dots(plot.across(layer.x), plot.down(layer.y), self.ink(layer.colour), layer.size)
            elif isinstance(layer, Notes):
                self._notes(layer, plot)
        self.restore()

    def pen_for(self, line: Line, width: float) -> QPen:
        return QPen(self.ink(line.colour), width, _DASHES[(line.colour or 0) // len(COLOURS) % len(_DASHES)])

    def _image(self, image: Image, plot: Plot) -> None:
        rows, columns = image.values.shape
        step = (image.x[1] - image.x[0]) / columns
        first, stop = (
            int(np.clip((x - image.x[0]) // step + more, 0, columns)) for x, more in zip(plot.x, (-1, 2), strict=True)
        )
        if first >= stop:
            return
        low, high = image.limits
        shades = np.clip((image.values[::-1, first:stop] - low) * (255.9 / (high - low)), 0, 255).astype(np.uint8)
        pixels = np.ascontiguousarray(_colour_table(image.colours).take(shades))
        left, right = plot.across(image.x[0] + step * np.array([first, stop]))
        bottom, top = plot.down(np.array(image.y))
        self.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, image.colours != "diverging")
        picture = QImage(pixels.data, stop - first, rows, QImage.Format.Format_RGB32)
        self.drawImage(QRectF(left, top, right - left, bottom - top), picture)

    def _line(self, line: Line, plot: Plot, halo: bool) -> None:
        x, y = plot.across(line.x), plot.down(line.y)
        segments = np.column_stack([x[:-1], y[:-1], x[1:], y[1:]])
        segments = np.ascontiguousarray(segments[np.isfinite(segments).all(axis=1)])
        smooth = len(segments) <= _SMOOTHED and not (line.faint and len(segments) > plot.rect.width())
        self.setRenderHint(QPainter.RenderHint.Antialiasing, smooth)
        pen = self.pen_for(line, 1.7 if smooth and not line.faint else 0)
        if pen.style() != Qt.PenStyle.SolidLine and len(segments) == len(x) - 1:  # dashes must run on round corners
            self.setPen(pen)
            self.drawPolyline(list(map(QPointF, x.tolist(), y.tolist())))
        elif len(segments):
            lines = Shiboken.wrapInstance(segments.ctypes.data, QLineF)  # Qt reads the array in place
            for each in [QPen(QColor("white"), 3.2), pen] if halo and smooth else [pen]:
                self.setPen(each)
                self.drawLines(lines, len(segments))  # type: ignore[call-overload]
        if line.markers:
            self._dots(x, y, pen.color(), 5)

    def _dots(self, x: Floats, y: Floats, colour: QColor, size: float) -> None:
        known = np.isfinite(y)
        x, y = x[known], y[known]
        few = len(x) <= _SMOOTHED / 4
        self.setRenderHint(QPainter.RenderHint.Antialiasing, few)
        self.setPen(
            QPen(
                colour,
                size if len(x) <= _SMOOTHED else 1,
                c=Qt.PenCapStyle.RoundCap if few else Qt.PenCapStyle.SquareCap,
            )
        )
        if len(x):
            self.drawPointsNp(x, y)  # type: ignore[arg-type]

    def _notes(self, notes: Notes, plot: Plot) -> None:
        self.setPen(self.ink())
        before = QRectF()
        for text, x, y in zip(notes.texts, plot.across(notes.x), plot.down(notes.y), strict=True):
            box = self.text_box(text, x, y, notes.anchor)
            box.moveLeft(min(max(box.left(), plot.rect.left() + 1), plot.rect.right() - box.width()))
            if box.intersects(before.adjusted(-2, 2, 2, -2)):
                if box.top() == before.top():  # a row of labels has no room above it
                    continue
                box.moveBottom(before.top() + 2)
            self.write(text, box)
            before = box
