"""One student's whole work: the result, their VOT and tones, and a comment."""

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QLineEdit, QWidget

from tutor.classroom.assignments import MAX_TEXT_LENGTH
from tutor.classroom.class_charts import Ink, tone_chart, vot_chart
from tutor.classroom.class_report import summarise
from tutor.classroom.class_sheets import remarks
from tutor.classroom.gradebook import Gradebook, Mark, Student
from tutor.mandarin.pinyin import shorten
from tutor.ui.kit.theme import theme
from tutor.ui.kit.widgets import STRETCH, Card, Chip, column, label, row, smooth_painter


class _Chart(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._picture = QSvgRenderer(self)

    def change(self, svg: str) -> None:
        family = self.font().family()
        self._picture.load(svg.replace("<svg ", f'<svg font-family="{family}" ', 1).encode())
        self.setFixedSize(self._picture.defaultSize())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            self._picture.render(painter, QRectF(self.rect()))


class StudentPanel(QWidget):
    marked = Signal()

    def __init__(self, book: Gradebook) -> None:
        super().__init__()
        self._book, self._student = book, book.students[0]
        self.heading, self.result, self._when = label(role="heading"), Chip(), label(role="muted")
        self.comment = QLineEdit(placeholderText="Comment on the whole work", maxLength=MAX_TEXT_LENGTH)
        self.comment.setAccessibleName("Comment on the whole work")
        self._vot, self._tones = _Chart("VOT of each consonant"), _Chart("Pitch of each tone")
        self._vot_card = _titled("Aspiration", "green is the native range; × is a wrong take", self._vot)
        column(
            Card(row(self.heading, STRETCH, self.result), row(self._when, (self.comment, 1)), margin=12),
            self._vot_card,
            _titled("Tones", "a dashed line is a wrong take", self._tones),
            STRETCH,
            gap=8,
            on=self,
        )
        self.comment.textEdited.connect(self._mark)
        theme.changed.connect(self._draw)

    def show_student(self, student: Student) -> None:
        book, self._student = self._book, student
        self.heading.setText(shorten(student.label))
        self.result.change(f"{book.percent(student)}% right", book.passed(student))
        at, extra = student.hand_in.at, remarks(book, student)
        self._when.setText(f"Handed in {at:%a} {at.day} {at:%b, %H:%M}" + f"; {extra}" * bool(extra))
        self.comment.setText(book.comment(student))
        self._draw()

    def _draw(self) -> None:
        colours, summary = theme.colours, summarise(self._book, self._student)
        band = "#24503F" if theme.dark else Ink.band
        ink = Ink(colours.muted, colours.border, band, colours.accent, colours.bad)
        self._vot_card.setVisible(bool(svg := vot_chart(summary, ink)))
        if svg:
            self._vot.change(svg)
        self._tones.change(tone_chart(summary, ink))

    def _mark(self, text: str) -> None:
        self._book.set_mark(self._student, None, Mark(comment=text))
        self.marked.emit()


def _titled(title: str, caption: str, chart: _Chart) -> Card:
    return Card(
        row(label(title, "heading"), label(caption, "caption"), STRETCH),
        row(STRETCH, chart, STRETCH),
        margin=12,
    )
