"""The teacher's classes: from files to a kept class, and from a class to one assignment's report."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QProgressBar, QStackedWidget, QWidget

from tutor.classroom.classes import FIRST_NAME, SchoolClass, kept_classes, new_class
from tutor.classroom.gradebook import Gradebook
from tutor.classroom.moving import import_class, is_class
from tutor.classroom.term import Term, term_of
from tutor.ui.kit.widgets import STRETCH, Button, EmptyState, column, label, row
from tutor.ui.services.context import Context
from tutor.ui.services.worker import ProgressCallback
from tutor.ui.teach.class_page import ClassPage
from tutor.ui.teach.mark_saver import MarkSaver
from tutor.ui.teach.parts import with_menu

if TYPE_CHECKING:
    from tutor.ui.teach.report import ReportPanel, Sheets

_STEPS = 1000


class _Shown(NamedTuple):
    classes: list[SchoolClass]
    """The open one first."""
    term: Term | None
    problems: list[str]
    report: "tuple[Gradebook, Sheets] | None" = None


class Grader(QStackedWidget):
    classes_changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.saver = MarkSaver(context, self)
        self.classes: list[SchoolClass] = []
        self.report: ReportPanel | None = None
        self.page = ClassPage(context, self.change, self._add_button(), self.saver.marks)
        self.page.report_asked.connect(self.open_report)
        self._empty = EmptyState(
            "chart",
            "Keep a class, and grade its work",
            "Drop your students' hand-ins and voice memos here: single files, a folder, or the zip from Moodle "
            "or Canvas. Every take is scored on this computer. A roster shows who has not handed in.",
            self._add_button(),
            Button("Start from a roster", self._ask_for_roster, icon="user"),
        )
        self.progress = QProgressBar(maximum=_STEPS, textVisible=False)
        self.progress.setAccessibleName("Grading")
        self.progress.setFixedWidth(420)
        self._busy = QWidget()
        parts = (label("Listening to every take…", "heading"), self.progress, Button("Cancel", self.cancel))
        column(STRETCH, *(row(STRETCH, part, STRETCH) for part in parts), STRETCH, on=self._busy)
        for page in (self._empty, self.page, self._busy):
            self.addWidget(page)
        self.refresh()

    def refresh(self) -> None:
        """Show the open class as it is now saved."""
        if self.currentWidget() is not self._busy:
            self.change(lambda: None)

    def change(self, work: Callable[[], SchoolClass | None]) -> None:
        """Run a change in the worker, and then show the class that it returns, or else the open one."""
        opened = self.classes[0] if self.classes else None
        self._context.worker.run(lambda: self._look(work() or opened), self._show)

    def grade(self, paths: Sequence[Path]) -> None:
        marks, opened = self.saver.marks, self.classes[0] if self.classes else None

        def work(progress: ProgressCallback) -> _Shown:
            from tutor.classroom.grading import sort_files  # Here, since the models are slow to load.

            if len(paths) == 1 and is_class(paths[0]):
                return self._look(import_class(paths[0], marks))
            added = sort_files(paths, self._classes(opened)[0], marks, progress)
            shown = self._look(added.school_class)
            if len(added.assignments) > 1:
                return shown
            return shown._replace(report=_report_of(shown.classes[0], added.assignments[0].id))

        def show(shown: _Shown) -> None:
            self.setCurrentWidget(self.page)
            self._show(shown)
            if opened and opened.folder != shown.classes[0].folder:
                self._context.tell(
                    f"This work is not {opened.name}'s, so it went to {shown.classes[0].name}."
                )

        self.progress.setValue(0)
        self.setCurrentWidget(self._busy)
        self._context.worker.run_long(
            work,
            show,
            self._fail,
            progress=lambda fraction: self.progress.setValue(round(fraction * _STEPS)),
            key="teach-grade",
        )

    def cancel(self) -> None:
        self._context.worker.cancel("teach-grade")
        self.setCurrentWidget(self.page if self.classes else self._empty)
        self.refresh()

    def open_report(self, assignment: str, student: str = "") -> None:
        school_class = self.classes[0]
        self._context.worker.run(
            lambda: _report_of(school_class, assignment),
            lambda found: self._show_report(*found, student),
            key="teach-report",
        )

    def _classes(self, first: SchoolClass | None) -> tuple[list[SchoolClass], list[str]]:
        classes, problems = kept_classes(self.saver.marks)
        return sorted(classes, key=lambda each: not first or each.folder != first.folder), problems

    def _look(self, first: SchoolClass | None) -> _Shown:
        classes, problems = self._classes(first)
        return _Shown(classes, term_of(classes[0]) if classes else None, problems)

    def _show(self, shown: _Shown) -> None:
        self.classes = shown.classes
        if shown.term:
            self.page.show_class(shown.classes, shown.term)
        if shown.report:
            self._show_report(*shown.report)
        elif self.currentWidget() is not self._busy:
            self.setCurrentWidget(self.page if shown.term else self._empty)
            self._drop_report()
        for problem in shown.problems:
            self._context.problem(problem)
        self.classes_changed.emit()

    def _show_report(self, book: Gradebook, sheets: "Sheets", student: str = "") -> None:
        from tutor.ui.teach.report import ReportPanel

        self._drop_report()
        self.report = ReportPanel(self._context, book, sheets, self.refresh)
        self.report.marked.connect(self.saver.save_soon)
        self.setCurrentIndex(self.addWidget(self.report))
        self.report.choose_student(student)

    def _drop_report(self) -> None:
        if self.report:
            for key in ("teach-sheets", "teach-take"):
                self._context.worker.cancel(key)
            self.removeWidget(self.report)
            self.report.deleteLater()
        self.report = None

    def _fail(self, text: str) -> None:
        self.cancel()
        self._context.problem(text)

    def _add_button(self) -> Button:
        actions = {"A zip, or single files…": self._ask_for_files, "A folder…": self._ask_for_folder}
        return with_menu(Button("Add hand-ins", kind="primary", icon="folder"), lambda: actions)

    def _ask_for_files(self) -> None:
        if names := QFileDialog.getOpenFileNames(self, "Hand-ins, voice memos or a zip", str(Path.home()))[0]:
            self.grade([Path(name) for name in names])

    def _ask_for_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Folder of hand-ins", str(Path.home())):
            self.grade([Path(folder)])

    def _ask_for_roster(self) -> None:
        self.page.ask_for_roster(new_class(FIRST_NAME, self.saver.marks))


def _report_of(school_class: SchoolClass, assignment: str) -> "tuple[Gradebook, Sheets]":
    from tutor.ui.teach.report import sheets_of  # Here, since the plots are slow to load.

    return (book := Gradebook(school_class, assignment)), sheets_of(book)
