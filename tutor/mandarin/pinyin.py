"""One word of pinyin, in any usual spelling, split into syllables."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from tutor.errors import TutorError
from tutor.mandarin.syllables import NEUTRAL, SYLLABLES, with_mark

NO_TONE = 0


class Spelled(NamedTuple):
    """A syllable as it was written. The base "r" is erhua written apart from its syllable ("na3 r5")."""

    base: str
    tone: int
    """`NO_TONE` if none was written."""
    erhua: bool = False


_LETTER = "A-Za-zÀ-ÖØ-öø-ɡＡ-Ｚａ-ｚ"
_INSIDE = f"{_LETTER}\u0300-\u036f0-9０-９⁰¹²³⁴⁵"
_JOINER = "'’‘ʼ`´·‧\\-‐‑"
_COLON_FOR_UMLAUT = "(?<=[lnLN][uU]):|(?<=[uU]):(?=[a-zA-Z]{0,2}[0-5])"
WORD = f"[{_LETTER}](?:[{_INSIDE}]|{_COLON_FOR_UMLAUT}|[{_JOINER}](?=[{_LETTER}]))*+"
"""A pattern for a run of Latin letters, with whatever pinyin may hold inside a word."""

# The breve is not a tone mark, but keyboards and fonts often put it for the caron.
_MARKS = {"\u0304": 1, "\u0301": 2, "\u030c": 3, "\u0306": 3, "\u0300": 4}
_LOOKALIKES = str.maketrans("ɑɡı", "agi")
_PIECE = re.compile("([^0-9]+)([0-9]*)")
# No syllable has one of these inside it. Cutting there leaves short pieces, which the cache soon knows.
_SURE_START = re.compile("(?<=.)(?=[bpmfdtlkjqxzcsyw]|(?<![zcs])h)")
_UMLAUT = re.compile("u([\u0300-\u030c]?)[\u0308:]")
_JOINERS = re.compile(f"[{_JOINER}]")
_LATE_R = re.compile("([0-5])r(?![a-z])5?")
_BASES = (
    {base: base for base in SYLLABLES}
    | {base.replace("u", "v", 1): base for base, (_, final) in SYLLABLES.items() if final[0] == "v"}
    | {"lue": "lve", "nue": "nve"}
)
_LONGEST_SYLLABLE = len("zhuangr")
_LONGEST_WORD = 30_000  # More letters than the longest text that a prompt may hold.


@lru_cache(maxsize=4096)
def read_word(word: str) -> tuple[Spelled, ...]:
    """The syllables of a match of `WORD`."""
    if word in _plain_syllables():
        return (_plain_syllables()[word],)
    text = unicodedata.normalize("NFKD", word[:_LONGEST_WORD]).lower().translate(_LOOKALIKES)
    text = _LATE_R.sub(r"r\1", _UMLAUT.sub(r"v\1", text.replace(" \u0301", "'")))
    syllables: list[Spelled] = []
    for part in _JOINERS.split(text):
        for letters, number in _PIECE.findall(part):
            parts = [_split(each) for each in _SURE_START.split(letters)]
            found = tuple(chain.from_iterable(parts)) if all(parts) else ()
            # Without this, biā would be read as a toneless bi, and ā.
            if not found or any(
                not before.tone and after.base[0] in "aeo" and (after.tone or number)
                for before, after in pairwise(found)
            ):
                raise TutorError(f"“{shorten(word)}” is not pinyin: Mandarin has no such syllable.")
            if number:
                if number not in ("0", "1", "2", "3", "4", "5"):
                    raise TutorError(f"“{shorten(word)}” has no such tone: use 1 to 4, or 5 for neutral.")
                tone = int(number) or NEUTRAL
                if found[-1].tone not in (NO_TONE, tone):
                    raise TutorError(f"“{shorten(word)}” has a tone mark and a different tone number.")
                found = (*found[:-1], found[-1]._replace(tone=tone))
            syllables += found
    return tuple(syllables)


@cache
def _plain_syllables() -> dict[str, Spelled]:
    """Each syllable as dictionaries spell it, with a mark and with a number: far the commonest words to read."""
    return {
        text: Spelled(base, tone)
        for base in SYLLABLES
        for tone in (1, 2, 3, 4)
        for text in (with_mark(base, tone), f"{base}{tone}")
    }


def shorten(text: str) -> str:
    """Enough of a user's text to find it by, for a one-line message."""
    text = " ".join(text[:200].split())
    return text if len(text) <= 30 else text[:30] + "…"


@lru_cache(maxsize=4096)
def _split(text: str) -> tuple[Spelled, ...]:
    """The fewest syllables that spell these letters and marks, with at most one mark each; () if none do."""
    letters, tones = "", []
    for character in text:
        if character not in _MARKS:
            letters += character
            tones.append(NO_TONE)
        elif not letters or letters[-1] not in "aeiouv" or tones[-1]:
            return ()
        else:
            tones[-1] = _MARKS[character]
    if letters == "r":
        return (Spelled("r", NO_TONE),)
    # For each position that syllables reach: their cost, where the last one starts, and that syllable.
    best: dict[int, tuple[float, int, Spelled]] = {0: (0, 0, Spelled("", NO_TONE))}
    for start in range(len(letters)):
        if start not in best:
            continue
        # Inside a word, a syllable that starts with a vowel should follow an apostrophe: suīrán is sui + ran.
        cost = best[start][0] + (2.5 if start and letters[start] in "aeo" else 1)
        for end in range(start + 1, min(start + _LONGEST_SYLLABLE, len(letters)) + 1):
            piece = letters[start:end]
            erhua = piece not in _BASES and piece[-1] == "r"
            base = _BASES.get(piece[:-1] if erhua else piece)
            marks = [tone for tone in tones[start:end] if tone] if base else []
            if base and len(marks) < 2 and (end not in best or cost + erhua / 10 < best[end][0]):
                best[end] = (cost + erhua / 10, start, Spelled(base, max(marks, default=NO_TONE), erhua))
    end, found = len(letters), []
    while end and end in best:
        _, end, syllable = best[end]
        found.append(syllable)
    return tuple(reversed(found))
