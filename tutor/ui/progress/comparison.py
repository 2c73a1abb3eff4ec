"""The first take of a word beside the latest."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from tutor.study.progress import first_and_latest
from tutor.study.records import Take
from tutor.ui.kit.theme import GAP
from tutor.ui.kit.widgets import STRETCH, Button, Card, Chip, column, combo, label, row
from tutor.ui.plots.contour import ContourPlot
from tutor.ui.plots.marks import Legend
from tutor.ui.plots.vot_bar import VotBar
from tutor.ui.progress.trend import short_date
from tutor.ui.services.context import Context


class Comparison(Card):
    def __init__(self, context: Context) -> None:
        super().__init__(margin=14)
        self._context = context
        self.takes: list[Take] = []
        self.prompts = combo("Word to compare")
        self.plays = [
            Button(name, partial(self._play, n), icon="play") for n, name in enumerate(("First", "Latest"))
        ]
        self._dates, self.scores = [label("", "muted"), label("", "muted")], [Chip(), Chip()]
        self.vot, self.contour = VotBar(), ContourPlot()
        self._about = label("", "caption")
        self._key = Legend([("dot", "faint", "first"), ("line", "accent", "latest")])
        self._empty = label(
            "Say any word twice, and you can compare the two takes here.", "muted", centred=True
        )
        lines = zip(self.plays, self._dates, self.scores, strict=True)
        for widget in self.plays:
            widget.setFixedWidth(100)
        self.prompts.setFixedWidth(280)
        self._both = QWidget()
        row(
            column(
                self.prompts,
                *(row(play, when, STRETCH, score) for play, when, score in lines),
                STRETCH,
                gap=6,
            ),
            GAP,
            (column(STRETCH, self.vot, STRETCH), 3),
            (self.contour, 2),
            gap=GAP,
            on=self._both,
        )
        self.body.addLayout(row(label("Then and now", "heading"), self._about, STRETCH, self._key))
        self.body.addWidget(self._both, 1)
        self.body.addWidget(self._empty, 1)
        self.prompts.activated.connect(self._load)

    def offer(self, prompts: Sequence[tuple[str, str]]) -> None:
        """Each prompt's text, and how to show it. The one that was chosen stays chosen."""
        chosen = self.prompts.currentData()
        self.prompts.clear()
        for say, name in prompts:
            self.prompts.addItem(name, say)
        self.prompts.setCurrentIndex(max(0, self.prompts.findData(chosen)))
        self._both.setVisible(bool(prompts))
        self._key.setVisible(bool(prompts))
        self._empty.setVisible(not prompts)
        self._about.clear()
        self._load()

    def _load(self) -> None:
        context = self._context
        self.takes = []
        if say := self.prompts.currentData():
            work = partial(first_and_latest, context.history, context.learner.id, say)
            context.worker.run(work, self._show, key="comparison")

    def _show(self, takes: list[Take]) -> None:
        if len(takes) < 2:
            return
        self.takes = takes
        for take, when, score in zip(takes, self._dates, self.scores, strict=True):
            when.setText(short_date(take.at.date()))
            score.change(str(take.assessment.score), take.assessment.ok)
        # In a word, the syllable that was worst at first is the one with something to show.
        syllables = list(zip(*(take.assessment.syllables for take in takes), strict=False))
        first, latest = min(syllables, key=lambda both: (not (both[0].said and both[1].said), both[0].score))
        position = syllables.index((first, latest)) + 1
        self._about.setText(f"syllable {position}, the hardest at first" if len(syllables) > 1 else "")
        earlier_ms = [] if first.initial.vot_ms is None else [first.initial.vot_ms]
        self.vot.show_vot(latest.initial.expected, latest.initial.vot_ms, earlier_ms=earlier_ms)
        self.contour.show_contour(latest.tone.shape, latest.tone.contour, earlier=[first.tone.contour])

    def _play(self, which: int) -> None:
        if self.takes:
            read = partial(self._context.history.sound, self.takes[which])
            self._context.worker.run(read, lambda sound: self._context.player.play(*sound), key="old take")
