"""Verdicts for a learner who reads zhuyin. They are made and stored with pinyin."""

import re
from collections.abc import Iterable
from functools import cache

from tutor.errors import TutorError
from tutor.mandarin.parse import parse
from tutor.mandarin.scripts import to_zhuyin, zhuyin
from tutor.mandarin.syllables import INITIALS, NEUTRAL, SYLLABLES, printed_final, with_mark

_MARKED = "āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ"
_LETTERS = f"[a-zü{_MARKED}]"
_WORD = re.compile(f"(?<![\\w'’])(-?)({_LETTERS}+(?:'[aeoāáǎàēéěèōóǒò]{_LETTERS}*)*)(?!\\w)")
_NAMED = re.compile("[.,:;]| (has|ends|was|is) |$")
"""What follows a sound that a sentence names. Without it, "a" and "men" are English."""


def initial_in_zhuyin(initial: str) -> str:
    return _initials().get(initial, initial)


def final_in_zhuyin(final: str) -> str:
    """The finals of zi and zhi have a symbol, though words are written without it."""
    base, initial = next((base, parts[0]) for base, parts in SYLLABLES.items() if parts[1] == final)
    return to_zhuyin(base, 1)[bool(initial) :] or "ㄭ"


def in_zhuyin(text: str, *, finals: Iterable[str] = (), toneless: Iterable[str] = ()) -> str:
    """English with its pinyin respelled.

    Initials and words with tone marks need no help. `finals` and `toneless` are the finals and the neutral
    syllables that the text may name.
    """
    endings = {printed_final(final): final_in_zhuyin(final) for final in finals if final}
    neutral = {with_mark(base, NEUTRAL): to_zhuyin(base, NEUTRAL) for base in toneless if base in SYLLABLES}

    def respell(match: re.Match[str]) -> str:
        dash, word = match.groups()
        if dash:
            return endings.get(word) or {"n": "ㄣ", "ng": "ㄥ"}.get(word) or match[0]
        if any(letter in _MARKED for letter in word):
            try:
                return " ".join(map(zhuyin, parse(word).syllables))
            except TutorError:  # What was heard need not be a Mandarin syllable.
                return _piecemeal(word, endings)
        named = _NAMED.match(text, match.end()) and (neutral.get(word) or endings.get(word))
        return named or initial_in_zhuyin(word)

    return _WORD.sub(respell, text)


def _piecemeal(word: str, endings: dict[str, str]) -> str:
    for initial in INITIALS[1:]:
        for ending, symbols in endings.items():
            for tone, mark in enumerate(("", "ˊ", "ˇ", "ˋ"), 1):
                if with_mark(initial + ending.replace("ü", "v"), tone) == word:
                    return initial_in_zhuyin(initial) + symbols + mark
    return word


@cache
def _initials() -> dict[str, str]:
    return {initial: to_zhuyin(base, 1)[0] for base, (initial, _) in SYLLABLES.items() if initial}
