"""The pitch of a syllable, word or sentence over the bands that native speakers keep to, on the scale from 1 to 5."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from tutor.acoustics.filters import runs
from tutor.errors import TutorError
from tutor.scoring import norms
from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import smooth_painter
from tutor.ui.plots.marks import pen

Contour = Sequence[float | None]

GHOSTS = 4
_BOTTOM, _TOP = 0.2, 6.0
_LEFT, _FOOT = 42, 22
_NARROWEST = 34
"""Pixels for a syllable. Of a longer text, the part around the chosen syllable is shown."""
_CENTRED = Qt.AlignmentFlag.AlignCenter


@dataclass(frozen=True)
class Column:
    """One syllable."""

    shape: str
    """A key of `norms.tone_band`, or "" for no band."""
    contour: Contour = ()
    earlier: Sequence[Contour] = ()
    """The oldest first."""
    native: Contour = ()
    name: str = ""
    ok: bool | None = None
    """The verdict on its tone."""


class ContourPlot(QWidget):
    """Each syllable has the same width, so that two speakers' lines can be compared at any speed."""

    syllable_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Pitch contour")
        self.setMinimumHeight(80)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.show_contour("")

    @property
    def contour(self) -> Contour:
        """The learner's line in the chosen syllable."""
        return self.columns[self._chosen].contour

    def show_contour(
        self, shape: str, contour: Contour = (), *, earlier: Sequence[Contour] = (), native: Contour = ()
    ) -> None:
        """One syllable, given as the fields of a `Column`."""
        self.show_columns([Column(shape, contour, earlier, native)])

    def show_columns(self, columns: Sequence[Column], chosen: int = 0) -> None:
        self.columns, self._chosen = columns, chosen
        self.show_live(None)

    def show_live(self, contour: Contour | None) -> None:
        """While the learner speaks, their pitch so far takes the place of their last take. None ends that."""
        self._live = contour
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index, area in self._areas().items():
            if area.left() <= event.position().x() < area.right():
                self.syllable_chosen.emit(index)

    def paintEvent(self, event: QPaintEvent) -> None:
        areas, live = self._areas(), self._live
        with smooth_painter(self) as painter:
            if len(self.columns) > 1 and live is None:
                painter.setBrush(theme.colour("accent", 0.07))
                painter.drawRoundedRect(areas[self._chosen].adjusted(0, 0, 0, _FOOT), 8, 8)
            self._draw_grid(painter)
            # Until a word is over, nobody knows which part of its line is which syllable.
            if len(self.columns) == 1 or live is None:
                self._draw_columns(painter, areas)
            if live is not None:
                self._draw_line(painter, [(live, self._whole())], pen("accent", 4))

    def _whole(self) -> QRectF:
        return QRectF(_LEFT, 0, self.width() - _LEFT - 2, self.height() - _FOOT)

    def _areas(self) -> dict[int, QRectF]:
        whole, total = self._whole(), len(self.columns)
        count = min(total, max(1, int(whole.width() / _NARROWEST)))
        first, width = min(max(self._chosen - count // 2, 0), total - count), whole.width() / count
        return {first + n: QRectF(_LEFT + n * width, 0, width, whole.height()) for n in range(count)}

    def _y(self, level: float) -> float:
        return (
            (self.height() - _FOOT) * (_TOP - min(max(level, _BOTTOM + 0.1), _TOP - 0.1)) / (_TOP - _BOTTOM)
        )

    def _points(self, levels: ArrayLike, area: QRectF) -> list[QPointF]:
        heights, inset = np.asarray(levels, float).tolist(), min(0.1 * area.width(), 14)
        steps = np.linspace(area.left() + inset, area.right() - inset, len(heights)).tolist()
        return [QPointF(x, self._y(level)) for x, level in zip(steps, heights, strict=True)]

    def _draw_grid(self, painter: QPainter) -> None:
        painter.setFont(font(11))
        for level, text in enumerate(("low 1", "2", "3", "4", "high 5"), 1):
            y = round(self._y(level)) + 0.5
            painter.setPen(pen("border"))
            painter.drawLine(QPointF(_LEFT, y), QPointF(self.width(), y))
            if level in (1, 5) or self.height() > 120:
                painter.setPen(theme.colour("muted"))
                painter.drawText(QRectF(0, y - 9, _LEFT - 6, 18), Qt.AlignmentFlag.AlignRight, text)

    def _draw_columns(self, painter: QPainter, areas: dict[int, QRectF]) -> None:
        shown = [(self.columns[index], area) for index, area in areas.items()]
        thin = 0.7 if len(shown) > 4 else 1.0
        for index, area in areas.items():
            # In running speech natives' tones are flatter than the bands, which then only hint at the shape.
            hint = len(self.columns) > 4 and self.columns[index].ok
            painter.setOpacity(0.5 if hint else 1)
            self._draw_band(painter, self.columns[index].shape, area)
            painter.setOpacity(1)
            self._draw_name(painter, index, area)
        for column, area in shown:
            for age, old in reversed(list(enumerate(column.earlier[::-1][:GHOSTS]))):
                self._draw_line(painter, [(old, area)], pen("faint", 2 * thin, alpha=0.75 - 0.15 * age))
        natives = [(column.native, area) for column, area in shown]
        self._draw_line(painter, natives, pen("native", 2.5 * thin, dashed=True))
        if self._live is None:
            own = [(column.contour, area) for column, area in shown]
            self._draw_line(painter, own, pen("accent", 4 * thin), pen("accent", 1.2, alpha=0.5, dashed=True))

    def _draw_band(self, painter: QPainter, shape: str, area: QRectF) -> None:
        if shape:
            with suppress(TutorError):  # Scoring reports a damaged model.
                low, middle, high = (self._points(edge, area) for edge in norms.tone_band(shape))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour("good", 0.17))
                painter.drawPolygon([*low, *high[::-1]])
                if len(self.columns) <= 4:
                    painter.setPen(pen("good", 1.2, alpha=0.6, dashed=True))
                    painter.drawPolyline(middle)

    def _draw_name(self, painter: QPainter, index: int, area: QRectF) -> None:
        column, foot = self.columns[index], QRectF(area.left(), area.bottom(), area.width(), _FOOT)
        painter.setPen(theme.colour("bad" if column.ok is False and column.name else "muted"))
        painter.setFont(font(13 if column.name and area.width() > 56 else 11, bold=bool(column.name)))
        if not column.name:
            foot.adjust(8, 3, -8, 0)
            painter.drawText(foot, Qt.AlignmentFlag.AlignLeft, "start")
            painter.drawText(foot, Qt.AlignmentFlag.AlignRight, "end")
            return
        painter.drawText(foot, _CENTRED, column.name)
        if column.ok is False:
            theme.icon("cross", "bad").paint(painter, round(area.right()) - 16, 2, 14, 14)

    def _draw_line(
        self,
        painter: QPainter,
        parts: Sequence[tuple[Contour, QRectF]],
        line: QPen,
        bridge: QPen | None = None,
    ) -> None:
        """`bridge` crosses consonants, and where creak hides the pitch."""
        last: QPointF | None = None
        for contour, area in parts:
            levels = np.array(contour, float)
            points = self._points(np.nan_to_num(levels), area)
            for start, end in runs(np.isfinite(levels)):
                if bridge and last:
                    painter.setPen(bridge)
                    painter.drawLine(last, points[start])
                painter.setPen(line)
                painter.drawPolyline(points[start:end])
                last = points[end - 1]
