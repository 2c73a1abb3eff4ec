"""A syllable's pitch over the band that native speakers keep to, on the scale from 1 to 5."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike

from tutor.errors import TutorError
from tutor.scoring import norms
from tutor.ui.kit.theme import theme
from tutor.ui.plots.base import Plot, pen

Contour = Sequence[float | None]

GHOSTS = 4
_BOTTOM, _TOP = 0.2, 6.0


class ContourPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Pitch contour")
        self._grid = self.add(pg.PlotCurveItem([0, 1] * 5, np.repeat(np.arange(1, 6), 2), connect="pairs"))
        self._band = self.add(pg.PlotCurveItem(fillLevel="enclosed", pen=None))
        self._middle, *self._ghosts, self._native, self._bridge, self._line = (
            self.add(pg.PlotCurveItem()) for _ in range(GHOSTS + 4)
        )
        self.contour: Contour = ()
        self.setRange(xRange=(-0.02, 1.02), yRange=(_BOTTOM, _TOP), padding=0)
        self.getAxis("left").setTicks([[(1, "low 1"), (2, "2"), (3, "3"), (4, "4"), (5, "high 5")]])
        self.getAxis("left").setWidth(42)
        self.getAxis("bottom").setTicks([[(0.04, "start"), (0.96, "end")]])
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        for side in ("left", "bottom"):
            self.getAxis(side).setPen(pen("surface"))
        self._grid.setPen(pen("border"))
        self._band.setBrush(theme.colour("good", 0.17))
        self._middle.setPen(pen("good", 1.2, alpha=0.6, dashed=True))
        for age, ghost in enumerate(reversed(self._ghosts)):
            ghost.setPen(pen("faint", 2, alpha=0.75 - 0.15 * age))
        self._native.setPen(pen("native", 2.5, dashed=True))
        self._bridge.setPen(pen("accent", 1.5, alpha=0.6, dashed=True))
        self._line.setPen(pen("accent", 4))

    def show_contour(
        self, shape: str, contour: Contour = (), *, earlier: Sequence[Contour] = (), native: Contour = ()
    ) -> None:
        """`shape` is a key of `norms.tone_band`, or "" for no band. `earlier` has the oldest first."""
        self._band.setData([], [])
        _draw(self._middle, ())
        if shape:
            with suppress(TutorError):  # Scoring reports a damaged model.
                low, middle, high = norms.tone_band(shape)
                steps = np.linspace(0, 1, len(middle))
                self._band.setData(np.r_[steps, steps[::-1]], np.r_[low, high[::-1]].clip(_BOTTOM, _TOP))
                _draw(self._middle, middle)
        for ghost, old in zip(self._ghosts, [*[()] * GHOSTS, *earlier][-GHOSTS:], strict=True):
            _draw(ghost, old)
        _draw(self._native, native)
        self.show_line(contour)

    def show_line(self, contour: Contour) -> None:
        """Change the learner's line alone, as while they speak."""
        self.contour = contour
        _draw(self._line, contour)
        heights = np.array(contour, float)
        if len(
            known := np.flatnonzero(np.isfinite(heights))
        ):  # A faint line crosses where creak hides the pitch.
            heights = np.interp(np.arange(len(heights)), known, heights[known], left=np.nan, right=np.nan)
        _draw(self._bridge, heights)


def _draw(curve: Any, contour: Contour | ArrayLike) -> None:
    heights = np.array(contour, float).clip(_BOTTOM + 0.1, _TOP - 0.1)
    curve.setVisible(bool(np.isfinite(heights).any()))
    if curve.isVisible():
        curve.setData(np.linspace(0, 1, len(heights)), heights, connect="finite")
