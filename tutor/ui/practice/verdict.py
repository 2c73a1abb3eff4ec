"""The verdict on a take: its score, its parts, one sentence of advice, and a tip."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from tutor.mandarin.syllables import printed_final, tone_name
from tutor.scoring.assessment import Assessment
from tutor.study.coaching import tip_for
from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import STRETCH, Card, Chip, Tint, column, label, row, smooth_painter
from tutor.ui.practice.tongue import TongueDiagrams
from tutor.ui.shell.messages import announce


class _Ring(QWidget):
    """A score as part of a circle, or an icon where there is none."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(68, 68)
        self.change("mic", "accent")

    def change(self, value: int | str, colour: str) -> None:
        self._value, self._colour = value, colour
        self.setAccessibleName(f"Score {value} of 100" if isinstance(value, int) else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        circle = QRectF(self.rect()).adjusted(4, 4, -4, -4)
        with smooth_painter(self) as painter:
            if isinstance(self._value, str):
                painter.setBrush(theme.colour(self._colour, 0.13))
                painter.drawEllipse(circle)
                theme.icon(self._value, self._colour).paint(painter, 20, 20, 28, 28)
                return
            for alpha, part in ((0.18, 100), (1.0, self._value)):
                painter.setPen(
                    QPen(theme.colour(self._colour, alpha), 6, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap)
                )
                painter.drawArc(circle, 90 * 16, round(-part * 3.6 * 16))
            painter.setFont(font(21, bold=True))
            painter.drawText(circle, Qt.AlignmentFlag.AlignCenter, str(self._value))


class Verdict(Card):
    def __init__(self) -> None:
        super().__init__(margin=12)
        self.setAccessibleName("Verdict")
        self.setMinimumHeight(116)
        self._ring, self.tongue = _Ring(), TongueDiagrams()
        self.sentence, self.advice = label("", "lead", wrap=True), label(wrap=True)
        self.sentence.setFont(font(17, bold=True))
        self.tip = label("", "muted", wrap=True)
        self.chips = (Chip(), Chip(), Chip())
        self._parts = QWidget()
        column(STRETCH, *self.chips, STRETCH, gap=4, on=self._parts)
        words = column(STRETCH, self.sentence, self.advice, self.tip, STRETCH, gap=2)
        self.body.addLayout(row(2, self._ring, self._parts, (words, 1), self.tongue, gap=16))

    def show_note(self, icon: str, tint: Tint, sentence: str, detail: str = "") -> None:
        """Anything but a verdict: what to do, or why to try again."""
        self._ring.change(icon, "accent" if tint == "plain" else tint)
        self._parts.hide()
        self._show(tint, sentence, detail, ())

    def show_assessment(
        self, assessment: Assessment, index: int, first_language: str, note: str = ""
    ) -> None:
        """`index` picks the syllable of a word. `note` stands where there is no tip to give."""
        if assessment.status == "retry":
            self.show_note("again", "warn", assessment.text, "That take does not count against you.")
            return
        syllable, tint = assessment.syllables[index], "good" if assessment.ok else "bad"
        initial, final, tone = syllable.initial, syllable.final, syllable.tone
        self._ring.change(assessment.score, tint)
        self.chips[0].change(initial.expected or "start", initial.ok)
        self.chips[0].setVisible(bool(initial.expected) or not initial.ok)
        self.chips[1].change(printed_final(final.expected), final.ok)
        self.chips[2].change(tone_name(tone.expected), tone.ok)
        self._parts.show()
        advice, tip = syllable.feedback, tip_for(syllable, first_language)
        sentence = advice[0].text if advice and advice[0].text not in assessment.text else assessment.text
        detail, places = (tip.text, tip.tongue) if tip else (note, ())
        self._show("good" if assessment.ok else "bad", sentence, detail, places)

    def _show(self, tint: Tint, sentence: str, detail: str, places: tuple[str, ...]) -> None:
        self.set_tint(tint)
        what_happened, stop, what_to_do = sentence.partition(". ")
        texts = (what_happened + stop.strip(), what_to_do, detail)
        for words, text in zip((self.sentence, self.advice, self.tip), texts, strict=True):
            words.setText(text)
            words.setVisible(bool(text))
        self.tongue.show_places(places)
        announce(self, sentence)
