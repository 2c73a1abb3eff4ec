"""Each dev syllable asked with every other initial that its final can take: which wrong ones pass?"""

from collections import defaultdict

import numpy as np

from testbed.dev import as_take, limit, percent, print_table, sample
from tutor.acoustics.sound import RATE
from tutor.mandarin.parse import parse
from tutor.mandarin.syllables import SYLLABLES
from tutor.scoring.analysis import assess
from tutor.scoring.evidence.speech import listen
from tutor.scoring.settings import Speaker

WORST, LEAST_TRIALS = 6, 30


def main() -> None:
    passed = defaultdict(list)
    for clip in sample("syllables", limit(__doc__, 2000)):
        speech, base, tone = (
            listen(as_take(clip.load()), RATE),
            clip.row["pinyin"][:-1],
            clip.row["pinyin"][-1],
        )
        said, final = SYLLABLES[base]
        for other, (asked, its_final) in SYLLABLES.items():
            if its_final == final and asked != said:
                passed[said, asked].append(assess(speech, parse(other + tone), Speaker()).ok)
    trials = np.concatenate(list(passed.values()))
    print(f"{percent(trials)}% of {len(trials)} wrong initials pass.\n")
    common = [(pair, each) for pair, each in passed.items() if len(each) >= LEAST_TRIALS]
    worst = sorted(common, key=lambda item: -np.mean(item[1]))[:WORST]
    rows = ([said or "none", asked or "none", percent(each), len(each)] for (said, asked), each in worst)
    print_table(["Said", "Asked", "Passed", "Trials"], rows)


if __name__ == "__main__":
    main()
