"""The map of the course: a tile for each unit, under the name of its stage."""

from itertools import groupby

from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QWidget

from tutor.study.course.standing import Standing
from tutor.study.course.units import Unit, units
from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import STRETCH, column, label, smooth_painter

_LEAST_WIDTH, _HEIGHT, _GAP = 236, 56, 8
_LOOKS = {
    "ahead": ("", "muted"),
    "skipped": ("Skipped", "muted"),
    "started": ("Started", "accent"),
    "checking": ("Checked, not yet mastered", "accent"),
    "mastered": ("Mastered", "good"),
}


def look_of(standing: Standing, unit: Unit) -> tuple[str, str]:
    """A unit's state in words, and the name of its colour."""
    if unit is standing.current:
        return "You are here", "accent"
    if unit in standing.habits:
        return "Needs work", "warn"
    return _LOOKS[standing.states[unit.key]]


class Tile(QAbstractButton):
    def __init__(self, unit: Unit) -> None:
        super().__init__()
        self._unit, self.state, self._colour, self._current = unit, "", "muted", False
        self.setFixedHeight(_HEIGHT)
        self.setToolTip(unit.goal)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def show_standing(self, standing: Standing) -> None:
        self.state, self._colour = look_of(standing, self._unit)
        self._current = self._unit is standing.current
        self.setAccessibleName(f"{self._unit.heading}. {self.state}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        disc, left = QRect(12, 12, 32, 32), 54
        with smooth_painter(self) as painter:
            painter.setBrush(theme.colour("accent_soft" if self._current else "surface"))
            painter.setPen(
                QPen(theme.colour("accent" if self._current or self.underMouse() else "border"), 1)
            )
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 12, 12)
            painter.setPen(Qt.PenStyle.NoPen)
            soft = "sunken" if self._colour == "muted" else f"{self._colour}_soft"
            painter.setBrush(theme.colour("accent" if self._current else soft))
            painter.drawEllipse(disc)
            if self._colour == "good":
                theme.icon("check", "good").paint(painter, disc.adjusted(7, 7, -7, -7))
            else:
                painter.setFont(font(13, bold=True))
                painter.setPen(theme.colour("on_accent" if self._current else self._colour))
                painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, str(self._unit.number))
            for text, face, colour, baseline in (
                (self._unit.title, font(14, bold=self._current), "text", 25 if self.state else 33),
                (self.state, font(12), self._colour, 43),
            ):
                painter.setFont(face)
                painter.setPen(theme.colour(colour))
                room = self.width() - left - 8
                painter.drawText(
                    left, baseline, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
                )


class CourseMap(QWidget):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.tiles = {unit: Tile(unit) for unit in units().values()}
        self._grids: list[tuple[QGridLayout, list[Tile]]] = []
        self._columns = 0
        body = column(gap=6, on=self)
        body.setContentsMargins(0, 0, 6, 0)
        for stage, members in groupby(self.tiles, key=lambda unit: unit.stage):
            self._grids.append((grid := QGridLayout(), [self.tiles[unit] for unit in members]))
            grid.setSpacing(_GAP)
            body.addLayout(column(label(stage, "heading"), grid, 8, gap=6))
        body.addLayout(column(STRETCH), 1)
        for unit, tile in self.tiles.items():
            tile.clicked.connect(lambda _=False, unit=unit: self.chosen.emit(unit))
        self._arrange(3)

    def show_standing(self, standing: Standing) -> None:
        for tile in self.tiles.values():
            tile.show_standing(standing)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange(max(1, self.width() // (_LEAST_WIDTH + _GAP)))

    def _arrange(self, columns: int) -> None:
        if columns == self._columns:
            return
        for grid, tiles in self._grids:
            for place, tile in enumerate(tiles):
                grid.removeWidget(tile)
                grid.addWidget(tile, *divmod(place, columns))
            for place in range(max(columns, self._columns)):
                grid.setColumnStretch(place, place < columns)
        self._columns = columns
