"""The loop that needs no keys: hear, say, see, next."""

from collections.abc import Callable

from PySide6.QtCore import QTimer

from tutor.scoring.assessment import Assessment
from tutor.study.takes import moves_on
from tutor.ui.kit.widgets import Button

_AFTER_PRAISE_MS = 1300
_READING_MS_PER_CHARACTER = 35


class HandsFree(Button):
    """After a right take it moves on. After a wrong one it leaves time to read, and plays the model again."""

    def __init__(self, play_model: Callable[[], object], move_on: Callable[[], object]) -> None:
        super().__init__(
            "Hands-free", kind="quiet", icon="loop", tip="Hear, say, see, next: no keys needed (H)"
        )
        self._play_model, self._move_on = play_model, move_on
        self._step: Callable[[], object] | None = None
        self._tries = 0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._take_step)
        self.setCheckable(True)
        self.toggled.connect(self.begin_item)

    def begin_item(self) -> None:
        self.cancel()
        self._tries = 0
        if self.isChecked():
            self._play_model()

    def cancel(self) -> None:
        """The learner has taken the next step themselves."""
        self._step = None
        self._timer.stop()

    def wait(self, speaking: bool) -> None:
        """The next step is put off while anyone speaks, and still comes if that was no take."""
        if speaking:
            self._timer.stop()
        elif self._step and not self._timer.isActive():
            self._timer.start(_AFTER_PRAISE_MS)

    def after(self, assessment: Assessment, *, test: bool = False) -> None:
        """A test moves on after one take, hands-free or not."""
        if assessment.status == "scored" and (test or self.isChecked()):
            self._tries += 1
            self._step = self._move_on if test or moves_on(assessment, self._tries) else self._play_model
            reading_ms = 0 if assessment.ok or test else _READING_MS_PER_CHARACTER * len(assessment.text)
            self._timer.start(_AFTER_PRAISE_MS + reading_ms)

    def _take_step(self) -> None:
        step, self._step = self._step, None
        if step:
            step()
