"""A widget whose picture is painted once and kept, so that cursors can move over it cheaply."""

from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.gui.inspect.painting import PanelPainter, Plot


class Canvas(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plots: list[Plot] = []  # as last painted
        self._picture: QPixmap | None = None

    def paint_picture(self, painter: PanelPainter) -> list[Plot]:
        raise NotImplementedError

    def paint_marks(self, painter: PanelPainter) -> None:
        """What moves over the picture."""

    def redraw(self) -> None:
        self._picture = None
        self.update()

    def plot_at(self, point: QPointF) -> int | None:
        return next((number for number, plot in enumerate(self.plots) if plot.rect.contains(point)), None)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture is None or self._picture.devicePixelRatio() != self.devicePixelRatio():
            self._picture = QPixmap(self.size() * self.devicePixelRatio())
            self._picture.setDevicePixelRatio(self.devicePixelRatio())
            self._picture.fill(self.palette().base().color())
            with (painter := PanelPainter(self._picture, self)):
                self.plots = self.paint_picture(painter)
        with (painter := PanelPainter(self, self)):
            painter.drawPixmap(0, 0, self._picture)
            self.paint_marks(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self.redraw()
