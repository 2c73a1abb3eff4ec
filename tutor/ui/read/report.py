"""The report on a reading: its scores beside those of native readers, its pace, and what to practise."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPaintEvent, QPen
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from tutor.scoring.report.proficiency import Area, Fluency, Proficiency, Score, native_norms
from tutor.study.reading import Point, ReadingReport, counted
from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import STRETCH, Button, Card, clear, column, label, row, smooth_painter, tooltip
from tutor.ui.plots.marks import Legend
from tutor.ui.services.context import Context
from tutor.ui.shell.messages import announce

_AREAS: dict[Area, tuple[str, str]] = {
    "sounds": ("Sounds", "Initials and finals."),
    "boundaries": ("Transitions", "How each sound passes into the next, within and across syllables."),
    "tones": ("Tones", "As they are to be spoken, after any change."),
}

_STANDINGS = {
    "native": "Within the range of native readers ({:.0f} to {:.0f})",
    "close": "Close to native readers ({:.0f} to {:.0f})",
    "below": "Not yet level with native readers ({:.0f} to {:.0f})",
    "partial": "Only part of the text was read, so it is not rated",
    "too_short": "Too short to compare with native readers",
}


class ScoreBar(QWidget):
    """A score from 0 to 100, as a dot on a track that has the native range marked."""

    def __init__(self, name: str, meaning: str, score: Score) -> None:
        super().__init__()
        self._name, self._score = name, score
        natives = f"Native readers get {score.native_low:.0f} to {score.native_high:.0f} on this text."
        self.setAccessibleName(f"{name}: {score.value:.0f}. {natives}")
        self.setToolTip(tooltip(f"{meaning} {natives}"))
        self.setFixedHeight(24)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        score, left = self._score, 128
        unit = (self.width() - left - 8) / 100
        with smooth_painter(self) as painter:
            painter.setBrush(theme.colour("sunken"))
            painter.drawRoundedRect(QRectF(left, 9, 100 * unit, 6), 3, 3)
            painter.setBrush(theme.colour("good", 0.3))
            band = QRectF(
                left + score.native_low * unit, 4, (score.native_high - score.native_low) * unit, 16
            )
            painter.drawRoundedRect(band, 4, 4)
            painter.setBrush(theme.colour("accent"))
            painter.drawRoundedRect(QRectF(left, 9, score.value * unit, 6), 3, 3)
            painter.setPen(QPen(theme.colour("surface"), 2))
            painter.drawEllipse(QPointF(left + score.value * unit, 12), 7, 7)
            painter.setPen(theme.colour("text"))
            words = QRectF(0, 0, left - 14, 23)
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, self._name)
            painter.setFont(font(14, bold=True))
            painter.drawText(
                words, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, f"{score.value:.0f}"
            )


class ReportPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._body = column(on=self)
        self.report: ReadingReport | None = None

    def show_report(self, report: ReadingReport, caption: str) -> None:
        clear(self._body)
        self.report = report
        self._body.addWidget(self._scores(report, caption))
        points = Card(*map(self._point, report.points), title="Most worth practising", margin=14)
        if not report.points:
            points.body.addWidget(label("No sound or tone went wrong more often than for natives.", "muted"))
        self._body.addWidget(points)
        self._body.addStretch(1)
        announce(self, f"{report.proficiency.overall.value:.0f} of 100. {_standing(report.proficiency)}")

    def _scores(self, report: ReadingReport, caption: str) -> Card:
        found = report.proficiency
        number = label(f"{found.overall.value:.0f}")
        number.setFont(font(40, bold=True))
        number.setAccessibleName(f"Overall {found.overall.value:.0f} of 100")
        right = f"{found.right:,} of {counted(found.said, 'syllable')} right. {report.departures}"
        words = column(label(_standing(found), "heading", wrap=True), label(right, "muted", wrap=True), gap=1)
        card = Card(row(number, (words, 1), gap=16), margin=14)
        card.body.setSpacing(5)
        for area, score in found.areas.items():
            card.body.addWidget(ScoreBar(*_AREAS[area], score))
        key = Legend([("dot", "accent", "you"), ("band", "good", "native readers")])
        card.body.addLayout(row(label(f"Not an exam grade. {caption}", "caption"), STRETCH, key))
        if found.fluency:
            card.body.addSpacing(3)
            card.body.addLayout(_pace(found.fluency))
        return card

    def _point(self, point: Point) -> QBoxLayout:
        title = label(point.title)
        title.setFont(font(14, bold=True))
        examples = " ".join(map(self._context.characters, point.examples))
        words = column(title, label(f"{point.detail}: {examples}", "muted", wrap=True), gap=0)
        button = Button("Practise", partial(self._context.practise, point.drill), tip=point.drill.title)
        button.setAccessibleName(f"Practise: {point.title}")
        return row((words, 1), button)


def _standing(found: Proficiency) -> str:
    if found.standing == "below" and found.habits:
        return f"Not yet: {counted(len(found.habits), 'habit')} to change"
    if found.standing == "close" and any(weakness.habit for weakness in found.weaknesses):
        return "Close to native readers, but some mistakes recur"
    return _STANDINGS[found.standing].format(found.overall.native_low, found.overall.native_high)


def _pace(fluency: Fluency) -> QBoxLayout:
    norms = native_norms()
    in_words = f", {fluency.pauses_in_words} inside words" * bool(fluency.pauses_in_words)
    facts = (
        (
            f"{fluency.syllables_per_s:.1f} syllables a second",
            "Natives: {:.1f} to {:.1f}".format(*norms.syllables_per_s),
        ),
        (
            f"{counted(fluency.pauses, 'pause')} in sentences{in_words}",
            f"{fluency.pauses_per_100:.0f} in 100 syllables. Natives: up to {norms.pauses_per_100:.0f}",
        ),
    )
    return row(*((column(label(fact), label(norm, "caption"), gap=0), 1) for fact, norm in facts))
