"""Following a learner through a take: whether the prompt is said to its end, is only begun, or was no attempt.

Loudness finds the pauses. What was recognised up to each of them decides whether to answer or to wait.
"""

from dataclasses import dataclass
from enum import IntEnum

from tutor.acoustics.endpointer import LONGEST_PAUSE_S, Ending
from tutor.acoustics.sound import Floats
from tutor.mandarin.prompt import Prompt
from tutor.mandarin.syllables import TWINS
from tutor.resources import asset_table
from tutor.scoring.assessment import Assessment, SyllableResult
from tutor.scoring.settings import Speaker
from tutor.study.takes import judged

DOUBTFUL_WAIT_S = 1.3
"""After speech that is hardly like the prompt, in case the prompt is still to come."""
FILLER_FINALS = ("e", "a", "o", "en", "eng", "er", "ei")
"""How "uh", "ah", "um" and "er" are heard."""
SENTENCE_SYLLABLES = 5
"""From this length, a last syllable in its place shows the end even if another was left out."""
SHORTEST_SYLLABLE_S = 0.1
CLEAR_SCORE = 65
"""A closer call waits for the last of the sound."""
_NO_ATTEMPT = ("other_speech", "too_much")


class Extent(IntEnum):
    """How much of the prompt a take holds."""

    NONE = 0
    DOUBTFUL = 1
    """It could be the prompt said very wrongly, or something else."""
    START = 2
    WHOLE = 3


@dataclass(frozen=True, eq=False)
class Attempt:
    """What to make of a take so far."""

    samples: Floats
    assessment: Assessment
    extent: Extent
    wait_s: float | None
    """How long a silence to allow before asking again. None if this is the answer."""
    begun_again: bool = False
    """What came before the last pause is no part of it."""

    @property
    def next_syllable(self) -> int:
        """Where to go on from."""
        return (
            sum(syllable.said for syllable in self.assessment.syllables) if self.extent == Extent.START else 0
        )


def follow(ending: Ending, rate: int, prompt: Prompt, speaker: Speaker) -> Attempt:
    """Judge the take up to a lull, a pause or its end."""
    samples, assessment = judged(ending.samples, rate, prompt, speaker)
    extent, begun_again = extent_of(assessment), False
    if ending.latest and not assessment.ok and extent != Extent.START:
        latest, alone = judged(ending.samples[ending.latest :], rate, prompt, speaker)
        if extent_of(alone) > Extent.NONE and (extent_of(alone), alone.merit) >= (extent, assessment.merit):
            samples, assessment, extent, begun_again = latest, alone, extent_of(alone), True
    if ending.kind == "end":
        return Attempt(samples, _fair(assessment, extent, prompt), extent, None)
    if extent == Extent.WHOLE and (ending.kind == "pause" or _cannot_go_on(assessment.syllables[-1])):
        return Attempt(samples, assessment, extent, None)
    wait_s = DOUBTFUL_WAIT_S if extent < Extent.START else LONGEST_PAUSE_S
    return Attempt(samples, assessment, extent, wait_s, begun_again)


def is_an_attempt(assessment: Assessment) -> bool:
    """False for talk in the room, an "uh" and a take that was given up, none of which is kept."""
    return assessment.reason not in (*_NO_ATTEMPT, "unfinished")


def extent_of(assessment: Assessment) -> Extent:
    if assessment.status == "retry":
        return Extent.NONE if assessment.reason in (*_NO_ATTEMPT, "no_speech") else Extent.DOUBTFUL
    syllables = assessment.syllables
    said = [syllable for syllable in syllables if syllable.said]
    if all(map(_is_filler, said)):
        return Extent.NONE
    if not any(map(_resembles, said)):
        return Extent.DOUBTFUL
    last, missing = syllables[-1], len(syllables) - len(said)
    if not last.said or missing > len(syllables) // SENTENCE_SYLLABLES:
        return Extent.START
    # The aligner can make a word of one syllable, by squeezing another of the prompt's into its edge.
    squeezed = len(syllables) < SENTENCE_SYLLABLES and any(
        s.end_s - s.start_s < SHORTEST_SYLLABLE_S for s in said
    )
    if squeezed and not assessment.ok:
        return Extent.DOUBTFUL
    return Extent.WHOLE if _resembles(last) and not _is_filler(last) else Extent.DOUBTFUL


def _resembles(syllable: SyllableResult) -> bool:
    """Whether it has the prompt's consonant, with or without the puff, or the prompt's final."""
    initial = syllable.initial
    if initial.expected and not initial.heard:  # A bare vowel is as likely an "ah".
        return initial.ok and syllable.ok
    same_place = initial.expected and (initial.ok or initial.heard == TWINS.get(initial.expected))
    return bool(same_place) or syllable.final.ok


def _is_filler(syllable: SyllableResult) -> bool:
    """A bare vowel or a hum. One that fits the prompt's final is not: hē said as ē is a mistake to report."""
    initial, final = syllable.initial, syllable.final
    return not initial.heard and final.heard in FILLER_FINALS and not final.ok


def _cannot_go_on(last: SyllableResult) -> bool:
    """Whether a lull after this syllable is the end. A fall may be half a third tone, or a vowel cut by creak."""
    if last.tone.heard == 3 and last.tone.shape != "3":  # Its rise may be still to come.
        return False
    return last.final.score >= CLEAR_SCORE and (last.tone.heard in (1, 2) or last.tone.score >= CLEAR_SCORE)


def _fair(assessment: Assessment, extent: Extent, prompt: Prompt) -> Assessment:
    """When no more is coming: a filler or half a prompt is asked for again, and is no failure."""
    texts = asset_table("practice")["again"]
    if assessment.status == "retry" or assessment.ok:
        return assessment
    said = [s for s, result in zip(prompt.syllables, assessment.syllables, strict=True) if result.said]
    if extent == Extent.NONE or (extent == Extent.DOUBTFUL and len(said) < len(prompt.syllables)):
        return Assessment(assessment.say, "retry", texts["other_speech"], reason="other_speech")
    if extent == Extent.START and (
        not assessment.syllables[-1].said or len(prompt.syllables) < SENTENCE_SYLLABLES
    ):
        heard = Prompt("", tuple(said)).marked()
        return Assessment(
            assessment.say, "retry", texts["unfinished"].format(heard=heard), reason="unfinished"
        )
    return assessment
