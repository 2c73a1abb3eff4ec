"""From a folder of hand-ins to a report, with progress on the way."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QProgressBar, QStackedWidget, QWidget

from tutor.classroom.gradebook import Gradebook
from tutor.ui.kit.widgets import STRETCH, Button, EmptyState, column, label, row
from tutor.ui.services.context import Context
from tutor.ui.services.worker import ProgressCallback

if TYPE_CHECKING:
    from tutor.ui.teach.report import ReportPanel, Sheets

_STEPS = 1000


class Grader(QStackedWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.report: ReportPanel | None = None
        self._empty = EmptyState(
            "chart",
            "Grade a class",
            "Put your students' .handin files in one folder, and open it or drop it here. Every take is "
            "scored again on this computer.",
            Button("Open a folder", self._ask_for_folder, kind="primary", icon="folder"),
        )
        self.progress = QProgressBar(maximum=_STEPS, textVisible=False)
        self.progress.setAccessibleName("Grading")
        self.progress.setFixedWidth(420)
        self._busy = QWidget()
        parts = (label("Listening to every take…", "heading"), self.progress, Button("Cancel", self.cancel))
        column(STRETCH, *(row(STRETCH, part, STRETCH) for part in parts), STRETCH, on=self._busy)
        self.addWidget(self._empty)
        self.addWidget(self._busy)

    def grade(self, paths: Sequence[Path]) -> None:
        def work(progress: ProgressCallback) -> "tuple[Gradebook, Sheets]":
            # Imported here, since the models and the plots are slow to load and the editor needs neither.
            from tutor.classroom.grading import grade
            from tutor.ui.teach.report import sheets_of

            return (book := grade(paths, progress)), sheets_of(book)

        self.flush()
        self.progress.setValue(0)
        self.setCurrentWidget(self._busy)
        self._context.worker.run_long(
            work,
            self._show,
            self._fail,
            progress=lambda fraction: self.progress.setValue(round(fraction * _STEPS)),
            key="teach-grade",
        )

    def cancel(self) -> None:
        self._context.worker.cancel("teach-grade")
        self.setCurrentWidget(self.report or self._empty)

    def flush(self) -> None:
        if self.report:
            self.report.flush()

    def _show(self, result: "tuple[Gradebook, Sheets]") -> None:
        from tutor.ui.teach.report import ReportPanel

        if self.report:
            for key in ("teach-sheets", "teach-take"):
                self._context.worker.cancel(key)
            self.report.deleteLater()
        self.report = ReportPanel(self._context, *result, self._ask_for_folder)
        self.setCurrentIndex(self.addWidget(self.report))
        self.report.table.setFocus()

    def _fail(self, text: str) -> None:
        self.cancel()
        self._context.problem(text)

    def _ask_for_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Folder of hand-ins", str(Path.home())):
            self.grade([Path(folder)])
