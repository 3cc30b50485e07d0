"""A row of weights as bars that can be dragged."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QMouseEvent

from workbench.core.arrays import Floats
from workbench.gui.chart_view import ChartView
from workbench.gui.keys import Key, KeyBinder
from workbench.gui.session import Session
from workbench.report.charts import Axis, Bars, Chart, Panel, Points

_STEPS = 40


class WeightBars(ChartView):
    KEYS = (
        Key("Left", "Weight editor: the previous bar", "previous"),
        Key("Right", "Weight editor: the next bar", "next"),
        Key("Up", "Weight editor: raise the bar", "raise_bar"),
        Key("Down", "Weight editor: lower the bar", "lower_bar"),
        Key("Space", "Weight editor: switch the coefficient off or on", "switch"),
    )
    edited = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.weights: Floats = np.ones(1)
        self._before_off: Floats = np.ones(1)
        self._axis, self._title, self._top, self._current = Axis(), "", 1.0, 0
        self.canvas.viewport().installEventFilter(self)
        KeyBinder(self.canvas, self.KEYS, self)

    def edit(self, weights: Floats, axis: Axis, title: str) -> None:
        """`weights` is changed in place."""
        self.weights, self._before_off = weights, np.full(len(weights), weights.mean())
        self._axis, self._title, self._current = axis, title, min(self._current, len(weights) - 1)
        self._top = float(max(1.5 * weights.max(), 4 * weights.mean()))
        self._redraw()

    def set_weight(self, weight: float) -> None:
        weight = round(min(max(weight, 0), self._top), 2)
        if weight != self.weights[self._current]:
            self.weights[self._current] = weight
            self.edited.emit()
        self._redraw()

    def previous(self) -> None:
        self._step(-1)

    def next(self) -> None:
        self._step(1)

    def raise_bar(self) -> None:
        self.set_weight(self.weights[self._current] + self._top / _STEPS)

    def lower_bar(self) -> None:
        self.set_weight(self.weights[self._current] - self._top / _STEPS)

    def switch(self) -> None:
        if weight := self.weights[self._current]:
            self._before_off[self._current] = weight
        self.set_weight(0 if weight else self._before_off[self._current])

    def _step(self, by: int) -> None:
        self._current = (self._current + by) % len(self.weights)
        self._redraw()

    def _redraw(self) -> None:
        x, here = np.arange(len(self.weights), dtype=float), slice(self._current, self._current + 1)
        layers = (Bars(x, self.weights.copy()), Points(x[here], self.weights[here].copy(), colour=1, size=11))
        caption = "Drag a bar, or use the arrow keys. A right click or Space switches a coefficient off."
        self.show_chart(
            Chart("weights", self._title, [Panel(layers, self._axis, Axis("Weight", (0, self._top)))], caption=caption)
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QMouseEvent) and event.buttons() and self.plots):
            return False
        point = self.plots[0].vb.mapSceneToView(self.canvas.mapToScene(event.position().toPoint()))
        if event.type() != QEvent.Type.MouseMove:
            self._current = min(max(round(point.x()), 0), len(self.weights) - 1)
            self.canvas.setFocus()
            if event.button() == Qt.MouseButton.RightButton:
                self.switch()
        if event.buttons() == Qt.MouseButton.LeftButton:
            self.set_weight(point.y())
        return True
