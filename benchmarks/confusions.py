"""Each dev syllable asked with every other initial that its final can take: which wrong ones pass?"""

from collections import defaultdict

import numpy as np

from testbed.dev import as_take, limit, percent, print_table, sample
from tutor import analyze
from tutor.acoustics.sound import RATE
from tutor.mandarin.syllables import SYLLABLES

WORST, LEAST_TRIALS = 6, 30


def main() -> None:
    passed = defaultdict(list)
    for clip in sample("syllables", limit(__doc__, 2000)):
        take, base, tone = as_take(clip.load()), clip.row["pinyin"][:-1], clip.row["pinyin"][-1]
        said, final = SYLLABLES[base]
        for other, (asked, its_final) in SYLLABLES.items():
            if its_final == final and asked != said:
                passed[said, asked].append(analyze(take, RATE, other + tone).ok is True)
    trials = np.concatenate(list(passed.values()))
    print(f"{percent(trials)}% of {len(trials)} wrong initials pass.\n")
    common = [(pair, each) for pair, each in passed.items() if len(each) >= LEAST_TRIALS]
    worst = sorted(common, key=lambda item: -np.mean(item[1]))[:WORST]
    rows = ([said or "none", asked or "none", percent(each), len(each)] for (said, asked), each in worst)
    print_table(["Said", "Asked", "Passed", "Trials"], rows)


if __name__ == "__main__":
    main()
