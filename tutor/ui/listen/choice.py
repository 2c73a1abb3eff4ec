"""The parts of the ear test that paint themselves."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QWidget

from tutor.lists.items import Item
from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import smooth_painter
from tutor.ui.services.context import Context

_CENTRED = Qt.AlignmentFlag.AlignCenter
_SPELLING_PIXELS = 38


class Choice(QAbstractButton):
    """A word to pick, as a tile."""

    def __init__(self, context: Context, key: str) -> None:
        super().__init__()
        self._context, self._key = context, key
        self._word = Item("a1")
        self._parts: list[tuple[str, int]] = []
        self.right: bool | None = None
        """True on the word that was played and False on one chosen by mistake, once there is an answer."""
        self.setMinimumSize(120, 160)
        self.setMaximumSize(200, 180)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def show_word(self, word: Item, right: bool | None = None) -> None:
        self._word, self.right = word, right
        self._parts = [(self._context.spelling(s), s.tone) for s in word.prompt.syllables]
        self.setText("".join(text for text, _ in self._parts))
        mark = {None: "", True: ": this was played", False: ": wrong"}[right]
        self.setAccessibleName(f"{self.text()}, {word.meaning}{mark}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        width = self.width()
        state = {None: "accent", True: "good", False: "bad"}[self.right]
        lit = self.right is not None or self.underMouse() or self.hasFocus()
        with smooth_painter(self) as painter:
            painter.setBrush(theme.colour(f"{state}_soft" if lit else "surface"))
            painter.setPen(QPen(theme.colour(state if lit else "outline"), 3 if self.hasFocus() else 1.5))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(2, 2, -2, -2), 14, 14)
            self._draw_spelling(painter, None if self.right is None else theme.colour(state))
            for text, pixels, colour, top, height in (
                (self._context.characters(self._word.hanzi), 26, "text", 82, 40),
                (
                    self._word.meaning,
                    13 if self._word.hanzi else 16,
                    "muted",
                    124 if self._word.hanzi else 100,
                    24,
                ),
            ):
                painter.setFont(font(pixels))
                painter.setPen(theme.colour(colour))
                shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width - 12)
                painter.drawText(QRectF(0, top, width, height), _CENTRED, shown)
            painter.setFont(font(12))
            painter.drawText(QRectF(8, 8, 22, 22), _CENTRED, self._key)
            if self.right is not None:
                theme.icon("check" if self.right else "cross", state).paint(painter, width - 34, 11, 22, 22)

    def _draw_spelling(self, painter: QPainter, marked: QColor | None) -> None:
        """A marked tile loses its tone colours, which could be taken for right and wrong."""
        full = QFontMetrics(font(_SPELLING_PIXELS)).horizontalAdvance(self.text())
        painter.setFont(font(min(_SPELLING_PIXELS, _SPELLING_PIXELS * (self.width() - 24) // max(full, 1))))
        left = (self.width() - painter.fontMetrics().horizontalAdvance(self.text())) // 2
        for text, tone in self._parts:
            painter.setPen(marked or QColor(self._context.tone_colour(tone)))
            painter.drawText(left, 68, text)
            left += painter.fontMetrics().horizontalAdvance(text)


class Tally(QWidget):
    """One mark for each question of the round."""

    STEP = 24

    def __init__(self) -> None:
        super().__init__()
        self.show_answers([], 0)

    def show_answers(self, answers: list[bool], total: int) -> None:
        self._marks = [*answers, *[None] * (total - len(answers))]
        self.setFixedSize(self.STEP * total, self.STEP)
        self.setAccessibleName(f"{sum(answers)} right of {len(answers)} answered, {total} in all")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            for index, right in enumerate(self._marks):
                colour, radius = (
                    ("outline", 4) if right is None else ("good_soft" if right else "bad_soft", 10)
                )
                painter.setBrush(theme.colour(colour))
                painter.drawEllipse(QPointF(self.STEP * (index + 0.5), self.STEP / 2), radius, radius)
                if right is not None:
                    icon = theme.icon("check", "good") if right else theme.icon("cross", "bad")
                    icon.paint(painter, self.STEP * index + 5, 5, 14, 14)
