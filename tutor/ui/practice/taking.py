"""From what the microphone offers to a verdict, which is drawn only for the prompt that it was said for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from tutor.acoustics.endpointer import Ending
from tutor.acoustics.sound import Floats
from tutor.classroom.session import Session
from tutor.mandarin.prompt import Prompt
from tutor.scoring.settings import Speaker
from tutor.study.attempts import Attempt, Extent, follow
from tutor.study.takes import judged, speaker_of
from tutor.ui.practice.stage import Stage
from tutor.ui.services.context import Context
from tutor.ui.services.takes import Scored, score_and_save

_PAUSE_JOB = "practice pause"


@dataclass(frozen=True, eq=False)
class Turn:
    """One showing of a prompt."""

    session: Session
    index: int | None
    """None for an easier step, which is no item of the drill."""
    prompt: Prompt


class Taking(QObject):
    scored = Signal(object, object)
    """A `Turn` and the `Scored` take, even if the learner has moved on."""

    def __init__(self, context: Context, stage: Stage) -> None:
        super().__init__(stage)
        self._context, self._stage = context, stage
        self.turn: Turn | None = None
        self._judging: Ending | None = None
        """The lull that the worker has in hand."""
        self._next: Ending | None = None
        """The pause that this lull has grown into meanwhile."""
        stage.listening.ending.connect(self._consider)

    def score(self, samples: Floats, rate: int, *, from_file: bool = False) -> None:
        """A whole take, as it is."""
        if turn := self.turn:
            speaker = self._speaker(turn, from_file)

            def judge() -> Scored:
                stored, assessment = judged(samples, rate, turn.prompt, speaker)
                return Scored(stored, rate, assessment)

            self._deliver(turn, judge, from_file)

    def _consider(self, ending: Ending, rate: int) -> None:
        if not (turn := self.turn):
            return
        if ending.kind == "pause" and self._judging and self._judging.speech_steps == ending.speech_steps:
            self._next = ending  # The lull's answer comes sooner, and most often it is enough.
            return
        self._judging, self._next = ending if ending.kind == "lull" else None, None
        recorder, attempt = (
            self._context.recorder,
            partial(follow, ending, rate, turn.prompt, self._speaker(turn)),
        )

        def scored(found: Attempt) -> Scored:
            return Scored(found.samples, rate, found.assessment)

        def decide(found: Attempt) -> None:
            self._judging = None
            if turn is not self.turn or not recorder.quiet:
                return
            if found.wait_s is None:
                self._stage.listening.accept()
                self._deliver(turn, lambda: scored(found))
            elif self._next:
                self._consider(self._next, rate)
            elif ending.kind == "pause":
                recorder.wait(found.wait_s, begun_again=found.begun_again)
                if found.extent == Extent.START:
                    self._stage.show_waiting(found.next_syllable)

        def failed(_: str) -> None:
            self._judging = None
            recorder.wait(0)  # The failure is reported when the take ends.

        if ending.kind == "end":
            self._deliver(turn, lambda: scored(attempt()))
        else:
            self._context.worker.run(attempt, decide, failed, key=_PAUSE_JOB)

    def _speaker(self, turn: Turn, from_file: bool = False) -> Speaker:
        return speaker_of(self._context.learner, assignment=bool(turn.session.homework), from_file=from_file)

    def _deliver(self, turn: Turn, judge: Callable[[], Scored], from_file: bool = False) -> None:
        def failed(reason: str) -> None:
            if turn is self.turn:
                self._stage.verdict.show_note("warn", "warn", "That take could not be scored.", reason)

        homework = turn.session.homework
        assignment = (homework.id, turn.index) if homework and turn.index is not None else None
        self._context.worker.cancel(_PAUSE_JOB)
        self._judging = None
        done = partial(self.scored.emit, turn)
        score_and_save(self._context, judge, done, failed, assignment=assignment, from_file=from_file)
