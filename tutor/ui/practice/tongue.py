"""Where the tongue goes for z, zh and j."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainterPath, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from tutor.resources import asset_table
from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import smooth_painter

_WIDTH, _HEIGHT = 124, 88
_TONGUE = "#E8828C"


class TongueDiagrams(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.show_places(())

    def show_places(self, places: tuple[str, ...], *, marked: bool = True) -> None:
        """The place to aim for, then the one that was heard. Unless `marked`, any places, none of them wrong."""
        self.places, self._marked, shapes = places, marked, asset_table("style/tongue")
        self.setFixedSize(_WIDTH * len(places), _HEIGHT)
        self.setAccessibleName(
            ("; not " if marked else "; ").join(shapes[place]["caption"] for place in places)
        )
        self.setVisible(bool(places))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        shapes, colours = asset_table("style/tongue"), theme.colours
        with smooth_painter(self) as painter:
            painter.setFont(font(11))
            for order, place in enumerate(self.places):
                shape, left = shapes[place], order * _WIDTH
                verdict = ("good", "bad")[order] if self._marked else "muted"
                x, y = shape["contact"]
                svg = (
                    f'<svg viewBox="0 0 100 76"><path d="{shape["tongue"]}" fill="{_TONGUE}"/>'
                    f'<path d="{shapes["head"]}" fill="{colours.outline}"/>'
                    f'<path d="{shapes["teeth"]}" fill="#fff" stroke="{colours.faint}"/>'
                    f'<circle cx="{x}" cy="{y}" r="8" fill="none" stroke="{colours.text}"/></svg>'
                )
                frame, area = QPainterPath(), QRectF(left + 20, 0, 92, 70)
                frame.addRoundedRect(area, 8, 8)
                painter.setClipPath(frame)
                QSvgRenderer(svg.encode()).render(painter, area)
                painter.setClipping(False)
                if self._marked:
                    theme.icon(("check", "cross")[order], verdict).paint(painter, left + 4, 0, 16, 16)
                painter.setPen(theme.colour(verdict))
                painter.drawText(
                    QRectF(left + 4, 72, _WIDTH, 16), Qt.AlignmentFlag.AlignCenter, shape["caption"]
                )
