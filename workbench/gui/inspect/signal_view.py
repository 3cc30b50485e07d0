"""The lanes on one time axis, worked with the mouse as in Praat's editor."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPen, QResizeEvent, QWheelEvent

from workbench.core.arrays import Ints
from workbench.dsp.frames import STEP_S
from workbench.gui.inspect.canvas import Canvas
from workbench.gui.inspect.lane_painting import MARGINS, paint_lanes, paint_selection, paint_speech, paint_upright
from workbench.gui.inspect.painting import PanelPainter, Plot
from workbench.report.signals.lanes import FORMANT_COLOUR, Lane
from workbench.report.signals.recording import Span

_SHORTEST_VIEW_S = 0.001
_GRIP, _CLICK = 5, 3  # pixels
_PATIENCE_MS = 22  # for new lanes, before the old ones are stretched in their place
_NOTCH = 120  # of a wheel


class SignalView(Canvas):
    view_changed = Signal()  # the span, or the pixels that it has
    selection_changed = Signal()
    endpoints_dragged = Signal(object)
    pointed = Signal(object, float, float)  # the lane or None, the time, the lane's own value

    def __init__(self) -> None:
        super().__init__()
        self.lanes: Sequence[Lane] = ()
        self.seconds = 1.0
        self.span, self.selection = Span(0.0, 1.0), Span(0.0, 0.0)
        self.cursor_set = False  # until then it rests in the middle of the speech, for the spectrum
        self.endpoints: Span | None = None
        self.playing_s: float | None = None
        self._speech: Ints | None = None
        self._detected = True
        self._anchor: float | None = None  # the end of the selection or of the speech that stays during a drag
        self._dragging_endpoint = False
        self._pressed_at: QPointF | None = None  # until the pointer has moved too far for a click
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.setTimerType(Qt.TimerType.PreciseTimer)
        self._patience.timeout.connect(self.redraw)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Signal")
        self.setMinimumSize(300, 220)

    @property
    def area(self) -> Plot:
        return Plot(QRectF(self.rect().adjusted(*MARGINS)), self.span, (0, 1))

    @property
    def pixels(self) -> int:
        return max(1, round(self.area.rect.width() * self.devicePixelRatio()))

    def start_sound(self, seconds: float) -> None:
        self.seconds, self.lanes, self.plots, self.endpoints, self._anchor = seconds, (), [], None, None
        self.span, self.selection = Span(0.0, max(seconds, _SHORTEST_VIEW_S)), Span(seconds / 2, seconds / 2)
        self.cursor_set = False
        self._await_lanes()

    def show_lanes(self, lanes: Sequence[Lane]) -> None:
        self.lanes, self.plots = lanes, self.plots if len(lanes) == len(self.lanes) else []
        self._patience.stop()
        self.redraw()

    def show_speech(self, endpoints: Span | None, frames: Ints | None, *, detected: bool) -> None:
        changed = (endpoints, detected) != (self.endpoints, self._detected) or frames is not self._speech
        if changed and (self._anchor is None or not self._dragging_endpoint):
            self.endpoints, self._speech, self._detected = endpoints, frames, detected
            self.update()
            if frames is not None and not self.cursor_set:
                middle = min(float(frames[len(frames) // 2] + 0.5) * STEP_S, self.seconds)
                self.selection = Span(middle, middle)
                self.selection_changed.emit()

    def show_playing(self, time: float | None) -> None:
        self.playing_s = time
        self.update()

    def look_at(self, start: float, seconds: float) -> None:
        seconds = max(min(seconds, self.seconds), _SHORTEST_VIEW_S)
        start = max(0.0, min(start, self.seconds - seconds))
        if (span := Span(start, start + seconds)) != self.span:
            self.span = span
            self._await_lanes()
            self.view_changed.emit()

    def zoom(self, factor: float, around: float) -> None:
        """`around` stays where it is on screen."""
        seconds = max(self.span.seconds * factor, _SHORTEST_VIEW_S)
        self.look_at(around - (around - self.span.start) * seconds / self.span.seconds, seconds)

    def pan(self, views: float) -> None:
        self.look_at(self.span.start + views * self.span.seconds, self.span.seconds)

    def select(self, one: float, other: float) -> None:
        self.selection = Span(*sorted(min(max(0.0, time), self.seconds) for time in (one, other)))
        self.cursor_set = True
        self.update()
        self.selection_changed.emit()

    def paint_picture(self, painter: PanelPainter) -> list[Plot]:
        return paint_lanes(painter, self.lanes, self.area)

    def paint_marks(self, painter: PanelPainter) -> None:
        if self.endpoints and self.plots:
            paint_speech(painter, self.plots[0], self.endpoints, self._speech, detected=self._detected)
        paint_selection(painter, self.area, self.selection)
        if self.playing_s is not None:
            paint_upright(painter, self.area, self.playing_s, QPen(painter.ink(FORMANT_COLOUR), 2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.view_changed.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        across, up = event.angleDelta().x() / _NOTCH, event.angleDelta().y() / _NOTCH
        if abs(across) > abs(up) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.pan(-0.1 * max(across, up, key=abs))
        else:
            self.zoom(0.8**up, self._time_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        point, time = event.position(), self._time_at(event.position())
        self._pressed_at, self._anchor = point, self._other_endpoint(point)
        self._dragging_endpoint = self._anchor is not None
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._pressed_at, self._dragging_endpoint = None, False
            self._anchor = max(self.selection, key=lambda edge: abs(edge - time))
            self.select(self._anchor, time)
        elif self._anchor is None:
            held = self._other_edge(self.selection, point) if self.selection.seconds else None
            self._anchor = time if held is None else held

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, time = event.position(), self._time_at(event.position())
        if self._pressed_at is not None and abs(point.x() - self._pressed_at.x()) >= _CLICK:
            self._pressed_at = None
        if self._anchor is None:
            grips = self._other_endpoint(point), self._other_edge(self.selection, point)
            gripped = grips[0] is not None or (grips[1] is not None and self.selection.seconds > 0)
            self.setCursor(Qt.CursorShape.SizeHorCursor if gripped else Qt.CursorShape.ArrowCursor)
        elif self._pressed_at is None and not self._dragging_endpoint:
            self.select(self._anchor, time)
        elif self._pressed_at is None:
            time = min(round(round(time / STEP_S) * STEP_S, 6), self.seconds)  # the study keeps whole frames
            if abs(time - self._anchor) > STEP_S / 2:
                self.endpoints, self._speech, self._detected = Span(*sorted((self._anchor, time))), None, False
                self.update()
        if (number := self.plot_at(point)) is None:
            self.pointed.emit(None, time, 0.0)
        else:
            self.pointed.emit(self.lanes[number], time, self.plots[number].values_at(point)[1])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self._anchor is None:
            return
        self._anchor = None
        if self._pressed_at is not None:
            self._click(self._pressed_at)
        elif self._dragging_endpoint:
            self.endpoints_dragged.emit(self.endpoints)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None, 0.0, 0.0)

    def _await_lanes(self) -> None:
        if not self._patience.isActive():
            self._patience.start()

    def _time_at(self, point: QPointF) -> float:
        return min(max(0.0, self.area.values_at(point)[0]), self.seconds)

    def _other_edge(self, span: Span, point: QPointF) -> float | None:
        """If `point` grips one edge of `span`."""
        near, far = sorted(span, key=lambda edge: abs(float(self.area.across(edge)) - point.x()))
        return far if abs(float(self.area.across(near)) - point.x()) <= _GRIP else None

    def _other_endpoint(self, point: QPointF) -> float | None:
        if self.endpoints and self.plots and point.y() <= self.plots[0].rect.bottom():
            return self._other_edge(self.endpoints, point)
        return None

    def _click(self, point: QPointF) -> None:
        """Moves the cursor; on a tier, selects the interval or goes to the nearest point."""
        time, number = self._time_at(point), self.plot_at(point)
        tier = None if number is None else self.lanes[number].tier
        if tier and tier.intervals:
            item = min(tier.intervals, key=lambda item: max(item.start - time, time - item.end))
            self.select(item.start, item.end)
        else:
            self.select(time, time)
