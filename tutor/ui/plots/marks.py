"""The pens and marks that plots draw with, and a key to them."""

from collections.abc import Sequence
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QGuiApplication, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import smooth_painter

Symbol = Literal["line", "band", "dot", "diamond"]


def pen(colour: str, width: float = 1.0, *, alpha: float = 1.0, dashed: bool = False) -> QPen:
    """In a colour of the theme, by its name; `width` pixels wide at any scale."""
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    result = QPen(
        theme.colour(colour, alpha), width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
    )
    result.setCosmetic(True)
    result.setWidthF(
        width * QGuiApplication.primaryScreen().devicePixelRatio()
    )  # Cosmetic widths are unscaled.
    return result


def draw_mark(painter: QPainter, mark: Symbol, colour: str, centre: QPointF) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(colour, 0.25 if mark == "band" else 1.0))
    if mark == "dot":
        painter.drawEllipse(centre, 3.5, 3.5)
    elif mark == "diamond":
        corners = (QPointF(0, -6), QPointF(5, 0), QPointF(0, 6), QPointF(-5, 0))
        painter.drawPolygon(QPolygonF([centre + corner for corner in corners]))
    else:
        height = 10 if mark == "band" else 3
        painter.drawRoundedRect(QRectF(centre.x() - 7, centre.y() - height / 2, 14, height), 2, 2)


class Legend(QWidget):
    """A row of (mark, colour name, text), against the right edge."""

    def __init__(self, entries: Sequence[tuple[Symbol, str, str]] = ()) -> None:
        super().__init__()
        self.setFont(font(12))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.change(entries)

    def change(self, entries: Sequence[tuple[Symbol, str, str]]) -> None:
        self._entries = entries
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(sum(self._width(text) for _, _, text in self._entries), 20)

    def _width(self, text: str) -> int:
        return self.fontMetrics().horizontalAdvance(text) + 30

    def paintEvent(self, event: QPaintEvent) -> None:
        x = max(0, self.width() - self.sizeHint().width())
        with smooth_painter(self) as painter:
            for mark, colour, text in self._entries:
                if x + self._width(text) > self.width():
                    break
                draw_mark(painter, mark, colour, QPointF(x + 17, 10))
                painter.setPen(theme.colour("muted"))
                painter.drawText(
                    QRectF(x + 29, 0, self._width(text), 20), Qt.AlignmentFlag.AlignVCenter, text
                )
                x += self._width(text)
