"""When a take has ended, how it is marked, and when hands-free practice moves on."""

from tutor.scoring.assessment import Assessment
from tutor.scoring.settings import Speaker, Strictness
from tutor.study.records import Learner

HANDS_FREE_TRIES = 3


def sounds_finished(assessment: Assessment) -> bool:
    """Whether a word has been said to its end, mistakes or not.

    Half a word can be aligned as the whole, but its last syllable then seldom has two parts right.
    """
    if not assessment.syllables:
        return False
    last = assessment.syllables[-1]
    return sum((last.initial.ok and bool(last.initial.expected), last.final.ok, last.tone.ok)) >= 2


def speaker_for(mid_f0_hz: float | None, strictness: Strictness = "normal", *, from_file: bool) -> Speaker:
    """A file may hold anyone's voice, so it is judged without the learner's range."""
    return Speaker(None if from_file else mid_f0_hz, strictness)


def speaker_of(learner: Learner, *, assignment: bool, from_file: bool = False) -> Speaker:
    """An assignment is marked as the teacher will mark it, whatever the learner's strictness."""
    return speaker_for(learner.mid_f0_hz, "normal" if assignment else learner.strictness, from_file=from_file)


def moves_on(assessment: Assessment, tries: int) -> bool:
    """Whether hands-free practice goes to the next item after this many scored takes, or asks again."""
    return assessment.ok or tries >= HANDS_FREE_TRIES
