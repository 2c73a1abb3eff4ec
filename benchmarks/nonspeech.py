"""How often is a sound with no tone to judge asked again? The dev noises at other speeds, and made whispers."""

import numpy as np
import soxr

from testbed.dev import as_take, limit, percent, print_table, sample
from training.edits.surroundings import whispered
from tutor import analyze
from tutor.acoustics.sound import RATE, Floats
from tutor.mandarin.syllables import SYLLABLES


def excerpt(sound: Floats, rng: np.random.Generator) -> Floats:
    """A second around one of its loud moments, up to a quarter slower or quicker."""
    loud = rng.choice(np.flatnonzero(np.abs(sound) > 0.3 * np.abs(sound).max()))
    return soxr.resample(sound[max(0, loud - RATE // 4) :][:RATE], np.exp(rng.uniform(-0.25, 0.2)), 1)


def main() -> None:
    count, rng = limit(__doc__, 300), np.random.default_rng(1)
    noises = [clip.load() for clip in sample("noise", count)]
    prompts = (rng.choice(sorted(SYLLABLES)) + str(rng.integers(1, 5)) for _ in range(count))
    takes = {
        "Noises": [(excerpt(noises[i % len(noises)], rng), say) for i, say in enumerate(prompts)],
        "Whispers": [
            (whispered(as_take(c.load()), rng), c.row["pinyin"]) for c in sample("syllables", count)
        ],
    }
    rows = []
    for name, found in takes.items():
        results = [analyze(sound, RATE, say) for sound, say in found]
        asked, refused = [r.status == "retry" for r in results], [not r.ok for r in results]
        rows.append([name, percent(asked), percent(refused), len(results)])
    print_table(["Sound", "Asked again", "Not passed", "Takes"], rows)


if __name__ == "__main__":
    main()
