"""The Course view: today's practice beside the map, and the way through a unit."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QStackedWidget, QWidget

from tutor.study.course import outcome
from tutor.study.course.exercises import step_exercise
from tutor.study.course.placement import placement_test
from tutor.study.course.standing import choose, finish_step, standing_of
from tutor.study.course.units import EXPLANATION, LISTENING, Unit, units
from tutor.study.exercise import Exercise
from tutor.study.history import History
from tutor.study.listening import topic_of
from tutor.study.progress import minutes_by_day
from tutor.study.schedule import Plan, todays_practice
from tutor.ui.course.lists import ListsPage
from tutor.ui.course.map import CourseMap
from tutor.ui.course.outcome import OutcomeCard
from tutor.ui.course.today import TodayCard
from tutor.ui.course.unit_page import UnitPage
from tutor.ui.kit.pages import Pages
from tutor.ui.kit.theme import GAP, MARGIN
from tutor.ui.kit.widgets import STRETCH, Button, Card, Segments, column, label, row, scrolling
from tutor.ui.listen.round import Round
from tutor.ui.services.context import Context

_SIDE_WIDTH = 320


class CourseView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.plan: Plan | None = None
        self.page: UnitPage | None = None
        self.round: Round | None = None
        self._outcome: outcome.Outcome | None = None
        self._unit: Unit | None = None
        """The one that is open."""
        self._for_today = False
        """Whether it was opened on the way to today's practice."""
        self._pages = Pages()
        self._home, self._round_page = self._build_home(), QWidget()
        self._pages.show_page(self._home)
        column(self._pages, on=self).setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        for signal in (context.history_changed, context.settings_changed, context.voice_changed):
            signal.connect(self._refresh)
        context.learner_changed.connect(self._forget)

    def _build_home(self) -> QWidget:
        self.outcome, self.today, self.map = OutcomeCard(), TodayCard(), CourseMap()
        self.today.start.clicked.connect(self._start_today)
        self.map.chosen.connect(self.open_unit)
        self._map_area = scrolling(self.map)
        self.placement = Button("Take the placement test", lambda: self._context.practise(placement_test()))
        self._placement_hint = label("", "muted", wrap=True)
        side, overview, home = QWidget(), QWidget(), QWidget()
        column(self.outcome, self.today, Card(self._placement_hint, self.placement), STRETCH, on=side)
        (beside := scrolling(side)).setFixedWidth(_SIDE_WIDTH)
        row(beside, (self._map_area, 1), gap=MARGIN, on=overview)
        self.sections = Segments("Course or lists", {"map": "The course", "lists": "Word lists"})
        self._sections, self.count = QStackedWidget(), label("", "muted")
        self.sections.chosen.connect(
            lambda name: self._sections.setCurrentWidget(overview if name == "map" else self.lists)
        )
        self._sections.addWidget(overview)
        column(row(self.sections, STRETCH, self.count), (self._sections, 1), on=home)
        return home

    @cached_property
    def lists(self) -> ListsPage:
        page = ListsPage(self._context)
        self._sections.addWidget(page)
        return page

    def exercise_finished(self, exercise: Exercise, marks: Mapping[int, bool]) -> None:
        """The Practice view calls it. `marks` tells, by its index, whether each item that was tried was right."""

        def show(found: outcome.Outcome) -> None:
            self._outcome, self._unit, self._for_today = found, found.unit, False
            self.sections.buttons["map"].click()
            self._show_page(self._home)
            self._refresh()

        self._run(partial(outcome.finish, exercise=exercise, marks=dict(marks)), show)

    def open_unit(self, unit: Unit | None, *, for_today: bool = False) -> None:
        """None goes back to the map."""
        self._unit, self._for_today, self._outcome = unit, for_today, None
        self._context.player.stop()
        self._turn_page()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._outcome = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button that has the focus, or else the main one."""
        main = self.page.next if self.page else self.today.start
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()
        elif isinstance(focused := QApplication.focusWidget(), QAbstractButton):
            focused.click()
        elif main.isVisible():
            main.click()

    def _run(
        self, work: Callable[..., object], done: Callable[..., object] | None = None, key: str = ""
    ) -> None:
        """`work` is given the history and the learner. Its answer is dropped if they have left by then."""
        context, learner = self._context, self._context.learner.id
        context.worker.run(
            partial(work, context.history, learner),
            lambda found: done(found) if done and learner == context.learner.id else None,
            key=key,
        )

    def _forget(self) -> None:
        self.plan = None
        self.open_unit(None)

    def _refresh(self) -> None:
        if self.isVisible():
            self._run(_read_today, self._show, "course")

    def _show(self, found: tuple[Plan, float]) -> None:
        moved = not self.plan or self.plan.standing.current is not found[0].standing.current
        self.plan, standing = found[0], found[0].standing
        self.today.show_plan(*found)
        self.map.show_standing(standing)
        self.count.setText(f"{standing.count('mastered')} of {len(units())} units mastered")
        self._placement_hint.setText(
            "You can take the placement test again at any time."
            if standing.choices.placed
            else "Not a beginner? Three minutes tell you your habits, and where to start."
        )
        if self._pages.current is not self._round_page:
            self._turn_page()
        if moved and standing.current:
            tile = self.map.tiles[standing.current]
            QTimer.singleShot(0, self, lambda: self._map_area.ensureWidgetVisible(tile, 0, 120))

    def _turn_page(self) -> None:
        """To the open unit, or else to the map."""
        old, self.page = self.page, None
        self.outcome.show_outcome(self._outcome)
        if self._unit and self.plan:
            page = self.page = UnitPage(self._context, self.plan.standing, self._unit, self._outcome)
            page.left.connect(lambda: self.open_unit(None))
            page.step_chosen.connect(self._begin_step)
            page.next.clicked.connect(lambda: self._begin_step(page.next_step, onward=True))
            page.resumed_here.connect(self._resume_here)
        self._show_page(self.page or self._home)
        if old:
            old.deleteLater()

    def _show_page(self, page: QWidget) -> None:
        if page is not self._pages.current:
            self.setFocus()
            self._pages.show_page(page)

    def _start_today(self) -> None:
        """It is planned afresh, since the window may have been open since yesterday."""

        def start(plan: Plan) -> None:
            self.plan = plan
            if plan.unread:
                self.open_unit(plan.unread, for_today=True)
            else:
                self.open_unit(None)
                self._context.practise(plan.exercise)

        self._run(todays_practice, start, "course start")

    def _resume_here(self) -> None:
        if self._unit:
            self._run(partial(choose, start=self._unit.key))
            self.open_unit(None)
            self._refresh()

    def _begin_step(self, step: str, *, onward: bool = False) -> None:
        """`onward` is by the main button, which leads to today's practice if that is where they were going."""
        if not ((unit := self._unit) and step):
            self.open_unit(None)
            return
        self._run(partial(finish_step, unit=unit, step=EXPLANATION))
        if step == LISTENING:
            self._listen(unit)
        elif onward and self._for_today:
            self._start_today()
        else:
            self._turn_page()
            self._run(
                lambda *who: step_exercise(standing_of(*who), unit, step),
                self._context.practise,
                "course start",
            )

    def _listen(self, unit: Unit) -> None:
        if not self.round:
            self.round = Round(self._context)
            self.round.speaking_asked.connect(self._speak)
            self.round.finished.connect(self._note_listening)
            back = Button("The explanation", self._leave_round, kind="quiet", icon="back")
            self.skip = Button("Go on to speaking", self._speak, icon="next")
            column(row(back, STRETCH, self.skip), (self.round, 1), on=self._round_page)
        if topic := topic_of(unit):
            self.round.deal(topic)
            self._show_page(self._round_page)

    def _note_listening(self) -> None:
        if self._unit:
            self._run(partial(finish_step, unit=self._unit, step=LISTENING))

    def _leave_round(self) -> None:
        self._context.player.stop()
        self._turn_page()
        self._refresh()

    def _speak(self) -> None:
        if self._unit and self.plan:
            steps = self.plan.standing.steps_left(self._unit) or list(self._unit.steps)
            self._begin_step(steps[0], onward=True)


def _read_today(history: History, learner: str) -> tuple[Plan, float]:
    """With the minutes that have been practised."""
    return todays_practice(history, learner), sum(minutes_by_day(history, learner, 1).values())
