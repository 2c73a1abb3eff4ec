"""A plain word's pinyin with no prompt made, which is five times faster. Nearly every row of a long list is one.

Each function gives "" where there is anything to weigh, and otherwise just what `parse` would.
"""

import re
from functools import lru_cache

from tutor.errors import TutorError
from tutor.lists.doubts import fits
from tutor.mandarin.pinyin import read_word
from tutor.mandarin.scripts import simplified
from tutor.mandarin.syllables import NEUTRAL
from tutor.mandarin.words import settled_reading
from tutor.resources import asset_table

_is_plain_hanzi = re.compile("(?:(?![儿兒])[\u4e00-\u9fff]){1,12}").fullmatch
_VOWELS = "aeiouüvāáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ"
# An n or g before a vowel starts the next syllable, as pinyin's rule for the apostrophe has it.
_SYLLABLE = re.compile(f"[b-df-hj-np-tw-z]{{0,2}}[{_VOWELS}]+(?:(?:ng|n|r)(?![{_VOWELS}]))?[1-5]?|[^ ']")


def numbered(hanzi: str, pinyin: str) -> str:
    """The pinyin of an item with these cells, either of which may be empty."""
    if hanzi and not _is_plain_hanzi(hanzi):
        return ""
    if not pinyin:
        # Some traditional characters settle a reading that their simplified forms leave open.
        plain = simplified(hanzi)
        return (
            settled_reading(plain)
            if plain == hanzi or asset_table("readings")["traditional"].keys().isdisjoint(hanzi)
            else ""
        )
    pieces = _SYLLABLE.findall(pinyin.lower()) if len(pinyin) < 100 else []
    if not hanzi:
        names = list(map(_name, pieces))
        return " ".join(names) if all(names) and names and names[0][-1] != "5" and "bu2" not in names else ""
    if len(pieces) != len(hanzi):
        return ""
    names = list(map(_name_for, hanzi, pieces))
    return " ".join(names) if all(names) and any(name[-1] != "5" for name in names) else ""


@lru_cache(maxsize=4096)
def _name(piece: str) -> str:
    try:
        found = read_word(piece) if piece[0].isalpha() else ()
    except TutorError:
        return ""
    if len(found) != 1 or found[0].base == "r" or found[0].erhua:
        return ""
    return f"{found[0].base}{found[0].tone or NEUTRAL}"


@lru_cache(maxsize=16384)
def _name_for(character: str, piece: str) -> str:
    name = _name(piece)
    if not name or not fits(character, name[:-1], int(name[-1])):
        return ""
    own = {"一": "yi1", "不": "bu4"}.get(character, name)
    return own if own[:-1] == name[:-1] and name[-1] != "5" else name
