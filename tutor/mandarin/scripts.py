"""The other ways to write Mandarin: zhuyin, and simplified or traditional characters."""

import ctypes
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from tutor.errors import TutorError
from tutor.mandarin.pinyin import Spelled, shorten
from tutor.mandarin.prompt import Syllable
from tutor.mandarin.syllables import INITIALS, NEUTRAL, SYLLABLES

HANZI = "[〇々\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af]"
"""A pattern for one character. Each use takes 2 ms to compile, so patterns that are seldom needed stay strings."""
ZHUYIN_WORD = "˙?[ㄅ-ㄩ][ㄅ-ㄩˉˊˇˋ˙]*"
"""A pattern for a run of zhuyin."""

_INITIALS = dict(zip(INITIALS, ["", *"ㄅㄆㄇㄈㄉㄊㄋㄌㄍㄎㄏㄐㄑㄒㄓㄔㄕㄖㄗㄘㄙ"], strict=True))
_MEDIALS = {"i": "ㄧ", "u": "ㄨ", "v": "ㄩ"}
_RHYMES = dict(zip("a o e ai ei ao ou an en ang eng er".split(), "ㄚㄛㄜㄞㄟㄠㄡㄢㄣㄤㄥㄦ", strict=True))
_FINALS = (
    _RHYMES
    | _MEDIALS
    | {medial + rhyme: a + b for medial, a in _MEDIALS.items() for rhyme, b in _RHYMES.items()}
    | {"ii": "", "iii": "", "ie": "ㄧㄝ", "ve": "ㄩㄝ", "in": "ㄧㄣ", "vn": "ㄩㄣ"}
    | {"ing": "ㄧㄥ", "ong": "ㄨㄥ", "iong": "ㄩㄥ"}
)
_ZHUYIN = {base: _INITIALS[initial] + _FINALS[final] for base, (initial, final) in SYLLABLES.items()}
_ZHUYIN["yo"] = "ㄧㄛ"
_BASES = {symbols: base for base, symbols in _ZHUYIN.items()}
_TONES = {"": 1, "ˉ": 1, "ˊ": 2, "ˇ": 3, "ˋ": 4, "˙": NEUTRAL}
# Books put the neutral tone's dot before its syllable, and keyboards after it.
_SYLLABLE = "(?=[ㄅ-ㄩ])(ㄦ|[ㄅ-ㄙ]?[ㄧㄨㄩ]?[ㄚ-ㄥ]?)"
_DOT_BEFORE = re.compile(f"(˙?){_SYLLABLE}([ˉˊˇˋ]?)")
_DOT_AFTER = re.compile(f"(){_SYLLABLE}([ˉˊˇˋ˙]?)")

# Taiwan writes 著 for both zhe and zhù. Simplified script keeps it for zhù alone.
_ZHE = re.compile("(?<![显土名原卓编专巨论昭所合译遗新])著(?![名作称述有者书录])")


def zhuyin(syllable: Syllable, *, spoken: bool = False) -> str:
    """With the dictionary tone, or the tone to be spoken: "ㄋㄚˇㄦ"."""
    return to_zhuyin(syllable.base, syllable.spoken_tone if spoken else syllable.tone, erhua=syllable.erhua)


def to_zhuyin(base: str, tone: int, *, erhua: bool = False) -> str:
    symbols = "˙" + _ZHUYIN[base] if tone == NEUTRAL else _ZHUYIN[base] + ("", "ˊ", "ˇ", "ˋ")[tone - 1]
    return symbols + "ㄦ" * erhua


def read_zhuyin(word: str) -> tuple[Spelled, ...]:
    """The syllables of a match of `ZHUYIN_WORD`."""
    pattern = _DOT_AFTER if re.search(f"˙($|(?>{_SYLLABLE})[ˉˊˇˋ])", word) else _DOT_BEFORE
    found: list[Spelled] = []
    position = 0
    while position < len(word):
        match = pattern.match(word, position)
        if not match or match[2] not in _BASES:
            raise TutorError(f"“{shorten(word)}” is not a Mandarin syllable in zhuyin.")
        if found and match[0] in ("ㄦ", "˙ㄦ", "ㄦ˙"):
            found[-1] = found[-1]._replace(erhua=True)
        else:
            found.append(Spelled(_BASES[match[2]], _TONES[match[1] or match[3]]))
        position = match.end()
    return tuple(found)


def simplified(text: str) -> str:
    """Character for character, so that positions in the text stay the same."""
    converted = _convert("t2s", text)
    return _ZHE.sub("着", converted) if "著" in converted else converted


def traditional(text: str) -> str:
    """In the forms used in Taiwan, character for character."""
    return _convert("s2tw", text)


def _convert(config: str, text: str) -> str:
    if text.isascii():
        return text
    converted: str = _converter(config).convert(text)
    return converted if len(converted) == len(text) else text


@cache
def _converter(config: str) -> Any:
    import opencc

    # Loading the dictionaries takes 0.1 s, and the binding holds the interpreter's lock throughout, which freezes
    # the window. OpenCC's C interface, where the module exports it, loads them without, and the binding shares them.
    with suppress(OSError, AttributeError):
        path = Path(opencc.__file__).parent / "clib" / "share" / "opencc" / f"{config}.json"
        ctypes.CDLL(opencc.opencc_clib.__file__).opencc_open(bytes(path))
    return opencc.OpenCC(config)
