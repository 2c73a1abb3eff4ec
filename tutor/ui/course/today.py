"""Today's practice: what is in it and why, and how much of the daily goal is done."""

from PySide6.QtWidgets import QProgressBar

from tutor.study.schedule import TITLE, Plan
from tutor.ui.kit.widgets import Button, Card, clear, column, label


def goal_text(minutes: float, goal_minutes: int) -> str:
    done = f"{int(minutes)} of {goal_minutes} minutes today"
    return done if minutes < goal_minutes else f"Today's {goal_minutes} minutes are done"


class TodayCard(Card):
    def __init__(self) -> None:
        self._parts = column(gap=8)
        self.start = Button("Start", kind="primary", icon="mic")
        self._bar, self.goal = QProgressBar(maximum=100), label("", "caption")
        self._bar.setAccessibleName("Daily goal")
        super().__init__(self._parts, 2, self.start, 2, self._bar, self.goal, title=TITLE)

    def show_plan(self, plan: Plan, minutes: float) -> None:
        clear(self._parts)
        for part in plan.parts:
            reason = label(part.reason[0].upper() + part.reason[1:], wrap=True)
            self._parts.addLayout(column(label(part.label, "caption"), reason, gap=0))
        goal = plan.standing.choices.goal_minutes
        self._bar.setValue(min(100, round(100 * minutes / goal)))
        self.goal.setText(goal_text(minutes, goal))
        self.start.relabel("Start" if not minutes else "Go on", "book" if plan.unread else "mic")
