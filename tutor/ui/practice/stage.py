"""One item on show: its prompt, its sounds, the verdict on the last take, and the evidence."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tutor.mandarin import sandhi
from tutor.mandarin.prompt import Prompt
from tutor.scoring.assessment import Assessment
from tutor.ui.kit.widgets import STRETCH, column, row
from tutor.ui.plots import SyllablePlots
from tutor.ui.plots.contour import GHOSTS, Contour
from tutor.ui.practice.listening import ListeningButton
from tutor.ui.practice.live import LivePitch
from tutor.ui.practice.prompt import PromptLine, spelled
from tutor.ui.practice.sounds import Reference, SoundBar
from tutor.ui.practice.verdict import Verdict
from tutor.ui.services.context import Context
from tutor.ui.services.takes import Scored


class Stage(QWidget):
    """`navigation` goes beside the prompt."""

    speech_began = Signal()

    def __init__(self, context: Context, *navigation: QWidget) -> None:
        super().__init__()
        self._context = context
        self.prompt: Prompt | None = None
        self.take: Scored | None = None
        self.syllable = 0
        self._meaning = ""
        self._earlier: list[Assessment] = []
        self.line, self.sounds, self.listening = (
            PromptLine(context),
            SoundBar(context),
            ListeningButton(context),
        )
        self.verdict, self.plots, self.live = Verdict(), SyllablePlots(), LivePitch(context, self)
        column(
            row((self.line, 1), *navigation, gap=6),
            row(self.sounds, STRETCH, self.listening),
            self.verdict,
            (self.plots, 1),
            on=self,
        )
        self.line.syllable_chosen.connect(self.choose_syllable)
        self.sounds.overlay.toggled.connect(self._draw_evidence)
        self.live.moved.connect(self._draw_live)
        context.recorder.changed.connect(self._follow_recorder)
        context.settings_changed.connect(self._respell)

    def show_prompt(self, prompt: Prompt, meaning: str) -> None:
        self.prompt, self.take, self.syllable, self._meaning, self._earlier = prompt, None, 0, meaning, []
        self.sounds.stop()
        self.sounds.set_take(None)
        self.sounds.set_reference(None)
        self.live.syllables = len(prompt.syllables)
        self.listening.expect(len(prompt.syllables))
        self.line.show_prompt(prompt, meaning)
        self.choose_syllable(0)

    def show_background(self, earlier: Sequence[Assessment], reference: Reference) -> None:
        """What the worker has found for this prompt."""
        self._earlier = [old for old in earlier if not self.take or old != self.take.assessment]
        self.sounds.set_reference(reference)
        self._draw_evidence()

    def show_take(self, take: Scored) -> None:
        if self.take and self.take.assessment.syllables:
            self._earlier = [*self._earlier, self.take.assessment][-GHOSTS:]
        self.take = take
        self.sounds.set_take(take)
        syllables, text = take.assessment.syllables, take.assessment.text
        advised = [i for i, s in enumerate(syllables) if s.feedback and s.feedback[0].text in text]
        weakest = min(range(len(syllables)), key=lambda index: syllables[index].score, default=self.syllable)
        self.choose_syllable(advised[0] if advised else weakest)

    def choose_syllable(self, index: int) -> None:
        if not self.prompt:
            return
        self.syllable = index = index % len(self.prompt.syllables)
        self.line.mark(
            [syllable.ok for syllable in self.take.assessment.syllables] if self.take else (), index
        )
        self._show_verdict(self.prompt)
        self._draw_evidence()

    def _respell(self) -> None:
        if self.prompt:
            self.line.show_prompt(self.prompt, self._meaning)
            self._show_verdict(self.prompt)

    def _show_verdict(self, prompt: Prompt) -> None:
        notes = (sandhi.explain(prompt, i) for i in (self.syllable, *range(len(prompt.syllables))))
        note = next(filter(None, notes), "")
        if self.take:
            language = self._context.learner.first_language
            self.verdict.show_assessment(self.take.assessment, self.syllable, language, note)
        else:
            words = "".join(spelled(self._context, prompt)) if len(prompt.syllables) <= 4 else "it"
            detail = note or "There is no button to hold: the tutor hears when you have finished."
            self.verdict.show_note("mic", "plain", f"Say {words}.", detail)

    def _draw_evidence(self) -> None:
        if not self.prompt:
            return
        index, count, reference = self.syllable, len(self.prompt.syllables), self.sounds.reference
        earlier = [old.syllables[index] for old in self._earlier if len(old.syllables) == count]
        overlay = reference.assessment if reference and self.sounds.overlay.isChecked() else None
        native = overlay.syllables[index] if overlay else None
        if self.take and (results := self.take.assessment.syllables):
            self.plots.show_take(
                self.take.samples, self.take.rate, results[index], earlier=earlier, native=native
            )
        else:
            initial, shape = self.prompt.syllables[index].initial, self.prompt.shape(index)
            self.plots.show_target(initial, shape, earlier=earlier, native=native)

    def _follow_recorder(self) -> None:
        speaking = self._context.recorder.state == "hearing" and self.isVisible()
        self.live.follow(speaking)
        if speaking:
            self.speech_began.emit()

    def _draw_live(self, contour: Contour) -> None:
        """A word's pitch is drawn whole, so no one syllable's band belongs behind it."""
        if self.live.syllables > 1:
            self.plots.contour.show_contour("", contour)
        else:
            self.plots.contour.show_line(contour)
