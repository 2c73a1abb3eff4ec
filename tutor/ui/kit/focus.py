"""A ring around the button or list that has the focus, shown only once the keyboard has moved it."""

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QWidget

from tutor.ui.kit.theme import theme
from tutor.ui.kit.widgets import smooth_painter

_OUTSET = 3


class FocusRing(QWidget):
    """For one window. Text boxes need none: their border changes."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        # A control also moves when any of its ancestors scrolls or is laid out, and is not told.
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._follow)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow)

    def _follow(self) -> None:
        window, control = self.window(), QApplication.focusWidget()
        if (
            isinstance(control, QAbstractButton | QAbstractItemView)
            and control.window() is window
            and window.testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        ):
            area = QRect(control.mapTo(window, QPoint()), control.size())
            self.setGeometry(area.adjusted(-_OUTSET, -_OUTSET, _OUTSET, _OUTSET))
            if self.isHidden():
                self.show()
                self.raise_()
                self._timer.start()
        else:
            self.hide()
            self._timer.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            painter.setPen(QPen(theme.colour("accent"), 2))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 11, 11)
