"""Scores from 0 to 100. From 50 up they say how sure a pass is, and below it how near a miss came."""

import math
from typing import NamedTuple

from tutor.mandarin.syllables import ASPIRATED, TWINS
from tutor.scoring.assessment import PASS_SCORE
from tutor.scoring.norms import CROSSOVER_MS

HALF_ODDS, HALF_MS = 4.0, 25.0
"""A miss by these log odds, or by this much VOT, has half the score of one that all but passed."""
ACCENT_NEARNESS = 0.7
"""The least for pre-voicing. Listeners hear it as an accent, where a missing puff makes another word."""


class Verdict[Sound: (str, int)](NamedTuple):
    """On one part of a syllable."""

    heard: Sound
    odds: float
    """The log odds that it is right; it passes from 0."""
    nearness: float
    """Of a miss, from 0 to 1."""
    codes: tuple[str, ...]

    @property
    def ok(self) -> bool:
        return self.odds >= 0

    @property
    def score(self) -> int:
        if self.ok:
            return round(PASS_SCORE + (100 - PASS_SCORE) * math.tanh(self.odds / 2))
        return round((PASS_SCORE - 1) * self.nearness)


def nearness_by_odds(odds: float) -> float:
    return 1 / (1 + max(-odds, 0) / HALF_ODDS)


def nearness_by_vot(expected: str, vot_ms: float) -> float:
    """For a stop with the wrong aspiration, or an unaspirated consonant that is pre-voiced."""
    if expected not in ASPIRATED and vot_ms < 0:
        return ACCENT_NEARNESS + (1 - ACCENT_NEARNESS) / (1 - vot_ms / (2 * HALF_MS))
    if expected in ASPIRATED:
        return 1 / (1 + max(CROSSOVER_MS[expected] - vot_ms, 0) / HALF_MS)
    return 1 / (1 + max(vot_ms - CROSSOVER_MS.get(TWINS[expected], 0), 0) / HALF_MS)
