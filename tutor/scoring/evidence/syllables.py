"""The evidence on each syllable. It is measured from the sound alone, and knows nothing of what was asked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tutor.acoustics.sound import Floats
from tutor.scoring.evidence.contour import voiced_line
from tutor.scoring.evidence.features import FOREIGN_FINAL, FOREIGN_INITIAL, RHOTIC
from tutor.scoring.evidence.segments import INITIAL_REACH_FRAMES, Segment, Sounds, running, sounds
from tutor.scoring.evidence.speech import Speech
from tutor.scoring.evidence.tone_gmms import NEIGHBOURS, Spans, tone_evidence
from tutor.scoring.evidence.voiced import voiced_parts
from tutor.scoring.evidence.vot import Release, find_release


@dataclass(frozen=True)
class Evidence:
    segment: Segment
    sounds: Sounds
    """The main network's log posteriors."""
    foreign_initial: float
    foreign_final: float
    rhotic: float
    """Log odds: that each is a sound that Mandarin lacks, and that the final ends in r."""
    release: Release
    gmms: Floats
    """The tone GMMs' log posteriors of the five tones. What is missing from their sum is no tone at all."""
    line_hz: Floats
    """The pitch at even steps through the final; NaN where it is hidden."""
    clarity: float
    """The share of the final's frames whose pitch can be trusted."""
    height: float | None
    """Semitones from the middle of the voice, where that is known and the phrase is a word at most."""
    spread: float | None
    """How far the pitch moves within a syllable, in semitones: the mean over it and those that it runs on with."""
    inside: bool
    """Whether it follows another syllable with no pause."""
    goes_on: bool
    """Whether another follows it so."""
    running: float
    """From 0 for a syllable or a word said with care, to 1 in a sentence at a native's pace."""
    noise_db: float


def measure(speech: Speech, segments: Sequence[Segment], mid_f0_hz: float | None) -> Iterator[Evidence]:
    """For each of these syllables, in order. Whatever else was said counts as their context."""
    posteriors, claimed = speech.posteriors, np.zeros(len(speech.posteriors), bool)
    for segment in segments:
        claimed[segment.start : segment.end] = True
    others = [each for each, _ in speech.heard if not claimed[each.middle : each.end].any()]
    spoken, wanted, known = (
        sorted([*segments, *others], key=lambda each: each.middle),
        set(segments),
        dict(speech.heard),
    )
    spans = Spans.from_frames(*np.array(spoken).T)
    tones = tone_evidence(posteriors.pitch, posteriors.power, spans, mid_f0_hz)
    gmms = tones.combined - np.logaddexp(0, tones.shapeless)[:, None]
    voiced = voiced_parts(posteriors.pitch, posteriors.power, spans.final_start, spans.end)
    paces, phrases, joined = running(spoken), spans.phrases, [*spans.joined.tolist(), False]
    spreads = [_spread(voiced.semitones[middle:end][voiced.clear[middle:end]]) for _, middle, end in spoken]
    for index, segment in enumerate(spoken):
        if segment not in wanted:
            continue
        start, middle, end = segment
        heard = known.get(segment) or sounds(posteriors, segment)
        line_hz = voiced_line(voiced, posteriors.power, middle, end)
        tracked = line_hz[np.isfinite(line_hz)]
        first = max(index - NEIGHBOURS, int(phrases.searchsorted(phrases[index])))
        last = min(index + NEIGHBOURS, int(phrases.searchsorted(phrases[index], "right")) - 1)
        moving = [each for each in spreads[first : last + 1] if each is not None]
        ranged = mid_f0_hz and tones.ranged[index] and len(tracked)
        marks = posteriors.marks
        yield Evidence(
            segment,
            heard,
            float(marks[start : middle + INITIAL_REACH_FRAMES, FOREIGN_INITIAL].mean()),
            float(marks[(2 * middle + end) // 3 : end, FOREIGN_FINAL].mean()),
            float(marks[(middle + end) // 2 : end, RHOTIC].mean()),
            find_release(speech, segment, heard, spoken[index - 1].end if index else 0),
            gmms[index],
            line_hz,
            float(voiced.clear[middle:end].mean()),
            float(12 * np.log2(np.sort(tracked)[len(tracked) // 2] / mid_f0_hz))
            if mid_f0_hz and ranged
            else None,
            sum(moving) / len(moving) if moving else None,
            joined[index],
            joined[index + 1],
            float(paces[index]),
            speech.noise_db,
        )


def _spread(semitones: Floats) -> float | None:
    """The range of the middle two thirds. It is capped, so that one lively syllable cannot hide a monotone."""
    ordered, edge = np.sort(semitones), len(semitones) // 6
    return min(float(ordered[-1 - edge] - ordered[edge]), 3.0) if len(ordered) > 3 else None
