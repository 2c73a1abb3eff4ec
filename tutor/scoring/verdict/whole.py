"""The score of a whole take, which passes from 50."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from tutor.mandarin.prompt import Prompt
from tutor.scoring.assessment import PASS_SCORE, SyllableResult
from tutor.scoring.evidence.tone_gmms import MOST_IN_WORD
from tutor.scoring.probability import binomial
from tutor.scoring.verdict.weights import Calibration

NATIVES_PASSED = 0.98
"""A text is allowed as many slips as this share of natives' readings of it would be given."""


def is_word(prompt: Prompt) -> bool:
    """Whether every part must be right."""
    return len(prompt.syllables) <= MOST_IN_WORD or not any(each.starts_word for each in prompt.syllables[1:])


def allowed_slips(syllables: int, running: float, calibration: Calibration) -> int:
    rate = (1 - running) * calibration.slips["careful"] + running * calibration.slips["running"]
    return int(np.searchsorted(binomial(syllables, rate).cumsum(), NATIVES_PASSED))


def take_score(results: Sequence[SyllableResult], allowed: int, *, barred: bool) -> int:
    """`barred` fails it however few its slips: it shows a habit, or stops before the end."""
    slips, scores = sum(not result.ok for result in results), [result.score for result in results]
    if barred or slips > allowed:
        return int(fmean(min(score, PASS_SCORE - 1) for score in scores))
    if not allowed:
        return min(scores)
    # Each slip takes a share of what lies above the pass mark, so the score has no cliff at the last one allowed.
    return round(PASS_SCORE + max(fmean(scores) - PASS_SCORE, 0) * (1 - slips / (allowed + 1)))
