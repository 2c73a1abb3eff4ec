"""`analyze`: the one path from a recording and a prompt to an assessment."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np
from numpy.typing import ArrayLike

from tutor.acoustics.pitch import MAX_F0_HZ, MIN_F0_HZ
from tutor.acoustics.resynthesis import hum
from tutor.acoustics.sound import RATE
from tutor.errors import TutorError
from tutor.mandarin.parse import parse
from tutor.mandarin.prompt import Prompt
from tutor.scoring.alignment.reading import reading_events
from tutor.scoring.alignment.variants import as_read, as_written, choose_variants, written_index
from tutor.scoring.alignment.viterbi import align
from tutor.scoring.assessment import PASS_SCORE, Assessment
from tutor.scoring.evidence.classifier import classify
from tutor.scoring.evidence.segments import Segment
from tutor.scoring.evidence.speech import Speech, listen
from tutor.scoring.evidence.syllables import Evidence, measure
from tutor.scoring.settings import Speaker
from tutor.scoring.verdict.attempt import attempt_features
from tutor.scoring.verdict.feedback import retry_text, summary, what_was_heard
from tutor.scoring.verdict.fitness import has_pitch, why_unfit
from tutor.scoring.verdict.habits import find_habits
from tutor.scoring.verdict.judging import Judge
from tutor.scoring.verdict.weights import shipped
from tutor.scoring.verdict.whole import allowed_slips, is_word, take_score


def analyze(
    samples: ArrayLike,
    rate: float,
    say: str | Prompt,
    *,
    speaker: Speaker = Speaker(),  # noqa: B008
    progress: Callable[[float], object] | None = None,
) -> Assessment:
    """Judge a recording, of shape (frames,) or (frames, channels), against a syllable, a word or a passage.

    `progress` is given the fraction done during a long take, and may raise to cancel. Raises `TutorError` for a
    prompt or samples that cannot be read. A wrong pronunciation, or a take that must be made again, is a result.
    """
    prompt = parse(say) if isinstance(say, str) else say
    return assess(listen(samples, rate, progress and (lambda done: progress(0.8 * done))), prompt, speaker)


def assess(speech: Speech | None, prompt: Prompt, speaker: Speaker) -> Assessment:
    """The second half of `analyze`. One recording's `Speech` can be held against several prompts."""
    mid_f0_hz, calibration = speaker.mid_f0_hz, shipped()
    if mid_f0_hz is not None and not (
        math.isfinite(mid_f0_hz) and MIN_F0_HZ / 2 <= mid_f0_hz <= 2 * MAX_F0_HZ
    ):
        raise TutorError(f"The middle of a voice cannot be {mid_f0_hz:g} Hz; it is usually from 80 to 400.")

    def retry(reason: str, text: str) -> Assessment:
        return Assessment(prompt.text, "retry", text, reason=reason, mid_f0_hz=mid_f0_hz)

    if speech is None:
        return retry("no_speech", retry_text("silence"))
    if reason := why_unfit(speech, calibration):
        return retry(reason, retry_text(reason))

    segments = align(speech, prompt.syllables)
    choices = choose_variants(speech.posteriors, prompt, segments)
    read = as_read(prompt, choices)
    segments = align(speech, read.syllables) if choices else segments
    if (
        not any(segments)
        or calibration.odds("attempt", attempt_features(speech, read.syllables, segments)) < 0
    ):
        return retry("other_speech", what_was_heard([sounds for _, sounds in speech.heard], prompt))
    if (
        len(speech.heard) > 3 * len(read.syllables) + 2
    ):  # Among enough other speech, any syllable would be found.
        return retry("too_much", retry_text("too_much"))

    evidence = evidence_on(speech, segments, mid_f0_hz)
    results = as_written(list(Judge(speech, read, speaker, calibration).results(evidence)), prompt, choices)
    # Creak can be a right third or fourth tone, but with no pitch to go by no tone is called wrong.
    if any(result.said and not result.tone.ok for result in results) and not has_pitch(speech):
        return retry("no_speech", retry_text("no_pitch"))
    events = tuple(
        replace(event, index=written_index(event.index, choices))
        for event in reading_events(speech.recording, read.syllables, segments, speech.heard)
    )
    habits = () if is_word(prompt) else find_habits(results, calibration.slips)
    running = fmean(each.running for each in evidence if each)
    allowed = 0 if is_word(prompt) else allowed_slips(len(results), running, calibration)
    score = take_score(results, allowed, barred=bool(habits) or not results[-1].said)
    ok = score >= PASS_SCORE
    text = summary(prompt, results, habits, ok=ok)
    return Assessment(prompt.text, "scored", text, ok, score, tuple(results), events, None, mid_f0_hz, habits)


def evidence_on(
    speech: Speech, segments: Sequence[Segment | None], mid_f0_hz: float | None
) -> list[Evidence | None]:
    measured = measure(speech, [segment for segment in segments if segment], mid_f0_hz)
    return [segment and next(measured) for segment in segments]


def warm_up() -> None:
    """Load the models and run them once, so that the first take is as quick as the rest."""
    if speech := listen(hum(np.linspace(220, 120, 30)), RATE):
        classify(speech.recording.samples, 8, 12, 16)
        judge = Judge(speech, parse("pa4"), Speaker(), shipped())
        list(judge.results(evidence_on(speech, [Segment(8, 12, 30)], None)))
