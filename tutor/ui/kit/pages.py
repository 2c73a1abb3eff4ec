"""One page at a time, for a scroll area."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget


class Pages(QWidget):
    """Unlike QStackedWidget it asks only for the room that the page on show cannot do without."""

    def __init__(self) -> None:
        super().__init__()
        self.current: QWidget | None = None

    def add_page(self, page: QWidget) -> None:
        """Out of sight, but styled and ready to be shown."""
        if page.parentWidget() is not self:
            page.setParent(self)
            page.hide()
            page.ensurePolished()

    def show_page(self, page: QWidget) -> None:
        before, self.current = self.current, page
        if before:
            before.hide()
        self.add_page(page)
        page.setGeometry(self.rect())
        page.show()
        self.updateGeometry()

    def minimumSizeHint(self) -> QSize:
        return (
            self.current.minimumSizeHint().expandedTo(self.current.minimumSize()) if self.current else QSize()
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.current:
            self.current.setGeometry(self.rect())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().event(event)
