"""How long the voice waited after the burst, against the native ranges of a consonant and its twin."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tutor.errors import TutorError
from tutor.mandarin.syllables import ASPIRATED, TWINS
from tutor.scoring import norms
from tutor.study.respelling import initial_in_zhuyin
from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import smooth_painter
from tutor.ui.plots.marks import draw_mark, pen

_TRACK_TOP, _TRACK_HEIGHT = 24, 30
_LOWEST_MS = -100
_CENTRED = Qt.AlignmentFlag.AlignCenter


class VotBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Voice onset time")
        self.setFixedHeight(82)
        self.zhuyin = False
        self.steps_ms: Mapping[str, float] = {}
        """For each initial that the learner is still far from: the next step to aim for."""
        self.show_vot("")

    def show_vot(
        self,
        initial: str,
        vot_ms: float | None = None,
        *,
        earlier_ms: Sequence[float] = (),
        native_ms: float | None = None,
    ) -> None:
        """`initial` is the one that was asked for."""
        self.initial, self.vot_ms, self.earlier_ms, self.native_ms = initial, vot_ms, earlier_ms, native_ms
        self._ranges: dict[str, tuple[float, float]] = {}
        if initial in TWINS:
            with suppress(TutorError):  # Scoring reports a damaged model.
                self._ranges = {each: norms.vot_range_ms(each) for each in (TWINS[initial], initial)}
        longest = max((high for _, high in self._ranges.values()), default=0)
        self._highest_ms = 50 * math.ceil(max(longest + 20, 150) / 50)
        self.setAccessibleDescription("" if vot_ms is None else f"{vot_ms:.0f} milliseconds")
        self.update()

    def _x(self, ms: float) -> float:
        """A value off the scale rests at its end."""
        part = (ms - _LOWEST_MS) / (self._highest_ms - _LOWEST_MS)
        return min(max(part * self.width(), 7), self.width() - 7)

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            track = QRectF(0, _TRACK_TOP, self.width(), _TRACK_HEIGHT)
            painter.setBrush(theme.colour("sunken", 0.7))
            painter.drawRoundedRect(track, 8, 8)
            painter.setFont(font(12))
            painter.setPen(theme.colour("muted"))
            if self.initial not in TWINS:
                painter.drawText(
                    track, _CENTRED, "Only b p, d t, g k, z c, zh ch and j q differ by a puff of air."
                )
                return
            painter.drawText(QRectF(0, _TRACK_TOP, self._x(0), _TRACK_HEIGHT), _CENTRED, "voice too early")
            self._draw_scale(painter, track)
            self._draw_ranges(painter)
            if self.initial in self.steps_ms:
                self._draw_step(painter, self._x(self.steps_ms[self.initial]), track)
            for ms in self.earlier_ms:
                draw_mark(painter, "dot", "faint", QPointF(self._x(ms), track.bottom() + 7))
            if self.native_ms is not None:
                draw_mark(painter, "diamond", "native", QPointF(self._x(self.native_ms), track.bottom() + 6))
            if self.vot_ms is not None:
                self._draw_pin(painter, self.vot_ms, track)

    def _draw_scale(self, painter: QPainter, track: QRectF) -> None:
        painter.setFont(font(11))
        for ms in range(_LOWEST_MS + 50, self._highest_ms, 50):
            text = "0 ms" if ms == 0 else str(ms).replace("-", "−")
            painter.drawText(QRectF(self._x(ms) - 30, track.bottom() + 13, 60, 16), _CENTRED, text)
        painter.setPen(pen("faint"))
        painter.drawLine(QPointF(self._x(0), track.top()), QPointF(self._x(0), track.bottom()))

    def _draw_ranges(self, painter: QPainter) -> None:
        spans = sorted(self._ranges.values())
        # The ranges of an affricate and its twin overlap, so each then has half the height.
        height = _TRACK_HEIGHT / 2 if spans and spans[0][1] > spans[1][0] else _TRACK_HEIGHT
        for initial, (low, high) in self._ranges.items():
            top = _TRACK_TOP + (_TRACK_HEIGHT - height) * (initial in ASPIRATED)
            area = QRectF(self._x(low), top, self._x(high) - self._x(low), height)
            colour = "good" if initial == self.initial else "muted"
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(colour, 0.22))
            painter.drawRoundedRect(area, 6, 6)
            painter.setPen(theme.colour(colour))
            painter.setFont(font(13 if height == _TRACK_HEIGHT else 11, bold=True))
            name = initial_in_zhuyin(initial) if self.zhuyin else initial
            text = f"aim: {name}" if initial == self.initial and area.width() > 60 else name
            pin = math.inf if self.vot_ms is None else self._x(self.vot_ms) - area.center().x()
            if abs(pin) < 26 and area.width() > 110:  # Step aside.
                area.translate(pin - math.copysign(28, pin), 0)
            painter.drawText(area.adjusted(0, -6, 0, 5), _CENTRED, text)

    def _draw_step(self, painter: QPainter, x: float, track: QRectF) -> None:
        painter.setPen(pen("warn", 2, dashed=True))
        painter.drawLine(QPointF(x, track.top() - 4), QPointF(x, track.bottom()))
        painter.setFont(font(11, bold=True))
        pin = -math.inf if self.vot_ms is None else self._x(self.vot_ms)
        left = x - 28 if abs(pin - x) > 64 else pin + 34 if pin <= x else pin - 90  # Clear of the pin's flag.
        painter.drawText(QRectF(left, 2, 56, 17), _CENTRED, "next step")

    def _draw_pin(self, painter: QPainter, ms: float, track: QRectF) -> None:
        x, text = self._x(ms), f"{round(ms)} ms".replace("-", "−")
        painter.setFont(font(12, bold=True))
        width = painter.fontMetrics().horizontalAdvance(text) + 18
        flag = QRectF(min(max(x - width / 2, 0), self.width() - width), 0, width, 21)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("accent"))
        painter.drawRoundedRect(QRectF(x - 1.5, 12, 3, track.bottom() - 10), 1.5, 1.5)
        painter.drawRoundedRect(flag, 7, 7)
        painter.setPen(theme.colour("on_accent"))
        painter.drawText(flag, _CENTRED, text)
