"""Messages over the foot of the window."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QWidget

from tutor.ui.kit.widgets import Button, Card, Icon, column, label, row
from tutor.ui.services.context import Severity

_WIDTH = 640
_MOST = 3
_LONGEST_TEXT = 600
_LOOKS = {"info": ("info", "accent"), "good": ("check", "good"), "problem": ("warn", "warn")}


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader say this, without moving the focus."""
    if QAccessible.isActive():
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


class Messages(QWidget):
    """Problems stay until they are dismissed; other messages go by themselves."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.cards: dict[str, Card] = {}
        self._column = column(gap=6, on=self)
        parent.installEventFilter(self)
        self.hide()

    def add(self, text: str, severity: Severity) -> None:
        self.remove(text)
        if len(self.cards) == _MOST:
            self.remove(next(iter(self.cards)))
        icon, colour = _LOOKS[severity]
        words = label(text if len(text) < _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…", wrap=True)
        close = Button("", lambda: self.remove(text), kind="quiet", icon="cross", tip="Dismiss")
        card = self.cards[text] = Card(row(4, Icon(icon, colour), (words, 1), close, gap=10), margin=6)
        card.setProperty("card", "message")
        self._column.addWidget(card)
        card.show()
        if severity != "problem":
            QTimer.singleShot(3000 + 50 * len(text), card, lambda: self.remove(text))
        announce(self, text)
        self._place()

    def remove(self, text: str) -> None:
        if card := self.cards.pop(text, None):
            card.hide()
            card.deleteLater()
            self._place()

    def clear(self) -> None:
        for text in list(self.cards):
            self.remove(text)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        parent = self.parentWidget()
        assert parent
        self.setVisible(bool(self.cards))
        self._column.invalidate()
        height = self._column.totalHeightForWidth(_WIDTH)
        self.setGeometry((parent.width() - _WIDTH) // 2, parent.height() - height - 20, _WIDTH, height)
        self.raise_()
