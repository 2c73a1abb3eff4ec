"""Work in the GUI thread that is too long to do at once."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer


class Steps(QTimer):
    """Runs a generator, and lets the window answer the user at each of its `yield`s."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=3, singleShot=True)
        self._left: Iterator[None] = iter(())
        self.timeout.connect(self._step)

    def run(self, steps: Iterator[None]) -> None:
        """In place of any that are left from before."""
        self._left = steps
        self.start()

    def _step(self) -> None:
        if next(self._left, self) is not self:
            self.start()
