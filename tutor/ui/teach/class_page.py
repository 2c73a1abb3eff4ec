"""One class over the term: its gradebook on the left, and the chosen assignment and student on the right."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QInputDialog, QWidget

from tutor.classroom.assignments import Assignment, file_stem
from tutor.classroom.class_export import export_term
from tutor.classroom.classes import SchoolClass, new_class
from tutor.classroom.homework import when_due
from tutor.classroom.marks import Marks
from tutor.classroom.moving import export_class
from tutor.classroom.sheets import counted
from tutor.classroom.term import Term
from tutor.mandarin.pinyin import shorten
from tutor.ui.kit.theme import GAP, theme
from tutor.ui.kit.widgets import (
    STRETCH,
    Button,
    Card,
    Segments,
    column,
    combo,
    confirm,
    label,
    row,
    scrolling,
)
from tutor.ui.services.context import Context
from tutor.ui.teach.files import ask_where_to_save
from tutor.ui.teach.parts import REPORT_FORMATS, Chart, Notices, ask_name, ink, with_menu
from tutor.ui.teach.tables import SheetTable

Change = Callable[[Callable[[], SchoolClass | None]], None]

_TABLES = {"gradebook": "Gradebook", "aspiration": "Aspiration", "tones": "Tones"}
_SHEETS = {"gradebook": Term.gradebook, "aspiration": Term.aspiration, "tones": Term.tones}
_CHART_WIDTH = 360
_MISSING_NAMED = 12


class ClassPage(QWidget):
    report_asked = Signal(str, str)
    """The ids of an assignment and of a student."""

    def __init__(self, context: Context, change: Change, add: Button, marks: Marks) -> None:
        super().__init__()
        self._context, self._change, self._marks = context, change, marks
        self._classes: list[SchoolClass] = []
        self.term = Term("", {}, [], {})
        self.chooser, self._counts = combo("Class"), label(role="muted")
        self.chooser.setMinimumWidth(190)
        self.which, self.table = Segments("Table", _TABLES), SheetTable("Gradebook")
        self.notices = Notices(
            Button(on_click=self._dismiss, kind="quiet", icon="cross", tip="Dismiss the notices")
        )
        self.table.horizontalHeader().setStretchLastSection(False)
        self._hint = label(role="muted", wrap=True)
        side = scrolling(self._side())
        side.setFixedWidth(_CHART_WIDTH + 40)
        top = row(
            self.chooser,
            with_menu(
                Button("Class", icon="edit", tip="Roster, name, and other classes"), self._class_actions
            ),
            self._counts,
            STRETCH,
            with_menu(Button("Export", icon="export"), self._export_actions),
            add,
        )
        left = column(self.which, (self.table, 1), self.notices, gap=8)
        column(top, (row((left, 1), side, gap=GAP), 1), gap=8, on=self)
        self.chooser.activated.connect(lambda index: change(partial(self._classes.__getitem__, index)))
        self.which.chosen.connect(self._show_table)
        self.table.selectionModel().currentChanged.connect(self._show_chosen)
        self.table.activated.connect(self._ask_for_report)
        theme.changed.connect(self._show_chosen)

    def _side(self) -> QWidget:
        self.title, self.standing = label(role="heading"), label(wrap=True)
        self.results = Button("Open results", self._ask_for_report, icon="next", tip="Enter, in the table")
        remove = Button(
            on_click=self._ask_to_remove_work, kind="quiet", icon="trash", tip="Remove this assignment"
        )
        self._assignment_card = Card(row((self.title, 1), remove, self.results), self.standing, margin=12)
        self.name = label(role="heading")
        edit = with_menu(
            Button(kind="quiet", icon="edit", tip="Rename, merge or remove"), self._student_actions
        )
        self._charts = Chart("Aspiration and tones over the term"), Chart("Voice onset time over the term")
        self._student_card = Card(row((self.name, 1), edit), *self._charts, margin=12)
        column(self._hint, self._assignment_card, self._student_card, STRETCH, gap=8, on=(side := QWidget()))
        return side

    @property
    def school_class(self) -> SchoolClass:
        return self._classes[0]

    def show_class(self, classes: list[SchoolClass], term: Term) -> None:
        """The first of the classes is the one shown."""
        self._classes, self.term = classes, term
        self.chooser.clear()
        self.chooser.addItems([shorten(each.name) for each in classes])
        counts = counted(len(term.students), "student"), counted(len(term.assignments), "assignment")
        self._counts.setText(" · ".join(counts))
        self.notices.change([notice.text for notice in reversed(classes[0].record.notices)])
        self._show_table()

    def ask_for_roster(self, school_class: SchoolClass) -> None:
        if name := QFileDialog.getOpenFileName(self, "A spreadsheet of names", str(Path.home()))[0]:
            self.enrol(school_class, Path(name))

    def enrol(self, school_class: SchoolClass, path: Path) -> None:
        def work() -> SchoolClass:
            school_class.enrol(path)
            return school_class

        self._change(work)

    def export(self, path: Path) -> None:
        write = partial(
            export_class if path.suffix.lower() == ".zip" else export_term, self.school_class, path
        )
        self._context.worker.run_long(
            lambda _: write(), lambda _: self._context.tell(f"Saved {path.name}.", "good")
        )

    @property
    def _student(self) -> str:
        students, index = list(self.term.students), self.table.currentIndex().row()
        return students[index] if 0 <= index < len(students) else ""

    @property
    def _assignment(self) -> Assignment | None:
        """That of the chosen column, or else the latest."""
        assignments, index = self.term.assignments, self.table.currentIndex().column() - 1
        return assignments[min(max(index, -1), len(assignments) - 1)] if assignments else None

    def _show_table(self) -> None:
        chosen = self.table.currentIndex()
        place = max(chosen.row(), 0), max(chosen.column(), 0)
        self.table.show_sheet(_SHEETS[self.which.value](self.term))
        cells = self.table.model()
        self.table.setCurrentIndex(
            cells.index(min(place[0], cells.rowCount() - 1), min(place[1], cells.columnCount() - 1))
        )
        self._show_chosen()

    def _show_chosen(self) -> None:
        term, student, assignment = self.term, self._student, self._assignment
        self._hint.setText(
            "Drop hand-ins, voice memos or a learning platform's zip here. "
            + "The students come from them, or from a roster: see Class." * (not term.students)
        )
        self._hint.setVisible(not any(term.figures.values()))
        self._assignment_card.setVisible(assignment is not None)
        self._student_card.setVisible(bool(student))
        if assignment:
            done, missing = len(term.figures[assignment.id]), term.missing(assignment)
            names = ", ".join(missing[:_MISSING_NAMED]) + "…" * (len(missing) > _MISSING_NAMED)
            lines = (
                when_due(assignment.due, date.today()),
                f"{done} of {len(term.students)} handed in" if done else "Nobody has handed it in yet",
                f"Not in: {names}" * bool(done and missing),
            )
            self.title.setText(shorten(assignment.title))
            self.standing.setText(" · ".join(filter(None, lines[:2])) + f"\n{lines[2]}".rstrip())
            self.results.setEnabled(bool(done))
        if student:
            self.name.setText(shorten(term.students[student]))
            graded = term.mean(student) is not None
            for chart, svg in zip(self._charts, term.charts(student, ink(_CHART_WIDTH)), strict=True):
                chart.change(svg)
                chart.setVisible(graded)

    def _ask_for_report(self) -> None:
        if (assignment := self._assignment) and self.term.figures[assignment.id]:
            self.report_asked.emit(assignment.id, self._student)

    def _class_actions(self) -> dict[str, Callable[[], object]]:
        return {
            "Add a roster from a spreadsheet…": partial(self.ask_for_roster, self.school_class),
            "Rename…": self._ask_to_rename,
            "New class…": self._ask_for_class,
            "Delete this class…": self._ask_to_delete,
        }

    def _export_actions(self) -> dict[str, Callable[[], object]]:
        kinds = REPORT_FORMATS | {".zip": "The whole class, with its recordings"}
        return {
            f"{kind} ({suffix})": partial(self._ask_to_export, suffix, kind) for suffix, kind in kinds.items()
        }

    def _student_actions(self) -> dict[str, Callable[[], object]]:
        merging = {"Is the same student as…": self._ask_to_merge} if len(self.term.students) > 1 else {}
        return {"Rename…": self._ask_to_rename_student, **merging, "Remove…": self._ask_to_remove_student}

    def _ask_to_export(self, suffix: str, kind: str) -> None:
        if path := ask_where_to_save(self, "Export the class", file_stem(self.term.name) + suffix, kind):
            self.export(path)

    def _ask_for_class(self) -> None:
        def make() -> SchoolClass:
            (school_class := new_class(name, self._marks)).rename(name)
            return school_class

        if name := ask_name(self, "New class"):
            self._change(make)

    def _ask_to_rename(self) -> None:
        if name := ask_name(self, "Rename the class", self.term.name):
            self._change(partial(self.school_class.rename, name))

    def _ask_to_delete(self) -> None:
        detail = "Its roster, hand-ins and your marks are removed. Export it first to keep a copy."
        if confirm(self, f"Delete {self.term.name}?", detail, "Delete"):
            self._change(self.school_class.delete)

    def _ask_to_remove_work(self) -> None:
        detail = "Its hand-ins, results and your marks are removed from this class."
        if (work := self._assignment) and confirm(self, f"Remove “{work.title}”?", detail, "Remove"):
            self._change(partial(self.school_class.remove, assignment=work.id))

    def _ask_to_rename_student(self) -> None:
        if name := ask_name(self, "Rename the student", self.term.students[self._student]):
            self._change(partial(self.school_class.rename_student, self._student, name))

    def _ask_to_merge(self) -> None:
        others = {name: key for key, name in self.term.students.items() if key != self._student}
        prompt = "Move this row's work to"
        name, accepted = QInputDialog.getItem(self, "The same student", prompt, list(others), editable=False)
        if accepted:
            self._change(partial(self.school_class.merge_students, self._student, others[name]))

    def _ask_to_remove_student(self) -> None:
        detail = "Their hand-ins, results and your marks on them are removed from this class."
        if confirm(self, f"Remove {self.term.students[self._student]}?", detail, "Remove"):
            self._change(partial(self.school_class.remove, member=self._student))

    def _dismiss(self) -> None:
        self._change(self.school_class.dismiss_notices)
