"""Frames, ticks, labels and legends around a painted panel."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPen

from workbench.gui.inspect.painting import Limits, PanelPainter, Plot
from workbench.report.charts import Axis, Colour, Line

_TICK = 3


def ticks(limits: Limits, most: float) -> list[tuple[float, str]]:
    """Round numbers within the limits, about `most` of them at most."""
    low, high = limits
    least = (high - low) / max(2.0, most)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    places = max(0, -math.floor(math.log10(step) + 1e-9))
    numbers = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [(number * step, f"{number * step:z.{places}f}".replace("-", "−")) for number in numbers]


def draw_frame(painter: PanelPainter, plot: Plot) -> None:
    painter.setPen(QPen(painter.ink(opacity=0.45), 0))
    painter.drawRect(plot.rect)


def draw_x_axis(painter: PanelPainter, plot: Plot, label: str = "") -> None:
    rect = plot.rect
    painter.setPen(QPen(painter.ink(), 0))
    widest = max(len(text) for _, text in ticks(plot.x, rect.width() / 45))
    for value, text in ticks(plot.x, rect.width() / (12 + 7 * max(4, widest))):
        x = float(plot.across(value))
        painter.drawLine(QLineF(x, rect.bottom(), x, rect.bottom() + _TICK))
        painter.write(text, painter.text_box(text, x, rect.bottom() + _TICK, (0.5, 1)))
    below = rect.bottom() + _TICK + painter.fontMetrics().height()
    painter.write(label, painter.text_box(label, rect.center().x(), below, (0.5, 1)))


def draw_y_axis(
    painter: PanelPainter, plot: Plot, axis: Axis, margin: float, *, right: bool = False, colour: Colour = None
) -> None:
    """Within `margin` pixels of the plot. `colour` ties an axis to its line."""
    rect, line_height = plot.rect, painter.fontMetrics().height()
    edge, outwards = (rect.right(), 1) if right else (rect.left(), -1)
    before = QRectF()
    named = [(value, painter.fitted(text, margin - _TICK - 2)) for value, text in axis.ticks or ()]
    marks = ticks(plot.y, rect.height() / 27) if axis.ticks is None else named
    for y, (_, text) in zip(plot.down(np.array([value for value, _ in marks])).tolist(), marks, strict=True):
        box = painter.text_box(text, edge + outwards * (_TICK + 2), y, (0 if right else 1, 0.5))
        box.moveTop(max(min(box.top(), rect.bottom() - line_height + 3), rect.top() - 3))
        if not box.intersects(before.adjusted(0, 2, 0, -2)):
            painter.setPen(QPen(painter.ink(), 0))
            painter.drawLine(QLineF(edge, y, edge + outwards * _TICK, y))
            painter.write(text, box)
            before = box
    whole = painter.fontMetrics().horizontalAdvance(axis.label) <= rect.height() + 2
    label = painter.fitted(axis.label if whole else axis.label.partition(" (")[0], rect.height() + 2)
    painter.save()
    painter.translate(edge + outwards * (margin - line_height / 2 - 1), rect.center().y())
    painter.rotate(-90)
    painter.setPen(painter.ink(colour))
    painter.write(label, painter.text_box(label, 0, 0, (0.5, 0.5)))
    painter.restore()


def draw_legend(painter: PanelPainter, plot: Plot, lines: Sequence[Line], *, stacked: bool = False) -> None:
    """In the top right corner."""
    right, top = plot.rect.right() - 4, plot.rect.top() + 2
    entries = [(line, painter.fitted(line.label, 220)) for line in lines if line.label]
    widest = max((painter.fontMetrics().horizontalAdvance(text) for _, text in entries), default=0)
    for line, text in entries if stacked else reversed(entries):
        box = painter.text_box(text, right - widest * stacked, top, (0 if stacked else 1, 1))
        painter.fillRect(box.adjusted(-26, 0, 2, 0), painter.paper(0.75))
        pen = painter.pen_for(line, 2)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        painter.setPen(pen)
        painter.drawLine(QLineF(box.left() - 22, box.center().y(), box.left() - 4, box.center().y()))
        painter.setPen(painter.ink())
        painter.write(text, box)
        right, top = (right, box.bottom()) if stacked else (box.left() - 30, top)
