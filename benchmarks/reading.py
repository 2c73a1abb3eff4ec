"""Readers' slips, made by cutting and repeating dev sentences: is each reported, and its neighbours spared?"""

import random
from collections import defaultdict

from testbed.dev import as_take, limit, percent, print_table, sample
from testbed.edits import slips
from tutor import analyze
from tutor.acoustics.sound import RATE


def main() -> None:
    rng, reported, spared, other_word = random.Random(0), defaultdict(list), defaultdict(list), None
    for clip in sample("sentences", limit(__doc__, 135)):
        take, say = as_take(clip.load()), clip.row["pinyin"]
        whole = analyze(take, RATE, say)
        reported["None"].append(whole.status == "scored" and all(e.kind == "paused" for e in whole.events))
        if len(whole.syllables) < 10 or not reported["None"][-1]:
            continue
        edges = [round(result.start_s * RATE) for result in whole.syllables]
        at = rng.randrange(4, len(edges) - 4)
        for name, (kind, sound) in (
            slips(take, edges, at, other_word).items() if other_word is not None else ()
        ):
            after = analyze(sound, RATE, say)
            reported[name].append(
                any(e.kind == kind and (kind == "restarted" or abs(e.index - at) <= 2) for e in after.events)
            )
            others = [i for i, result in enumerate(whole.syllables) if result.ok and (i < at or i > at + 1)]
            spared[name] += [
                bool(after.syllables) and after.syllables[i].ok for i in others if i < at or kind != "stopped"
            ]
        other_word = take[edges[1] : edges[3]]
    rows = ([name, percent(found), percent(spared[name]), len(found)] for name, found in reported.items())
    print_table(["Slip", "Reported as such", "Other right syllables still pass", "Sentences"], rows)


if __name__ == "__main__":
    main()
