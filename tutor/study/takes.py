"""How a take is marked, and when hands-free practice moves on."""

import numpy as np

import tutor
from tutor.acoustics.sound import Floats
from tutor.mandarin.prompt import Prompt
from tutor.scoring.assessment import Assessment
from tutor.scoring.settings import Speaker, Strictness
from tutor.study.records import Learner

HANDS_FREE_TRIES = 3
_FULL_SCALE = 2**15


def judged(samples: Floats, rate: int, prompt: Prompt, speaker: Speaker) -> tuple[Floats, Assessment]:
    """A take as it will be stored, in 16 bits, and the verdict on just that: the teacher must get the same."""
    steps = np.rint(samples / np.abs(samples).max(initial=1.0) * _FULL_SCALE)
    stored = steps.clip(-_FULL_SCALE, _FULL_SCALE - 1).astype(np.float32) / _FULL_SCALE
    return stored, tutor.analyze(stored, rate, prompt, speaker=speaker)


def speaker_for(mid_f0_hz: float | None, strictness: Strictness = "normal", *, from_file: bool) -> Speaker:
    """A file may hold anyone's voice, so it is judged without the learner's range."""
    return Speaker(None if from_file else mid_f0_hz, strictness)


def speaker_of(learner: Learner, *, assignment: bool, from_file: bool = False) -> Speaker:
    """An assignment is marked as the teacher will mark it, whatever the learner's strictness."""
    return speaker_for(learner.mid_f0_hz, "normal" if assignment else learner.strictness, from_file=from_file)


def moves_on(assessment: Assessment, tries: int) -> bool:
    """Whether hands-free practice goes to the next item after this many scored takes, or asks again."""
    return assessment.ok or tries >= HANDS_FREE_TRIES
