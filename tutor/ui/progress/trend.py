"""A plot of a few lines over time, with bands behind them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import smooth_painter
from tutor.ui.plots.marks import Symbol, draw_mark, pen

MOST_DATES = 4
Ticks = Sequence[tuple[float, str]]
_LEFT, _FOOT, _NAMES = 44, 20, 66
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


def short_date(day: date) -> str:
    return f"{day.day} {day:%b}" + (f" {day.year}" if day.year != date.today().year else "")


@dataclass(frozen=True)
class Line:
    times: Sequence[float]
    values: Sequence[float]
    colour: str
    mark: Symbol


@dataclass(frozen=True)
class Band:
    low: float
    high: float
    colour: str
    name: str


@dataclass(frozen=True)
class Axis:
    start: float
    end: float
    ticks: Ticks = ()

    def share(self, value: float) -> float:
        return (value - self.start) / (self.end - self.start)


class TrendPlot(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumHeight(120)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.show_lines([], Axis(0, 1), Axis(0, 1))

    def show_lines(
        self, lines: Sequence[Line], times: Axis, values: Axis, bands: Sequence[Band] = ()
    ) -> None:
        self.lines, self._times, self._values, self._bands = lines, times, values, bands
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            painter.setFont(font(11))
            self._draw_axes(painter)
            for line in self.lines:
                points = [
                    QPointF(self._x(t), self._y(v)) for t, v in zip(line.times, line.values, strict=True)
                ]
                painter.setPen(pen(line.colour, 1.5, alpha=0.5))
                painter.drawPolyline(points)
                for point in points:
                    draw_mark(painter, line.mark, line.colour, point)

    def _draw_axes(self, painter: QPainter) -> None:
        right = self._x(self._times.end)
        for value, text in self._values.ticks:
            height = self._y(value)
            painter.setPen(pen("border" if value else "outline"))
            painter.drawLine(QPointF(_LEFT, height), QPointF(right, height))
            painter.setPen(theme.colour("muted"))
            painter.drawText(
                QRectF(0, height - 8, _LEFT - 6, 16), _MIDDLE | Qt.AlignmentFlag.AlignRight, text
            )
        painter.setPen(theme.colour("muted"))
        for time, text in self._times.ticks:
            area = QRectF(self._x(time) - 50, self.height() - _FOOT, 100, _FOOT)
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
        for band in self._bands:
            area = QRectF(QPointF(_LEFT, self._y(band.high)), QPointF(right, self._y(band.low)))
            painter.fillRect(area, theme.colour(band.colour, 0.14))
            painter.drawText(QRectF(right + 6, area.center().y() - 8, _NAMES, 16), _MIDDLE, band.name)

    def _x(self, time: float) -> float:
        return _LEFT + self._times.share(time) * (self.width() - _LEFT - _NAMES * bool(self._bands))

    def _y(self, value: float) -> float:
        return 6 + (1 - self._values.share(value)) * (self.height() - _FOOT - 6)
