"""The last seconds at the microphone, as a waveform over a spectrogram."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.core.arrays import Array
from workbench.gui.record.prompter import Prompter
from workbench.report.palette import COLOURS

if TYPE_CHECKING:
    from workbench.dsp.spectrogram import Analyser

SECONDS, _PER_SECOND, _WAVE_ROWS = 6, 100, 81
_COLUMNS = SECONDS * _PER_SECOND
_WEAKEST_TOP_DB = -55  # so that the noise of an empty room is not drawn black
_PASSING, _TAKEN, _CLIPPED = 1, 2, 3


def _analyser(rate: int) -> "Analyser":
    from workbench.dsp.spectrogram import Analyser, SpectrogramSettings  # numba takes long to import

    analyser = Analyser(SpectrogramSettings(high_hz=8000, window_ms=8, shape="Hann", range_db=55), rate)
    analyser.levels(np.zeros((1, 1, analyser.frame_size), np.float32))
    return analyser


def _image(indices: Array, colours: list[QColor]) -> QImage:
    indices = np.ascontiguousarray(indices[::-1], np.uint8)
    image = QImage(indices.data, indices.shape[1], indices.shape[0], indices.shape[1], QImage.Format.Format_Indexed8)
    image.setColorTable([colour.rgb() for colour in colours])
    return image.convertToFormat(QImage.Format.Format_RGB32)


class LiveView(QWidget):
    def __init__(self, prompter: Prompter) -> None:
        super().__init__()
        self._prompter, self._listener = prompter, prompter.listener
        self._analyser: Analyser | None = None
        self.setAccessibleName("Live waveform and spectrogram")
        self._listener.changed.connect(self._restart)
        self._listener.ticked.connect(self._advance)

    def _restart(self) -> None:
        jobs, microphone = self._prompter.session.jobs, self._listener.microphone
        self._analyser = None
        jobs.cancel(self)
        if microphone and self._listener.ready:
            jobs.start("", lambda _: _analyser(microphone.rate), self._begin, key=self)
        self.update()

    def _begin(self, analyser: "Analyser") -> None:
        self._analyser, self._position = analyser, 0
        self.levels = np.full((len(analyser.hz), _COLUMNS), -200, np.float32)
        self.extremes = np.zeros((2, _COLUMNS), np.float32)
        self._taken = np.zeros(_COLUMNS, bool)

    def _advance(self) -> None:
        microphone, analyser = self._listener.microphone, self._analyser
        if not (microphone and analyser):
            return
        step = microphone.rate // _PER_SECOND
        count = (microphone.position - self._position) // step
        self._position += count * step
        if not (count := min(count, _COLUMNS)):
            return
        start = self._position - count * step
        frames = microphone.read(start, self._position).reshape(count, step)
        first, stop = self._prompter.span
        places = start + step * np.arange(count)
        taken = (places >= first) & (self._prompter.spool is not None or places < stop)
        levels = analyser.levels(np.ascontiguousarray(frames[:, None, : analyser.frame_size]))
        self.levels = np.hstack([self.levels[:, count:], levels])
        self.extremes = np.hstack([self.extremes[:, count:], [frames.min(axis=1), frames.max(axis=1)]])
        self._taken = np.hstack([self._taken[count:], taken])
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        paper, ink, line = self.palette().base().color(), self.palette().text().color(), self.fontMetrics().height()
        left = self.fontMetrics().horizontalAdvance(" 8 kHz ")
        width, height = self.width() - left - 4, self.height() - line - 4
        wave = QRect(left, 4, width, height * 2 // 5)
        picture = QRect(left, wave.bottom() + 3, width, height - wave.height() - 2)
        with QPainter(self) as painter:
            if not self._analyser:
                closed = "The microphone is closed." if not self._listener.microphone else "Opening the microphone…"
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, closed)
                return
            painter.drawImage(wave, _image(self._waveform(), [paper, *(QColor(COLOURS[n]) for n in (7, 0, 5))]))
            low, high = self._analyser.settings.limits(max(float(self.levels.max()), _WEAKEST_TOP_DB))
            shades = np.linspace(paper.getRgb()[:3], ink.getRgb()[:3], 64).astype(int).tolist()  # type: ignore[index]
            strength = np.clip((self.levels - low) * (63 / (high - low)), 0, 63)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(picture, _image(strength, [QColor(*shade) for shade in shades]))
            top_khz = f"{self._analyser.hz[-1] / 1000:.0f} kHz"
            for area, upper, lower in ((wave, "+1", "−1"), (picture, top_khz, "0")):
                margin = QRect(0, area.top(), left - 3, area.height())
                painter.drawText(margin, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop, upper)
                painter.drawText(margin, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom, lower)
            for second in range(SECONDS):
                place = QRect(left + width - width * second // SECONDS - 60, picture.bottom() + 1, 60, line)
                painter.drawText(place, Qt.AlignmentFlag.AlignRight, f"−{second} s" if second else "now")

    def _waveform(self) -> Array:
        low, high = np.rint(self.extremes * (_WAVE_ROWS // 2))
        rows = np.arange(_WAVE_ROWS)[:, None] - _WAVE_ROWS // 2
        colour = np.where(np.abs(self.extremes).max(axis=0) > 0.99, _CLIPPED, np.where(self._taken, _TAKEN, _PASSING))
        drawn: Array = ((rows >= low) & (rows <= high)) * colour.astype(np.uint8)
        return drawn
