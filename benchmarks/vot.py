"""VOT in noise, echo and clicks: all 12 consonants against model-labelled marks on the clean dev syllables, and English
stops against people's marks. docs/accuracy.md says how the marks in vot_marks.tsv were made."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from testbed.dev import CORPUS, PAD, as_take, initial_of, limit, percent, print_table, sample
from testbed.vot import by_rule, labelled_marks, marked_syllables, spoiled
from training.data.vot_marks import Marks
from training.edits.surroundings import Surroundings
from tutor.acoustics.sound import RATE, Floats
from tutor.mandarin.syllables import STOPS, TWINS
from tutor.scoring.evidence.vot import first_vot

DRAWS = 10
"""Each clip is spoiled this many times, since a figure moves by two points from one draw to the next."""


def vots_ms(marked: list[tuple[Floats, Marks]]) -> dict[str, Floats]:
    """For each way of spoiling, the tutor's VOTs as (clips, draws); NaN where it finds none."""
    surroundings, rng, found = Surroundings.load(CORPUS, "dev"), np.random.default_rng(0), defaultdict(list)
    for take, marks in marked:
        found["clean"] += [first_vot(take, RATE).vot_ms] * DRAWS
        for _ in range(DRAWS):
            for name, sound in spoiled(take, min(marks), surroundings, rng).items():
                found[name].append(first_vot(sound, RATE).vot_ms)
    return {name: np.array(vots, float).reshape(-1, DRAWS) for name, vots in found.items()}


def off_ms(measured_ms: Floats, marks: Iterable[Marks | None]) -> Floats:
    return np.abs(measured_ms - [[each.vot_ms if each else np.nan] for each in marks])


def main() -> None:
    count, labelled = limit(__doc__, 2000), labelled_marks()
    syllables = marked_syllables(count)
    words = sample("vot", count)
    mandarin = [(as_take(clip.load()), marks) for clip, marks in syllables]
    english = [(as_take(clip.load()), Marks.from_row(clip.row, PAD)) for clip in words]
    stop = np.isin([initial_of(clip) for clip, _ in syllables], STOPS)
    ruled = [by_rule(take) for take, _ in mandarin]

    rows, in_english = [], vots_ms(english)
    for name, measured_ms in vots_ms(mandarin).items():
        error_ms = off_ms(measured_ms, (marks for _, marks in mandarin))
        close, by_people = error_ms <= 10, off_ms(in_english[name], (marks for _, marks in english)) <= 10
        shares = close, error_ms <= 5, close[stop], close[~stop], off_ms(measured_ms, ruled) <= 10, by_people
        rows.append([name, *map(percent, shares)])
    header = ["Within 10 ms", f"All {len(stop)}", "All, within 5 ms", "Stops", "Affricates"]
    print_table([*header, "By the rule alone", f"{len(english)} English stops"], rows)
    others = [c for c in sample("syllables", count) if initial_of(c) not in TWINS]
    timed = percent([first_vot(as_take(clip.load()), RATE).vot_ms is not None for clip in others])
    print(f"{timed}% of {len(others)} clean syllables with no stop or affricate are given a VOT.")
    both = [(labelled[clip.key], Marks.from_row(clip.row, PAD)) for clip in words if clip.key in labelled]
    agreed = percent([abs(ours.vot_ms - theirs.vot_ms) <= 10 for ours, theirs in both])
    print(f"The model-labelled marks are within 10 ms of people's on {agreed}% of {len(both)} English stops.")


if __name__ == "__main__":
    main()
