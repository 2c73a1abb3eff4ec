"""All three plots for one syllable, each on its card."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtGui import QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from tutor.acoustics.sound import Floats
from tutor.mandarin.syllables import TWINS
from tutor.scoring.assessment import SyllableResult
from tutor.study.explanation import Part, Topic, topic_of
from tutor.ui.kit.theme import GAP, font
from tutor.ui.kit.widgets import Card, column, label, row, tooltip
from tutor.ui.plots.cochleagram import CochleagramPlot
from tutor.ui.plots.contour import Column, ContourPlot
from tutor.ui.plots.marks import Legend, Symbol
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
    "Your pitch, from the bottom of your voice (1) to its top (5). Follow the shape of "
    "the band. You need not stay inside it: a steeper fall, for one, is still right."
)
_LEAST_HEIGHT, _TWO_ROWS_HEIGHT, _ROOMY_WIDTH = 132, 270, 800


class SyllablePlots(QWidget):
    """The plot that explains the mistake gets the room, unless `evenly`. All three need about 560 by 330 pixels."""

    def __init__(self, *, evenly: bool = False) -> None:
        super().__init__()
        self._evenly = evenly
        self.vot, self.cochleagram, self.contour = VotBar(), CochleagramPlot(), ContourPlot()
        self._vot_key, self._tone_key = Legend(), Legend()
        self._picture = _card(
            "Cochleagram", "your sound, as the ear sorts it", _COCHLEAGRAM, self.cochleagram
        )
        self._tone = _card("Tone", "", _TONE, self.contour, self._tone_key)
        self._aspiration = _card("Aspiration", "the wait from burst to voice", _VOT, self.vot, self._vot_key)
        self._lower = row(self._picture, self._tone, gap=GAP)
        column(self._aspiration, (self._lower, 1), on=self)
        self._topic: Topic = ""
        self.setMinimumSize(420, _LEAST_HEIGHT)

    def sizeHint(self) -> QSize:
        """The least, whichever plots are shown: they are chosen by the room that is given."""
        return self.minimumSize()

    minimumSizeHint = sizeHint

    def set_zhuyin(self, zhuyin: bool) -> None:
        self.vot.zhuyin = self.cochleagram.zhuyin = zhuyin

    def show_target(
        self,
        initial: str,
        shape: str,
        *,
        earlier: Sequence[SyllableResult] = (),
        native: SyllableResult | None = None,
        whole: tuple[Sequence[Column], int] | None = None,
    ) -> None:
        """What to aim for, before there is a take."""
        self.cochleagram.show_nothing()
        self._topic = ""
        self._show(initial, shape, None, earlier, native, whole)

    def show_take(
        self,
        samples: Floats,
        rate: int,
        result: SyllableResult,
        *,
        earlier: Sequence[SyllableResult] = (),
        native: SyllableResult | None = None,
        whole: tuple[Sequence[Column], int] | None = None,
        part: Part | None = None,
    ) -> None:
        """`samples` is the whole take, however long. `earlier` has the oldest first.

        `whole` is the pitch of the word or sentence, and this syllable's place in it. `part` is the one to explain.
        """
        self.cochleagram.show_take(samples, rate, result)
        self._topic = "" if self._evenly else topic_of(result, part)
        self._show(result.initial.expected, result.tone.shape, result, earlier, native, whole)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        topic, syllables = self._topic, len(self.contour.columns)
        sentence, two_rows = syllables > 4, self.height() >= _TWO_ROWS_HEIGHT
        timed = self.vot.initial in TWINS and (topic == "aspiration" or not (topic or sentence))
        bar_alone = timed and not two_rows and (topic == "aspiration" or syllables == 1)
        picture, tone = {"tone": (2, 5), "": (6, 5 * min(syllables, 2))}.get(topic, (3, 2))
        if (sentence and not topic) or (topic == "tone" and (sentence or self.width() < _ROOMY_WIDTH)):
            picture = 0
        elif sentence:
            picture, tone = 2, 3
        self._aspiration.setVisible(timed and (two_rows or bar_alone))
        for place, (card, share) in enumerate(((self._picture, picture), (self._tone, tone))):
            card.setVisible(bool(share) and not bar_alone)
            self._lower.setStretch(place, share)

    def _show(
        self,
        initial: str,
        shape: str,
        result: SyllableResult | None,
        earlier: Sequence[SyllableResult],
        native: SyllableResult | None,
        whole: tuple[Sequence[Column], int] | None,
    ) -> None:
        self.vot.show_vot(
            initial,
            result.initial.vot_ms if result else None,
            earlier_ms=[old.initial.vot_ms for old in earlier if old.initial.vot_ms is not None],
            native_ms=native.initial.vot_ms if native else None,
        )
        lines = [each.tone.contour if each else () for each in (result, native)]
        columns, chosen = whole or (
            [Column(shape, lines[0], [old.tone.contour for old in earlier], lines[1])],
            0,
        )
        self.contour.show_columns(columns, chosen)
        vot_key: list[tuple[Symbol, str, str]] = []
        tone_key: list[tuple[Symbol, str, str]] = [("line", "accent", "you"), ("band", "good", "aim")]
        if self.vot.earlier_ms:
            vot_key.append(("dot", "faint", "earlier takes"))
        if self.vot.native_ms is not None:
            vot_key.append(("diamond", "native", "native"))
        if native:
            tone_key.append(("line", "native", "native"))
        if columns[chosen].earlier:
            tone_key.append(("line", "faint", "earlier"))
        self._vot_key.change(vot_key)
        self._tone_key.change(tone_key)
        self._arrange()


class _Caption(QLabel):
    """It is left out where it does not fit."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.setProperty("role", "caption")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.sizeHint().width() <= self.width():
            super().paintEvent(event)


def _card(title: str, caption: str, explanation: str, plot: QWidget, *key: Legend) -> Card:
    heading = label(title)
    heading.setFont(font(14, bold=True))
    card = Card(row(heading, (_Caption(caption), 1), *key), (plot, 1), margin=12)
    card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    card.body.setSpacing(4)
    card.setToolTip(tooltip(explanation))
    card.setAccessibleDescription(explanation)
    return card
