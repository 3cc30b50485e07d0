"""What the speaker looks at: the prompt, and the signal to speak."""

from functools import lru_cache
from typing import NamedTuple
from unicodedata import bidirectional

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent, QTextOption
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.gui.record.badge import OPEN, RED

_GO = "#00795A"
_SMALLEST_PX = 11


class Cue(NamedTuple):
    prompt: str = ""
    signal: str = ""
    progress: str = ""
    go: bool = False
    microphone_open: bool = False


@lru_cache(maxsize=16)
def _fitting_size(text: str, width: int, height: int) -> int:
    font, size = QFont(), max(_SMALLEST_PX, min(height // 2, width // 6))
    while size > _SMALLEST_PX:
        font.setPixelSize(size)
        needed = QFontMetrics(font).boundingRect(QRect(0, 0, width, 0), Qt.TextFlag.TextWordWrap, text)
        if needed.width() <= width and needed.height() <= height:
            break
        size = int(size * 0.88)
    return size


def direction_of(text: str) -> Qt.LayoutDirection:
    """That of its first letter."""
    first = next((kind for kind in map(bidirectional, text) if kind in ("L", "R", "AL")), "L")
    return Qt.LayoutDirection.LeftToRight if first == "L" else Qt.LayoutDirection.RightToLeft


class Stage(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.cue = Cue()
        self.setAccessibleName("Prompt")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(300, 100)

    def show_cue(self, cue: Cue) -> None:
        if cue != self.cue:
            self.cue = cue
            self.setAccessibleDescription(f"{cue.signal} {cue.prompt}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        cue, palette, font = self.cue, self.palette(), self.font()
        band = max(30, self.height() // 12)
        top, bottom = QRect(0, 0, self.width(), band), QRect(0, self.height() - band, self.width(), band)
        middle = self.rect().adjusted(band // 2, band, -band // 2, -band)
        bottom.adjust(band // 3, 0, -band // 3, -band // 5)
        ink = palette.text().color()
        faint = QColor(ink.red(), ink.green(), ink.blue(), 140)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), palette.base())
            painter.fillRect(top, QColor(_GO) if cue.go else QColor(ink.red(), ink.green(), ink.blue(), 25))
            font.setPixelSize(band // 2)
            painter.setFont(font)
            painter.setPen(QColor("white") if cue.go else ink)
            painter.drawText(top, Qt.AlignmentFlag.AlignCenter, cue.signal)
            font.setPixelSize(max(13, band // 3))
            painter.setFont(font)
            painter.setPen(faint)
            room = bottom.adjusted(0, -2 * band, -painter.fontMetrics().horizontalAdvance(f"  {OPEN}"), 0)
            painter.drawText(room, Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap, cue.progress)
            if cue.microphone_open:
                painter.setPen(QColor(RED).lighter(170 if ink.lightness() > 128 else 100))
                painter.drawText(bottom, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight, OPEN)
            font.setPixelSize(_fitting_size(cue.prompt, middle.width(), middle.height()))
            option = QTextOption(Qt.AlignmentFlag.AlignCenter)
            option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
            option.setTextDirection(direction_of(cue.prompt))
            painter.setFont(font)
            painter.setPen(ink if cue.go else faint)
            painter.drawText(QRectF(middle), cue.prompt, option)
            painter.setPen(palette.highlight().color() if self.hasFocus() else palette.mid().color())
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
