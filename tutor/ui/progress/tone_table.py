"""Which tone was heard for each tone that was asked for."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from tutor.mandarin.syllables import NEUTRAL, tone_name
from tutor.study.schema import NO_TONE
from tutor.ui.kit.theme import font, theme
from tutor.ui.kit.widgets import smooth_painter

_ASKED = (1, 2, 3, 4, NEUTRAL)
_HEARD = (*_ASKED, NO_TONE)
_LEFT, _TOP = 62, 22
_CENTRED = Qt.AlignmentFlag.AlignCenter


def tone_heading(tone: int) -> str:
    return "unclear" if tone == NO_TONE else tone_name(tone)


class ToneTable(QWidget):
    """Each row adds up to 100%. Right answers lie on the diagonal, and are outlined as well as coloured."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Tones asked for and heard")
        self.setMinimumSize(380, 150)
        self.shares: dict[tuple[int, int], float] = {}

    def show_counts(self, counts: Mapping[tuple[int, int], int]) -> None:
        totals = {asked: sum(counts.get((asked, heard), 0) for heard in _HEARD) for asked in _ASKED}
        self.shares = {cell: count / totals[cell[0]] for cell, count in sorted(counts.items())}
        cells = (
            f"{tone_heading(a)} heard as {tone_heading(h)}: {share:.0%}"
            for (a, h), share in self.shares.items()
        )
        self.setAccessibleDescription("; ".join(cells))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        width, height = (self.width() - _LEFT) / len(_HEARD), (self.height() - _TOP) / len(_ASKED)
        with smooth_painter(self) as painter:
            painter.setFont(font(12))
            painter.setPen(theme.colour("muted"))
            painter.drawText(QRectF(0, 0, _LEFT, _TOP), Qt.AlignmentFlag.AlignVCenter, "heard as")
            for x, heard in enumerate(_HEARD):
                painter.drawText(QRectF(_LEFT + x * width, 0, width, _TOP), _CENTRED, tone_heading(heard))
            for y, asked in enumerate(_ASKED):
                top = _TOP + y * height
                painter.setPen(theme.colour("text"))
                painter.setFont(font(12, bold=True))
                painter.drawText(
                    QRectF(0, top, _LEFT, height), Qt.AlignmentFlag.AlignVCenter, tone_heading(asked)
                )
                for x, heard in enumerate(_HEARD):
                    cell = QRectF(_LEFT + x * width, top, width, height).adjusted(2, 2, -2, -2)
                    share, right = self.shares.get((asked, heard)), asked == heard
                    colour = "good" if right else "bad"
                    painter.setPen(theme.colour(colour, 0.6) if right else theme.colour("surface"))
                    painter.setBrush(
                        theme.colour(colour, 0.07 + 0.33 * share) if share else theme.colour("window")
                    )
                    painter.drawRoundedRect(cell, 6, 6)
                    if share:
                        painter.setPen(theme.colour("text"))
                        painter.setFont(font(12, bold=right))
                        painter.drawText(cell, _CENTRED, f"{share:.0%}" if share >= 0.01 else "<1%")
