"""A graded class: its tables on the left, and the chosen take or student on the right."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtWidgets import QFileDialog, QMenu, QStackedWidget, QWidget

from tutor.classroom import class_sheets
from tutor.classroom.assignments import file_name
from tutor.classroom.class_export import export
from tutor.classroom.class_report import summarise
from tutor.classroom.gradebook import Gradebook
from tutor.classroom.sheets import Sheet
from tutor.mandarin.pinyin import shorten
from tutor.ui.kit.theme import GAP
from tutor.ui.kit.widgets import STRETCH, Button, Card, Icon, Segments, column, label, row, scrolling
from tutor.ui.services.context import Context
from tutor.ui.teach.files import ask_where_to_save
from tutor.ui.teach.student_panel import StudentPanel
from tutor.ui.teach.tables import SheetTable
from tutor.ui.teach.take_panel import TakePanel

Sheets = dict[str, Sheet]

_TABLES = {"items": "Items", "contrasts": "Contrasts", "errors": "Errors", "sounds": "VOT and tones"}
_FORMATS = {".xlsx": "Spreadsheet", ".csv": "CSV table", ".html": "Web page with plots"}
_SAVE_AFTER_MS = 400


def sheets_of(book: Gradebook) -> Sheets:
    summaries = [summarise(book, student) for student in book.students]
    return {
        "items": class_sheets.by_item(book),
        "contrasts": class_sheets.by_contrast(book, summaries),
        "errors": class_sheets.errors(book),
        "sounds": class_sheets.by_sound(book, summaries),
    }


class ReportPanel(QWidget):
    def __init__(
        self, context: Context, book: Gradebook, sheets: Sheets, open_other: Callable[[], object]
    ) -> None:
        super().__init__()
        self._context, self.book, self._sheets = context, book, sheets
        self.which, self.table = Segments("Table", _TABLES), SheetTable("Class results")
        self.take, self.student = TakePanel(context, book), StudentPanel(book)
        self._panels = QStackedWidget()
        for panel in (self.student, self.take):
            self._panels.addWidget(scrolling(panel))
            panel.marked.connect(self._marked)
        self._panels.setFixedWidth(560)
        self._passed = label(role="muted")
        self._saving = QTimer(self, singleShot=True, interval=_SAVE_AFTER_MS)
        self._saving.timeout.connect(self._save)
        top = row(
            label(shorten(book.assignment.title), "heading"),
            self._passed,
            STRETCH,
            Button("Open", open_other, icon="folder", tip="Grade another folder of hand-ins"),
            self._export_button(),
            Button(
                "Save replies",
                self._ask_where_to_reply,
                kind="primary",
                icon="file",
                tip="One for each student",
            ),
        )
        left = column(self.which, (self.table, 1), *self._notices(), gap=8)
        column(top, (row((left, 1), self._panels, gap=GAP), 1), gap=8, on=self)
        self.which.chosen.connect(self._show_table)
        self.table.selectionModel().currentChanged.connect(self._choose)
        self.table.clicked.connect(self._play)
        self.table.activated.connect(self._play)
        self._show_table()

    def flush(self) -> None:
        """Save the marks now, if any are waiting."""
        if self._saving.isActive():
            self._saving.stop()
            self._save()

    def export(self, path: Path) -> None:
        self._context.worker.run_long(
            lambda _: export(self.book, path), lambda _: self._context.tell(f"Saved {path.name}.", "good")
        )

    def reply(self, folder: Path) -> None:
        def done(paths: list[Path]) -> None:
            self._context.tell(f"The replies are in {folder.name}. Send each student their own file.", "good")

        self._context.worker.run_long(lambda _: self.book.write_replies(folder), done)

    def _notices(self) -> list[QWidget]:
        if not self.book.notices:
            return []
        text = label("\n".join(notice.text for notice in self.book.notices), wrap=True)
        area = scrolling(text)
        area.setFixedHeight(min(len(self.book.notices) * 40, 100))
        area.setAccessibleName("Notices")
        area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return [Card(row(Icon("warn", "warn"), area), tint="warn", margin=10)]

    def _export_button(self) -> Button:
        button = Button("Export", icon="export")
        menu = QMenu(button)
        for suffix, kind in _FORMATS.items():
            menu.addAction(f"{kind} ({suffix})").triggered.connect(partial(self._ask_where_to_export, suffix))
        button.clicked.connect(lambda: menu.popup(button.mapToGlobal(button.rect().bottomLeft())))
        return button

    def _show_table(self) -> None:
        student = self.table.currentIndex().row() if self.table.sheet.header[0] == "Student" else 0
        self.table.show_sheet(self._sheets[self.which.value])
        self._panels.setVisible(self.which.value != "errors")
        if not self.table.currentIndex().isValid():
            self.table.setCurrentIndex(
                self.table.model().index(max(student, 0) * (self.which.value != "errors"), 0)
            )
        passed = sum(bool(each[1].right) for each in self._sheets["items"].rows)
        self._passed.setText(f"{passed} of {len(self.book.students)} passed")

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
        self._saving.start()

        def renew(sheets: Sheets) -> None:
            self._sheets = sheets
            self._show_table()

        self._context.worker.run(lambda: sheets_of(self.book), renew, key="teach-sheets")

    def _save(self) -> None:
        self._context.worker.run(self.book.save_marks)

    def _ask_where_to_export(self, suffix: str) -> None:
        name = str(Path(file_name("reply", self.book.assignment.title, "report")).with_suffix(suffix))
        if path := ask_where_to_save(self, "Export the report", name, _FORMATS[suffix]):
            self.export(path)

    def _ask_where_to_reply(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Folder for the replies", str(Path.home())):
            self.reply(Path(folder))
