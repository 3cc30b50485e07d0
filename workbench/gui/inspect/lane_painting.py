"""The lanes of the signal view, and the marks that lie over them."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from workbench.core.arrays import Ints
from workbench.dsp.frames import STEP_S
from workbench.gui.inspect.axes import draw_frame, draw_legend, draw_x_axis, draw_y_axis
from workbench.gui.inspect.painting import PanelPainter, Plot
from workbench.report.charts import Line
from workbench.report.signals.lanes import FORMANT_COLOUR, SPEECH_COLOUR, TIME, Lane
from workbench.report.signals.recording import Span

MARGINS = (54, 18, -46, -34)  # left, top, right, bottom
_GAP, _TIER_HEIGHT = 4, 22
_SELECTION_COLOUR = 3


def paint_lanes(painter: PanelPainter, lanes: Sequence[Lane], area: Plot) -> list[Plot]:
    tiers = sum(lane.tier is not None for lane in lanes)
    tier_height = min(_TIER_HEIGHT + _GAP, area.rect.height() / 2 / max(1, tiers))
    shares = sum(lane.panel.height for lane in lanes if lane.tier is None)
    unit = (area.rect.height() + _GAP - tiers * tier_height) / (shares or 1)
    plots, top = [], area.rect.top()
    for lane in lanes:
        bottom = top + (tier_height if lane.tier else unit * lane.panel.height)
        rect = QRectF(area.rect.left(), round(top), area.rect.width(), max(1, round(bottom) - round(top) - _GAP))
        plot, top = Plot.of(lane.panel, rect, area.x), bottom
        plots.append(plot)
        painter.layers(lane.panel, plot)
        draw_y_axis(painter, plot, lane.panel.y, MARGINS[0])
        draw_legend(painter, plot, [layer for layer in lane.panel.layers if isinstance(layer, Line)])
        if lane.overlay and isinstance(line := lane.overlay.layers[0], Line):
            over = Plot.of(lane.overlay, rect, area.x)
            painter.layers(lane.overlay, over, halo=lane.name == "spectrogram")
            draw_y_axis(painter, over, lane.overlay.y, -MARGINS[2], right=True, colour=line.colour)
        draw_frame(painter, plot)
    draw_x_axis(painter, area, TIME)
    return plots


def _between(plot: Plot, span: Span) -> QRectF:
    left, right = plot.across(np.array(span))
    return QRectF(left, plot.rect.top(), right - left, plot.rect.height()).intersected(plot.rect)


def paint_upright(painter: PanelPainter, plot: Plot, time: float, pen: QPen) -> None:
    if plot.x[0] <= time <= plot.x[1]:
        x = float(plot.across(time))
        painter.setPen(pen)
        painter.drawLine(QLineF(x, plot.rect.top(), x, plot.rect.bottom()))


def paint_speech(painter: PanelPainter, plot: Plot, endpoints: Span, frames: Ints | None, *, detected: bool) -> None:
    """The endpoints with their handles, dashed where detected; and a tint on the frames that the study keeps."""
    stretches = [] if detected else [endpoints]
    if frames is not None:
        breaks = np.flatnonzero(np.diff(frames) * STEP_S > max(1.5 * STEP_S, (plot.x[1] - plot.x[0]) / 500))
        starts, ends = frames[np.append(0, breaks + 1)] * STEP_S, (frames[np.append(breaks, -1)] + 1) * STEP_S
        seen = (ends > plot.x[0]) & (starts < plot.x[1])
        stretches = list(map(Span, starts[seen], ends[seen]))
    for stretch in stretches:
        painter.fillRect(_between(plot, stretch), painter.ink(SPEECH_COLOUR, 0.1))
    colour = painter.ink(SPEECH_COLOUR)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(colour)
    for time, inwards in zip(endpoints, (9, -9), strict=True):
        if plot.x[0] <= time <= plot.x[1]:
            paint_upright(
                painter, plot, time, QPen(colour, 2, Qt.PenStyle.DashLine if detected else Qt.PenStyle.SolidLine)
            )
            x, top = float(plot.across(time)), plot.rect.top()
            painter.setPen(Qt.PenStyle.NoPen)
            painter.drawPolygon([QPointF(x, top), QPointF(x + inwards, top + 6), QPointF(x, top + 12)])
    painter.restore()


def paint_selection(painter: PanelPainter, area: Plot, selection: Span) -> None:
    """With its times and duration above, as in Praat."""
    painter.fillRect(_between(area, selection), painter.ink(_SELECTION_COLOUR, 0.22))
    for time in set(selection):
        paint_upright(painter, area, time, QPen(painter.ink(FORMANT_COLOUR), 1, Qt.PenStyle.DashLine))
    if selection.end < area.x[0] or selection.start > area.x[1]:
        return
    text = f"{selection.start:.4f} s"
    if selection.seconds:
        duration = f"{1000 * selection.seconds:.1f} ms" if selection.seconds < 1 else f"{selection.seconds:.3f} s"
        text = f"{selection.start:.4f} – {selection.end:.4f} s  ({duration})"
        text += f", {1 / selection.seconds:.1f} per s" * (selection.seconds < 0.025)
    box = painter.text_box(text, float(area.across(selection.centre)), area.rect.top() - 1, (0.5, 0))
    box.moveLeft(min(max(box.left(), area.rect.left()), area.rect.right() - box.width()))
    painter.setPen(painter.ink())
    painter.write(text, box)
