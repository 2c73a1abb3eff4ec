"""Which columns of a table hold the characters, the pinyin and the meaning."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import chain, repeat
from statistics import fmean

from tutor.lists.cells import has_hanzi, has_pinyin_tone, sayable, try_parse
from tutor.lists.doubts import doubt_about
from tutor.lists.tables import Row
from tutor.mandarin.scripts import simplified
from tutor.resources import asset_table

_SAMPLE_ROWS = 60
# On its own at the top of a list, each of these is more likely a word to practise than a heading.
_ALSO_ITEMS = (
    "中文",
    "汉语",
    "漢語",
    "英文",
    "英语",
    "英語",
    "意思",
    "意义",
    "意義",
    "翻译",
    "翻譯",
    "解释",
    "解釋",
    "课",
    "課",
)


@dataclass(frozen=True)
class Layout:
    items: tuple[tuple[int, ...], ...]
    """For each item in a row, the columns of its characters and its reading. Pairs may stand side by side."""
    meaning: int | None
    unused: tuple[int, ...]
    """Further columns of Mandarin, such as example sentences."""


def headings(cells: list[str]) -> list[str]:
    """What each column is headed as: "hanzi", "pinyin", "meaning", "other" or "". [] if this is no header."""
    roles = [_role(cell) for cell in cells]
    named = [cell for cell, role in zip(cells, roles, strict=True) if role]
    filled = [cell for cell in cells if cell]
    if not set(roles) & {"hanzi", "pinyin", "meaning"} or (len(filled) == 1 and filled[0] in _ALSO_ITEMS):
        return []
    if len(filled) == 1 and len(filled[0].split()) > 1:
        return []
    mandarin = [cell for cell in filled if try_parse(sayable(cell))]
    if any(cell not in named for cell in mandarin if len(named) < 2 or not has_hanzi(cell)):
        return []
    # 汉字, hànzì, character is a word to learn, though each of its cells could head a column.
    pair = try_parse(" ".join(mandarin)) if len(mandarin) == 2 and not all(map(has_hanzi, mandarin)) else None
    return [] if pair and pair.hanzi and not doubt_about(pair) else roles


def find_layout(rows: list[Row], roles: list[str]) -> Layout:
    """Headings settle what they can, and the cells themselves the rest."""
    sample = [row.cells for row in rows[:: max(1, len(rows) // _SAMPLE_ROWS)]]
    width = max(len(row.cells) for row in rows)
    roles = roles + [""] * width
    columns = {i: [sayable(cells[i]) if i < len(cells) else "" for cells in sample] for i in range(width)}
    for i, cells in columns.items():
        if not any(cells):  # A column that is seldom filled still counts.
            cells += [sayable(row.cells[i]) for row in rows if i < len(row.cells) and row.cells[i]][
                :_SAMPLE_ROWS
            ]
    columns = {i: cells for i, cells in columns.items() if any(cells)}
    free = [i for i in columns if roles[i] not in ("meaning", "other")]
    hanzi = [i for i in free if _share(columns[i], _is_hanzi) >= 0.5]
    hanzi.sort(key=lambda i: (not roles[i], _repeats(columns[i])))
    beside = [columns[i] for i in hanzi] or [[]]
    scores = {i: max(_reading_share(columns[i], each) for each in beside) for i in free if i not in hanzi}
    # Pinyin that is mostly mistyped must be reported, not taken for the meaning.
    enough = max(0.25 if hanzi else 0.5, 0.7 * max(scores.values(), default=0))
    readings = [i for i, score in scores.items() if roles[i] == "pinyin" or score >= enough]
    readings.sort(key=lambda i: (roles[i] != "pinyin", -round(scores[i], 1)))
    if not hanzi and not readings:
        readings = sorted(free or columns, key=lambda i: (not roles[i], -_share(columns[i], _is_mandarin)))[
            :1
        ]
    groups = _side_by_side(sorted(hanzi), sorted(readings), columns) or ((*hanzi[:1], *readings[:1]),)
    used = {i for group in groups for i in group}
    texts = [i for i in columns if i not in (*hanzi, *readings) and roles[i] != "other"]
    meaning = min(
        (i for i in texts if roles[i] == "meaning" or _share(columns[i], _is_wordy) >= 0.5),
        key=lambda i: (roles[i] != "meaning", _repeats(columns[i]), _share(columns[i], _is_label) > 0.5),
        default=None,
    )
    spare = [i for i in (*hanzi, *readings) if i not in used and not _same(columns[i], columns[groups[0][0]])]
    return Layout(groups, meaning, tuple(i for i in spare if i in hanzi or not hanzi))


def _side_by_side(
    hanzi: list[int], readings: list[int], columns: dict[int, list[str]]
) -> tuple[tuple[int, ...], ...]:
    """Minimal pairs written as "bà, pà": like columns, with different items of the same length."""
    lead = hanzi or readings
    if len(lead) < 2 or (hanzi and len(readings) not in (0, len(hanzi))):
        return ()
    first = columns[lead[0]]
    for other in (columns[i] for i in lead[1:]):
        pairs = [
            (a, b) for x, y in zip(first, other, strict=False) if (a := try_parse(x)) and (b := try_parse(y))
        ]
        alike = sum(len(a.syllables) == len(b.syllables) for a, b in pairs)
        if _same(first, other) or _repeats(other) or alike <= len(pairs) / 2:
            return ()
    return tuple(zip(*filter(None, (hanzi, readings)), strict=True))


def _same(first: list[str], second: list[str]) -> bool:
    """The same items in another script or spelling."""

    def key(cell: str) -> str:
        prompt = None if has_hanzi(cell) else try_parse(cell)
        return prompt.pinyin if prompt else simplified(cell)

    matches = [key(a) == key(b) for a, b in zip(first, second, strict=False) if a and b]
    return sum(matches) > len(matches) / 2


def _reading_share(cells: list[str], hanzi: list[str]) -> float:
    beside = chain(hanzi, repeat(""))
    share = fmean(_is_reading(cell, next_to) for cell, next_to in zip(cells, beside, strict=False) if cell)
    return share if _repeats(cells) or not hanzi else max(share, _share(cells, _is_mistyped) / 2)


def _is_mistyped(cell: str) -> bool:
    return bool(re.fullmatch("(?!hsk|unit|week)([a-zü:]{2,6}[0-5] ?)+|\\S*[āēīōūǖǎǐǒǔǚǘǜ]\\S*", cell[:60]))


def _is_reading(cell: str, hanzi: str) -> bool:
    """Pinyin without tones counts where it spells the characters beside it, and té beside 茶 does not."""
    if not hanzi or has_pinyin_tone(cell):
        return bool(try_parse(cell))
    prompt = try_parse(f"{hanzi} {cell}")
    return bool(prompt and _is_wordy(cell) and not doubt_about(prompt))


def _share(cells: list[str], test: Callable[[str], bool]) -> float:
    return fmean(test(cell) for cell in cells if cell)


def _is_hanzi(cell: str) -> bool:
    return bool(has_hanzi(cell) and try_parse(cell))


def _is_mandarin(cell: str) -> bool:
    return bool(has_hanzi(cell) or try_parse(cell.split()[0]))


def _is_wordy(cell: str) -> bool:
    return any(character.isalpha() for character in cell)


def _is_label(cell: str) -> bool:
    """A part of speech or a code, such as "v." or "HSK1"."""
    return bool(re.fullmatch("[a-z]|[a-z]{1,4}\\.|noun|verb|adj|adv|\\D+\\d+", cell, re.IGNORECASE))


def _repeats(cells: list[str]) -> bool:
    """Like a lesson's name, and unlike items or meanings."""
    filled = [cell for cell in cells if cell]
    return len(set(filled)) <= len(filled) / 2


def _role(cell: str) -> str:
    words = re.findall("[^\\W\\d_]+", cell[:60].casefold())
    found = [_roles()[word] for word in words if word in _roles()] if len(words) < 4 else []
    # "Example pinyin" is not the pinyin, and "Chinese meaning" is not the characters.
    return min(found, key=("other", "meaning", "pinyin", "hanzi").index, default="")


@cache
def _roles() -> dict[str, str]:
    return {word: role for role, words in asset_table("headings").items() for word in words.split()}
