"""What the worker looks up for the item on show."""

from dataclasses import dataclass

from tutor.acoustics.sound import Floats
from tutor.audio.voice import Voice
from tutor.classroom.session import Session
from tutor.errors import TutorError
from tutor.scoring.assessment import Assessment
from tutor.study.coaching import vot_target_ms
from tutor.study.history import History
from tutor.ui.practice.sounds import Reference, find_reference

REMEMBERED = 12
"""Earlier takes of a prompt, to tell how often a mistake has come back."""


@dataclass(frozen=True)
class Background:
    reference: Reference
    cue: tuple[Floats, int] | None
    """The teacher's recording of the other speaker's line."""
    meaning: str
    earlier: list[Assessment]
    """The oldest first."""
    steps_ms: dict[str, float]
    """The next VOT to aim for, by initial."""


def find_background(history: History, voice: Voice, learner: str, session: Session) -> Background:
    prompt, homework = session.item.prompt, None if session.detour else session.homework
    model, cue = (
        (homework.model(session.index), homework.cue_model(session.index)) if homework else (None, None)
    )
    try:
        takes = history.takes(learner, say=prompt.text, last=REMEMBERED, own=True)
        initials = {syllable.initial for syllable in prompt.syllables}
        steps_ms = {each: ms for each in initials if (ms := vot_target_ms(history, learner, each))}
    except TutorError:  # Already reported, and no reason to go without the reference.
        takes, steps_ms = [], {}
    earlier = [take.assessment for take in takes]
    return Background(find_reference(voice, prompt, model), cue, session.item.gloss, earlier, steps_ms)
