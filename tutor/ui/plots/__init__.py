"""The evidence for a verdict: the VOT bar, the cochleagram and the pitch contour."""

from tutor.ui.plots.cochleagram import CochleagramPlot
from tutor.ui.plots.contour import ContourPlot
from tutor.ui.plots.marks import Legend, pen
from tutor.ui.plots.syllable import SyllablePlots
from tutor.ui.plots.vot_bar import VotBar

__all__ = ["CochleagramPlot", "ContourPlot", "Legend", "SyllablePlots", "VotBar", "pen"]
