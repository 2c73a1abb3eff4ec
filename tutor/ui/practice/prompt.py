"""What to say, in large type. After a take, each syllable of a word is marked and can be chosen."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from tutor.mandarin.prompt import Prompt
from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import smooth_painter
from tutor.ui.services.context import Context

_HEIGHT = 68
_SIZES = (48, 40, 32, 26, 21, 18)
_MARK = 13


def spelled(context: Context, prompt: Prompt, *, spoken: bool = True) -> list[str]:
    """Each syllable as the learner reads it, with the space or apostrophe that follows it."""
    texts = [context.spelling(syllable, spoken=spoken) for syllable in prompt.syllables]
    for index, following in enumerate(prompt.syllables[1:]):
        if following.starts_word or context.learner.spelling == "zhuyin":
            texts[index] += " "
        elif following.base[0] in "aeo":
            texts[index] += "’"
    return texts


class PromptLine(QWidget):
    """The spelling, then the characters, then the meaning, at the largest size that fits."""

    syllable_chosen = Signal(int)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._texts: list[tuple[str, int]] = []
        self._boxes: list[QRectF] = []
        self._count, self._size, self._meaning = 0, _SIZES[0], ""
        self.marks: Sequence[bool] = ()
        self._chosen = 0
        self.setMinimumSize(300, _HEIGHT)

    def show_prompt(self, prompt: Prompt, meaning: str) -> None:
        tones, hanzi = [s.spoken_tone for s in prompt.syllables], self._context.characters(prompt.hanzi)
        texts = spelled(self._context, prompt)
        self._texts = [*zip(texts, tones, strict=True), *((character, 0) for character in hanzi)]
        self._count, self._meaning = len(tones), meaning
        self.setAccessibleName(" ".join(filter(None, ("Say", "".join(texts), hanzi, meaning))))
        self._lay_out()

    def mark(self, marks: Sequence[bool], chosen: int) -> None:
        """With no marks, only the chosen syllable of a word is underlined."""
        self.marks, self._chosen = marks, chosen
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._lay_out()

    def _lay_out(self) -> None:
        for self._size in _SIZES:
            metrics, x, y = QFontMetricsF(font(self._size)), 0.0, 0.0
            height = self._size * 1.1 + _MARK + 2
            self._boxes = []
            for index, (text, _) in enumerate(self._texts):
                x += self._size * 0.4 * (index == self._count)
                width = metrics.horizontalAdvance(text)
                if x + width > self.width():
                    x, y = 0, y + height + 4
                self._boxes.append(QRectF(x, y, width, height))
                x += width
            if y + height <= _HEIGHT + 8:
                break
        for box in self._boxes:
            box.translate(0, max(0, (_HEIGHT - y - height) / 2) + 4 * (self._count == 1))
        self.setFixedHeight(max(_HEIGHT, round(y + height)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            painter.setFont(font(self._size))
            for index, ((text, tone), box) in enumerate(zip(self._texts, self._boxes, strict=True)):
                if not box.intersects(QRectF(event.rect())):
                    continue
                painter.setPen(QColor(self._context.tone_colour(tone) if tone else theme.colours.text))
                painter.drawText(QPointF(box.x(), box.y() + self._size * 0.96), text)
                if tone and self._count > 1:
                    right = box.x() + painter.fontMetrics().horizontalAdvance(text.rstrip(" ’"))
                    ok = self.marks[index] if self.marks else None
                    line = QRectF(
                        box.x() + 2, box.bottom() - 5, right - box.x() - 4 - _MARK * (ok is not None), 3
                    )
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(theme.colour("accent" if index == self._chosen else "outline"))
                    painter.drawRoundedRect(line, 1.5, 1.5)
                    if ok is not None:
                        spot = QRect(round(right) - _MARK, round(box.bottom()) - _MARK + 2, _MARK, _MARK)
                        theme.icon(*(("check", "good") if ok else ("cross", "bad"))).paint(painter, spot)
            if self._boxes:
                last = self._boxes[-1]
                painter.setFont(font(min(18, self._size - 4)))
                painter.setPen(theme.colour("muted"))
                room = round(self.width() - last.right() - 20)
                meaning = painter.fontMetrics().elidedText(self._meaning, Qt.TextElideMode.ElideRight, room)
                painter.drawText(QPointF(last.right() + 20, last.y() + self._size * 0.96), meaning)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index, box in enumerate(self._boxes[: self._count]):
            if box.contains(event.position()):
                self.syllable_chosen.emit(index)
