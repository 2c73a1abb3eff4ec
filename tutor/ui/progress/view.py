"""The Progress view: the daily goal, and how far the learner has come."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property, partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from tutor.mandarin.prompt import Prompt
from tutor.study.course.standing import Standing, standing_of
from tutor.study.progress import Reading, Summary, hearing, minutes_by_day, readings, summarise
from tutor.ui.kit.pages import Pages
from tutor.ui.kit.theme import GAP, MARGIN
from tutor.ui.kit.widgets import STRETCH, Button, Card, EmptyState, Segments, column, label, row, scrolling
from tutor.ui.progress.charts import Charts
from tutor.ui.progress.data import DataPanel
from tutor.ui.progress.goal import WEEK, GoalCard
from tutor.ui.progress.skills import SkillsPage
from tutor.ui.progress.sounds import SoundsPage
from tutor.ui.services.context import Context

_CHORES_AFTER_MS = 400
"""Adding up the recordings and checking the database would slow the drawing down."""
_FIGURES = {"takes": "take{}", "days": "day{} of practice", "streak": "day{} in a row"}
"""Captions, by their field of `Summary`."""
_SECTIONS = {
    "sounds": "Course and sounds",
    "charts": "Aspiration and tones",
    "skills": "Listening and reading",
}


@dataclass(frozen=True)
class Loaded:
    summary: Summary
    names: list[str]
    """Of `summary.repeated`."""
    standing: Standing
    minutes: dict[date, float]
    hearing: dict[str, float]
    readings: list[Reading]


class ProgressView(QWidget):
    """Each section is built when it is first chosen."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.loaded: Loaded | None = None
        self._checked = False
        self._chores = QTimer(self, singleShot=True, interval=_CHORES_AFTER_MS)
        self._chores.timeout.connect(self._do_chores)
        self.goal = GoalCard(context)
        self.figures = {
            name: (label("", "title", centred=True), label("", "caption", centred=True)) for name in _FIGURES
        }
        figures = Card(row(*((column(*figure, gap=0), 1) for figure in self.figures.values())), margin=8)
        self.sections = Segments("Section", _SECTIONS)
        self.sections.chosen.connect(self._draw_section)
        self.empty = EmptyState(
            "chart",
            "Your progress will show here",
            "After a few takes you will see your puffs of air and your tones move towards those of native speakers.",
            Button("Go to the course", lambda: context.go_to("course"), kind="primary"),
        )
        self.pages, self._blank = Pages(), QWidget()
        self.data = DataPanel(context)
        body = QWidget()
        parts = row((self.goal, 3), (figures, 2), gap=GAP), row(self.sections, STRETCH), (self.pages, 1)
        column(*parts, self.data, gap=8, on=body).setContentsMargins(MARGIN, GAP, MARGIN, 8)
        column(scrolling(body), on=self)
        for signal in (context.history_changed, context.settings_changed):
            signal.connect(self._refresh)
        context.learner_changed.connect(self._forget)

    @cached_property
    def sounds(self) -> SoundsPage:
        return SoundsPage(self._context)

    @cached_property
    def charts(self) -> Charts:
        return Charts(self._context)

    @cached_property
    def skills(self) -> SkillsPage:
        return SkillsPage(self._context)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._refresh()

    def _forget(self) -> None:
        self._context.worker.cancel("progress")
        for number, _ in self.figures.values():
            number.clear()
        self.loaded = None
        self.pages.show_page(self._blank)

    def _refresh(self) -> None:
        if self.isVisible():
            self._context.worker.run(
                partial(self._read, self._context.learner.id), self._show, key="progress"
            )

    def _read(self, learner: str) -> Loaded:
        """In the worker, where converting characters may load a dictionary."""
        history = self._context.history
        summary = summarise(history, learner)
        return Loaded(
            summary,
            list(map(self._name, summary.repeated)),
            standing_of(history, learner),
            minutes_by_day(history, learner, WEEK),
            hearing(history, learner),
            readings(history, learner),
        )

    def _name(self, prompt: Prompt) -> str:
        spelling = " ".join(map(self._context.spelling, prompt.syllables))
        return f"{spelling}  {self._context.characters(prompt.hanzi)}".strip()

    def _show(self, loaded: Loaded) -> None:
        self.loaded = loaded
        self.goal.show_days(loaded.minutes, loaded.standing.choices.goal_minutes)
        for name, (number, caption) in self.figures.items():
            value = getattr(loaded.summary, name)
            number.setText(f"{value:,}")
            caption.setText(_FIGURES[name].format("s" * (value != 1)))
        self._draw_section()
        self._chores.start()

    def _do_chores(self) -> None:
        self.data.refresh()
        if not self._checked:
            self._checked = True
            self._context.worker.run_long(lambda _: self._context.history.check())

    def _draw_section(self) -> None:
        if not (loaded := self.loaded):
            return
        page: QWidget = self.empty
        if self.sections.value == "skills":
            page = self.skills
            self.skills.show_skills(loaded.hearing, loaded.readings)
        elif loaded.summary.takes and self.sections.value == "charts":
            page = self.charts
            self.charts.show_summary(loaded.summary, loaded.names)
        elif loaded.summary.takes:
            page = self.sounds
            self.sounds.show_standing(loaded.standing)
        if page is not self.pages.current:
            self.pages.show_page(page)
