"""The VOT of a consonant and its twin over time, against their native ranges."""

import math
from collections.abc import Mapping
from contextlib import suppress
from datetime import date

import pyqtgraph as pg

from tutor.errors import TutorError
from tutor.scoring import norms
from tutor.study.progress import VotTrend
from tutor.ui.kit.theme import font, theme
from tutor.ui.plots.base import Plot, pen

COLOURS = ("muted", "accent")
"""For the unaspirated consonant and the aspirated one, which also differ in their marks."""
_MOST_DATES = 4


def short_date(day: date) -> str:
    return f"{day.day} {day:%b}" + (f" {day.year}" if day.year != date.today().year else "")


class VotTrendPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Voice onset time, day by day")
        self._zero = self.add(pg.InfiniteLine(0, angle=0))
        self._bands = [self.add(pg.PlotCurveItem(fillLevel="enclosed", pen=None)) for _ in COLOURS]
        self.lines = [
            self.add(pg.PlotDataItem(symbol=mark, symbolSize=size)) for mark, size in (("o", 7), ("d", 10))
        ]
        self.showAxis("right")
        self.getAxis("right").setStyle(tickFont=font(12), tickLength=0, tickTextOffset=6)
        self.getAxis("right").setWidth(66)
        self.getAxis("left").setWidth(44)
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        for side in ("left", "right"):
            self.getAxis(side).setPen(pen("surface"))
        self.getAxis("right").setTextPen(pen("muted"))
        self._zero.setPen(pen("outline"))
        for band, line, colour in zip(self._bands, self.lines, COLOURS, strict=True):
            band.setBrush(theme.colour(colour, 0.14))
            line.setPen(pen(colour, 1.5, alpha=0.5))
            line.setSymbolPen(None)
            line.setSymbolBrush(theme.colour(colour))

    def show_pair(self, pair: list[str], vots: Mapping[str, VotTrend]) -> None:
        trends = [vots[initial] for initial in pair if initial in vots]
        today = date.today().toordinal()
        first = int(min((trend.days[0] for trend in trends), default=today))
        end = int(max((trend.days[-1] for trend in trends), default=today)) + 1
        slack = 0.015 * (end - first)
        left, right = first - slack, end + slack
        heights = [0.0, *(float(ms) for trend in trends for ms in trend.vot_ms)]
        names = []
        for initial, band, line in zip(pair, self._bands, self.lines, strict=True):
            trend = vots.get(initial)
            line.setData(*((trend.days, trend.vot_ms) if trend else ([], [])))
            with suppress(TutorError):  # Scoring reports a damaged model.
                low, high = norms.vot_range_ms(initial)
                band.setData([left, right, right, left], [low, low, high, high])
                names.append(((low + high) / 2, f"native {initial}"))
                heights.append(high)
        bottom, top = min(heights) - 12, max(heights) + 12
        self.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)
        step = 50 if top - bottom < 320 else 100
        marks = range(step * math.ceil(bottom / step), int(top), step)
        self.getAxis("left").setTicks([[(ms, str(ms).replace("-", "−") if ms else "0 ms") for ms in marks]])
        self.getAxis("right").setTicks([names])
        gap = math.ceil((end - first) / _MOST_DATES)
        days = range(first + gap // 2, end, gap)
        self.getAxis("bottom").setTicks([[(day + 0.5, short_date(date.fromordinal(day))) for day in days]])
        latest = (
            f"{initial}: latest {vots[initial].vot_ms[-1]:.0f} ms" for initial in pair if initial in vots
        )
        self.setAccessibleDescription(", ".join(latest))
