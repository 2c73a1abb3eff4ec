"""The readings of characters and words, from the tables of pypinyin-dict (CC-CEDICT and Unihan).

Importing those tables costs a second or two and 100 MB. Their source files hold one entry a line, in
order, so they are searched as text instead, in a few milliseconds. A bundle must carry them as files.
"""

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.resources import files

from tutor.errors import TutorError
from tutor.mandarin.pinyin import Spelled, read_word
from tutor.mandarin.syllables import NEUTRAL

Readings = tuple[Spelled, ...]
"""The ways to read one character, the likeliest first."""

_WORDS = tuple(f"phrase_pinyin_data/cc_cedict_{part}" for part in range(4))
_EVERY_CHARACTER = "pinyin_data/pinyin"
_BY_FREQUENCY = "pinyin_data/khanyupinlu"
_STANDARD = "pinyin_data/ktghz2013"
TABLES = (*_WORDS, _EVERY_CHARACTER, _BY_FREQUENCY, _STANDARD)
"""The modules of `pypinyin_dict` that are read."""

_INDENT = len("\n    ")


@cache
def character_readings(character: str) -> Readings:
    """Every reading that a character has, rare ones too; () if it is unknown."""
    return _character(_EVERY_CHARACTER, character)


@cache
def common_readings(character: str) -> Readings:
    """The readings that a learner may meet."""
    found = _character(_BY_FREQUENCY, character) or _character(_STANDARD, character)
    return found or character_readings(character)[:1]


def is_everyday(character: str) -> bool:
    """Whether it is among the few thousand commonest, in either script."""
    return bool(_character(_BY_FREQUENCY, character))


@cache
def characters_by_reading() -> dict[Spelled, str]:
    """The everyday characters that have each first reading."""
    found: dict[Spelled, str] = {}
    for code, reading in re.findall("0x(\\w+): '([^,']+)", _table(_BY_FREQUENCY).decode()):
        for spelled in _readings(reading):
            found[spelled] = found.get(spelled, "") + chr(int(code, 16))
    return found


@cache
def neutral_pairs() -> frozenset[tuple[str, str]]:
    """Each syllable that some word follows with a neutral one, and that one's base: ("peng2", "you")."""
    pairs = {
        pair
        for name in _WORDS
        for pair in re.findall(b"'([^' ]+)'\\], \\[(?:'[^']+', )?'([a-z]+)'", _table(name))
    }
    return frozenset(
        (f"{s.base}{s.tone}", light.decode()) for first, light in pairs for s in _readings(first.decode())
    )


@lru_cache(maxsize=4096)
def words_starting(characters: str) -> dict[str, str]:
    """The simplified words that start with these characters, each with its entry for `word_readings`."""
    start = f"'{characters}".encode()
    found = {}
    for name in _WORDS:
        table = _table(name)
        position = _search(table, lambda line: line >= start)
        while table.startswith(start, position + _INDENT):
            end = table.index(b"\n", position + 1)
            word, _, entry = table[position + _INDENT + 1 : end].decode().partition("': ")
            found[word] = entry
            position = end
    return found


def word_readings(entry: str) -> tuple[Readings, ...]:
    """For each character of a word, its readings there."""
    return tuple(map(_readings, entry.strip("[],\r").split("], [")))


def _character(name: str, character: str) -> Readings:
    table, code = _table(name), ord(character)
    position = _search(table, lambda line: int(line[: line.index(b":")], 16) >= code) + _INDENT
    key, _, entry = table[position : table.find(b"\n", position)].decode().partition(":")
    return _readings(entry) if key == f"0x{code:04X}" else ()


def _search(table: bytes, reached: Callable[[bytes], bool]) -> int:
    """The line break before the first entry that has `reached` the key; the last one if none has."""

    def test(position: int) -> bool:
        start = table.rfind(b"\n", 0, position + 1) + _INDENT
        return reached(table[start : start + 40])

    last = len(table) - 1
    if last <= 0 or not test(last - 1):
        return last
    return 0 if test(0) else bisect_left(range(last), True, key=test)


@cache
def _table(name: str) -> bytes:
    """A module's entries, with a line break before each and after the last."""
    try:
        source = (files("pypinyin_dict") / f"{name}.py").read_bytes()
    except (OSError, ImportError) as error:
        raise TutorError("The dictionary of characters is missing: install Mandarin Tutor again.") from error
    return source[source.index(b"\n", source.index(b"= {")) : source.rindex(b"}")]


@cache
def _readings(entry: str) -> Readings:
    found = []
    for text in re.findall("[^\\s,']+", entry):
        try:
            (spelled,) = read_word(text)
        except (TutorError, ValueError):
            continue  # Hums such as ng and hm, and dialect syllables.
        if spelled.base != "r":
            found.append(spelled._replace(tone=spelled.tone or NEUTRAL))
    return tuple(found)
