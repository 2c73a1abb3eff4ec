"""Which columns of a table hold the characters, the pinyin and the meaning."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, repeat
from statistics import fmean

from tutor.errors import TutorError
from tutor.lists.cells import has_hanzi, has_pinyin_tone, sayable, try_parse
from tutor.lists.doubts import doubt_about, fits
from tutor.lists.forms import is_word_class, read_entry
from tutor.lists.rows import Row
from tutor.lists.speakers import split_speaker
from tutor.mandarin.scripts import simplified
from tutor.resources import asset_table

_LESSON = re.compile(
    "[第제]?[\\d ]{1,5}(?:课|課|单元|單元|과)|第.{1,5}(?:课|課|单元|單元|周|週|章)(?:[\\s:：].*)?"
    "|(?:L|U|Ch|HSK|B\\d+ ?L|([^\\W\\d]{3,}))[ ._-]?\\d+(?:[.-]\\d+)?(?:\\W.*)?",
    re.IGNORECASE,
)
_SAMPLE_ROWS = 60
_BRACKETS = re.compile("[(（][^()（）]*[)）]")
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
    lessons: tuple[int, ...] = ()
    """Such as a book's column and a lesson's."""
    speaker: int | None = None


def headings(cells: list[str]) -> list[str]:
    """Each column's role in `assets/headings.toml`, or "". [] if this row is no header."""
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
    for i, cells in columns.items():
        others = [each for j, each in columns.items() if j != i]
        if not roles[i] and any(_share(each, _is_mandarin) >= 0.5 for each in others):
            roles[i] = _role_by_cells(cells, is_first=i == min(columns), beside=others)
    lessons = tuple(i for i in columns if roles[i] == "lesson")
    speaker = next((i for i in columns if roles[i] == "speaker"), None)
    roles = ["other" if role in ("lesson", "speaker") else role for role in roles]
    columns = {i: [split_speaker(cell)[1] or cell for cell in cells] for i, cells in columns.items()}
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
    if not hanzi and not readings:
        return Layout(((0,),), None, ())
    groups = _side_by_side(sorted(hanzi), sorted(readings), columns) or ((*hanzi[:1], *readings[:1]),)
    used = {i for group in groups for i in group}
    texts = [i for i in columns if i not in (*hanzi, *readings) and roles[i] != "other"]
    meaning = min(
        (i for i in texts if roles[i] == "meaning" or _share(columns[i], _is_wordy) >= 0.5),
        key=lambda i: (roles[i] != "meaning", _repeats(columns[i]), _share(columns[i], _is_label) > 0.5),
        default=None,
    )
    spare = [i for i in (*hanzi, *readings) if i not in used and not _same(columns[i], columns[groups[0][0]])]
    return Layout(groups, meaning, tuple(i for i in spare if i in hanzi or not hanzi), lessons, speaker)


def roles_of(names: Sequence[str]) -> list[str]:
    """For the fields of Anki's notes, whose Front and Back may each hold anything."""
    return ["" if name.casefold() in ("front", "back") else _role(name) for name in names]


def _role_by_cells(cells: list[str], *, is_first: bool, beside: list[list[str]]) -> str:
    """For a column with no heading, beside one of Mandarin."""
    if is_first and _share(cells, lambda cell: bool(re.fullmatch("[A-D甲乙丙男女][:：]?", cell))) == 1:
        return "speaker"
    # 名 and 动 are also words to learn, if no other column has characters.
    is_only_hanzi = _share(cells, _is_hanzi) > 0.5 and not any(
        _share(each, _is_hanzi) >= 0.5 for each in beside
    )
    if _share(cells, is_word_class) > 0.6 and not is_only_hanzi:
        return "other"
    if _share(cells, _is_lesson) > 0.8:
        return "lesson"
    sentences = any(_share(each, lambda cell: cell.endswith(tuple("。？！"))) > 0.5 for each in beside)
    names = _share(cells, lambda cell: len(cell) < 16 and cell.rstrip(":：").isalpha()) == 1
    recurs = len(set(cells)) < len(cells) or all(cell.endswith(tuple(":：")) for cell in cells)
    return "speaker" if is_first and sentences and names and recurs and len(set(cells)) > 1 else ""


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
    if (not hanzi or has_pinyin_tone(cell)) and try_parse(cell):
        return True
    try:
        prompt = read_entry(hanzi, cell, "")[0][0]
    except TutorError:
        return False
    given = [syllable for syllable in prompt.syllables if syllable.given]
    return _is_wordy(cell) and all(fits(each.hanzi[0], each.base, each.tone) for each in given)


def _share(cells: list[str], test: Callable[[str], bool]) -> float:
    return fmean(test(cell) for cell in cells if cell)


def _is_hanzi(cell: str) -> bool:
    return bool(has_hanzi(cell) and (try_parse(cell) or try_parse(_BRACKETS.sub("", cell))))


def _is_mandarin(cell: str) -> bool:
    return bool(has_hanzi(cell) or try_parse(cell.split()[0]))


def _is_wordy(cell: str) -> bool:
    return any(character.isalpha() for character in cell)


def _is_lesson(cell: str) -> bool:
    """As "L3", "第三课" or "Lekcja 3: Rodzina"."""
    found = _LESSON.fullmatch(cell)
    return bool(found and (not found[1] or _role(found[1]) == "lesson"))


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
    return min(found, key=("other", "speaker", "meaning", "pinyin", "hanzi", "lesson").index, default="")


@cache
def _roles() -> dict[str, str]:
    return {word: role for role, words in asset_table("headings")["roles"].items() for word in words.split()}
