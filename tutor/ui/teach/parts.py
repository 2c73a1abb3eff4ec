"""Small parts that the Teach pages share."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from tutor.classroom.class_charts import Ink
from tutor.ui.kit.theme import theme
from tutor.ui.kit.widgets import Button, Card, Icon, label, row, scrolling, smooth_painter

REPORT_FORMATS = {".xlsx": "Spreadsheet", ".csv": "CSV table", ".html": "Web page with plots"}


def with_menu(button: Button, actions: Callable[[], Mapping[str, Callable[[], object]]]) -> Button:
    """`actions` gives each entry by its text, whenever the menu opens."""
    menu = QMenu(button)

    def show() -> None:
        menu.clear()
        for text, action in actions().items():
            menu.addAction(text).triggered.connect(lambda _=False, action=action: action())
        menu.popup(button.mapToGlobal(button.rect().bottomLeft()))

    button.clicked.connect(show)
    return button


def ask_name(parent: QWidget, title: str, name: str = "") -> str:
    """Gives "" if cancelled."""
    text, accepted = QInputDialog.getText(parent, title, "Name", text=name)
    return text.strip() * accepted


def ink(width: int) -> Ink:
    colours = theme.colours
    band = "#24503F" if theme.dark else Ink.band
    return Ink(colours.muted, colours.border, band, colours.accent, colours.bad, width)


class Chart(QWidget):
    """Shows the same SVG as the exported pages."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._picture = QSvgRenderer(self)

    def change(self, svg: str) -> None:
        family = self.font().family()
        self._picture.load(svg.replace("<svg ", f'<svg font-family="{family}" ', 1).encode())
        self.setFixedSize(self._picture.defaultSize())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            self._picture.render(painter, QRectF(self.rect()))


class Notices(Card):
    """Hidden while there are none."""

    def __init__(self, *buttons: Button) -> None:
        self.text = label(wrap=True)
        self._area = scrolling(self.text)
        super().__init__(row(Icon("warn", "warn"), self._area, *buttons), tint="warn", margin=10)
        self._area.setAccessibleName("Notices")
        self._area.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def change(self, notices: Sequence[str]) -> None:
        self.text.setText("\n".join(notices))
        self._area.setFixedHeight(min(len(notices) * 44, 100))
        self.setVisible(bool(notices))
