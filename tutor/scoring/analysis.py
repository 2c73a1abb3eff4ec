"""`analyze`: the one path from a recording and a prompt to an assessment."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from tutor.acoustics.cochleagram import frame_power
from tutor.acoustics.pitch import Pitch, track_pitch
from tutor.acoustics.resynthesis import hum
from tutor.acoustics.sound import RATE
from tutor.mandarin.parse import parse
from tutor.mandarin.prompt import Prompt
from tutor.scoring.alignment.reading import reading_events
from tutor.scoring.alignment.viterbi import align
from tutor.scoring.assessment import Assessment
from tutor.scoring.evidence.network import listen
from tutor.scoring.evidence.recording import Recording
from tutor.scoring.evidence.segments import Segment, free_segments, sounds
from tutor.scoring.settings import Speaker
from tutor.scoring.verdict.feedback import retry_text, summary
from tutor.scoring.verdict.fitness import has_pitch, noise_db, why_unfit
from tutor.scoring.verdict.initials import without_prior
from tutor.scoring.verdict.judging import Judge
from tutor.scoring.verdict.situation import MAX_DRILL_SYLLABLES

MAX_FROM_RANGE_OCTAVES = 0.75
"""A take further than this from the middle of the known range is another voice, or another register."""
OWN_RANGE_SYLLABLES = 6
"""A text this long shows the range that it was read in."""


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
    take = Recording.from_samples(samples, rate)
    if len(take.samples) == 0:
        return Assessment(prompt.text, "retry", retry_text("silence"), reason="no_speech")
    pitch = track_pitch(take.samples)
    given_hz = speaker.mid_f0_hz
    speaker = replace(speaker, mid_f0_hz=_middle_of_range(take, pitch, prompt, speaker))
    posteriors = listen(
        take.samples, pitch, speaker.mid_f0_hz, progress and (lambda done: progress(0.85 * done))
    )
    if len(prompt.syllables) > MAX_DRILL_SYLLABLES:
        posteriors = replace(posteriors, initial=without_prior(posteriors.initial))
    heard = [(segment, sounds(posteriors, segment)) for segment in free_segments(posteriors)]
    noise = noise_db(take, posteriors)
    if reason := why_unfit(take, posteriors, heard, noise, len(prompt.syllables)):
        return Assessment(prompt.text, "retry", retry_text(reason), reason=reason)
    segments = align(posteriors, prompt.syllables, heard)
    results = tuple(Judge(take, posteriors, prompt, speaker, noise).results(segments))
    # Creak can be a right third or fourth tone, but with no pitch to go by no tone is called wrong.
    if not all(result.tone.ok for result in results) and not any(has_pitch(posteriors, s) for s, _ in heard):
        return Assessment(prompt.text, "retry", retry_text("no_pitch"), reason="no_speech")
    ok = all(result.ok for result in results)
    # One wrong part fails a drill. A passage is the sum of its syllables.
    scores = [result.score for result in results]
    score = min(scores) if len(scores) <= MAX_DRILL_SYLLABLES else round(sum(scores) / len(scores))
    events = tuple(reading_events(take, prompt.syllables, segments, heard))
    return Assessment(
        prompt.text, "scored", summary(prompt, results), ok, score, results, events, mid_f0_hz=given_hz
    )


def warm_up() -> None:
    """Load the models and run them once, so that the first take is as quick as the rest."""
    take = Recording.from_samples(hum(np.linspace(220, 120, 30)), RATE)
    posteriors = listen(take.samples, track_pitch(take.samples), None)
    list(Judge(take, posteriors, parse("pa4"), Speaker(), 0).results([Segment(8, 12, 30)]))


def _middle_of_range(take: Recording, pitch: Pitch, prompt: Prompt, speaker: Speaker) -> float | None:
    own_range = len(prompt.syllables) >= OWN_RANGE_SYLLABLES
    if not (own_range or speaker.mid_f0_hz):
        return None
    octaves = np.log2(pitch.clear_f0_hz()[frame_power(take.samples) > 0.02])
    octaves = octaves[np.isfinite(octaves)]
    if own_range and len(octaves) > 10 * OWN_RANGE_SYLLABLES:
        middle = np.median(octaves)
        return float(2 ** octaves[np.abs(octaves - middle) <= MAX_FROM_RANGE_OCTAVES].mean())
    if speaker.mid_f0_hz and len(octaves):
        fits = abs(np.median(octaves) - np.log2(speaker.mid_f0_hz)) <= MAX_FROM_RANGE_OCTAVES
        return speaker.mid_f0_hz if fits else None
    return speaker.mid_f0_hz
