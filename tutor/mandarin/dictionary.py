"""The readings of characters and words, from the tables of pypinyin-dict (CC-CEDICT and Unihan).

Importing those tables costs a second or two and 100 MB. Their source files hold one entry a line, in
order, so they are searched as text instead, in a few milliseconds. A bundle must carry them as files.
"""

import re
from bisect import bisect_left
from functools import cache, lru_cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from tutor.errors import TutorError
from tutor.mandarin.pinyin import NO_TONE, Spelled, read_word
from tutor.mandarin.syllables import NEUTRAL
from tutor.resources import ASSETS

Readings = tuple[Spelled, ...]
"""The ways to read one character, the likeliest first."""

_WORDS = tuple(f"phrase_pinyin_data/cc_cedict_{part}" for part in range(4))
_EVERY_CHARACTER = "pinyin_data/pinyin"
_BY_FREQUENCY = "pinyin_data/khanyupinlu"
_STANDARD = "pinyin_data/ktghz2013"
TABLES = (*_WORDS, _EVERY_CHARACTER, _BY_FREQUENCY, _STANDARD)
"""The modules of `pypinyin_dict` that are read."""

USAGE = "_data/dict.txt"
"""The file of `jieba` that is read."""

_CORPUS_WORDS = 60_000_000  # The sum of jieba's counts.
_INDENT = len("\n    ")
_BLOCK = 2048


@cache
def character_readings(character: str) -> Readings:
    """Every reading that a character has, rare ones too; () if it is unknown."""
    return _character(_EVERY_CHARACTER, character)


@cache
def common_readings(character: str) -> Readings:
    """The readings that a learner may meet."""
    found = _character(_BY_FREQUENCY, character) or _character(_STANDARD, character)
    return found or character_readings(character)[:1]


def standard_readings(character: str) -> Readings:
    """Its readings in the mainland's standard dictionary, in alphabetical order; () if that lacks it."""
    return _character(_STANDARD, character)


@lru_cache(maxsize=8192)
def can_be_read(character: str, base: str, tone: int) -> bool:
    """Whether the character, if it is known at all, ever has this reading. Any may be neutral, or lack its tone."""
    known = character_readings(character)
    return not known or any(each.base == base and tone in (each.tone, NEUTRAL, NO_TONE) for each in known)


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
    start = f"\n    '{characters}".encode()
    found = {}
    for name in _WORDS:
        table, position = _table(name), _find(name, start)
        while position >= 0 and table.startswith(start, position):
            end = table.index(b"\n", position + 1)
            word, _, entry = table[position + _INDENT + 1 : end].decode().partition("': ")
            found[word] = entry
            position = end
    return found


def word_entry(word: str) -> str:
    """Its entry for `word_readings`; "" if it is no simplified word."""
    start = f"\n    '{word}': ".encode()
    for name in _WORDS:
        if (position := _find(name, start)) >= 0:
            return _table(name)[position + len(start) : _table(name).index(b"\n", position + 1)].decode()
    return ""


def standard_entry(word: str) -> tuple[Readings, ...]:
    """Its ways to be read in `assets/standard_readings.tsv`, the one to teach first; () if it is not there."""
    return tuple(map(_readings, filter(None, standard_entries().get(word, "").split("\t"))))


@cache
def standard_entries() -> dict[str, str]:
    lines = (ASSETS / "standard_readings.tsv").read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t", 1) for line in lines if line[0] != "#")


def word_readings(entry: str) -> tuple[Readings, ...]:
    """For each character of a word, its readings there."""
    return tuple(map(_readings, entry.strip("[],\r").split("], [")))


class Usage(NamedTuple):
    share: float
    """Of all the words in jieba's corpus."""
    kind: str
    """Its usual word class, as jieba tags it: "n", "v", "a" for adjective, "nr" for a person's name; or ""."""


@lru_cache(maxsize=8192)
def usage(word: str) -> Usage:
    text, keys, positions = _usage_table()
    start = f"\n{word} ".encode()
    block = bisect_left(keys, start)
    at = text.find(start, positions[max(block - 1, 0)], positions[min(block + 1, len(keys))])
    if at < 0:
        return Usage(1 / _CORPUS_WORDS, "")
    _, count, kind = text[at : text.index(b"\n", at + 1)].split()
    return Usage(int(count) / _CORPUS_WORDS, kind.decode())


def missing_dictionary() -> TutorError:
    return TutorError("The dictionary of characters is missing: install Mandarin Tutor again.")


@cache
def _usage_table() -> tuple[bytes, list[bytes], list[int]]:
    spec = find_spec("jieba")
    try:
        text = (Path(spec.origin or "" if spec else "").parent / USAGE).read_bytes()
    except OSError as error:
        raise missing_dictionary() from error
    positions = [text.index(b"\n", start) for start in range(_BLOCK, len(text) - _BLOCK, _BLOCK)]
    positions[0] = 0
    return (
        text,
        [b"", *(text[at : text.index(b" ", at) + 1] for at in positions[1:])],
        [*positions, len(text)],
    )


def _character(name: str, character: str) -> Readings:
    table, start = _table(name), f"\n    0x{ord(character):04X}:".encode()
    position = _find(name, start)
    return (
        _readings(table[position + len(start) : table.index(b"\n", position + 1)].decode())
        if position >= 0
        else ()
    )


def _find(name: str, start: bytes) -> int:
    """Where the first entry that starts so is, or -1."""
    keys, positions = _index(name)
    block = bisect_left(keys, _order(start))
    return _table(name).find(start, positions[max(block - 1, 0)], positions[block] + len(start))


@cache
def _index(name: str) -> tuple[list[bytes], list[int]]:
    """The key and the position of an entry in every block of a table; then the position of its end."""
    table = _table(name)
    positions = [table.index(b"\n", start) for start in range(0, max(1, len(table) - _BLOCK), _BLOCK)]
    return [_order(table[at : table.index(b":", at) + 1]) for at in positions], [*positions, len(table)]


def _order(start: bytes) -> bytes:
    """Words sort as they are written, and code points once they are equally long."""
    return start[_INDENT + 2 :].rjust(6, b"0") if start[_INDENT] == ord("0") else start


@cache
def _table(name: str) -> bytes:
    """A module's entries, with a line break before each and after the last."""
    try:
        source = (files("pypinyin_dict") / f"{name}.py").read_bytes()
    except (OSError, ImportError) as error:
        raise missing_dictionary() from error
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
