"""Does a word that the network knows hide a mistake in it? Real words and sentences get one wrong tone or puff.

The acceptance check changes the prompt, which a model that guesses the word would also pass. Here the sound is
changed and the prompt is kept, as with a learner. Praat redraws the pitch.
"""

import random
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from testbed.continuum import shortened
from testbed.dev import as_take, limit, percent, print_table, sample
from testbed.edits import CONTOURS, with_tone
from tutor import analyze
from tutor.acoustics.sound import RATE, Floats

CUT_MS = 15


def trials(take: Floats, say: str) -> Iterator[tuple[str, bool]]:
    """Only syllables that pass as they are get changed."""
    rng = random.Random(say)  # So that a change in one clip leaves the others' trials alone.

    def passes(sound: Floats, index: int, part: str) -> bool | None:
        after = analyze(sound, RATE, say).syllables
        return getattr(after[index], part).ok if after else None

    right = [(i, s) for i, s in enumerate(analyze(take, RATE, say).syllables) if s.ok and s.tone.f0_hz]
    toned = [(i, s) for i, s in right if s.tone.expected in CONTOURS and s.pinyin[:-1] not in ("yi", "bu")]
    for index, syllable in rng.sample(toned, min(6, len(toned))):
        mid_hz, own = np.exp(np.mean([np.log(s.tone.f0_hz) for _, s in right])), syllable.tone.expected
        other = rng.choice([tone for tone in CONTOURS if tone != own])
        yield (
            "Own tone redrawn, passed",
            passes(with_tone(take, syllable, own, mid_hz), index, "tone") is True,
        )
        yield "Other tone, caught", passes(with_tone(take, syllable, other, mid_hz), index, "tone") is False
    for index, syllable in right:
        if syllable.initial.expected in ("p", "t", "k") and (syllable.initial.vot_ms or 0) > 3 * CUT_MS:
            cut = shortened(take, syllable.initial, CUT_MS)
            yield "Puff cut to 15 ms, caught", passes(cut, index, "initial") is False


def main() -> None:
    count, rows = limit(__doc__, 137), defaultdict(list)
    for folder in ("words", "sentences"):
        outcomes = defaultdict(list)
        for clip in sample(folder, count):
            for name, outcome in trials(as_take(clip.load()), clip.row["pinyin"]):
                outcomes[name].append(outcome)
        for name, found in outcomes.items():
            rows[name].append(f"{percent(found)} of {len(found)}")
    print_table(["Change (%)", "Words", "Sentences"], ([name, *cells] for name, cells in rows.items()))


if __name__ == "__main__":
    main()
