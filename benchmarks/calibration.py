"""Is a score the chance that the part was right? Dev syllables are asked as themselves and as near misses."""

import random
from collections import defaultdict

from testbed.dev import as_take, limit, percent, print_table, sample
from tutor import analyze
from tutor.acoustics.sound import RATE
from tutor.mandarin.syllables import SYLLABLES, TWINS, spell

BANDS = ((0, 9), (10, 49), (50, 89), (90, 100))
RIGHT_TAKES = 4
"""For each wrong one. The margins favour the speaker, which suits one who is mostly right."""
PLACES = ("b d g", "p t k", "z zh j", "c ch q", "s sh x", "m n l")


def near_misses(base: str, tone: str) -> dict[str, list[str]]:
    initial, final = SYLLABLES[base]
    initials = [
        TWINS.get(initial),
        *(other for group in PLACES if initial in group.split() for other in group.split()),
    ]
    bases = {
        "initial": [spell(other, final) for other in initials if other and other != initial],
        "final": [base[:-1] if base.endswith("ng") else base + "g"],
    }
    misses = {
        part: [other + tone for other in others if other in SYLLABLES] for part, others in bases.items()
    }
    return misses | {"tone": [base + other for other in "1234" if other != tone]}


def main() -> None:
    rng, found = random.Random(0), defaultdict(list)
    for clip in sample("syllables", limit(__doc__, 2000)):
        take, say = as_take(clip.load()), clip.row["pinyin"]
        own = analyze(take, RATE, say).syllables
        for part, misses in near_misses(say[:-1], say[-1]).items():
            if own and misses:
                found[part] += [(getattr(own[0], part).score, True)]
                found[part] += [
                    (getattr(analyze(take, RATE, rng.choice(misses)).syllables[0], part).score, False)
                ]
    rows = []
    for part, trials in found.items():
        bands = [[right for score, right in trials if low <= score <= high] for low, high in BANDS]
        weighted = [band + [True] * (RIGHT_TAKES - 1) * sum(band) for band in bands]
        cells = (f"{percent(a)} ({percent(b)}) of {len(b)}" for a, b in zip(weighted, bands, strict=True))
        rows.append([part, *cells])
    print_table(["Really right (%)", *(f"Scored {low} to {high}" for low, high in BANDS)], rows)


if __name__ == "__main__":
    main()
