"""One syllable as the ear takes it apart, with its burst, aspiration and voice named."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, qRgb
from PySide6.QtWidgets import QSizePolicy, QWidget

from tutor.acoustics.cochleagram import CENTRES_HZ, CHANNELS, STEP_S, cochleagram
from tutor.acoustics.sound import Floats, resample
from tutor.mandarin.syllables import ASPIRATED, STOPS
from tutor.scoring.assessment import SyllableResult
from tutor.study.respelling import initial_in_zhuyin
from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import smooth_painter
from tutor.ui.plots.marks import pen

_BEFORE_S, _AFTER_S = 0.09, 0.04
_LONGEST_S = 2.0
_RANGE_DB = 52
_LEFT, _FOOT = 46, 20
_STRIP = 24
"""Pixels above the picture, for the names of its parts."""
_LIGHT = ("#F5F5FA", "#D9DAFA", "#9C9BF0", "#5A50D8", "#2A1F86", "#120B3D")
_DARK = ("#15161E", "#24224F", "#4A3FB0", "#A865D0", "#FFA477", "#FFF3C9")


@cache
def _colour_table(colours: tuple[str, ...]) -> list[int]:
    """256 shades that run evenly through these colours."""
    stops, places = (
        np.array([QColor(colour).getRgb() for colour in colours]),
        np.linspace(0, 255, len(colours)),
    )
    channels = (np.interp(np.arange(256), places, stop).astype(int).tolist() for stop in stops.T[:3])
    return [qRgb(*rgb) for rgb in zip(*channels, strict=True)]


class CochleagramPlot(QWidget):
    """Time is in milliseconds from the burst, or from the syllable's start if it has none."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Cochleagram")
        self.setMinimumHeight(80)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.result: SyllableResult | None = None
        self._zero_s, self.zhuyin = 0.0, False
        self.show_nothing()

    def show_nothing(self) -> None:
        self.result = None
        self._show(np.zeros((4, 4), np.uint8), -90, 450)

    def show_take(self, samples: Floats, rate: int, result: SyllableResult) -> None:
        """`samples` is the whole take, of any length."""
        initial = result.initial
        onset_s = min(t for t in (result.start_s, initial.burst_s, initial.voicing_s) if t is not None)
        start_s = max(0.0, onset_s - _BEFORE_S)
        end_s = min(result.end_s + _AFTER_S, start_s + _LONGEST_S)
        sound = resample(samples[round(start_s * rate) : round(end_s * rate)], rate)
        if not result.said or not len(sound):
            self.show_nothing()
            return
        power = cochleagram(sound)
        power[1:-1] = (power[:-2] + 2 * power[1:-1] + power[2:]) / 4
        level_db = 10 * np.log10(power + 1e-14)
        shades = np.clip(1 + (level_db - level_db.max()) / _RANGE_DB, 0, 1) * 255
        self.result = result
        self._zero_s = result.start_s if initial.burst_s is None else initial.burst_s
        start_ms = (start_s - self._zero_s) * 1000
        self._show(shades.astype(np.uint8), start_ms, start_ms + len(power) * STEP_S * 1000)

    def _show(self, shades: NDArray[np.uint8], start_ms: float, end_ms: float) -> None:
        """`shades` is (steps, channels), with the lowest channel first."""
        steps, channels = shades.shape
        rows = shades.T[::-1].tobytes()
        self._image = QImage(rows, steps, channels, steps, QImage.Format.Format_Indexed8).copy()
        self._start_ms, self._end_ms = start_ms, end_ms
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """The names are laid out in pixels, so that they never collide however close the events are."""
        area = QRectF(self.rect()).adjusted(_LEFT, _STRIP, 0, -_FOOT)
        self._image.setColorTable(_colour_table(_DARK if theme.dark else _LIGHT))
        with smooth_painter(self) as painter:
            painter.drawImage(area, self._image.convertToFormat(QImage.Format.Format_RGB32))
            painter.setPen(theme.colour("muted"))
            if not self.result:
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, "Your sound appears here.")
            self._draw_scales(painter, area)
            if self.result:
                self._name_parts(painter, area, self.result)

    def _draw_scales(self, painter: QPainter, area: QRectF) -> None:
        painter.setFont(font(11))
        for hz, text in ((200, "200 Hz"), (1000, "1 kHz"), (4000, "4 kHz"))[
            :: 1 if area.height() > 50 else 2
        ]:
            y = (
                area.bottom()
                - area.height() * float(np.interp(hz, CENTRES_HZ, np.arange(CHANNELS) + 0.5)) / CHANNELS
            )
            painter.drawText(QRectF(0, y - 9, _LEFT - 6, 18), Qt.AlignmentFlag.AlignRight, text)
        per_ms = area.width() / (self._end_ms - self._start_ms)
        step = next((step for step in (100, 250, 500) if step * per_ms > 44), 1000)
        for ms in range(0, int(self._end_ms - 12 / max(per_ms, 0.01)), step):
            spot = QRectF(self._x(self._zero_s + ms / 1000) - 30, area.bottom() + 2, 60, _FOOT)
            painter.drawText(spot, Qt.AlignmentFlag.AlignCenter, str(ms) if ms else "0 ms")

    def _x(self, time_s: float) -> float:
        part = ((time_s - self._zero_s) * 1000 - self._start_ms) / (self._end_ms - self._start_ms)
        return _LEFT + part * (self.width() - _LEFT)

    def _name_parts(self, painter: QPainter, area: QRectF, result: SyllableResult) -> None:
        initial, end = result.initial, min(self._x(result.end_s), area.right())
        painter.setFont(font(12, bold=True))
        if initial.burst_s is None or initial.voicing_s is None:
            start = self._x(result.start_s)
            vowel = max(start, self._x(result.final.start_s)) if initial.heard else start
            _span(
                painter,
                start,
                vowel,
                "warn",
                initial_in_zhuyin(initial.heard) if self.zhuyin else initial.heard,
            )
            _span(painter, vowel, end, "accent", "voice")
            return
        burst, voicing = self._x(initial.burst_s), self._x(initial.voicing_s)
        painter.setPen(pen("text", dashed=True, alpha=0.75))
        for x in (burst, voicing):
            painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
        painter.setPen(theme.colour("text"))
        if voicing < burst:
            painter.drawText(QPointF(burst + 4, 16), "burst")
            _span(painter, min(voicing, burst - 44), burst, "bad", "early voice", "early")
            _span(painter, burst + 42, end, "accent", "voice")
            return
        painter.drawText(QRectF(burst - 64, 2, 60, 19), Qt.AlignmentFlag.AlignRight, "burst")
        names: tuple[str, ...]
        if initial.heard in STOPS:
            names = ("aspiration", "puff") if initial.heard in ASPIRATED else ()
        else:
            names = (
                ("hiss and aspiration", "hiss + puff", "puff") if initial.heard in ASPIRATED else ("hiss",)
            )
        _span(painter, burst, voicing, "warn", *names)
        _span(painter, voicing, end, "accent", "voice")


def _span(painter: QPainter, left: float, right: float, colour: str, *names: str) -> None:
    """A bar over part of the picture, with the first of its names that fits."""
    area = QRectF(left + 1, 1, max(0, right - left - 2), _STRIP - 4)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(colour, 0.17))
    painter.drawRoundedRect(area, 5, 5)
    painter.setPen(theme.colour(colour))
    fitting = (name for name in names if painter.fontMetrics().horizontalAdvance(name) + 4 < area.width())
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, next(fitting, ""))
