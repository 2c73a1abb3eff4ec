"""What to say, in large type. After a take, each syllable of a word is marked and can be chosen."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from tutor.mandarin.prompt import Prompt
from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import smooth_painter, tooltip
from tutor.ui.services.context import Context

_HEIGHT = 68
_WORD_SIZES, _SENTENCE_SIZES = (48, 40, 32), (23, 21, 19, 17)
_LONGEST_WORD = 4
_HANZI_SCALE = 1.3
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


@dataclass
class _Layout:
    texts: list[tuple[str, int, QPointF, int | None, str]] = field(default_factory=list)
    """Each with its size, its origin, the syllable that it writes, and its colour's name ("" for the tone's)."""
    boxes: list[QRectF] = field(default_factory=list)
    """Each syllable's, with its underline at the foot."""
    height: float = _HEIGHT


def _width(text: str, size: int) -> float:
    return QFontMetricsF(font(size)).horizontalAdvance(text)


def _elided(text: str, size: int, room: float) -> str:
    return QFontMetricsF(font(size)).elidedText(text, Qt.TextElideMode.ElideRight, room)


class PromptLine(QWidget):
    """A word has its spelling, characters and meaning in one line. A sentence has them one under another."""

    syllable_chosen = Signal(int)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._prompt, self._meaning, self._layout = Prompt("", ()), "", _Layout()
        self.marks: Sequence[bool] = ()
        self._chosen = self._done = 0
        self.setMinimumSize(200, _HEIGHT)

    def show_prompt(self, prompt: Prompt, meaning: str) -> None:
        self._prompt, self._meaning = prompt, meaning
        words = (
            "Say",
            "".join(spelled(self._context, prompt)),
            self._context.characters(prompt.hanzi),
            meaning,
        )
        self.setAccessibleName(" ".join(filter(None, words)))
        self.setToolTip(tooltip(meaning))
        self._lay_out()

    def mark(self, marks: Sequence[bool], chosen: int, *, done: int = 0) -> None:
        """With no marks, only the chosen syllable is underlined. The first `done` fade, as having been said."""
        self.marks, self._chosen, self._done = marks, chosen, done
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._lay_out()

    def _lay_out(self) -> None:
        if not self._prompt.syllables:
            return
        short = len(self._prompt.syllables) <= _LONGEST_WORD and not self._prompt.skipped
        layout = next(filter(None, map(self._in_one_line, _WORD_SIZES)), None) if short else None
        for size in () if layout else _SENTENCE_SIZES:
            layout = self._stacked(size)
            if layout.boxes[-1].top() == 0:
                break
        self._layout = layout or _Layout()
        self.setFixedHeight(round(self._layout.height))
        self.update()

    def _in_one_line(self, size: int) -> _Layout | None:
        layout, x, count = _Layout(), 0.0, len(self._prompt.syllables)
        height = size * 1.1 + _MARK + 2
        top = max(0, (_HEIGHT - height) / 2) + 4 * (count == 1)
        base = top + size * 0.96
        for index, text in enumerate(spelled(self._context, self._prompt)):
            layout.texts.append((text, size, QPointF(x, base), index, ""))
            layout.boxes.append(QRectF(x, top, _width(text.rstrip(" ’"), size), height))
            x += _width(text, size)
        if hanzi := self._context.characters(self._prompt.hanzi):
            layout.texts.append((hanzi, size, QPointF(x + size * 0.4, base), None, "text"))
            x += size * 0.4 + _width(hanzi, size)
        room = self.width() - x - 20
        layout.texts.append((_elided(self._meaning, 18, room), 18, QPointF(x + 20, base), None, "muted"))
        return layout if room + 20 * (not self._meaning) >= min(_width(self._meaning, 18), 150) else None

    def _stacked(self, size: int) -> _Layout:
        context, prompt, layout = self._context, self._prompt, _Layout()
        large = round(size * _HANZI_SCALE) if prompt.hanzi else size
        base = size * 1.05 + (large * 1.12 if prompt.hanzi else 0)
        height, x, top = base + 14, 0.0, 0.0
        characters = iter(context.characters(prompt.hanzi))
        cells, word = [], 0
        for index, syllable in enumerate(prompt.syllables):
            text, hanzi = (
                context.spelling(syllable, spoken=True),
                "".join(next(characters) for _ in syllable.hanzi),
            )
            after = " ".join(syllable.after.split())
            word += syllable.starts_word
            cells.append((word, index, text, hanzi, after, max(_width(text, size), _width(hanzi, large)) + 3))

        def aside(text: str) -> float:
            layout.texts.append((text, large, QPointF(x, top + base), None, "muted"))
            return _width(text, large)

        x += aside(prompt.before)
        for _, group in groupby(cells, key=lambda cell: cell[0]):
            together = list(group)
            for _, index, text, hanzi, after, width in together:
                needed = sum(cell[-1] for cell in together) if index == together[0][1] else width
                if x and x + needed + _width(after, large) / 2 > self.width():
                    x, top = 0, top + height + 2
                layout.texts.append(
                    (text, size, QPointF(x + (width - _width(text, size)) / 2, top + size), index, "")
                )
                origin = QPointF(x + (width - _width(hanzi, large)) / 2, top + base)
                layout.texts.append((hanzi, large, origin, index, "text"))
                layout.boxes.append(QRectF(x, top, width, height))
                x += width
                x += aside(after)
            x += size * 0.55
        layout.height = max(_HEIGHT, top + height + 20 * bool(self._meaning))
        meaning = _elided(self._meaning, 15, self.width())
        layout.texts.append((meaning, 15, QPointF(2, top + height + 16), None, "muted"))
        return layout

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            for text, size, origin, index, colour in self._layout.texts:
                tone = 0 if colour or index is None else self._prompt.syllables[index].spoken_tone
                painter.setOpacity(0.35 if index is not None and index < self._done else 1)
                painter.setFont(font(size))
                painter.setPen(QColor(self._context.tone_colour(tone)) if tone else theme.colour(colour))
                painter.drawText(origin, text)
            painter.setOpacity(1)
            if len(self._layout.boxes) > 1:
                for index, box in enumerate(self._layout.boxes):
                    self._underline(painter, index, box)

    def _underline(self, painter: QPainter, index: int, box: QRectF) -> None:
        """In a sentence, only what is wrong or chosen stands out."""
        ok, sentence = self.marks[index] if self.marks else None, len(self._layout.boxes) > _LONGEST_WORD
        ok = None if sentence and ok else ok
        if sentence and ok is None and index != self._chosen:
            return
        line = QRectF(box.x() + 2, box.bottom() - 6, box.width() - 4 - _MARK * (ok is not None), 3)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("accent" if index == self._chosen else "outline"))
        painter.drawRoundedRect(line, 1.5, 1.5)
        if ok is not None:
            spot = QRect(round(box.right()) - _MARK, round(box.bottom()) - _MARK + 2, _MARK, _MARK)
            theme.icon(*(("check", "good") if ok else ("cross", "bad"))).paint(painter, spot)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index, box in enumerate(self._layout.boxes):
            if box.contains(event.position()):
                self.syllable_chosen.emit(index)
