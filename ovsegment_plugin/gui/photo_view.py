"""A photo with its masks over it."""

from __future__ import annotations

from typing import Any

from qgis.PyQt.QtCore import QPointF, QRectF, Qt
from qgis.PyQt.QtGui import QImage, QPainter, QPen
from qgis.PyQt.QtWidgets import QWidget

_LINES = 13  # of text, which is its height


class PhotoView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._photo, self._masks = QImage(), QImage()
        self._mark: tuple[float, float] | None = None
        self._opacity = 0.0
        self.setFixedHeight(_LINES * self.fontMetrics().lineSpacing())

    def show_photo(self, photo: bytes, masks: bytes, mark: tuple[float, float] | None) -> None:
        """The `mark` is a place in it, as fractions across and down."""
        self._photo, self._masks, self._mark = QImage.fromData(photo), QImage.fromData(masks), mark
        self.update()

    def set_opacity(self, percent: int) -> None:
        self._opacity = percent / 100
        self.update()

    def paintEvent(self, event: Any) -> None:
        size = self._masks.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        frame = QRectF(0, 0, size.width(), size.height())
        frame.moveCenter(QRectF(self.rect()).center())
        painter, hints = QPainter(self), QPainter.RenderHint
        painter.setRenderHints(hints.SmoothPixmapTransform | hints.Antialiasing)
        painter.drawImage(frame, self._photo)
        painter.setOpacity(self._opacity)
        painter.drawImage(frame, self._masks)
        painter.setOpacity(1)
        if self._mark:
            offset = QPointF(self._mark[0] * frame.width(), self._mark[1] * frame.height())
            for colour, width in ((Qt.GlobalColor.black, 4), (Qt.GlobalColor.white, 2)):
                painter.setPen(QPen(colour, width))
                painter.drawEllipse(frame.topLeft() + offset, 7, 7)
        painter.end()
