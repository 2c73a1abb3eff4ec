"""The text, with pinyin above each character and its verdict below. Only the lines in sight are painted."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import smooth_painter
from tutor.ui.read.sheet import Tile
from tutor.ui.services.context import Context

LINE_HEIGHT, CELL_HEIGHT = 80, 76
_HANZI_PX, _PINYIN_PX, _ABOVE_PX, _SMALL_PX = 27, 21, 13, 11
_PARAGRAPH_GAP, _WORD_GAP, _MARGIN = 10, 5, 3
_SCROLL_BAR = 12
"""Its room is always kept, so that the lines do not change when it appears."""
_MAX_PUNCTUATION = 4
_CENTRED = Qt.AlignmentFlag.AlignCenter


@cache
def _metrics(pixels: int) -> QFontMetrics:
    return QFontMetrics(font(pixels))


@cache
def _width(text: str, pixels: int) -> int:
    return _metrics(pixels).horizontalAdvance(text)


def _size(cell: Tile) -> int:
    return _HANZI_PX if cell.text[0] >= "\u3400" and not cell.skipped else _PINYIN_PX


def _shown(punctuation: str) -> str:
    return punctuation.replace("\n", "")[:_MAX_PUNCTUATION]


def _widths(cell: Tile) -> tuple[int, int, int]:
    """Of the punctuation before the cell, the cell, and the punctuation after it."""
    if cell.event:
        return 0, _width(cell.text, _SMALL_PX) + 22, 0
    size = _size(cell)
    # Every hanzi is one em wide, and asking the font about thousands of them would take a while.
    own = size * len(cell.text) if size == _HANZI_PX else _width(cell.text, size)
    before, after = _width(_shown(cell.before), _PINYIN_PX), _width(_shown(cell.after), _PINYIN_PX)
    return before, max(own + 9, _width(cell.above, _ABOVE_PX) + 5, 48 if cell.skipped else 38), after


class Page(QAbstractScrollArea):
    selected = Signal(int)
    """The user has moved to this cell."""
    activated = Signal(int)
    """The user wants to hear it."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.cells: Sequence[Tile] = ()
        self.current: int | None = None
        self.plain = False
        self.sounding = range(0)
        """The syllables that the native voice is saying."""
        self._widths: list[tuple[int, int, int]] = []
        self._lefts: list[int] = []
        self._tops: list[int] = []
        self.setAccessibleName("Text to read")
        self.setAccessibleDescription("The arrow keys choose a syllable, and Enter plays it.")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setMouseTracking(True)
        self.verticalScrollBar().setSingleStep(LINE_HEIGHT // 3)

    def show_cells(self, cells: Sequence[Tile]) -> None:
        self.cells, self.current = cells, None
        self._widths = [_widths(cell) for cell in cells]
        self._lay_out()

    def set_plain(self, plain: bool) -> None:
        """Hide the marks of an earlier reading, or bring them back."""
        self.plain = plain
        self._lay_out()

    def select(self, place: int) -> None:
        self.current = place
        self._bring_into_view(place)
        self.selected.emit(place)

    def follow(self, first: int, end: int) -> None:
        """Tint these syllables, and keep them in sight."""
        self.sounding = range(first, end)
        for syllable in (end - 1, first) if self.sounding else ():
            self._bring_into_view(bisect_left(self.cells, syllable, key=lambda cell: cell.syllable))
        self.viewport().update()

    def _bring_into_view(self, place: int) -> None:
        bar, top = self.verticalScrollBar(), self._tops[place]
        bar.setValue(min(top - _MARGIN, max(bar.value(), top + LINE_HEIGHT - self.viewport().height())))
        self.viewport().update()

    def area(self, place: int) -> QRect:
        """Where a cell is in the viewport."""
        top = self._tops[place] - self.verticalScrollBar().value()
        return QRect(self._lefts[place], top, self._widths[place][1], CELL_HEIGHT)

    def _lay_out(self) -> None:
        """Lines break between words, and at the text's own line breaks."""
        room, x, y = self.width() - _SCROLL_BAR, _MARGIN, _MARGIN
        self._lefts, self._tops = [], []
        starts = [
            i for i, cell in enumerate(self.cells) if cell.starts_word or not i or self.cells[i - 1].after
        ]
        for first, end in pairwise([*starts, len(self.cells)]):
            hidden = self.plain and self.cells[first].event is not None
            widths = [(0, 0, 0), *self._widths[first + 1 : end]] if hidden else self._widths[first:end]
            needed = sum(map(sum, widths))
            for before, own, after in widths:
                if x > _MARGIN and x + max(needed, before + own + after) > room:
                    x, y = _MARGIN, y + LINE_HEIGHT
                self._lefts.append(x + before)
                self._tops.append(y)
                x, needed = x + before + own + after, 0
            x += _WORD_GAP
            if "\n" in self.cells[end - 1].after:
                x, y = _MARGIN, y + LINE_HEIGHT + _PARAGRAPH_GAP
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(0, y + LINE_HEIGHT - height))
        bar.setPageStep(height - LINE_HEIGHT)
        self.viewport().update()

    def _between(self, top: int, bottom: int) -> range:
        """The cells on the lines that touch these heights in the viewport."""
        scrolled = self.verticalScrollBar().value()
        return range(
            bisect_left(self._tops, scrolled + top - CELL_HEIGHT),
            bisect_left(self._tops, scrolled + bottom + 1),
        )

    def _at(self, point: QPoint) -> int | None:
        return next((i for i in self._between(point.y(), point.y()) if self.area(i).contains(point)), None)

    def _on_next_line(self, place: int, step: int) -> int:
        """The nearest cell on the line below (1) or above (-1)."""
        edge = bisect_left(self._tops, self._tops[place] + (step > 0)) - (step < 0)
        if not 0 <= edge < len(self.cells):
            return place
        line = range(bisect_left(self._tops, self._tops[edge]), bisect_left(self._tops, self._tops[edge] + 1))
        return min(line, key=lambda i: abs(self._lefts[i] - self._lefts[place]))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = self._at(event.position().toPoint()) is not None
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (place := self._at(event.position().toPoint())) is not None:
            self.select(place)
            self.activated.emit(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, place, last = Qt.Key, self.current or 0, len(self.cells) - 1
        moves = self.cells and {
            key.Key_Left: max(place - 1, 0),
            key.Key_Right: min(place + 1, last),
            key.Key_Up: self._on_next_line(place, -1),
            key.Key_Down: self._on_next_line(place, 1),
            key.Key_Home: 0,
            key.Key_End: last,
        }
        if moves and event.key() in moves:
            self.select(0 if self.current is None and event.key() != key.Key_End else moves[key(event.key())])
        elif event.key() in (key.Key_Return, key.Key_Enter) and self.current is not None:
            self.activated.emit(self.current)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self.viewport()) as painter:
            for place in self._between(event.rect().top(), event.rect().bottom()):
                cell, area = self.cells[place], self.area(place)
                if self.plain:
                    if not cell.event:
                        self._paint_syllable(
                            painter, cell._replace(mark="", below=cell.below * (not cell.mark)), area
                        )
                    continue
                if cell.event:
                    area = area.adjusted(3, 28, -3, -26)
                    _panel(painter, area, "warn_soft")
                    _text(painter, area, cell.text, _SMALL_PX, theme.colour("warn"))
                else:
                    self._paint_syllable(painter, cell, area)
                if place == self.current:
                    painter.setPen(QPen(theme.colour("accent"), 2))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawRoundedRect(area, 8, 8)

    def _paint_syllable(self, painter: QPainter, cell: Tile, area: QRect) -> None:
        x, y, width = area.x(), area.y(), area.width()
        unsaid, middle = cell.mark == "unsaid", x + width // 2
        if cell.mark == "wrong":
            _panel(painter, area.adjusted(1, 0, -1, 0), "bad_soft")
        elif cell.is_syllable and cell.syllable in self.sounding:
            _panel(painter, area.adjusted(1, 0, -1, -16), "accent_soft")
        toned = (
            theme.colour("faint" if unsaid else "muted")
            if unsaid or cell.skipped
            else QColor(self._context.tone_colour(cell.tone))
        )
        plain = theme.colour("faint" if unsaid else "text")
        _text(painter, QRect(x - 4, y + 2, width + 8, 19), cell.above, _ABOVE_PX, toned)
        if cell.changed:
            half = _width(cell.above, _ABOVE_PX) // 2
            painter.setPen(QPen(toned, 1.5, Qt.PenStyle.DotLine))
            painter.drawLine(middle - half, y + 22, middle + half + 1, y + 22)
        if cell.other_reading:
            half = _width(cell.above, _ABOVE_PX) // 2 + 3
            painter.setPen(QPen(toned, 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(middle - half, y + 3.5, 2 * half, 18), 6, 6)
        _text(painter, QRect(x, y + 21, width, 38), cell.text, _size(cell), plain if cell.above else toned)
        top, (before, _, after) = y + 21 + 3 * (_size(cell) == _HANZI_PX), _widths(cell)
        for marks, left, room in ((cell.before, x - before, before), (cell.after, x + width, after)):
            _text(painter, QRect(left, top, room, 38), _shown(marks), _PINYIN_PX, theme.colour("muted"))
        if unsaid:  # Not struck through: a line would turn 了 into 子.
            painter.setPen(QPen(theme.colour("faint"), 1, Qt.PenStyle.DashLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(area).adjusted(1.5, 0.5, -1.5, -0.5), 8, 8)
        elif cell.mark == "right":
            theme.icon("check", "good").paint(painter, middle - 6, y + 60, 12, 12)
        elif cell.mark == "wrong":
            words = _width(cell.below, _SMALL_PX)
            left = middle - (words + 10) // 2
            theme.icon("cross", "bad").paint(painter, left - 1, y + 61, 11, 11)
            _text(painter, QRect(left + 10, y + 58, words, 16), cell.below, _SMALL_PX, theme.colour("bad"))
        elif cell.below:
            words = _width(cell.below, _SMALL_PX)
            left = max(x + 2, middle - words // 2)
            _text(painter, QRect(left, y + 58, words, 16), cell.below, _SMALL_PX, theme.colour("muted"))


def _panel(painter: QPainter, area: QRect, colour: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(colour))
    painter.drawRoundedRect(QRectF(area), 8, 8)


def _text(painter: QPainter, area: QRect, text: str, pixels: int, colour: QColor) -> None:
    painter.setFont(font(pixels))
    painter.setPen(colour)
    painter.drawText(area, _CENTRED | Qt.TextFlag.TextDontClip, text)
