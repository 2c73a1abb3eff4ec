"""Goodness of pronunciation (Witt and Young 2000) for phones and boundaries, as Yuan and Liberman use it.

Each is the mean log ratio, over its aligned frames, of its own posterior to that of the best path through a
free loop of all phones. A boundary is one frame, and is named by the two phones that it joins.
"""

from typing import NamedTuple

import numpy as np

from tutor.acoustics.sound import Floats
from tutor.mandarin.prompt import Syllable
from tutor.mandarin.syllables import INITIALS
from tutor.scoring.alignment.targets import right_finals
from tutor.scoring.evidence.features import ACROSS, FINAL, INITIAL, SILENCE, WITHIN
from tutor.scoring.evidence.network import Posteriors
from tutor.scoring.evidence.segments import Segment


class Goodness(NamedTuple):
    initial: float
    final: float
    within: float | None
    across: float | None


def goodness(
    posteriors: Posteriors, syllable: Syllable, segment: Segment, previous: Syllable | None, since: int
) -> Goodness:
    """`previous` is the syllable that runs into this one, if any, and `since` the frame where that ends."""
    start, middle, end = segment
    part, initials, finals = (
        values[start:end] for values in (posteriors.part, posteriors.initial, posteriors.final)
    )
    initial, final = (
        initials[:, INITIALS.index(syllable.initial)],
        finals[:, right_finals(syllable)].max(axis=1),
    )
    best_initial, best_final = initials.max(axis=1), finals.max(axis=1)
    free = np.maximum(
        part[:, SILENCE], np.maximum(part[:, INITIAL] + best_initial, part[:, FINAL] + best_final)
    )
    split = middle - start
    initial_fit, final_fit = initial - best_initial, final - best_final
    within = across = None
    if syllable.initial:
        within = _boundary(
            posteriors.boundary[middle, WITHIN], initial_fit[max(split - 1, 0)], final_fit[split]
        )
    if previous:
        last: Floats = posteriors.final[since - 1]
        first_fit = initial_fit[0] if syllable.initial else final_fit[split]
        across = _boundary(
            posteriors.boundary[start, ACROSS],
            float(last[right_finals(previous)].max() - last.max()),
            first_fit,
        )
    of_initial = (
        (part[:, INITIAL] + initial - free)[:split] if split and syllable.initial else initial_fit[:3]
    )
    return Goodness(_mean(of_initial), _mean((part[:, FINAL] + final - free)[split:]), within, across)


def _mean(ratios: Floats) -> float:
    return round(float(ratios.sum()) / len(ratios), 3)


def _boundary(odds: float, fit_before: float, fit_after: float) -> float:
    return round(min(float(odds), 0.0) / 2 + float(fit_before + fit_after) / 2, 3)
