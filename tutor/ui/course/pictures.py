"""The pictures of an explanation, drawn from what native speakers do."""

from collections.abc import Sequence
from contextlib import suppress
from statistics import mean

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from tutor.errors import TutorError
from tutor.scoring import norms
from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import smooth_painter
from tutor.ui.services.context import Context

_CENTRED = Qt.AlignmentFlag.AlignCenter


def _pen(colour: QColor, width: float) -> QPen:
    return QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


class PuffPicture(QWidget):
    """Two twins in time: the release, the wait that the puff fills, and the voice."""

    _LEFT, _ROW, _SPAN_MS = 44, 46, 320

    def __init__(self, twins: Sequence[str]) -> None:
        super().__init__()
        self._waits_ms: dict[str, float] = {}
        with suppress(TutorError):  # Scoring reports a damaged model.
            self._waits_ms = {initial: mean(norms.vot_range_ms(initial)) for initial in twins}
        self.setFixedHeight(2 * self._ROW + 20)
        self.setMaximumWidth(560)
        waits = (f"after {initial}, {wait:.0f} ms" for initial, wait in self._waits_ms.items())
        self.setAccessibleName(f"The wait before the voice: {'; '.join(waits)}")

    def paintEvent(self, event: QPaintEvent) -> None:
        scale, end = (self.width() - self._LEFT) / self._SPAN_MS, self.width() - 2
        with smooth_painter(self) as painter:
            for place, (initial, wait_ms) in enumerate(self._waits_ms.items()):
                middle, voice = (place + 0.5) * self._ROW, self._LEFT + wait_ms * scale
                wait = QRectF(self._LEFT, middle - 15, voice - self._LEFT, 30)
                painter.fillRect(wait, theme.colour("accent", 0.22) if place else theme.colour("sunken"))
                painter.setPen(_pen(theme.colour("text"), 2))
                painter.drawLine(wait.topLeft(), wait.bottomLeft())
                painter.setFont(font(20, bold=True))
                painter.drawText(QRectF(0, middle - 15, self._LEFT - 10, 30), _CENTRED, initial)
                painter.setPen(_pen(theme.colour("muted"), 1.5))
                steps = np.arange(0, end - voice)
                heights = middle - np.sin(steps / 2.2) * np.minimum(steps, 13)
                painter.drawPolyline([QPointF(*point) for point in zip(voice + steps, heights, strict=True)])
                if place:
                    painter.setFont(font(12, bold=True))
                    painter.setPen(theme.colour("accent"))
                    painter.drawText(wait, _CENTRED, "puff of air")
                    painter.setFont(font(12))
                    painter.setPen(theme.colour("muted"))
                    painter.drawText(self._LEFT - 20, self.height() - 5, "release")
                    painter.drawText(
                        int(voice), self.height() - 5, f"voice, after about {round(wait_ms, -1):.0f} ms"
                    )


class TunePicture(QWidget):
    """Each tune on the five steps of the voice."""

    _LEFT, _WIDTH, _TOP, _STEP = 34, 140, 10, 17

    def __init__(self, context: Context, tunes: Sequence[Sequence[str]]) -> None:
        super().__init__()
        self._context, self._tunes = context, tunes
        self.setFixedHeight(self._TOP + 4 * self._STEP + 34)
        self.setMaximumWidth(self._LEFT + self._WIDTH * len(tunes))
        self.setAccessibleName(f"Pitch lines: {'; '.join(map(self._caption, tunes))}")

    @staticmethod
    def _caption(tune: Sequence[str]) -> str:
        return "tone " * (len(tune) == 1) + " + ".join(shape[0].replace("5", "neutral") for shape in tune)

    def _height_of(self, level: float) -> float:
        return self._TOP + (5 - level) * self._STEP

    def paintEvent(self, event: QPaintEvent) -> None:
        width = (self.width() - self._LEFT) / len(self._tunes)
        with smooth_painter(self) as painter, suppress(TutorError):  # Scoring reports a damaged model.
            painter.setFont(font(12))
            painter.setPen(theme.colour("muted"))
            for level, name in ((5, "high"), (1, "low")):
                painter.drawText(QPointF(0, self._height_of(level) + 4), name)
            for place, tune in enumerate(self._tunes):
                self._draw(painter, tune, self._LEFT + place * width, width - 16)

    def _draw(self, painter: QPainter, tune: Sequence[str], left: float, width: float) -> None:
        painter.setPen(theme.colour("border"))
        for height in map(self._height_of, range(1, 6)):
            painter.drawLine(QPointF(left, height), QPointF(left + width, height))
        painter.setPen(theme.colour("muted"))
        painter.drawText(QRectF(left, self.height() - 20, width, 18), _CENTRED, self._caption(tune))
        room = width / len(tune)
        for place, shape in enumerate(tune):
            _, levels, _ = norms.tone_band(shape)
            steps = left + room * (place + np.linspace(0.12, 0.5 if shape[0] == "5" else 0.88, len(levels)))
            painter.setPen(_pen(QColor(self._context.tone_colour(int(shape[0]))), 4))
            painter.drawPolyline([QPointF(x, self._height_of(y)) for x, y in zip(steps, levels, strict=True)])
