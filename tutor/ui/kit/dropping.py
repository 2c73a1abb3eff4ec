"""Files that are dragged onto a widget."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget


def accept_files(widget: QWidget, open_paths: Callable[[list[Path]], object]) -> None:
    """Pass on the files and folders that are dropped on `widget`. Links and text are refused."""
    widget.setAcceptDrops(True)
    widget.installEventFilter(_Drops(widget, open_paths))


class _Drops(QObject):
    def __init__(self, widget: QWidget, open_paths: Callable[[list[Path]], object]) -> None:
        super().__init__(widget)
        self._open_paths = open_paths

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):  # Entering and moving are kinds of it.
            return False
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.setAccepted(bool(paths))
        if paths and event.type() == QEvent.Type.Drop:
            self._open_paths(paths)
        return True
