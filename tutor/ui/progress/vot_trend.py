"""The VOT of a consonant and its twin over time, against their native ranges."""

import math
from collections.abc import Mapping
from contextlib import suppress
from datetime import date

from tutor.errors import TutorError
from tutor.scoring import norms
from tutor.study.progress import VotTrend
from tutor.ui.plots.marks import Symbol
from tutor.ui.progress.trend import MOST_DATES, Axis, Band, Line, TrendPlot, short_date

COLOURS = ("muted", "accent")
"""For the unaspirated consonant and the aspirated one, which also differ in their marks."""
_MARKS: tuple[Symbol, Symbol] = ("dot", "diamond")


class VotTrendPlot(TrendPlot):
    def __init__(self) -> None:
        super().__init__("Voice onset time, day by day")

    def show_pair(self, pair: list[str], vots: Mapping[str, VotTrend]) -> None:
        lines, bands = [], []
        for initial, colour, mark in zip(pair, COLOURS, _MARKS, strict=True):
            if trend := vots.get(initial):
                lines.append(Line(trend.days.tolist(), trend.vot_ms.tolist(), colour, mark))
            with suppress(TutorError):  # Scoring reports a damaged model.
                bands.append(Band(*norms.vot_range_ms(initial), colour, f"native {initial}"))
        heights = [0.0, *(ms for line in lines for ms in line.values), *(band.high for band in bands)]
        self.show_lines(lines, _dates(lines), _milliseconds(min(heights) - 12, max(heights) + 12), bands)
        latest = (
            f"{initial}: latest {vots[initial].vot_ms[-1]:.0f} ms" for initial in pair if initial in vots
        )
        self.setAccessibleDescription(", ".join(latest))


def _dates(lines: list[Line]) -> Axis:
    days = [int(day) for line in lines for day in line.times] or [date.today().toordinal()]
    first, end = min(days), max(days) + 1
    slack, gap = 0.015 * (end - first), math.ceil((end - first) / MOST_DATES)
    ticks = [(day + 0.5, short_date(date.fromordinal(day))) for day in range(first + gap // 2, end, gap)]
    return Axis(first - slack, end + slack, ticks)


def _milliseconds(bottom: float, top: float) -> Axis:
    step = 50 if top - bottom < 320 else 100
    marks = range(step * math.ceil(bottom / step), int(top), step)
    return Axis(bottom, top, [(ms, str(ms).replace("-", "−") if ms else "0 ms") for ms in marks])
