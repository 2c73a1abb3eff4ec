"""What the desktop says to the app as a whole."""

from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

_GATHERING_MS = 100


class Application(QApplication):
    files_opened = Signal(list)
    """macOS hands over files this way, not as arguments: those double-clicked, or dropped on the Dock icon."""
    activated = Signal()
    """The user has come back from another program."""

    def __init__(self) -> None:
        super().__init__(["mandarin-tutor"])
        self._paths: list[Path] = []
        # Each file comes in an event of its own, but hand-ins that were chosen together are graded together.
        self._gathering = QTimer(self, singleShot=True, interval=_GATHERING_MS)
        self._gathering.timeout.connect(self._hand_over)
        self.applicationStateChanged.connect(self._follow_state)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._paths.append(Path(event.file()))
            self._gathering.start()
            return True
        return super().event(event)

    def _hand_over(self) -> None:
        paths, self._paths = self._paths, []
        self.files_opened.emit(paths)

    def _follow_state(self, state: Qt.ApplicationState) -> None:
        if state == Qt.ApplicationState.ApplicationActive:
            self.activated.emit()
