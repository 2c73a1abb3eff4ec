"""All three plots for one syllable, each on its card."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from tutor.acoustics.sound import Floats
from tutor.mandarin.syllables import TWINS
from tutor.scoring.assessment import SyllableResult
from tutor.ui.kit.theme import GAP, font
from tutor.ui.kit.widgets import STRETCH, Card, column, label, row, tooltip
from tutor.ui.plots.base import Legend, Symbol
from tutor.ui.plots.cochleagram import CochleagramPlot
from tutor.ui.plots.contour import ContourPlot
from tutor.ui.plots.vot_bar import VotBar

_COCHLEAGRAM = (
    "A cochleagram shows sound as the inner ear sorts it: time runs to the right, low sounds are at the "
    "bottom, and stronger colour is louder. The burst is the thin upright line where your mouth opens. "
    "Aspiration is the haze after it. The voice is the stack of stripes."
)
_VOT = (
    "Voice onset time: how long your voice waits after your mouth opens. The puff of air fills that wait. "
    "Below zero, your voice was already on."
)
_TONE = (
    "Your pitch through the syllable, from the bottom of your voice (1) to its top (5). Follow the shape of "
    "the band. You need not stay inside it: a steeper fall, for one, is still right."
)


class SyllablePlots(QWidget):
    """It needs about 560 by 330 pixels."""

    def __init__(self) -> None:
        super().__init__()
        self.vot, self.cochleagram, self.contour = VotBar(), CochleagramPlot(), ContourPlot()
        self._vot_key, self._tone_key = Legend(), Legend()
        picture = _card("Cochleagram", "your sound, as the ear sorts it", _COCHLEAGRAM, self.cochleagram)
        tone = _card("Tone", "", _TONE, self.contour, self._tone_key)
        self._aspiration = _card("Aspiration", "the wait from burst to voice", _VOT, self.vot, self._vot_key)
        column(self._aspiration, (row((picture, 6), (tone, 5), gap=GAP), 1), on=self)

    def show_target(
        self,
        initial: str,
        shape: str,
        *,
        earlier: Sequence[SyllableResult] = (),
        native: SyllableResult | None = None,
    ) -> None:
        """What to aim for, before there is a take."""
        self.cochleagram.show_nothing()
        self._show(initial, shape, None, earlier, native)

    def show_take(
        self,
        samples: Floats,
        rate: int,
        result: SyllableResult,
        *,
        earlier: Sequence[SyllableResult] = (),
        native: SyllableResult | None = None,
    ) -> None:
        """`samples` is the whole take, however long. `earlier` has the oldest first."""
        self.cochleagram.show_take(samples, rate, result)
        self._show(result.initial.expected, result.tone.shape, result, earlier, native)

    def _show(
        self,
        initial: str,
        shape: str,
        result: SyllableResult | None,
        earlier: Sequence[SyllableResult],
        native: SyllableResult | None,
    ) -> None:
        self._aspiration.setVisible(initial in TWINS)
        self.vot.show_vot(
            initial,
            result.initial.vot_ms if result else None,
            earlier_ms=[old.initial.vot_ms for old in earlier if old.initial.vot_ms is not None],
            native_ms=native.initial.vot_ms if native else None,
        )
        self.contour.show_contour(
            shape,
            result.tone.contour if result else (),
            earlier=[old.tone.contour for old in earlier],
            native=native.tone.contour if native else (),
        )
        vot_key: list[tuple[Symbol, str, str]] = []
        tone_key: list[tuple[Symbol, str, str]] = [("line", "accent", "you"), ("band", "good", "aim")]
        if self.vot.earlier_ms:
            vot_key.append(("dot", "faint", "earlier takes"))
        if self.vot.native_ms is not None:
            vot_key.append(("diamond", "native", "native"))
        if earlier:
            tone_key.append(("line", "faint", "earlier"))
        if native:
            tone_key.append(("line", "native", "native"))
        self._vot_key.change(vot_key)
        self._tone_key.change(tone_key)


def _card(title: str, caption: str, explanation: str, plot: QWidget, *key: Legend) -> Card:
    heading = label(title)
    heading.setFont(font(14, bold=True))
    card = Card(row(heading, label(caption, "caption"), STRETCH, *key), (plot, 1), margin=12)
    card.body.setSpacing(4)
    card.setToolTip(tooltip(explanation))
    card.setAccessibleDescription(explanation)
    return card
