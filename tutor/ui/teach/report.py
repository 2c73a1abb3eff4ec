"""A graded class: its tables on the left, and the chosen take or student on the right."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QFileDialog, QStackedWidget, QWidget

from tutor.classroom import class_sheets
from tutor.classroom.assignments import file_stem
from tutor.classroom.class_export import export
from tutor.classroom.class_report import summarise
from tutor.classroom.gradebook import Gradebook
from tutor.classroom.platforms import platform_of, write_grades
from tutor.classroom.replies import write_replies
from tutor.classroom.sheets import Sheet
from tutor.mandarin.pinyin import shorten
from tutor.ui.kit.theme import GAP
from tutor.ui.kit.widgets import STRETCH, Button, Segments, column, label, row, scrolling
from tutor.ui.services.context import Context
from tutor.ui.teach.files import ask_where_to_save
from tutor.ui.teach.parts import REPORT_FORMATS, Notices, with_menu
from tutor.ui.teach.student_panel import StudentPanel
from tutor.ui.teach.tables import SheetTable
from tutor.ui.teach.take_panel import TakePanel

Sheets = dict[str, Sheet]

_TABLES = {"items": "Items", "contrasts": "Contrasts", "errors": "Errors", "sounds": "VOT and tones"}


def sheets_of(book: Gradebook) -> Sheets:
    summaries = [summarise(book, student) for student in book.students]
    return {
        "items": class_sheets.by_item(book),
        "contrasts": class_sheets.by_contrast(book, summaries),
        "errors": class_sheets.errors(book),
        "sounds": class_sheets.by_sound(book, summaries),
        "notices": class_sheets.notices(book),
    }


class ReportPanel(QWidget):
    marked = Signal()

    def __init__(self, context: Context, book: Gradebook, sheets: Sheets, back: Callable[[], object]) -> None:
        super().__init__()
        self._context, self.book, self._sheets = context, book, sheets
        self.which, self.table = Segments("Table", _TABLES), SheetTable("Class results")
        self.take, self.student = TakePanel(context, book), StudentPanel(book)
        self._panels = QStackedWidget()
        for panel in (self.student, self.take):
            self._panels.addWidget(scrolling(panel))
            panel.marked.connect(self._marked)
        self._panels.setMinimumWidth(476)
        self._panels.setMaximumWidth(560)
        self._passed, self.notices = label(role="muted"), Notices()
        top = row(
            Button(shorten(book.school_class.name), back, icon="back", tip="Back to the class"),
            label(shorten(book.assignment.title), "heading"),
            self._passed,
            STRETCH,
            with_menu(Button("Export", icon="export"), self._export_actions),
            Button(
                "Save replies",
                self._ask_where_to_reply,
                kind="primary",
                icon="file",
                tip="One for each student",
            ),
        )
        left = column(self.which, (self.table, 1), self.notices, gap=8)
        column(top, (row((left, 1), (self._panels, 1), gap=GAP), 1), gap=8, on=self)
        self.which.chosen.connect(self._show_table)
        self.table.selectionModel().currentChanged.connect(self._choose)
        self.table.clicked.connect(self._play)
        self.table.activated.connect(self._play)
        self._show_table()

    def choose_student(self, key: str) -> None:
        place = next((i for i, each in enumerate(self.book.students) if each.id == key), 0)
        self.table.setCurrentIndex(self.table.model().index(place, 0))
        self.table.setFocus()

    def export(self, path: Path) -> None:
        self._write(lambda: export(self.book, path), f"Saved {path.name}.")

    def export_grades(self, path: Path, worksheet: Path | None = None) -> None:
        self._write(lambda: write_grades(self.book, path, worksheet), f"Saved {path.name}.")

    def reply(self, target: Path) -> None:
        """Into a folder, or a zip for the platform."""
        platform = platform_of(self.book)
        advice = f"Upload it to {platform}." if platform else "Send each student their own file."
        self._write(lambda: write_replies(self.book, target), f"The replies are in {target.name}. {advice}")

    def _write(self, work: Callable[[], list[str] | None], text: str) -> None:
        def done(remarks: list[str] | None) -> None:
            self._context.tell(" ".join([text, *(remarks or ())]), "problem" if remarks else "good")

        self._context.worker.run_long(lambda _: work(), done)

    def _export_actions(self) -> dict[str, Callable[[], object]]:
        platform = platform_of(self.book)
        actions: dict[str, Callable[[], object]] = {
            f"{kind} ({suffix})": partial(self._ask_where_to_export, suffix)
            for suffix, kind in REPORT_FORMATS.items()
        }
        if platform == "Moodle":
            actions["Grades for Moodle: fill in its worksheet…"] = self._ask_for_worksheet
        name = {
            "Moodle": "Grades for Moodle in English, out of 100",
            "Canvas": "Grades for Canvas",
            "": "Grades alone",
        }
        return actions | {f"{name[platform]} (.csv)": self._ask_where_to_grade}

    def _show_table(self) -> None:
        student = self.table.currentIndex().row() if self.table.sheet.header[0] == "Student" else 0
        self.table.show_sheet(self._sheets[self.which.value])
        self._panels.setVisible(self.which.value != "errors")
        if not self.table.currentIndex().isValid():
            self.table.setCurrentIndex(
                self.table.model().index(max(student, 0) * (self.which.value != "errors"), 0)
            )
        self.notices.change([str(notice) for (notice,) in self._sheets["notices"].rows])
        passed = sum(bool(each[1].right) for each in self._sheets["items"].rows)
        missing = len(self.book.missing)
        self._passed.setText(
            f"{passed} of {len(self.book.students)} passed" + f" · {missing} not in" * bool(missing)
        )

    def _choose(self, index: QModelIndex) -> None:
        if not index.isValid() or self.which.value == "errors":
            return
        student = self.book.students[index.row()]
        is_take = self.which.value == "items" and index.column() > 0
        self._panels.setCurrentIndex(is_take)
        if is_take:
            self.take.show_cell(student, index.column() - 1)
        else:
            self.student.show_student(student)

    def _play(self, index: QModelIndex) -> None:
        if self.which.value == "items" and index.column() > 0:
            self.take.play()

    def _marked(self) -> None:
        self.marked.emit()

        def renew(sheets: Sheets) -> None:
            self._sheets = sheets
            self._show_table()

        self._context.worker.run(lambda: sheets_of(self.book), renew, key="teach-sheets")

    def _ask_where(self, title: str, what: str, suffix: str, kind: str) -> Path | None:
        return ask_where_to_save(self, title, file_stem(self.book.assignment.title, what) + suffix, kind)

    def _ask_where_to_export(self, suffix: str) -> None:
        if path := self._ask_where("Export the report", "report", suffix, REPORT_FORMATS[suffix]):
            self.export(path)

    def _ask_for_worksheet(self) -> None:
        title = "The grading worksheet that you downloaded from Moodle"
        if name := QFileDialog.getOpenFileName(self, title, str(Path.home()), "Worksheet (*.csv)")[0]:
            self._ask_where_to_grade(Path(name))

    def _ask_where_to_grade(self, worksheet: Path | None = None) -> None:
        if path := self._ask_where("Save the grades", "grades", ".csv", "CSV table"):
            self.export_grades(path, worksheet)

    def _ask_where_to_reply(self) -> None:
        if platform := platform_of(self.book):
            if path := self._ask_where(f"Save the replies for {platform}", "replies", ".zip", "Zip"):
                self.reply(path)
        elif folder := QFileDialog.getExistingDirectory(self, "Folder for the replies", str(Path.home())):
            self.reply(Path(folder))
