"""A text cut into tokens: characters, pinyin, zhuyin, numbers, and words that are none of these."""

import re
import unicodedata
from typing import Literal, NamedTuple

from tutor.mandarin.numerals import NUMBER
from tutor.mandarin.pinyin import WORD
from tutor.mandarin.scripts import HANZI, ZHUYIN_WORD

Kind = Literal["hanzi", "latin", "zhuyin", "number", "other"]

_TOKEN = re.compile(
    f"(?P<hanzi>{HANZI}+)|(?P<latin>{WORD})|(?P<zhuyin>{ZHUYIN_WORD})"
    # The number of a line, such as "1. ", is not read aloud.
    f"|(?P<other>(?m:^)[ \\t]*+\\d{{1,3}}[.．、)）](?!\\d))|(?P<number>{NUMBER})|(?P<rest>(?:(?!{HANZI})[^\\W_])+)"
)
_SPACES = re.compile("[^\\S\n]+")
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u202a-\u202e\u2060\ufe00-\ufe0f\ufeff\ud800-\udfff\U000e0100-\U000e01ef]"
)
# Text copied from a PDF often has radicals and compatibility forms that only look like characters. Unicode
# normalises most of them, but not these.
_COMPATIBLE = re.compile("[\u2f00-\u2fd5\u3038-\u303a\u3192-\u319f\uf900-\ufaff\U0002f800-\U0002fa1d]")
_RADICALS = str.maketrans(
    "⺁⺇⺋⺌⺍⺎⺏⺐⺒⺓⺜⺝⺞⺟⺠⺢⺣⺤⺦⺧⺩⺫⺬⺮⺯⺰⺶⺷⺸⺹⺼⺽⻁⻂⻃⻄⻅⻆⻇⻈⻉⻊⻋⻐⻑⻒⻓⻔⻗⻘⻙⻚⻛⻜⻝⻞⻟⻠⻡⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳",
    "厂几卩小小兀尣尢巳幺日月歹母民水灬爪丬牛王目示竹糹纟羊羊羊耂月臼虎衤西西见角角讠贝足车钅長長长门雨青韦页风飞食食食饣首马骨鬼鱼鸟卤麦黄黾齐齐齿齿龙龙龟龟龟",
)
# Years are often typed with a circle, a nought or a letter for 〇.
_NUMERAL = "一二三四五六七八九"
_ZERO = re.compile(
    f"(?<=[{_NUMERAL}〇])[○◯]+|[○◯]+(?=[{_NUMERAL}])|(?<=[{_NUMERAL}])[0０OＯoΟО]{{1,3}}(?=[{_NUMERAL}]+年|年)"
)


class Token(NamedTuple):
    kind: Kind
    text: str
    gap: str
    """All that lies between it and the next token."""


def scan(text: str) -> tuple[str, list[Token]]:
    """What comes before the first token, and the tokens."""
    text = _SPACES.sub(" ", plain_characters("\n".join(text.strip().splitlines())))
    found = list(_TOKEN.finditer(text))
    ends = [match.start() for match in found[1:]] + [len(text)]
    tokens = [
        Token(_KINDS[match.lastgroup], match[0], text[match.end() : end])
        for match, end in zip(found, ends, strict=False)
    ]
    return text[: found[0].start()] if found else text, tokens


def plain_characters(text: str) -> str:
    """Without what cannot be seen, and with each look-alike as the character that it stands for."""
    if text.isascii() and text.isprintable():
        return text
    text = _COMPATIBLE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), _UNSEEN.sub("", text))
    return _ZERO.sub(lambda match: "〇" * len(match[0]), text.translate(_RADICALS))


_KINDS: dict[str | None, Kind] = {
    "hanzi": "hanzi",
    "latin": "latin",
    "zhuyin": "zhuyin",
    "number": "number",
    "other": "other",
    "rest": "other",
}
