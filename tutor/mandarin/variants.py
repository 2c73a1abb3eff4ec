"""The other right readings of a prompt, with the tone changes that each brings to itself and its neighbours."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tutor.mandarin import sandhi
from tutor.mandarin.prompt import Syllable, Variant

_REACH = 3  # How many syllables away a tone change looks.


class Alternative(NamedTuple):
    """What else may be said for a span of syllables, before sandhi."""

    start: int
    end: int
    syllables: tuple[Syllable, ...]
    characters: str
    """The simplified character of each."""


def apply(
    syllables: Sequence[Syllable], characters: Sequence[str], alternatives: Sequence[Alternative]
) -> tuple[tuple[Syllable, ...], tuple[Variant, ...]]:
    """The syllables after sandhi, and the variants. An alternative with the same sounds adds to `other_tones`."""
    done = list(sandhi.apply(syllables, characters, in_words=True))
    variants: dict[tuple[int, int, tuple[tuple[str, bool], ...]], list[Syllable]] = {}
    for start, end, others, spelling in alternatives:
        low, high = max(0, start - _REACH), min(len(done), end + _REACH)
        changed = sandhi.apply(
            [*syllables[low:start], *others, *syllables[end:high]],
            [*characters[low:start], *spelling, *characters[end:high]],
            in_words=True,
        )
        # 我得 is wǒ de but wó děi: the tone before changes with the reading.
        if start and (start > 1 or not low) and others[0].tone != syllables[start].tone:
            done[start - 1] = _allowing(done[start - 1], changed[start - low - 1])
        said = changed[start - low : start - low + len(others)]
        sounds = _sounds(said)
        if sounds == _sounds(done[start:end]):
            done[start:end] = map(_allowing, done[start:end], said)
        else:
            variants[start, end, sounds] = list(
                map(_allowing, variants.get((start, end, sounds), said), said)
            )
    return tuple(done), tuple(Variant(start, end, tuple(said)) for (start, end, _), said in variants.items())


def _sounds(syllables: Sequence[Syllable]) -> tuple[tuple[str, bool], ...]:
    return tuple((syllable.base, syllable.erhua) for syllable in syllables)


def _allowing(syllable: Syllable, other: Syllable) -> Syllable:
    _, *tones = dict.fromkeys(
        (syllable.spoken_tone, *syllable.other_tones, other.spoken_tone, *other.other_tones)
    )
    return replace(syllable, other_tones=tuple(tones)) if len(tones) > len(syllable.other_tones) else syllable
