"""Dragging files onto a widget, with the events that a file manager causes."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication


def drop(widget, *things):
    """Paths, or addresses as text. Returns whether the widget would take them."""
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(each) if isinstance(each, Path) else QUrl(each) for each in things])
    details = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(widget, entering := QDragEnterEvent(QPointF(), *details))
    if entering.isAccepted():
        QApplication.sendEvent(widget, QDropEvent(QPointF(), *details))
    return entering.isAccepted()
