"""Which of the network's outputs agree with a syllable of the prompt."""

from functools import cache

from tutor.mandarin.prompt import Syllable
from tutor.mandarin.syllables import FINALS

# Spellings of one sound: o after b, p, m and f is uo, and weng is the form that ong takes alone.
_SAME = ({"o", "uo"}, {"ong", "ueng"})

# Erhua drops a final i or n, and puts a vowel after i and ü.
_BEFORE_R = {
    "ai": "a",
    "an": "a",
    "ei": "e",
    "en": "e",
    "ii": "e",
    "iii": "e",
    "i": "ie",
    "in": "ie",
    "ian": "ia",
}
_BEFORE_R |= {"uai": "ua", "uan": "ua", "uei": "uo", "uen": "uo", "v": "ve", "vn": "ve", "van": "ve"}


def before_r(final: str) -> str:
    """What a final becomes under erhua, apart from the r."""
    return _BEFORE_R.get(final, final)


def right_finals(syllable: Syllable) -> list[int]:
    """The network's outputs that agree with a syllable."""
    return _right(syllable.final, syllable.erhua)


@cache
def _right(final: str, erhua: bool) -> list[int]:
    names = next((group for group in _SAME if final in group), {final})
    if erhua:
        names = names | {"er", before_r(final)}
    return sorted(map(FINALS.index, names))
