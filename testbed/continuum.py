"""A native stop, shortened in 5 ms steps and judged at each."""

from itertools import pairwise
from typing import NamedTuple

from training.data.vot_marks import MS
from tutor import analyze
from tutor.acoustics.aspiration import splice
from tutor.acoustics.sound import RATE, Floats
from tutor.scoring.assessment import Initial

WOBBLE = 3
"""A score may rise by this much from one step to the next, and still be said to fall steadily."""


class Continuum(NamedTuple):
    lengths_ms: list[int]
    initials: list[Initial]

    @property
    def worst_error_ms(self) -> float:
        return max(abs((i.vot_ms or 0) - ms) for ms, i in zip(self.lengths_ms, self.initials, strict=True))

    @property
    def falls_steadily(self) -> bool:
        return all(after.score <= before.score + WOBBLE for before, after in pairwise(self.initials))

    @property
    def flips_ms(self) -> list[float]:
        steps = zip(self.lengths_ms, pairwise(self.initials), strict=False)
        return [ms - 2.5 for ms, (before, after) in steps if before.ok != after.ok]


def shortened(take: Floats, initial: Initial, vot_ms: int) -> Floats:
    """With the end of the aspiration cut out, all but its last 3 ms."""
    burst, voicing = round(initial.burst_s * RATE), round(initial.voicing_s * RATE)
    return splice(take, burst + (vot_ms - 3) * MS, voicing - 3 * MS)


def continuum(take: Floats, say: str) -> Continuum | None:
    """None unless the take passes with a VOT long enough to start from."""
    results = analyze(take, RATE, say).syllables
    if not results or not (whole := results[0].initial).ok or (whole.vot_ms or 0) < 75:
        return None
    lengths = list(range(75, 5, -5))
    judged = (analyze(shortened(take, whole, ms), RATE, say).syllables for ms in lengths)
    return Continuum(lengths, [each[0].initial if each else Initial("", "", False, 0) for each in judged])
