"""Saving the teacher's marks as they are made, and again until it works."""

from contextlib import suppress

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from tutor.classroom.marks import Marks
from tutor.errors import TutorError
from tutor.ui.kit.widgets import confirm
from tutor.ui.services.context import Context

_SAVE_AFTER_MS, _RETRY_AFTER_MS = 400, 3000


class MarkSaver(QObject):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent)
        self.marks = Marks()
        self._context, self._window, self._failing = context, parent, False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.save)
        context.closing.connect(self._save_at_once)

    def save_soon(self) -> None:
        self._timer.start(_SAVE_AFTER_MS)

    def save(self) -> None:
        self._timer.stop()
        if self.marks.unsaved:
            self._context.worker.run(self.marks.save, self._saved, self._failed)

    def may_close(self) -> bool:
        try:
            self.marks.save()
        except TutorError as error:
            detail = (
                f"{error} They will be lost if you quit now. Exports and replies to another disk have them."
            )
            return confirm(self._window, "Some of your marks are not saved yet.", detail, "Quit anyway")
        return True

    def _save_at_once(self) -> None:
        with suppress(TutorError):  # There is nobody left to tell.
            self.marks.save()

    def _saved(self, _: None) -> None:
        if self._failing:
            self._context.tell("Saving works again, and all your marks are saved.", "good")
        self._failing = False

    def _failed(self, cause: str) -> None:
        if not self._failing:
            self._context.problem(
                f"{cause} Your marks are held while the app stays open, and saved when they can be."
            )
        self._failing = True
        self._timer.start(_RETRY_AFTER_MS)
