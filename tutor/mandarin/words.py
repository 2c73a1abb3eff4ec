"""Characters cut into words, with each word's class and readings.

The cut is jieba's: the likeliest run of words, by the counts in jieba's dictionary. It is made here, among
the words whose readings are known, since jieba's own packages take 140 ms or more and 30 MB to load.
"""

import math
import re
from functools import cache, lru_cache

from tutor.mandarin.dictionary import (
    Readings,
    common_readings,
    standard_entries,
    standard_entry,
    usage,
    word_entry,
    word_readings,
    words_starting,
)
from tutor.mandarin.pinyin import Spelled, read_word
from tutor.mandarin.syllables import NEUTRAL
from tutor.resources import ASSETS, asset_table

# jieba's counts come from print, and lack many everyday words. These are the least shares that a word is given.
_LEAST_SHARE = 1e-7
_LEAST_SHARE_IF_ADDED = 5e-6
_CLASSES = str.maketrans("sfjzbyelgh", "nnnaauuinn")  # jieba's finer tags, by their first letter.
_DOUBLED = re.compile(r"(.)\1(.)\2")


def segment(phrase: str) -> list[str]:
    """The words of these simplified characters, which have no punctuation among them."""
    if len(phrase) == 1 or (is_word(phrase) and phrase not in listed("not_words")):
        return [phrase]
    best = [(0.0, 0)] + [(math.inf, 0)] * len(phrase)
    for start in range(len(phrase)):
        for word in (phrase[start], *words_at(phrase, start)):
            cost = best[start][0] + _cost(word)
            if cost < best[start + len(word)][0]:
                best[start + len(word)] = (cost, start)
    end, found = len(phrase), []
    while end:
        found.append(phrase[best[end][1] : end])
        end = best[end][1]
    return found[::-1]


def words_at(phrase: str, start: int) -> list[str]:
    """Every word of two characters or more that starts there."""
    pair, four = phrase[start : start + 2], phrase[start : start + 4]
    if len(pair) < 2:
        return []
    found = [word for word in _words_starting(pair) if phrase.startswith(word, start)]
    return [*found, four] if four not in found and _is_doubled(four) else found


def is_word(characters: str) -> bool:
    return len(characters) > 1 and (
        characters in _added() or characters in standard_entries() or bool(word_entry(characters))
    )


@lru_cache(maxsize=8192)
def word_class(word: str) -> str:
    """One of the letters that `assets/readings.toml` explains; "x" if it is not known."""
    return _kinds().get(word) or jieba_class(word)


def jieba_class(word: str) -> str:
    tag = usage(word).kind
    return tag[0].translate(_CLASSES) if tag and tag != "zg" else "x"


@lru_cache(maxsize=8192)
def read_in_word(word: str) -> tuple[tuple[Readings, ...], bool]:
    """The readings of each of its characters, the one to teach first; and whether the spelling is two words."""
    ways = _added().get(word) or standard_entry(word)
    if ways:
        columns = zip(*ways, strict=True)
        found = [tuple(dict.fromkeys(column)) for column in columns]
        twofold = word not in _added() and "'," in word_entry(word).replace("'], ", "")
    elif entry := word_entry(word):
        found = list(word_readings(entry))
        if len(found) != len(word) or not all(found):
            found = [common_readings(character)[:1] for character in word]
        twofold = any(len(readings) > 1 for readings in found)
        if twofold:
            found = [
                _usual_first(character, readings) for character, readings in zip(word, found, strict=True)
            ]
    else:
        first, second = (
            _full(c, each[0]) for c, each in zip(word[::2], read_in_word(word[::2])[0], strict=True)
        )
        found, twofold = [(first,), (first,), (second,), (second,)], False
    names = asset_table("readings")["in_names"]
    if (
        len(word) > 2
        and not names.keys().isdisjoint(word)
        and usage(word).kind[:2] in ("nr", "ns")
        and _is_foreign(word)
    ):
        found = [_with(read_word(names.get(c, "")), each) for c, each in zip(word, found, strict=True)]
    return tuple(found), twofold


def settled_reading(word: str) -> str:
    """The numbered pinyin of a word that the dictionary reads in one way, and no rule touches; else ""."""
    if len(word) < 2 or word in _unsettled() or not _in_names().isdisjoint(word):
        return ""
    parts = word_entry(word)[3:].rstrip("'],\r").split("'], ['")
    names = list(map(_numbered, word, parts))
    return " ".join(names) if len(parts) == len(word) and all(names) else ""


@lru_cache(maxsize=16384)
def _numbered(character: str, marked: str) -> str:
    (found,) = word_readings(marked)
    if len(found) != 1:
        return ""
    base, tone, _ = found[0]
    return f"{base}{tone if tone == NEUTRAL else {'一yi': 1, '不bu': 4}.get(character + base, tone)}"


@cache
def _unsettled() -> frozenset[str]:
    return listed("not_words").union(_added(), standard_entries())


@cache
def _in_names() -> frozenset[str]:
    return frozenset(asset_table("readings")["in_names"])


def other_readings_in(word: str, readings: tuple[Readings, ...]) -> list[Readings]:
    """With what speech makes of doubled syllables, and the neutral tones of the shorter words inside it."""
    found = list(readings)
    if _DOUBLED.fullmatch(word) and all(found):
        # piàopiaoliāngliāng
        for i, tone in ((1, NEUTRAL), (2, 1), (3, 1)):
            found[i] = _with(found[i], (found[i][0]._replace(tone=tone), _full(word[i], found[i][0])))
    for i in range(1, len(word)):
        # hǎohāo, mànmān; rètēngtēng
        if word[i] == word[i - 1] and found[i] and (word_class(word[i]) == "a" or i == 2 == len(word) - 1):
            for each in range(max(1, i - 1), i + 1):
                found[each] = _with(found[each], (found[i][0]._replace(tone=1),))
    for start in range(len(word) - 1) if len(word) > 2 else ():
        if is_word(part := word[start : start + 2]):
            for i, inner in enumerate(read_in_word(part)[0], start):
                pair = (*inner[:1], *found[i][:1])
                if (
                    len(pair) == 2
                    and pair[0].base == pair[1].base
                    and NEUTRAL in (pair[0].tone, pair[1].tone)
                ):
                    found[i] = _with(found[i], inner[:1] * (word[i] not in "儿了的得着"))
    return found


@cache
def listed(name: str) -> frozenset[str]:
    """One of the lists of words in `assets/readings.toml`."""
    return frozenset(asset_table("readings")[name].split())


def _with(readings: Readings, more: Readings) -> Readings:
    return tuple(dict.fromkeys((*readings, *more)))


def _is_foreign(name: str) -> bool:
    """Whether it is spelled with the characters that write foreign sounds."""
    return sum(character in asset_table("readings")["foreign_sounds"] for character in name) >= 2


def _is_doubled(four: str) -> bool:
    """As 漂漂亮亮 is, from 漂亮."""
    return bool(_DOUBLED.fullmatch(four)) and four[0] != four[2] and is_word(four[::2])


def _full(character: str, spelled: Spelled) -> Spelled:
    """The reading that a neutral syllable has at heart."""
    if spelled.tone != NEUTRAL:
        return spelled
    return next(
        (e for e in common_readings(character) if e.base == spelled.base and e.tone != NEUTRAL), spelled
    )


def _usual_first(character: str, readings: Readings) -> Readings:
    """Where one spelling is two words, go by how often the character has each reading."""
    order = common_readings(character)
    return tuple(sorted(readings, key=lambda each: order.index(each) if each in order else len(order)))


@lru_cache(maxsize=8192)
def _cost(word: str) -> float:
    least = 0 if len(word) == 1 else _LEAST_SHARE_IF_ADDED if word in _added() else _LEAST_SHARE
    return -math.log(max(usage(word).share, least))


@lru_cache(maxsize=4096)
def _words_starting(pair: str) -> tuple[str, ...]:
    words = {*words_starting(pair), *_further_words().get(pair, ())}
    return tuple(sorted(words - listed("not_words")))


@cache
def _further_words() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for word in (*standard_entries(), *_added()):
        found.setdefault(word[:2], []).append(word)
    return found


@cache
def _added() -> dict[str, tuple[Readings, ...]]:
    return {
        word: tuple(read_word(way.replace(" ", "")) for way in text.split(","))
        for word, text in asset_table("readings")["words"].items()
    }


@cache
def _kinds() -> dict[str, str]:
    """The classes that overrule jieba's: the HSK standard's, and those of `assets/readings.toml` above them."""
    lines = (ASSETS / "word_classes.tsv").read_text(encoding="utf-8").splitlines()[1:]
    standard = {word: line[0] for line in lines for word in line[2:].split()}
    return standard | {
        word: kind for kind, words in asset_table("readings")["kinds"].items() for word in words
    }
