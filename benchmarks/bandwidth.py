"""What a headset's 4 kHz of bandwidth costs, on dev words and on two-syllable words cut from dev sentences."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from testbed.dev import as_take, limit, percent, print_table, sample, twin_of
from tutor import analyze
from tutor.acoustics.sound import RATE, Floats, resample
from tutor.mandarin.parse import parse
from tutor.mandarin.scripts import HANZI
from tutor.mandarin.syllables import NEUTRAL, SYLLABLES, TWINS

Word = tuple[Floats, list[str]]


def cut_words(count: int) -> Iterator[Word]:
    """Cut where the tutor's own alignment puts them. Readers' z, c, zh and ch are often merged, and left out."""
    for clip in sample("sentences", count):
        if not re.fullmatch(f"(?:{HANZI}|[，。、])+", clip.row["hanzi"]):
            continue
        samples, pinyin, syllables = (
            clip.load(),
            clip.row["pinyin"].split(),
            parse(clip.row["hanzi"]).syllables,
        )
        results = analyze(samples, RATE, clip.row["pinyin"]).syllables
        starts = [i for i, syllable in enumerate(syllables) if syllable.starts_word]
        for first, end in pairwise([*starts, len(syllables)]) if len(results) == len(syllables) else ():
            word = results[first:end]
            if len(word) == 2 and all(result.said and result.pinyin[0] not in "zc" for result in word):
                yield samples[int(word[0].start_s * RATE) : int(word[1].end_s * RATE)], pinyin[first:end]


def figures(words: list[Word], rate: int) -> dict[str, list[bool]]:
    rng, outcomes = random.Random(0), defaultdict(list)
    for samples, pinyin in words:
        take = resample(as_take(samples), RATE, rate)

        def verdict(
            index: int, syllable: str, part: str, take: Floats = take, pinyin: list[str] = pinyin
        ) -> bool | None:
            results = analyze(
                take, rate, " ".join([*pinyin[:index], syllable, *pinyin[index + 1 :]])
            ).syllables
            return getattr(results[index], part).ok if results else None

        for index, syllable in enumerate(parse(" ".join(pinyin)).syllables):
            if syllable.initial in TWINS:
                outcomes["Initial passed"].append(verdict(index, pinyin[index], "initial") is True)
                twin = twin_of(pinyin[index])
                if twin[:-1] in SYLLABLES:
                    outcomes["Aspiration caught"].append(verdict(index, twin, "initial") is False)
            if syllable.tone not in (3, NEUTRAL) and syllable.base not in ("yi", "bu"):
                outcomes["Tone passed"].append(verdict(index, pinyin[index], "tone") is True)
                wrong = syllable.base + rng.choice([t for t in "124" if t != str(syllable.tone)])
                outcomes["Tone caught"].append(verdict(index, wrong, "tone") is False)
    return outcomes


def main() -> None:
    count, names = limit(__doc__, 137), ["Initial passed", "Aspiration caught", "Tone passed", "Tone caught"]
    sets = {"Studio words": [(clip.load(), clip.row["pinyin"].split()) for clip in sample("words", count)]}
    sets["Words cut from sentences"] = list(cut_words(count))
    rows = []
    for name, words in sets.items():
        for rate in (RATE, 8000):
            outcomes = figures(words, rate)
            rows.append(
                [f"{name} ({len(words)})", f"{rate // 2000} kHz", *(percent(outcomes[n]) for n in names)]
            )
    print_table(["Words", "Bandwidth", *names], rows)


if __name__ == "__main__":
    main()
