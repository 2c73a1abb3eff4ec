"""Characters into words, and how each character is read there."""

import re
from functools import cache
from typing import NamedTuple

from tutor.mandarin.dictionary import (
    Readings,
    character_readings,
    common_readings,
    word_readings,
    words_starting,
)
from tutor.mandarin.pinyin import Spelled, read_word
from tutor.mandarin.syllables import NEUTRAL
from tutor.resources import asset_table

ERHUA = Spelled("er", NEUTRAL)
_CONTEXT = 6  # The characters on either side that a rule may look at.


class Character(NamedTuple):
    readings: Readings
    """The likeliest first; () if the dictionary lacks it. The rest pass if they differ in tone alone."""
    starts_word: bool
    alone: bool
    """It is a word of its own, so no word settles how it is read."""


def read_phrase(phrase: str) -> list[Character]:
    """One entry for each of these simplified characters, which have no punctuation among them."""
    characters: list[Character] = []
    for word in _segment(phrase):
        start = len(characters)
        if len(word) == 1:
            erhua = word == "儿" and start > 0
            characters.append(Character((ERHUA,) if erhua else _alone(phrase, start), not erhua, not erhua))
        else:
            characters += [Character(each, i == 0, False) for i, each in enumerate(_in_word(word))]
    return characters


def is_word(characters: str) -> bool:
    return characters in words_starting(characters[:2]) or characters in _additions()


def _segment(phrase: str) -> list[str]:
    """The fewest words. Ties go to the longer word at the end, which is right more often in Chinese."""
    if len(phrase) == 1 or is_word(phrase):
        return [phrase]
    best = [(0.0, 0)] + [(float("inf"), 0)] * len(phrase)
    for start in range(len(phrase)):
        pair = phrase[start : start + 2]
        words = [*words_starting(pair), *_additions().keys() & {pair}] if len(pair) == 2 else []
        for word in (phrase[start], *words):
            if phrase.startswith(word, start) and (word not in _not_words() or word in _additions()):
                # Particles stand alone far more often than they start a word, so alone they cost less.
                cost = best[start][0] + (0.9 if word in "的了地得着是在和" else 1.1 if len(word) == 1 else 1)
                if cost < best[start + len(word)][0] - 1e-6:
                    best[start + len(word)] = (cost, start)
    end, found = len(phrase), []
    while end:
        found.append(phrase[best[end][1] : end])
        end = best[end][1]
    return found[::-1]


def _in_word(word: str) -> list[Readings]:
    if word in _additions():
        return [(spelled,) for spelled in _additions()[word]]
    found = word_readings(words_starting(word[:2])[word])
    if len(found) != len(word):
        found = ((),) * len(word)
    return [_usual_first(character, readings) for character, readings in zip(word, found, strict=True)]


def _usual_first(character: str, readings: Readings) -> Readings:
    """Where one spelling is two words, go by how often the character has each reading."""
    if len(readings) == 1:
        return readings
    order = common_readings(character)
    ranked = sorted(readings, key=lambda each: order.index(each) if each in order else len(order))
    return tuple(ranked) or _alone(character, 0)


def _alone(phrase: str, index: int) -> Readings:
    character, table = phrase[index], asset_table("readings")
    before, after = phrase[max(0, index - _CONTEXT) : index], phrase[index + 1 : index + _CONTEXT]
    for rule in table["rules"]:
        if (
            rule["character"] == character
            and re.search(rule.get("before", "") + "$", before)
            and re.match(rule.get("after", ""), after)
        ):
            return read_word(rule["reading"])
    if character in table["alone"]:
        return read_word(table["alone"][character].replace(" ", ""))
    return character_readings(character)[:1]


@cache
def _additions() -> dict[str, Readings]:
    return {word: read_word(text.replace(" ", "")) for word, text in asset_table("readings")["words"].items()}


@cache
def _not_words() -> frozenset[str]:
    return frozenset(asset_table("readings")["not_words"].split())
