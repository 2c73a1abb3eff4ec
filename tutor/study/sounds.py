"""The sounds that the course teaches and keeps count of. Histories store their keys, so those never change.

| Key | The sound |
|---|---|
| `initial p`, `final ang` | An initial or a final, wherever it stands |
| `inner p` | An aspirated initial after another syllable |
| `tone 3` | A tone, in a syllable said alone |
| `pair 3-1` | The two dictionary tones of a two-syllable word; 5 is neutral |
| `change third`, `change bu`, `change yi` | A tone that another has replaced |
| `erhua` | A final that ends in r |
| `whole 3`, `whole sentence` | Three syllables, or more, judged as one |
"""

from collections.abc import Iterable, Sequence

from tutor.mandarin.prompt import Prompt
from tutor.mandarin.syllables import ASPIRATED, NEUTRAL, printed_final

Spoken = tuple[str, str, str, int]
"""A syllable's numbered pinyin, its initial and final, and the tone to be spoken."""

_NAMES = {
    "final ii": "i (zi)",
    "final iii": "i (zhi)",
    "change third": "3 + 3",
    "change bu": "bù → bú",
    "change yi": "yī → yí, yì",
    "whole 3": "three syllables",
    "whole sentence": "sentences",
    "erhua": "erhua",
}


def sounds_by_syllable(syllables: Sequence[Spoken]) -> list[list[str]]:
    """A pair or a whole is listed with its last syllable."""
    found = []
    for index, (pinyin, initial, final, spoken_tone) in enumerate(syllables):
        base, tone = pinyin[:-1], int(pinyin[-1])
        sounds = ["erhua" if base.endswith("r") and base != "er" else f"final {final}"]
        if initial:
            sounds.append(f"initial {initial}")
        if index and initial in ASPIRATED:
            sounds.append(f"inner {initial}")
        if spoken_tone not in (tone, NEUTRAL) and (tone == 3 or base in ("bu", "yi")):
            sounds.append(f"change {'third' if tone == 3 else base}")
        found.append(sounds)
    tones = [pinyin[-1] for pinyin, *_ in syllables]
    if len(tones) == 1:
        found[-1].append(f"tone {tones[0]}")
    elif len(tones) == 2:
        found[-1].append(f"pair {tones[0]}-{tones[1]}")
    elif tones:
        found[-1].append("whole 3" if len(tones) == 3 else "whole sentence")
    return found


def sounds_in(prompt: Prompt) -> list[list[str]]:
    """For each of its syllables."""
    return sounds_by_syllable([(s.pinyin, s.initial, s.final, s.spoken_tone) for s in prompt.syllables])


def name_of(sound: str) -> str:
    """As a learner reads it: "p", "üan", "tone 3", "3 + neutral"."""
    kind, _, value = sound.partition(" ")
    if sound in _NAMES:
        return _NAMES[sound]
    if kind == "final":
        return printed_final(value)
    if kind == "pair":
        return " + ".join(value.replace(str(NEUTRAL), "neutral").split("-"))
    if kind == "tone":
        return "the neutral tone" if value == str(NEUTRAL) else sound
    return f"{value} in a word" if kind == "inner" else value


def listed(names: Iterable[str]) -> str:
    """Such as "b, d and g"."""
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
