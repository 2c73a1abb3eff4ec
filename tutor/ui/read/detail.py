"""One syllable of the text: the tone to be spoken and why, what was heard, and its plots."""

from dataclasses import replace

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

_MAX_VARIANTS = 3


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
        policy = self.plots.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # So that the card above does not stretch.
        self.plots.setSizePolicy(policy)
        column(self._card, (self.plots, 1), on=self)

    def show_syllable(self, sheet: MarkedText, cell: Tile) -> None:
        self.plots.setVisible(not cell.skipped)
        if cell.skipped:
            self._show_skipped(cell.text)
            return
        index, take = cell.syllable, sheet.take
        syllable = sheet.prompt.syllables[index]
        result = take.assessment.syllables[index] if take and cell.mark else None
        written = self._context.spelling(syllable)
        spelling = f"{written} → {cell.above}" if cell.changed else written
        self.name.setText(f"{cell.text}  {spelling}" if syllable.hanzi else spelling)
        heard = result if result and result.said else None
        names = (
            (heard.initial.expected if heard else syllable.initial) or "start",
            sound_name("final", heard.final.expected if heard else syllable.final),
            sound_name("tone", heard.tone.expected if heard else syllable.spoken_tone),
        )
        verdicts = (heard.initial.ok, heard.final.ok, heard.tone.ok) if heard else (None,) * 3
        for chip, name, ok in zip(self.chips, names, verdicts, strict=True):
            chip.change(name, ok)
            chip.setVisible(name != "start" or ok is False)
        advice = {"right": "Well said.", "unsaid": "The tutor did not hear this syllable."}.get(cell.mark, "")
        if heard and heard.feedback:
            advice = heard.feedback[0].text
        tip = tip_for(heard, self._context.learner.first_language) if heard else None
        why = f"{self._other_readings(sheet, cell)} {'' if cell.other_reading else sandhi.explain(sheet.prompt, index)}"
        why = why.strip() or (tip.text if tip else "")
        for line, text in ((self.advice, advice), (self.why, why)):
            line.setText(text)
            line.setVisible(bool(text))
        self._card.set_tint("plain" if not heard else "good" if heard.ok else "bad")
        if take and heard and len(take.samples):
            self.plots.show_take(take.samples, take.rate, heard)
        else:
            self.plots.show_target(syllable.initial, sheet.prompt.shape(index))
        announce(self, f"{self.name.text()}. {advice} {why}")

    def _other_readings(self, sheet: MarkedText, cell: Tile) -> str:
        """Which right reading was heard; or else, which others would pass."""
        syllable, spell = sheet.prompt.syllables[cell.syllable], self._context.spelling
        tone = (
            sheet.take.assessment.syllables[cell.syllable].tone
            if sheet.take and cell.mark == "right"
            else None
        )
        if cell.other_reading:
            return f"You read it as {cell.above}, which is a right reading too."
        if tone and tone.heard in syllable.other_tones:
            return f"You read it as {spell(replace(syllable, tone=tone.heard))}, which is right too."
        variants = [each for each in sheet.prompt.variants if each.start <= cell.syllable < each.end]
        ways = [" ".join(map(spell, each.syllables)) for each in variants[:_MAX_VARIANTS]]
        return f"Also right: {', '.join(ways)}." if ways else ""

    def _show_skipped(self, word: str) -> None:
        self.name.setText(word)
        self.advice.setText(
            "This is not Chinese, so it is skipped. Say it or leave it out: it is not judged."
        )
        for part in (*self.chips, self.why):
            part.hide()
        self.advice.show()
        self._card.set_tint("plain")
        announce(self, f"{word}. {self.advice.text()}")
