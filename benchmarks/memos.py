"""How many items of a 30-word list are found in a phone's voice memo, and whether they keep their verdicts."""

import tempfile
from pathlib import Path

from testbed.dev import limit, percent, print_table
from testbed.memos import make_memo, trial, voices


def main() -> None:
    rows, count, all_found, all_agreed = [], limit(__doc__, 5), [], []
    with tempfile.TemporaryDirectory() as folder:
        for number, (name, own) in enumerate(voices().items()):
            memos = (make_memo(own, 100 * number + seed) for seed in range(count))
            trials = [trial(memo, Path(folder, f"{name} {i}.m4a")) for i, memo in enumerate(memos)]
            found, agreed = ([each for one in trials for each in one[part]] for part in (0, 1))
            rows.append([name, len(found), percent(found), percent(agreed), sum(one[2] for one in trials)])
            all_found += found
            all_agreed += agreed
    rows.append(["All", len(all_found), percent(all_found), percent(all_agreed), sum(row[4] for row in rows)])
    print_table(["Voice", "Items said", "Found (%)", "Same verdict (%)", "Found but never said"], rows)


if __name__ == "__main__":
    main()
