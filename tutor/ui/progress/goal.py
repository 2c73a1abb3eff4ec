"""The daily goal, and how the last week went against it."""

from collections.abc import Mapping
from datetime import date
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from tutor.study.course.standing import GOALS_MINUTES, choose
from tutor.ui.course.today import goal_text
from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import STRETCH, Card, column, combo, label, row, smooth_painter
from tutor.ui.services.context import Context

WEEK = 7


class Week(QWidget):
    """A ring for each day, which closes and gets a tick at the goal."""

    _STEP = 32

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(WEEK * self._STEP, 48)
        self.shares: dict[date, float] = {}

    def show_days(self, minutes: Mapping[date, float], goal_minutes: int) -> None:
        self.shares = {day: min(spent / goal_minutes, 1) for day, spent in minutes.items()}
        self.setAccessibleName(", ".join(f"{day:%A} {spent:.0f} minutes" for day, spent in minutes.items()))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            painter.setFont(font(11))
            for place, (day, share) in enumerate(self.shares.items()):
                ring = QRectF(place * self._STEP + 4, 4, 24, 24)
                for colour, part in (("sunken", 1), ("good" if share == 1 else "accent", share)):
                    painter.setPen(QPen(theme.colour(colour), 3))
                    painter.drawArc(ring, 90 * 16, round(-part * 360 * 16))
                if share == 1:
                    theme.icon("check", "good").paint(painter, ring.toRect().adjusted(5, 5, -5, -5))
                painter.setPen(theme.colour("muted"))
                name = QRectF(place * self._STEP, 32, self._STEP, 16)
                painter.drawText(name, Qt.AlignmentFlag.AlignCenter, f"{day:%a}")


class GoalCard(Card):
    def __init__(self, context: Context) -> None:
        self._context = context
        self.today, self.week = label("", "heading"), Week()
        self.choice = combo(
            "Daily goal", {str(minutes): f"{minutes} minutes a day" for minutes in GOALS_MINUTES}
        )
        self.choice.setProperty("kind", "quiet")
        self.choice.setFixedWidth(164)
        self.choice.setStyleSheet("QComboBox { padding: 1px 0; }")
        self.choice.activated.connect(self._choose)
        super().__init__(row(4, column(self.today, self.choice, gap=0), STRETCH, self.week), margin=8)

    def show_days(self, minutes: Mapping[date, float], goal_minutes: int) -> None:
        self.today.setText(goal_text(minutes[max(minutes)], goal_minutes))
        self.week.show_days(minutes, goal_minutes)
        self.choice.setCurrentIndex(self.choice.findData(str(goal_minutes)))

    def _choose(self) -> None:
        context, minutes = self._context, int(self.choice.currentData())
        work = partial(choose, context.history, context.learner.id, goal_minutes=minutes)
        context.worker.run(work, lambda _: context.settings_changed.emit())
