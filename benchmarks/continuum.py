"""Native p, t and k shortened in 5 ms steps: does the VOT follow, the score fall, and the verdict flip once?"""

import numpy as np

from testbed.continuum import continuum
from testbed.dev import as_take, limit, percent, print_table, sample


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
