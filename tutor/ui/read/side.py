"""What stands beside the text: the report or the chosen syllable, and the ways to hear the reading."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QStackedWidget, QWidget

from tutor.mandarin.prompt import Prompt
from tutor.study.reading import ReadingReport
from tutor.ui.kit.widgets import STRETCH, Button, Card, EmptyState, Segments, column, row, scrolling
from tutor.ui.read.page import Page
from tutor.ui.read.report import ReportPanel
from tutor.ui.read.sheet import MarkedText
from tutor.ui.services.context import Context

if TYPE_CHECKING:
    from tutor.ui.read.detail import SyllablePanel

_WIDTH, _NARROWEST = 560, 430
_MARGIN_S = 0.04
_INTRODUCTION = (
    "Listen to it first if you like. Then press Record, read the whole text, and press Finish. "
    "If you slip, say the word again or just go on. "
    "You will see each syllable marked, and how you compare with native readers."
)


class SidePanel(QWidget):
    def __init__(self, context: Context, page: Page) -> None:
        super().__init__()
        self._context, self._page = context, page
        self._sheet: MarkedText | None = None
        self._has_report = False
        self.tabs = Segments("Show", {"report": "Report", "syllable": "Syllable"})
        self.tabs.chosen.connect(self._switch)
        self.model = Button(
            "Model", self._play_model, kind="quiet", icon="speaker", tip="How this word is said"
        )
        self.play_all = Button("Play all", self._play_all, kind="quiet", icon="play")
        self.next_mistake = Button("Next mistake", self._next_mistake, kind="quiet", icon="next", tip="N")
        self.report = ReportPanel(context)
        self._stack = QStackedWidget()
        empty = Card((EmptyState("book", "Read the text aloud", _INTRODUCTION), 1))
        for panel in (scrolling(empty), scrolling(self.report)):
            self._stack.addWidget(panel)
        controls = row(self.tabs, STRETCH, self.model, self.play_all, self.next_mistake, gap=2)
        column(controls, (self._stack, 1), gap=8, on=self)
        page.selected.connect(self._show_cell)
        page.activated.connect(self._play_cell)
        context.player.changed.connect(self._follow_player)

    @cached_property
    def syllable(self) -> "SyllablePanel":
        """Made on first use, since its plots would double the time that the tab takes to open."""
        from tutor.ui.read.detail import SyllablePanel

        panel = SyllablePanel(self._context)
        self._stack.addWidget(scrolling(panel))
        return panel

    def fit(self, view_width: int) -> None:
        self.setFixedWidth(max(_NARROWEST, min(_WIDTH, view_width * 46 // 100)))
        self.next_mistake.relabel("Next mistake" if self.width() > _WIDTH - 40 else "Next", "next")

    def show_sheet(self, sheet: MarkedText | None, report: ReadingReport | None, caption: str) -> None:
        self._sheet, self._has_report = sheet, report is not None
        if report:
            self.report.show_report(report, caption)
        self.tabs.setEnabled(sheet is not None)
        self.play_all.setVisible(bool(sheet and sheet.take and len(sheet.take.samples)))
        self.next_mistake.setVisible(bool(sheet and any(cell.mark == "wrong" for cell in sheet.cells)))
        self._switch("report")

    def _switch(self, tab: str) -> None:
        place = self._page.current
        if tab == "syllable" and (place is None or self._page.cells[place].event):
            self._page.select(next(i for i, cell in enumerate(self._page.cells) if cell.is_syllable))
        self.tabs.choose(tab)
        self.model.setVisible(tab == "syllable")
        self._stack.setCurrentIndex(2 if tab == "syllable" else int(self._has_report))

    def _show_cell(self, place: int) -> None:
        if self._sheet and self.isEnabled():
            cell = self._sheet.cells[place]
            if not cell.event:
                self.syllable.show_syllable(self._sheet, cell)
            self._switch("report" if cell.event else "syllable")

    def _next_mistake(self) -> None:
        wrong = [place for place, cell in enumerate(self._page.cells) if cell.mark == "wrong"]
        current = -1 if self._page.current is None else self._page.current
        if wrong:
            place = next((place for place in wrong if place > current), wrong[0])
            self._page.select(place)
            self._play_cell(place)

    def _play_cell(self, place: int) -> None:
        """The reader's own sound, or the model's where they said nothing."""
        if not self._sheet or not self.isEnabled():
            return
        cell, take = self._sheet.cells[place], self._sheet.take
        if take and len(take.samples) and (cell.event or cell.mark in ("right", "wrong")):
            span = cell.event or take.assessment.syllables[cell.syllable]
            if span.end_s > span.start_s:
                start, end = (
                    round(at * take.rate) for at in (span.start_s - _MARGIN_S, span.end_s + _MARGIN_S)
                )
                self._context.player.play(take.samples[max(start, 0) : end], take.rate)
        elif cell.is_syllable:
            self._play_model()

    def _play_model(self) -> None:
        if (
            self._sheet
            and self._page.current is not None
            and self._page.cells[self._page.current].is_syllable
        ):
            word = _word_at(self._sheet.prompt, self._sheet.cells[self._page.current].syllable)
            context = self._context
            context.worker.run(
                lambda: context.voice.say(word),
                lambda model: (
                    context.player.play(model.samples) if self.isVisible() and self.isEnabled() else None
                ),
                key="read sound",
            )

    def _play_all(self) -> None:
        if self._context.player.playing:
            self._context.player.stop()
        elif self._sheet and self._sheet.take:
            self._context.player.play(self._sheet.take.samples, self._sheet.take.rate)

    def _follow_player(self) -> None:
        self.play_all.relabel(*(("Stop", "stop") if self._context.player.playing else ("Play all", "play")))


def _word_at(prompt: Prompt, index: int) -> Prompt:
    """The word that holds this syllable, with the tones that it has here."""
    starts = [i for i, syllable in enumerate(prompt.syllables) if syllable.starts_word or not i]
    first, end = (
        max(i for i in starts if i <= index),
        min([*(i for i in starts if i > index), len(prompt.syllables)]),
    )
    word = Prompt("", prompt.syllables[first:end])
    return replace(word, text=f"{word.hanzi} {word.pinyin}".strip())
