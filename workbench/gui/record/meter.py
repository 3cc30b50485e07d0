"""The level meter."""

import math
import time

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.gui.record.listener import Listener
from workbench.gui.widgets import tooltip
from workbench.report.palette import COLOURS

_LOWEST_DB, _HOLD_S, _FALL_DB = -60, 2.0, 1.5
_ZONES = ((_LOWEST_DB, -24, COLOURS[4]), (-24, -6, COLOURS[2]), (-6, -1, COLOURS[1]), (-1, 0, COLOURS[5]))


class Meter(QWidget):
    def __init__(self, listener: Listener) -> None:
        super().__init__()
        self._listener = listener
        self.setAccessibleName("Level")
        self.setToolTip(tooltip("Peak level in dB re full scale. Set the gain so that speech peaks from −24 to −6."))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumSize(240, self.fontMetrics().height() + 14)
        self._reset()
        listener.changed.connect(self._reset)
        listener.ticked.connect(self._measure)

    def _reset(self) -> None:
        self.level_db = self.held_db = -math.inf
        self._position, self._held_at = 0, 0.0
        self.update()

    def _measure(self) -> None:
        assert self._listener.microphone
        samples = self._listener.microphone.read(self._position, position := self._listener.microphone.position)
        self._position = position
        peak = float(np.abs(samples).max(initial=0))
        self.level_db = max(20 * math.log10(peak) if peak else -math.inf, self.level_db - _FALL_DB)
        if self.level_db >= self.held_db or time.monotonic() > self._held_at + _HOLD_S:
            self.held_db, self._held_at = self.level_db, time.monotonic()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        width = self.width() - self.fontMetrics().horizontalAdvance("  Peak −000 dB")

        def x(db: float) -> float:
            return width * (1 - min(max(db, _LOWEST_DB), 0) / _LOWEST_DB)

        with QPainter(self) as painter:
            for low, high, code in _ZONES:
                colour = QColor(code)
                painter.fillRect(QRectF(x(low), 0, max(0, x(min(high, self.level_db)) - x(low)), 12), colour)
                colour.setAlpha(55)
                painter.fillRect(QRectF(x(low), 0, x(high) - x(low), 12), colour)
            if self.held_db > _LOWEST_DB:
                painter.fillRect(QRectF(x(self.held_db) - 2, 0, 2, 12), self.palette().text())
            peak = f"Peak {self.held_db:.0f} dB".replace("-", "−") if self.held_db > -120 else "No signal"
            text = "Clipping" if self.held_db > -0.1 else peak if self._listener.ready else ""
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text)
            font = self.font()
            font.setPointSizeF(font.pointSizeF() * 0.8)
            painter.setFont(font)
            for db in (-48, -36, -24, -12, -6, 0):
                painter.drawText(
                    QRectF(x(db) - 20, 13, 40, 20), Qt.AlignmentFlag.AlignHCenter, f"{db}".replace("-", "−")
                )
