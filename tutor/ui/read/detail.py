"""One syllable of the text: the tone to be spoken and why, what was heard, and its plots."""

from PySide6.QtWidgets import QWidget

from tutor.mandarin import sandhi
from tutor.study.coaching import tip_for
from tutor.study.reading import sound_name
from tutor.ui.kit.theme import font
from tutor.ui.kit.widgets import STRETCH, Card, Chip, column, label, row
from tutor.ui.plots.syllable import SyllablePlots
from tutor.ui.read.sheet import MarkedText, Tile
from tutor.ui.services.context import Context
from tutor.ui.shell.messages import announce


class SyllablePanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.name, self.advice, self.why = label(), label(wrap=True), label("", "muted", wrap=True)
        self.name.setFont(font(24))
        self.chips = (Chip(), Chip(), Chip())
        self._card = Card(row(self.name, STRETCH, *self.chips, gap=6), self.advice, self.why, margin=12)
        self._card.body.setSpacing(3)
        self.plots = SyllablePlots()
        self.plots.setMinimumHeight(330)
        column(self._card, (self.plots, 1), on=self)

    def show_syllable(self, sheet: MarkedText, cell: Tile) -> None:
        index, take = cell.syllable, sheet.take
        syllable = sheet.prompt.syllables[index]
        result = take.assessment.syllables[index] if take and cell.mark else None
        written = self._context.spelling(syllable)
        spelling = f"{written} → {cell.above}" if cell.changed else written
        self.name.setText(f"{cell.text}  {spelling}" if syllable.hanzi else spelling)
        heard = result if result and result.said else None
        names = (
            syllable.initial or "start",
            sound_name("final", syllable.final),
            sound_name("tone", syllable.spoken_tone),
        )
        verdicts = (heard.initial.ok, heard.final.ok, heard.tone.ok) if heard else (None,) * 3
        for chip, name, ok in zip(self.chips, names, verdicts, strict=True):
            chip.change(name, ok)
            chip.setVisible(name != "start" or ok is False)
        advice = {"right": "Well said.", "unsaid": "The tutor did not hear this syllable."}.get(cell.mark, "")
        if heard and heard.feedback:
            advice = heard.feedback[0].text
        tip = tip_for(heard, self._context.learner.first_language) if heard else None
        why = sandhi.explain(sheet.prompt, index) or (tip.text if tip else "")
        for line, text in ((self.advice, advice), (self.why, why)):
            line.setText(text)
            line.setVisible(bool(text))
        self._card.set_tint("plain" if not heard else "good" if heard.ok else "bad")
        if take and heard:
            self.plots.show_take(take.samples, take.rate, heard)
        else:
            self.plots.show_target(syllable.initial, sheet.prompt.shape(index))
        announce(self, f"{self.name.text()}. {advice} {why}")
