"""One item on show: its prompt, its sounds, the verdict on the last take, and the evidence."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tutor.lists.items import Item
from tutor.mandarin import sandhi
from tutor.mandarin.prompt import Prompt
from tutor.scoring.assessment import Assessment
from tutor.study.coaching import easier_step
from tutor.study.exercise import Guide
from tutor.study.explanation import Part, explain, likely_subject, syllable_to_show, times_repeated
from tutor.study.pitch_line import Contour, pitch_line
from tutor.study.respelling import in_zhuyin
from tutor.ui.kit.widgets import STRETCH, column, row, shortcut
from tutor.ui.plots import SyllablePlots
from tutor.ui.plots.contour import GHOSTS, Column
from tutor.ui.practice.background import REMEMBERED, Background
from tutor.ui.practice.cue import CueBar
from tutor.ui.practice.listening import ListeningButton
from tutor.ui.practice.live import LivePitch
from tutor.ui.practice.prompt import PromptLine, spelled
from tutor.ui.practice.sounds import SoundBar
from tutor.ui.practice.verdict import Verdict
from tutor.ui.services.context import Context
from tutor.ui.services.takes import Scored

_REPEATS_BEFORE_EASIER = 2
_LONGEST_WORD = 4


class Stage(QWidget):
    """`navigation` goes beside the prompt."""

    speaking = Signal(bool)
    easier_chosen = Signal(object)

    def __init__(self, context: Context, *navigation: QWidget) -> None:
        super().__init__()
        self._context = context
        self.prompt: Prompt | None = None
        self.take: Scored | None = None
        self.syllable = 0
        self._part: Part | None = None
        self._meaning, self._guide, self._test = "", Guide(), False
        self._earlier: list[Assessment] = []
        self._easier: Item | None = None
        self._waiting = False
        self.cue, self.line, self.sounds = CueBar(context), PromptLine(context), SoundBar(context)
        self.listening = ListeningButton(context)
        self.verdict, self.plots, self.live = Verdict(), SyllablePlots(), LivePitch(context, self)
        self.body = column(
            self.cue,
            row((self.line, 1), *navigation, gap=6),
            row(self.sounds, STRETCH, self.listening.by_hand, self.listening, gap=6),
            self.verdict,
            (self.plots, 1),
            on=self,
        )
        self.line.syllable_chosen.connect(self.choose_syllable)
        self.plots.contour.syllable_chosen.connect(self.choose_syllable)
        self.verdict.part_chosen.connect(lambda part: self.choose_syllable(self.syllable, part))
        self.verdict.easier.clicked.connect(lambda: self.easier_chosen.emit(self._easier))
        self.sounds.overlay.toggled.connect(self._draw_evidence)
        self.live.moved.connect(self.plots.contour.show_live)
        self.listening.by_hand.toggled.connect(self._show_verdict)
        context.recorder.changed.connect(self._follow_recorder)
        context.settings_changed.connect(self._respell)
        shortcut(self, "T", self.listening.by_hand.click)

    def show_prompt(self, prompt: Prompt, meaning: str, guide: Guide, *, test: bool = False) -> None:
        self.prompt, self.take, self._earlier = prompt, None, []
        self._meaning, self._guide, self._test = meaning, guide, test
        self.sounds.stop()
        self.sounds.set_take(None)
        self.sounds.set_reference(None)
        self.sounds.setEnabled(not test)
        self.cue.show_line(guide.cue)
        self.live.syllables = len(prompt.syllables)
        self.listening.expect(len(prompt.syllables))
        self.line.show_prompt(prompt, meaning)
        self.choose_syllable(likely_subject(prompt) if guide.syllable is None else guide.syllable)

    def show_background(self, found: Background) -> None:
        self._earlier = [old for old in found.earlier if not self.take or old != self.take.assessment]
        self.sounds.set_reference(found.reference)
        self.plots.vot.steps_ms, self.cue.recording = found.steps_ms, found.cue
        if self.prompt and found.meaning != self._meaning:
            self._meaning = found.meaning
            self.line.show_prompt(self.prompt, found.meaning)
        self._draw_evidence()

    def show_waiting(self, next_syllable: int) -> None:
        """The learner has paused after the start of the prompt."""
        if self.prompt:
            rest = spelled(self._context, self.prompt)[next_syllable:]
            words = "".join(rest[:_LONGEST_WORD]).strip() + ("…" if len(rest) > _LONGEST_WORD else ".")
            self._waiting = True
            self.line.mark((), next_syllable, done=next_syllable)
            self.verdict.show_note("clock", "accent", f"Go on: {words}", "The tutor is waiting for the rest.")

    def show_take(self, take: Scored) -> None:
        if self.take and self.take.assessment.syllables:
            self._earlier = [*self._earlier, self.take.assessment][-REMEMBERED:]
        self.take = take
        self.sounds.setEnabled(not self._test or take.assessment.status == "scored")
        self.sounds.set_take(take)
        self.choose_syllable(syllable_to_show(take.assessment, self.syllable))

    def choose_syllable(self, index: int, part: Part | None = None) -> None:
        if self.prompt:
            self.syllable, self._part = index % len(self.prompt.syllables), part
            self._show_verdict()
            self._draw_evidence()

    def _respell(self) -> None:
        if self.prompt:
            self.line.show_prompt(self.prompt, self._meaning)
            self.choose_syllable(self.syllable, self._part)

    def _show_verdict(self) -> None:
        if not (prompt := self.prompt):
            return
        learner, index, self._waiting = self._context.learner, self.syllable, False
        zhuyin = learner.spelling == "zhuyin"
        respell = in_zhuyin if zhuyin else str
        results = self.take.assessment.syllables if self.take else ()
        self.line.mark([syllable.ok for syllable in results], index)
        near = range(len(prompt.syllables)) if len(prompt.syllables) <= _LONGEST_WORD else ()
        note = respell(next(filter(None, (sandhi.explain(prompt, i) for i in (index, *near))), ""))
        if not self.take:
            self._invite(prompt, note)
        elif not results:
            self.verdict.show_retry(respell(self.take.assessment.text))
        else:
            assessment = self.take.assessment
            repeats = times_repeated(assessment, index, self._earlier)
            said = explain(
                assessment,
                index,
                self._part,
                first_language=learner.first_language,
                zhuyin=zhuyin,
                repeats=repeats,
            )
            self.verdict.show_assessment(assessment, index, said, note)
            stuck = repeats >= _REPEATS_BEFORE_EASIER and not self._test and not assessment.ok
            self._easier = easier_step(prompt, index, results[index]) if stuck else None
            self.verdict.easier.setVisible(self._easier is not None)

    def _invite(self, prompt: Prompt, note: str) -> None:
        if len(prompt.syllables) <= _LONGEST_WORD:
            words, how = "".join(spelled(self._context, prompt)), "The tutor hears when you have finished."
        else:
            words, how = "the sentence", "You can pause between the words. Press N to hear it first."
        if self._test:
            how = "Your first take counts, and there is no model to copy."
        if self.listening.by_hand.isChecked():
            how = "Hold Space while you speak, and let go when you have finished."
        skipped = f"Not scored: {', '.join(prompt.skipped)}." if prompt.skipped else ""
        detail = " ".join(filter(None, (note or how, skipped)))
        self.verdict.show_note("mic", "plain", f"Say {words}.", detail, self._guide.note)

    def _draw_evidence(self) -> None:
        if not (prompt := self.prompt):
            return
        index, count, reference = self.syllable, len(prompt.syllables), self.sounds.reference
        own = self.take.assessment if self.take and self.take.assessment.syllables else None
        olds = [old for old in self._earlier if len(old.syllables) == count][-GHOSTS:]
        overlay = reference.assessment if reference and self.sounds.overlay.isChecked() else None
        earlier, native = (
            [old.syllables[index] for old in olds],
            overlay.syllables[index] if overlay else None,
        )
        whole = (self._columns(prompt, own, overlay, olds), index) if count > 1 else None
        self.plots.set_zhuyin(self._context.learner.spelling == "zhuyin")
        if self.take and own:
            sound, result = (self.take.samples, self.take.rate), own.syllables[index]
            self.plots.show_take(*sound, result, earlier=earlier, native=native, whole=whole, part=self._part)
        else:
            initial, shape = prompt.syllables[index].initial, prompt.shape(index)
            self.plots.show_target(initial, shape, earlier=earlier, native=native, whole=whole)

    def _columns(
        self, prompt: Prompt, own: Assessment | None, native: Assessment | None, earlier: Sequence[Assessment]
    ) -> list[Column]:
        """A sentence has too many lines without the earlier takes'."""
        blank: list[Contour] = [()] * len(prompt.syllables)
        line, model = (pitch_line(each) if each else blank for each in (own, native))
        olds = [pitch_line(old) for old in earlier[-2:] if len(blank) <= _LONGEST_WORD]
        columns = []
        for index, syllable in enumerate(prompt.syllables):
            result = own.syllables[index] if own and own.syllables[index].said else None
            name = self._context.spelling(syllable, spoken=True)
            shape, ok = (result.tone.shape, result.tone.ok) if result else (prompt.shape(index), None)
            columns.append(Column(shape, line[index], [old[index] for old in olds], model[index], name, ok))
        return columns

    def _follow_recorder(self) -> None:
        speaking = self._context.recorder.state in ("hearing", "waiting", "recording") and self.isVisible()
        self.live.follow(speaking)
        self.speaking.emit(speaking)
        if not speaking:
            self.plots.contour.show_live(None)
            if self._waiting:
                self._show_verdict()
