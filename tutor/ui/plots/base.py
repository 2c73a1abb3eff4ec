"""A pyqtgraph plot in the theme, with no zooming or menus. The plots of a take paint themselves, which is quicker."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from tutor.ui.kit.theme import font, theme
from tutor.ui.plots.marks import Legend, pen

__all__ = ["Legend", "Plot", "pen"]

pg.setConfigOptions(antialias=True)


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """A plot for a card. Subclasses set their pens in `restyle`, and call it at the end of `__init__`."""

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(enableMenu=False, **options)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setInteractive(False)
        self.hideButtons()
        self.setMinimumHeight(120)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for side in ("left", "bottom"):
            self.getAxis(side).setStyle(tickFont=font(11), tickLength=0, tickTextOffset=5)
        Plot.restyle(self)
        theme.changed.connect(self.restyle)

    def restyle(self) -> None:
        self.setBackground(theme.colours.surface)
        for side in ("left", "bottom"):
            self.getAxis(side).setPen(pen("border"))
            self.getAxis(side).setTextPen(pen("muted"))

    def add(self, item: Any) -> Any:
        """Add an item that has no say in the plot's range."""
        self.getViewBox().addItem(item, ignoreBounds=True)
        return item
