"""The readings in an item that a teacher should check."""

from typing import NamedTuple

from tutor.mandarin.dictionary import can_be_read
from tutor.mandarin.parse import parse
from tutor.mandarin.prompt import Prompt
from tutor.mandarin.scripts import simplified


class Doubt(NamedTuple):
    syllable: int
    hanzi: str
    readings: tuple[str, ...]
    """In numbered pinyin: the one that is shown, and then the others."""
    text: str
    """A sentence for the teacher."""


def doubts(prompt: Prompt) -> tuple[Doubt, ...]:
    """Each guess that may well be wrong, and each given syllable that its character never has."""
    found = []
    for i, syllable in enumerate(prompt.syllables):
        if others := syllable.other_readings:
            text = "is taken as {}, but can also be {}."
        elif syllable.given and not fits(syllable.hanzi[0], syllable.base, syllable.tone):
            text, others = "is given as {}, but is usually {}.", (parse(syllable.hanzi[0]).pinyin,)
        else:
            continue
        text = text.format(syllable.marked(), " or ".join(parse(other).marked() for other in others))
        found.append(Doubt(i, syllable.hanzi, (syllable.pinyin, *others), f"{syllable.hanzi} {text}"))
    return tuple(found)


def doubt_about(prompt: Prompt) -> str:
    """All its `doubts` in one note; "" if it has none."""
    return " ".join(dict.fromkeys(doubt.text for doubt in doubts(prompt)))


def fits(character: str, base: str, tone: int) -> bool:
    return can_be_read(character, base, tone) or can_be_read(simplified(character), base, tone)
