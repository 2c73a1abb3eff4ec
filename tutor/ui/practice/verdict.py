"""The verdict on a take: its score, its parts, one sentence of advice, and a tip."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from tutor.scoring.assessment import Assessment
from tutor.study.explanation import PARTS, Explanation
from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import (
    STRETCH,
    Button,
    Card,
    Chip,
    Tint,
    column,
    label,
    row,
    smooth_painter,
    tooltip,
)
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


class _PartButton(QAbstractButton):
    """A chip that can be pressed to have its part explained, where there is anything to say about it."""

    def __init__(self) -> None:
        super().__init__()
        self.chip = Chip()
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        row(self.chip, margin=2, on=self)

    def change(self, name: str, ok: bool, point: str, *, chosen: bool) -> None:
        self.chip.change(name, ok)
        self.setAccessibleName(self.chip.accessibleName())
        self.setAccessibleDescription(point)
        self.setToolTip(tooltip(point))
        self.setEnabled(bool(point))
        self.setCursor(Qt.CursorShape.PointingHandCursor if point else Qt.CursorShape.ArrowCursor)
        self.setChecked(chosen)
        self.setVisible(bool(name))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.isChecked():
            with smooth_painter(self) as painter:
                painter.setBrush(theme.colour("good" if self.chip.ok else "bad"))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 14.5, 14.5)


class Verdict(Card):
    part_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__(margin=10)
        self.setAccessibleName("Verdict")
        self._ring, self.tongue = _Ring(), TongueDiagrams()
        self.sentence, self.advice = label("", "lead", wrap=True), label(wrap=True)
        self.sentence.setFont(font(17, bold=True))
        self.tip, self.also = label("", "muted", wrap=True), label(wrap=True)
        self.chips = (_PartButton(), _PartButton(), _PartButton())
        for part, chip in zip(PARTS, self.chips, strict=True):
            chip.clicked.connect(lambda _=False, part=part: self.part_chosen.emit(part))
        self.easier = Button("Easier step", tip="Try something simpler first, then come back")
        self._parts = QWidget()
        column(STRETCH, *self.chips, STRETCH, gap=0, on=self._parts)
        words = column(STRETCH, self.sentence, self.advice, self.tip, self.also, STRETCH, gap=2)
        parts = row(4, self._ring, self._parts, (words, 1), self.tongue, self.easier, gap=14)
        parts.addStrut(94)  # So that the plots below seldom move.
        self.body.addLayout(parts)
        self.easier.hide()

    def show_note(self, icon: str, tint: Tint, sentence: str, detail: str = "", advice: str = "") -> None:
        """Anything but a verdict: what to do, or why to try again."""
        self._ring.change(icon, "accent" if tint == "plain" else tint)
        self._parts.hide()
        self.easier.hide()
        self._show(tint, (sentence, advice, detail, ""), ())

    def show_retry(self, text: str) -> None:
        why, stop, what_to_do = text.partition(". ")
        self.show_note(
            "again", "warn", why + stop.strip(), "That take does not count against you.", what_to_do
        )

    def show_assessment(self, assessment: Assessment, index: int, said: Explanation, note: str = "") -> None:
        """`index` picks the syllable of a word. `note` stands where there is no tip to give."""
        tint: Tint = "good" if assessment.ok else "bad"
        self._ring.change(assessment.score, tint)
        for part, chip in zip(PARTS, self.chips, strict=True):
            ok, chosen = getattr(assessment.syllables[index], part).ok, part == said.part
            chip.change(
                said.names[part], ok, said.points.get(part, ""), chosen=chosen and len(said.points) > 1
            )
        self._parts.show()
        detail, places = (said.tip.text, said.tip.tongue) if said.tip else (note, ())
        self._show(tint, (said.headline, said.advice, detail, said.also), places)

    def _show(self, tint: Tint, texts: tuple[str, str, str, str], places: tuple[str, ...]) -> None:
        self.set_tint(tint)
        for words, text in zip((self.sentence, self.advice, self.tip, self.also), texts, strict=True):
            words.setText(text)
            words.setVisible(bool(text))
        self.tongue.show_places(places)
        announce(self, f"{texts[0]} {texts[1]}")
