"""Which of a prompt's right readings was used, and how its results are given for the prompt as it was written."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tutor.mandarin.prompt import Prompt, Syllable
from tutor.scoring.alignment.viterbi import best_path
from tutor.scoring.assessment import SyllableResult
from tutor.scoring.evidence.features import RHOTIC
from tutor.scoring.evidence.network import Posteriors
from tutor.scoring.evidence.segments import Segment

Choice = tuple[int, int, tuple[Syllable, ...]]
"""The start and end of some syllables of the prompt, and what they were read as."""


def choose_variants(
    posteriors: Posteriors, prompt: Prompt, segments: Sequence[Segment | None]
) -> list[Choice]:
    """In order. Each stretch is aligned again with every reading, together with a syllable on each side."""
    readings, choices = defaultdict(list), []
    for variant in prompt.variants:
        readings[variant.start, variant.end].append(variant.syllables)
    for (start, end), others in sorted(readings.items()):
        low, high = max(start - 1, 0), min(end + 1, len(segments))
        first = next((each.end for each in reversed(segments[max(low - 20, 0) : low]) if each), 0)
        last = next((each.start for each in segments[high:] if each), len(posteriors))
        if not any(segments[low:high]):
            continue
        written, stretch = prompt.syllables[start:end], posteriors[first:last]
        fits = {
            reading: _fit(stretch, (*prompt.syllables[low:start], *reading, *prompt.syllables[end:high]))
            for reading in (written, *others)
        }
        best = max(fits, key=fits.__getitem__)
        # Readings that differ in their tones alone fit equally, and any of those tones is right.
        alike = [
            each for each in fits if [(s.base, s.erhua) for s in each] == [(s.base, s.erhua) for s in best]
        ]
        tones = [
            {tone for s in column for tone in (s.spoken_tone, *s.other_tones)}
            for column in zip(*alike, strict=True)
        ]
        read = tuple(
            replace(syllable, other_tones=tuple(sorted(right - {syllable.spoken_tone})))
            for syllable, right in zip(best, tones, strict=True)
        )
        if best != written or len(alike) > 1:
            choices.append((start, end, read))
    return choices


def _fit(posteriors: Posteriors, syllables: Sequence[Syllable]) -> float:
    score, segments = best_path(posteriors, syllables, [])
    for syllable, segment in zip(syllables, segments, strict=True):
        if segment and syllable.erhua:  # The alignment alone cannot tell whether the r is there.
            score += 5 * float(
                posteriors.marks[(segment.middle + segment.end) // 2 : segment.end, RHOTIC].mean() + 1
            )
    return score


def as_read(prompt: Prompt, choices: Sequence[Choice]) -> Prompt:
    syllables = list(prompt.syllables)
    for start, end, read in reversed(choices):
        syllables[start:end] = read
    return replace(prompt, syllables=tuple(syllables), variants=())


def as_written(
    results: Sequence[SyllableResult], prompt: Prompt, choices: Sequence[Choice]
) -> list[SyllableResult]:
    """One result for each syllable of the prompt. Where several were said for one, it gets the weakest."""
    found = list(results)
    for start, end, read in choices:
        own, written, shared = found[start : start + len(read)], prompt.syllables[start:end], []
        for place, syllable in enumerate(written):
            first = place * len(own) // len(written)
            group = own[first : max((place + 1) * len(own) // len(written), first + 1)]
            spoken = " ".join(each.pinyin for each in group)
            weakest = min(group, key=lambda each: each.score)
            shared.append(
                replace(weakest, pinyin=syllable.pinyin, read_as=spoken * (spoken != syllable.pinyin))
            )
        found[start : start + len(read)] = shared
    return found


def written_index(index: int, choices: Sequence[Choice]) -> int:
    """The place in the prompt of a syllable of the reading."""
    for start, end, read in choices:
        if index < start + len(read):
            return min(index, max(end - 1, 0)) if index >= start else index
        index += end - start - len(read)
    return index
