"""A text file's bytes as text. The older encodings do not name themselves, so a close call is told."""

import re
from typing import NamedTuple

from tutor.lists.cells import has_hanzi, try_parse
from tutor.mandarin.dictionary import is_everyday, usage
from tutor.mandarin.pinyin import WORD
from tutor.mandarin.scripts import HANZI, ZHUYIN_WORD, simplified
from tutor.mandarin.words import segment

# Each with its name and its head start. Bytes are seldom valid UTF-8 by chance, and GB18030 comes next.
_ENCODINGS = {
    "utf_8": ("UTF-8", 1.0),
    "gb18030": ("simplified Chinese (GB18030)", 0.01),
    "big5": ("traditional Chinese (Big5)", 0.0),
    "cp949": ("Korean (cp949)", 0.0),
    "cp932": ("Japanese (Shift JIS)", 0.0),
    "cp1252": ("Western European (Windows-1252)", 0.0),
    "cp1250": ("Central European (Windows-1250)", 0.0),
    "cp1251": ("Cyrillic (Windows-1251)", 0.0),
} | dict.fromkeys(("utf_16", "utf_16_le", "utf_16_be", "utf_32"), ("UTF-16", 0.0))
_LOSSY = ("cp949", "cp932", "big5")
_CLOSE_CALL = 0.2
_SAMPLE = 2000
_KANA, _HANGUL = "[ぁ-ヿ]", "[가-힣]"
_RUN = f"(?:{HANZI}|{_KANA}|{_HANGUL})+|{WORD}|{ZHUYIN_WORD}|[^ -~\\s\u3000-\u301f！-？‘-…]"
_ADVICE = "Save it as xlsx or as “CSV UTF-8” to be sure."


class Decoded(NamedTuple):
    text: str
    warning: str = ""
    lossy: bool = False


def decode(data: bytes) -> Decoded:
    """The text has a NUL if the bytes are no text."""
    from charset_normalizer import from_bytes

    # The library knows no pinyin, so of the decodings that it finds possible, the likeliest as a list is taken.
    possible = from_bytes(data, cp_isolation=list(_ENCODINGS), threshold=2)
    ranked = sorted(
        ((_likelihood(str(m)[:_SAMPLE]) + _ENCODINGS[m.encoding][1], m.encoding, str(m)) for m in possible),
        key=lambda each: -each[0],
    )
    if not ranked:
        return Decoded("\0")
    best, encoding, text = ranked[0]
    if encoding.startswith("utf") or text.isascii():
        return Decoded(text)
    rivals = [
        _ENCODINGS[name][0]
        for score, name, other in ranked[1:]
        if score > best - _CLOSE_CALL and _is_list(other) and _mandarin(other) != _mandarin(text)
    ]
    start = f"The file does not name its encoding, and is read as {_ENCODINGS[encoding][0]}"
    if rivals or (best < 1 - 2 * _CLOSE_CALL and has_hanzi(text[:_SAMPLE])):
        warning = (
            f"{start}, but may be {rivals[0] if rivals else 'in another'}: check the characters. {_ADVICE}"
        )
    else:
        warning = f"{start}, which lacks many Chinese characters. {_ADVICE}" if encoding in _LOSSY[:2] else ""
    return Decoded(text, warning, encoding in _LOSSY)


def _is_list(text: str) -> bool:
    return bool(has_hanzi(text[:_SAMPLE]) or re.search("[a-z][1-4]", text[:_SAMPLE]) or _mandarin(text))


def _mandarin(text: str) -> list[str]:
    return [run for run in re.findall(_RUN, text[:_SAMPLE])[:20] if not run.isascii() and try_parse(run)]


def _likelihood(text: str) -> float:
    """From 0 to 1: how much of it, outside ASCII, is words rather than the debris of a wrong decoding."""
    runs = [run for run in re.findall(_RUN, text) if not run.isascii()][:60]
    return (sum(map(_points, runs)) / len(runs) if runs else 1) - text.count("\0")


def _points(run: str) -> float:
    if re.fullmatch(f"{HANZI}+", run):
        # Hangul read as GB18030 gives everyday characters, but they seldom make words.
        words = segment(simplified(run[:20]))
        points = (
            1 if len(w) > 1 or usage(w).share > 1e-4 else 0.8 * is_everyday(w) / min(2, len(words))
            for w in words
        )
        return sum(points) / len(words)
    if re.fullmatch(f"{_HANGUL}+", run):
        # Chinese read as cp949 gives hangul too, but often the rare syllables that EUC-KR spells out.
        return 0.75 * all(len(syllable.encode("euc_kr")) == 2 for syllable in run)
    if re.search(_KANA, run):
        return 0.75 * (not re.search(_HANGUL, run))
    return 0 if has_hanzi(run) else 1 if try_parse(run) else run[1:].islower() / 2 or run.islower() / 2
