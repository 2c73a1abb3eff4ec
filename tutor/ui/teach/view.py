"""The Teach view: make an assignment, or grade what comes back."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QStackedWidget, QWidget

from tutor.audio.files import is_sound
from tutor.classroom.archive import kind_of
from tutor.classroom.classes import classes_folder
from tutor.classroom.inbox import is_download
from tutor.ui.kit.dropping import accept_files
from tutor.ui.kit.theme import MARGIN
from tutor.ui.kit.widgets import STRETCH, Segments, column, label, row
from tutor.ui.services.context import Context
from tutor.ui.teach.editor import Editor
from tutor.ui.teach.grader import Grader


class TeachView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.grader = Grader(context)
        self.editor = Editor(context, self.grader.saver.marks)
        self.step = Segments("Step", {"assign": "Make an assignment", "grade": "Class and grading"})
        self._pages = QStackedWidget()
        self._pages.addWidget(self.editor)
        self._pages.addWidget(self.grader)
        column(row(label("Teach", "title"), 12, self.step, STRETCH), (self._pages, 1), margin=MARGIN, on=self)
        self.step.chosen.connect(self._go)
        self.grader.classes_changed.connect(lambda: self.editor.offer_classes(self.grader.classes))
        self.editor.saved.connect(lambda school_class: self.grader.change(lambda: school_class))
        accept_files(self, self.open_files)
        if classes_folder().is_dir():
            self._go("grade")

    def open_files(self, paths: Sequence[Path]) -> None:
        """Hand-ins, memos, zips and folders are graded together; otherwise the first list or assignment is edited."""

        def go(to_grade: bool) -> None:
            self._go("grade" if to_grade else "assign")
            if to_grade:
                self.grader.grade(paths)
            else:
                self.editor.open(paths[0])
                if len(paths) > 1:
                    self._context.tell(f"One list is edited at a time, so only {paths[0].name} was opened.")

        self._context.worker.run(
            lambda: any(is_download(path) or is_sound(path) or kind_of(path) == "hand-in" for path in paths),
            go,
        )

    def may_close(self) -> bool:
        return self.grader.saver.may_close() and self.editor.may_discard()

    def _go(self, step: str) -> None:
        self.step.choose(step)
        self._pages.setCurrentWidget(self.grader if step == "grade" else self.editor)
