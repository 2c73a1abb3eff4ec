"""The Progress view: what to practise today, and how far the learner has come."""

from functools import cached_property, partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from tutor.mandarin.prompt import Prompt
from tutor.study.drills import contrasts
from tutor.study.progress import Summary, summarise
from tutor.study.schedule import TITLE, ContrastStanding, Plan, todays_practice
from tutor.ui.kit.theme import GAP, MARGIN
from tutor.ui.kit.widgets import Button, Card, EmptyState, column, label, row, scrolling
from tutor.ui.progress.charts import Charts
from tutor.ui.progress.data import DataPanel
from tutor.ui.services.context import Context

_FIGURES = {"takes": "take{}", "days": "day{} of practice", "streak": "day{} in a row"}
"""Captions, by their field of `Summary`."""


class ProgressView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.plan: Plan | None = None
        self._checked = False
        self.today = label("", "muted", wrap=True)
        self.start = Button("Start", self._start, kind="primary", icon="mic")
        self.figures = {
            name: (label("", "title", centred=True), label("", "caption", centred=True)) for name in _FIGURES
        }
        words = column(label(TITLE, "heading"), self.today, gap=0)
        top = row(
            (Card(row(4, (words, 1), self.start, 4), tint="accent", margin=10), 3),
            (Card(row(*((column(*figure, gap=0), 1) for figure in self.figures.values())), margin=10), 2),
            gap=GAP,
        )
        self.empty = EmptyState(
            "chart",
            "Your progress will show here",
            "Start today's practice. After a few takes you will see your puffs of air and your tones "
            "move towards those of native speakers.",
        )
        self.pages = QStackedWidget()
        self.pages.addWidget(QWidget())  # Blank until the history has been read.
        self.pages.addWidget(self.empty)
        self.data = DataPanel(context)
        body = QWidget()
        column(top, (self.pages, 1), self.data, on=body).setContentsMargins(MARGIN, GAP + 4, MARGIN, 8)
        column(scrolling(body), on=self)
        for signal in (context.history_changed, context.settings_changed):
            signal.connect(self._refresh)
        context.learner_changed.connect(self._forget)

    @cached_property
    def charts(self) -> Charts:
        charts = Charts(self._context)
        self.pages.addWidget(charts)
        return charts

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._refresh()

    def _forget(self) -> None:
        self._context.worker.cancel("progress")
        for number, _ in self.figures.values():
            number.clear()
        self.plan = None
        self.pages.setCurrentIndex(0)
        self.today.clear()

    def _refresh(self) -> None:
        if self.isVisible():
            worker = self._context.worker
            # A step of its own, so that building the plots and drawing them are two short stalls.
            worker.run(lambda: None, lambda _: self.charts)
            worker.run(partial(self._read, self._context.learner.id), self._show, key="progress")

    def _read(self, learner: str) -> tuple[Summary, Plan, list[str]]:
        """In the worker, where converting characters may load a dictionary."""
        summary = summarise(self._context.history, learner)
        return (
            summary,
            todays_practice(self._context.history, learner),
            list(map(self._name, summary.repeated)),
        )

    def _name(self, prompt: Prompt) -> str:
        spelling = " ".join(map(self._context.spelling, prompt.syllables))
        return f"{spelling}  {self._context.characters(prompt.hanzi)}".strip()

    def _show(self, loaded: tuple[Summary, Plan, list[str]]) -> None:
        summary, self.plan, names = loaded
        self.today.setText("  ·  ".join(map(_reason, self.plan.chosen)))
        for name, (number, caption) in self.figures.items():
            value = getattr(summary, name)
            number.setText(f"{value:,}")
            caption.setText(_FIGURES[name].format("s" * (value != 1)))
        self.charts.show_summary(summary, names)
        self.pages.setCurrentWidget(self.charts if summary.takes else self.empty)
        self.data.refresh()
        if not self._checked:
            self._checked = True
            self._context.worker.run_long(lambda _: self._context.history.check())

    def _start(self) -> None:
        if self.plan:
            self._context.practise(self.plan.drill)


def _reason(standing: ContrastStanding) -> str:
    why = f"{standing.accuracy:.0%} right" if standing.weak else "review" if standing.due else "new"
    return f"{contrasts()[standing.key].title} ({why})"
