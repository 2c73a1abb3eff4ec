"""Listening, topic by topic, and the scores of texts read aloud over time."""

from collections.abc import Mapping, Sequence
from datetime import date

from PySide6.QtWidgets import QGridLayout, QProgressBar, QWidget

from tutor.study.listening import topics
from tutor.study.progress import Reading
from tutor.ui.kit.theme import GAP
from tutor.ui.kit.widgets import STRETCH, Button, Card, clear, column, label, row, scrolling
from tutor.ui.plots.marks import Legend
from tutor.ui.progress.trend import MOST_DATES, Axis, Line, TrendPlot, short_date
from tutor.ui.services.context import Context


class ReadingsPlot(TrendPlot):
    def __init__(self) -> None:
        super().__init__("Reading scores, in order")

    def show_readings(self, readings: Sequence[Reading]) -> None:
        days, scores, natives = zip(*readings, strict=True)
        places, gap = range(len(days)), -(-len(days) // MOST_DATES)
        bottom = max(0, int(min(*scores, *natives)) // 10 * 10 - 10)
        self.show_lines(
            [Line(places, natives, "good", "diamond"), Line(places, scores, "accent", "dot")],
            Axis(
                -0.5,
                len(days) - 0.5,
                [(n, short_date(date.fromordinal(days[n]))) for n in places[gap // 2 :: gap]],
            ),
            Axis(
                bottom,
                100,
                [(mark, str(mark)) for mark in range(100, bottom - 1, -10 if bottom > 40 else -20)],
            ),
        )
        self.setAccessibleDescription(f"From {scores[0]:.0f} to {scores[-1]:.0f}, in {len(days)} readings")


class SkillsPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.plot, self.reading_note = ReadingsPlot(), label("", "caption")
        self._key = Legend([("dot", "accent", "you"), ("diamond", "good", "where natives' range starts")])
        self._no_readings = label(
            "Read a text in Read aloud, and its score will show here.", "muted", centred=True, wrap=True
        )
        self.hearing_note, self.heard = label("", "caption", wrap=True), QGridLayout()
        self.heard.setColumnStretch(1, 1)
        self.heard.setHorizontalSpacing(GAP)
        column(self.heard, STRETCH, on=(topics_page := QWidget())).setContentsMargins(0, 0, 6, 0)
        listen = Button("Listen", lambda: context.go_to("listen"), kind="quiet", icon="listen")
        read = Button("Read", lambda: context.go_to("read"), kind="quiet", icon="book")
        listening = Card(
            row(label("Listening", "heading"), STRETCH, listen),
            self.hearing_note,
            (scrolling(topics_page), 1),
            margin=14,
        )
        reading = Card(
            row(label("Reading aloud", "heading"), STRETCH, read),
            (self.plot, 1),
            (self._no_readings, 1),
            row(self.reading_note, STRETCH, self._key),
            margin=14,
        )
        row((listening, 2), (reading, 3), gap=GAP, on=self)

    def show_skills(self, hearing: Mapping[str, float], readings: Sequence[Reading]) -> None:
        clear(self.heard)
        tried = [(topic.title, hearing[key]) for key, topic in topics().items() if key in hearing]
        for place, (title, share) in enumerate(tried):
            bar = QProgressBar(maximum=100, value=round(100 * share))
            bar.setAccessibleName(title)
            for side, widget in enumerate((label(title), bar, label(f"{share:.0%}", "muted"))):
                self.heard.addWidget(widget, place, side)
        self.hearing_note.setText(
            "Right in your latest answers. " * bool(tried)
            + f"You have tried {len(tried)} of {len(topics())} topics."
        )
        for widget in (self.plot, self._key):
            widget.setVisible(bool(readings))
        self._no_readings.setVisible(not readings)
        self.reading_note.setText(f"Latest score: {readings[-1].score:.0f}" if readings else "")
        if readings:
            self.plot.show_readings(readings)
