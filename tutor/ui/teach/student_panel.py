"""One student's whole work: the result, their VOT and tones, and a comment."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from tutor.classroom.assignments import MAX_TEXT_LENGTH
from tutor.classroom.class_charts import tone_chart, vot_chart
from tutor.classroom.class_report import summarise
from tutor.classroom.class_sheets import remarks
from tutor.classroom.gradebook import Gradebook, Student
from tutor.classroom.marks import Mark
from tutor.mandarin.pinyin import shorten
from tutor.ui.kit.theme import theme
from tutor.ui.kit.widgets import STRETCH, Card, Chip, column, label, row
from tutor.ui.teach.parts import Chart, ink

_CHART_WIDTH = 436


class StudentPanel(QWidget):
    marked = Signal()

    def __init__(self, book: Gradebook) -> None:
        super().__init__()
        self._book, self._student = book, book.students[0]
        self.heading, self.result, self._when = label(role="heading"), Chip(), label(role="muted")
        self.comment = QLineEdit(placeholderText="Comment on the whole work", maxLength=MAX_TEXT_LENGTH)
        self.comment.setAccessibleName("Comment on the whole work")
        self._vot, self._tones = Chart("VOT of each consonant"), Chart("Pitch of each tone")
        self._vot_card = _titled("Aspiration", "green is the native range; × is a wrong take", self._vot)
        column(
            Card(row(self.heading, STRETCH, self.result), self._when, self.comment, margin=12),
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
        at = student.at
        when = f"Handed in {at:%a} {at.day} {at:%b, %H:%M}" if at else ""
        self._when.setText("; ".join(filter(None, (when, remarks(book, student)))))
        self.comment.setText(book.comment(student))
        self._draw()

    def _draw(self) -> None:
        summary = summarise(self._book, self._student)
        self._vot_card.setVisible(bool(svg := vot_chart(summary, ink(_CHART_WIDTH))))
        if svg:
            self._vot.change(svg)
        self._tones.change(tone_chart(summary, ink(_CHART_WIDTH)))

    def _mark(self, text: str) -> None:
        self._book.set_mark(self._student, None, Mark(comment=text))
        self.marked.emit()


def _titled(title: str, caption: str, chart: Chart) -> Card:
    return Card(
        row(label(title, "heading"), label(caption, "caption"), STRETCH),
        row(STRETCH, chart, STRETCH),
        margin=12,
    )
