"""How far the course has come, and how every initial, final and tone is doing."""

from functools import partial
from itertools import groupby, product

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from tutor.mandarin.syllables import FINALS, INITIALS
from tutor.study.course.exercises import habit_text, sound_exercise
from tutor.study.course.standing import Standing
from tutor.study.course.units import units
from tutor.study.sounds import name_of
from tutor.ui.course.map import look_of
from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import STRETCH, Button, Card, column, label, row, smooth_painter
from tutor.ui.services.context import Context

_GROUPS = {
    "Initials": [f"initial {initial}" for initial in INITIALS if initial],
    "Finals": [*(f"final {final}" for final in FINALS), "erhua"],
    "Tones": [*(f"tone {tone}" for tone in "1234"), *(f"pair {a}-{b}" for a, b in product("1234", "12345"))],
}
_WIDTH, _HEIGHT, _GAP, _NAMES_WIDTH = 49, 42, 3, 60


class Cell(QAbstractButton):
    def __init__(self, sound: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.sound, self.share, self.colour = sound, "", "muted"
        self.setText(name_of(sound).replace("neutral", "·").replace(" + ", "+"))
        self.setFixedSize(_WIDTH, _HEIGHT)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def show_standing(self, standing: Standing) -> None:
        found, name = standing.sounds.get(self.sound), name_of(self.sound)
        self.share = f"{found.accuracy:.0%}" if found else ""
        self.colour = "bad" if found and found.habit else "good" if standing.mastered(self.sound) else "muted"
        text = habit_text(found) if found else f"{name}: not tried lately"
        self.setAccessibleName(text + ". Mastered" * (self.colour == "good"))
        self.setToolTip(self.accessibleName())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        marked, centred = self.colour != "muted", Qt.AlignmentFlag.AlignCenter
        with smooth_painter(self) as painter:
            painter.setBrush(
                theme.colour(f"{self.colour}_soft" if marked else "sunken" if self.share else "window")
            )
            if self.underMouse():
                painter.setPen(theme.colour("accent"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
            painter.setFont(font(13, bold=bool(self.share)))
            painter.setPen(theme.colour("text" if self.share else "muted"))
            painter.drawText(QRectF(0, 3, _WIDTH, 20), centred, self.text())
            painter.setFont(font(11))
            painter.setPen(theme.colour(self.colour))
            painter.drawText(QRectF(12 * marked, 22, _WIDTH - 12 * marked, 16), centred, self.share)
            if marked:
                icon = theme.icon("check" if self.colour == "good" else "cross", self.colour)
                icon.paint(painter, 3, 24, 12, 12)


class Cells(QWidget):
    """One group's cells, in as many rows as the width needs."""

    def __init__(self, sounds: list[str]) -> None:
        super().__init__()
        self.cells = [Cell(sound, self) for sound in sounds]
        self.setMinimumWidth(10 * _WIDTH)

    def resizeEvent(self, event: QResizeEvent) -> None:
        columns = (self.width() + _GAP) // (_WIDTH + _GAP)
        for place, cell in enumerate(self.cells):
            cell.move(place % columns * (_WIDTH + _GAP), place // columns * (_HEIGHT + _GAP))
        self.setFixedHeight(self.cells[-1].geometry().bottom() + 1)


class CourseBar(QWidget):
    """A mark for each unit, with a gap between stages."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(14)
        self._stages: list[list[str]] = []

    def show_standing(self, standing: Standing) -> None:
        stages = groupby(units().values(), key=lambda unit: unit.stage)
        self._stages = [[look_of(standing, unit)[1] for unit in members] for _, members in stages]
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        step, left = (self.width() - 8 * (len(self._stages) - 1)) / len(units()), 0.0
        with smooth_painter(self) as painter:
            for colours in self._stages:
                for colour in colours:
                    painter.setBrush(theme.colour("sunken" if colour == "muted" else colour))
                    painter.drawRoundedRect(QRectF(left, 0, step - 2, self.height()), 3, 3)
                    left += step
                left += 8


class SoundsPage(QWidget):
    standing: Standing
    """Set by `show_standing`, before it is first shown."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.course, self._bar = label("", "muted", wrap=True), CourseBar()
        go = Button("Go on", lambda: context.go_to("course"), kind="quiet", icon="next")
        groups = {name: Cells(sounds) for name, sounds in _GROUPS.items()}
        self.cells = {cell.sound: cell for group in groups.values() for cell in group.cells}
        for sound, cell in self.cells.items():
            cell.clicked.connect(partial(self._practise, sound))
        key = label(
            "Right in the latest tries. A tick is mastered, a cross is a habit. Pick one to practise it.",
            "caption",
        )
        sounds = Card(row(label("Sounds", "heading"), STRETCH, key), margin=14)
        for name, group in groups.items():
            (heading := label(name, "muted")).setFixedSize(_NAMES_WIDTH, _HEIGHT)
            sounds.body.addLayout(row(column(heading, STRETCH, gap=0), (group, 1), gap=0))
        course = Card(row(label("The course", "heading"), 4, (self.course, 1), go), self._bar, margin=14)
        column(course, sounds, STRETCH, on=self)

    def show_standing(self, standing: Standing) -> None:
        self.standing, current = standing, standing.current
        place = f" You are at unit {current.number}, {current.title}." if current else ""
        self.course.setText(f"{standing.count('mastered')} of {len(units())} units mastered.{place}")
        self._bar.show_standing(standing)
        for cell in self.cells.values():
            cell.show_standing(standing)

    def _practise(self, sound: str) -> None:
        self._context.worker.run(
            partial(sound_exercise, self.standing, sound), self._context.practise, key="sound"
        )
