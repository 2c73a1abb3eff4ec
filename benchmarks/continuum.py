"""Native p, t and k shortened in 5 ms steps: does the VOT follow, the score fall, and the verdict flip once?"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from benchmarks.dev import as_take, limit, percent, print_table, sample
from training.vot_marks import MS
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


def main() -> None:
    rows = []
    for initial in "ptk":
        made = (
            continuum(as_take(c.load()), c.row["pinyin"])
            for c in sample("syllables", limit(__doc__, 200), initial)
        )
        found = [each for each in made if each]
        flips = [each.flips_ms for each in found]
        rows.append(
            [
                initial,
                len(found),
                percent([each.worst_error_ms <= 10 for each in found]),
                percent([each.falls_steadily for each in found]),
                percent([len(at) == 1 and 25 <= at[0] <= 55 for at in flips]),
                f"{np.median([at[0] for at in flips if at]):.0f}",
            ]
        )
    header = ["Stop", "Clips", "Every VOT within 10 ms", "Score falls steadily", "One flip, at 25 to 55 ms"]
    print_table([*header, "Median flip (ms)"], rows)


if __name__ == "__main__":
    main()
