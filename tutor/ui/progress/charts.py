"""The evidence of progress: aspiration over time, the tone table, and the first take beside the latest."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from tutor.study.drills import ASPIRATION_PAIRS, drill_for_sound
from tutor.study.progress import TONE_TABLE_DAYS, Summary
from tutor.ui.kit.theme import GAP
from tutor.ui.kit.widgets import STRETCH, Button, Card, Segments, column, label, row
from tutor.ui.plots.marks import Legend
from tutor.ui.progress.comparison import Comparison
from tutor.ui.progress.tone_table import ToneTable, tone_heading
from tutor.ui.progress.vot_trend import COLOURS, VotTrendPlot
from tutor.ui.services.context import Context


class Charts(QWidget):
    summary: Summary
    """Set by `show_summary`, before they are first shown."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._pair_is_chosen = False
        self.pairs = Segments("Pair of consonants", {key: key for key in ASPIRATION_PAIRS})
        self.pairs.chosen.connect(self._choose_pair)
        self.trend, self._key, self._trend_note = VotTrendPlot(), Legend(), label("", "caption")
        self.tones, self.mix_up, self._tone_note = ToneTable(), label("", "caption"), label("", "caption")
        self.mend = Button("Practise", self._mend, kind="quiet", icon="mic", tip="Drill your commonest slip")
        self.comparison = Comparison(context)
        aspiration = Card(
            row(label("Aspiration", "heading"), STRETCH, self.pairs),
            (self.trend, 1),
            row(self._trend_note, STRETCH, self._key),
            margin=14,
        )
        tones = Card(
            row(label("Tones", "heading"), self._tone_note, STRETCH, self.mend),
            (self.tones, 1),
            self.mix_up,
            margin=14,
        )
        column((row((aspiration, 3), (tones, 2), gap=GAP), 3), (self.comparison, 1), on=self)

    def show_summary(self, summary: Summary, names: Sequence[str]) -> None:
        """`names` are those of `summary.repeated`."""
        self.summary = summary
        if not self._pair_is_chosen:
            self.pairs.choose(max(ASPIRATION_PAIRS, key=lambda pair: summary.vot_takes(pair.split("/"))))
        self._draw_pair()
        self.tones.show_counts(summary.tones)
        self._tone_note.setText(f"last {TONE_TABLE_DAYS} days of practice" * (summary.days > TONE_TABLE_DAYS))
        mix_up = summary.commonest_mix_up
        self.mix_up.setText(
            "Your commonest slip: {} heard as {}.".format(*map(tone_heading, mix_up))
            if mix_up
            else "Every tone was heard as you meant it."
        )
        self.mend.setEnabled(bool(mix_up))
        self.comparison.offer(
            [(prompt.text, name) for prompt, name in zip(summary.repeated, names, strict=True)]
        )

    def _choose_pair(self) -> None:
        self._pair_is_chosen = True
        self._draw_pair()

    def _draw_pair(self) -> None:
        pair = self.pairs.value.split("/")
        self.trend.show_pair(pair, self.summary.vots)
        self._key.change([("dot", COLOURS[0], f"your {pair[0]}"), ("diamond", COLOURS[1], f"your {pair[1]}")])
        self._trend_note.setText(
            "The wait from burst to voice. Keep each sound inside its band."
            if self.summary.vot_takes(pair)
            else f"No takes of {pair[0]} or {pair[1]} yet. You will find their drill in Practice."
        )

    def _mend(self) -> None:
        if mix_up := self.summary.commonest_mix_up:
            self._context.practise(drill_for_sound("tone", *mix_up))
