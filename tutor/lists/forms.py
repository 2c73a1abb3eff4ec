"""An entry as textbooks print it: with other forms, a word class, an example, or several readings."""

import re
from functools import cache

from tutor.errors import TutorError
from tutor.lists.cells import has_hanzi, try_parse
from tutor.lists.doubts import doubts
from tutor.mandarin.parse import parse
from tutor.mandarin.pinyin import WORD, shorten
from tutor.mandarin.prompt import Prompt
from tutor.mandarin.scripts import HANZI, simplified
from tutor.mandarin.words import is_word
from tutor.resources import asset_table

_OPEN, _CLOSE = "(（\\[【〔〈<［", ")）\\]】〕〉>］"
_BRACKETED = re.compile(f"\\s*[{_OPEN}]([^{_OPEN}{_CLOSE}]*)[{_CLOSE}]")
_FORMS = re.compile("\\s*(?<!\\d)[|｜/／]\\s*")
_READINGS = re.compile("\\s*(?:[|｜/／,，;；、]|\\sor\\s|或)\\s*")
_HOMOGRAPH = f"(?<![第周週期拜初高大])(?<={HANZI})[1-9]$|[¹²³⁴⁵①-⑤*＊]+$|^[*＊]"
_SENTENCE = re.compile("[。！？，!?]")
_MAX_WORD_LENGTH = (
    30  # With its brackets and other forms. What is longer is a sentence, and is read as it stands.
)
_LEADING_READING = re.compile(f"({WORD}(?: {WORD}){{0,7}})")

Entry = tuple[Prompt, str]
"""What to say, and its meaning."""


def read_entry(hanzi: str, pinyin: str, meaning: str) -> list[Entry]:
    """One item, or one for each form or reading. Either `hanzi` or `pinyin` may be empty."""
    if not hanzi:
        forms = [_without_classes(form) for form in _FORMS.split(pinyin)]
        return [(parse(form), meaning) for form in (forms if all(forms) else [pinyin])]
    if len(hanzi) > _MAX_WORD_LENGTH or _SENTENCE.search(hanzi):
        return _readings(hanzi, pinyin, meaning)
    hanzi, pinyin = _without_classes(hanzi), _without_classes(pinyin)
    forms = [re.sub(_HOMOGRAPH, "", form) if len(form) < 5 else form for form in _FORMS.split(hanzi)]
    if len(forms) == 1 or not all(map(has_hanzi, forms)):
        return _bracketed(forms[0] if len(forms) == 1 else hanzi, pinyin, meaning)
    readings = _READINGS.split(pinyin)
    if len(readings) != len(forms):
        # One reading may serve them all, as for 你/妳.
        readings = [pinyin, *(pinyin if _spelled(form, pinyin) else "" for form in forms[1:])]
    found = [entry for pair in zip(forms, readings, strict=True) for entry in _bracketed(*pair, meaning)]
    return _distinct(found)


def is_word_class(text: str) -> bool:
    """As "v.", "名、动" or "Adj/N"."""
    names = re.findall("[^\\W\\d_]+", text[:40].casefold())
    return bool(names) and all(name.removesuffix("词").removesuffix("詞") in _classes() for name in names)


def _distinct(entries: list[Entry]) -> list[Entry]:
    """Without those that are an earlier one in the other script."""
    first: dict[tuple[str, str], Entry] = {}
    for prompt, meaning in entries:
        first.setdefault((simplified(prompt.hanzi), prompt.pinyin), (prompt, meaning))
    return list(first.values())


def _without_classes(cell: str) -> str:
    def unless_class(match: re.Match[str]) -> str:
        # The (a) of 啊(a) is pinyin.
        is_reading = match[1] == "a" and bool(_spelled(cell[: match.start()], "a"))
        return "" if is_word_class(match[1]) and not is_reading else match[0]

    return _BRACKETED.sub(unless_class, cell).strip() or cell


def _bracketed(hanzi: str, pinyin: str, meaning: str) -> list[Entry]:
    """Characters in brackets are an example, as in 第（第二）; a part to leave out, as in 有（一）些; or a gloss."""
    found = next(
        (m for m in _BRACKETED.finditer(hanzi) if m[1].strip() not in ("儿", "兒") and _is_aside(m, hanzi)),
        None,
    )
    if not found:
        return _readings(hanzi, pinyin, meaning)
    head, inside, tail = hanzi[: found.start()], found[1].strip(), hanzi[found.end() :]
    short = (head + tail, _BRACKETED.sub(lambda m: m[0] * (m[1] == "r"), pinyin).strip())
    long = (head + inside + tail, _BRACKETED.sub(r" \1 ", pinyin).strip())
    if inside in head and inside != head and not tail:  # 妈妈（妈） is a shorter form.
        reading = _BRACKETED.search(pinyin)
        return _bracketed(*short, meaning) + _bracketed(inside, reading[1] if reading else "", meaning)
    if not has_hanzi(inside) or (head + tail in inside and inside != head):
        return _bracketed(*short, meaning or inside * (not has_hanzi(inside)))
    optional = _spelled(*long) if pinyin else (head and tail) or is_word(simplified(long[0]))
    if not optional:
        return _bracketed(*short, meaning or inside)
    return _bracketed(*long, meaning) + _bracketed(short[0], short[1] * (short[1] != pinyin), meaning)


def _is_aside(match: re.Match[str], hanzi: str) -> bool:
    """Anything but the reading of the characters before it."""
    return bool(has_hanzi(match[1])) or not (
        try_parse(match[1])
        or _spelled(hanzi[: match.start()], match[1])
        or re.search("[0-9āēīōūǖǎǐǒǔǚǘǜ]", match[1])
    )


def _readings(hanzi: str, pinyin: str, meaning: str) -> list[Entry]:
    if not pinyin:
        return [_reading_in_meaning(hanzi, meaning) or (parse(hanzi), meaning)]
    try:
        return [(read_pair(hanzi, pinyin), meaning)]
    except TutorError:
        readings = [each for each in _READINGS.split(_BRACKETED.sub(r"/\1", pinyin)) if each]
        if len(readings) < 2:
            raise
        try:
            prompts = [read_pair(hanzi, each) for each in readings]
        except TutorError:
            prompts = []
        if not prompts:
            raise
    if _mean_the_same(hanzi, prompts):
        return [(parse(hanzi), meaning)]
    senses = re.split("\\s*[;；/|]\\s*", meaning)
    return list(
        zip(prompts, senses if len(senses) == len(prompts) else [meaning] * len(prompts), strict=True)
    )


def read_pair(hanzi: str, pinyin: str) -> Prompt:
    """Characters with their pinyin, which may hold no names but those among the characters."""
    prompt = parse(f"{hanzi} {pinyin}".strip())
    if prompt.skipped and hanzi and prompt.skipped != (own := parse(hanzi).skipped):
        stray = next((word for word in prompt.skipped if word not in own), pinyin)
        if not try_parse(stray) or not any(syllable.given for syllable in prompt.syllables):
            raise TutorError(f"“{shorten(stray)}” is not the pinyin of “{shorten(hanzi)}”.")
    return prompt


def _mean_the_same(hanzi: str, prompts: list[Prompt]) -> bool:
    """As shéi and shuí do. The characters alone then ask for just what the row does."""
    either = asset_table("readings")["either_sound"]
    return (
        any(character in either for character in simplified(hanzi))
        and parse(hanzi).pinyin == prompts[0].pinyin
    )


def _reading_in_meaning(hanzi: str, meaning: str) -> Entry | None:
    """As in "(zhǎng) to grow" and "zhǎng: to grow"."""
    spans = [(match.span(), match[1]) for match in _BRACKETED.finditer(meaning[:200])]
    if start := _LEADING_READING.match(meaning):
        words = start[1].split(" ")
        spans += [((0, len(text)), text) for n in range(1, len(words) + 1) if (text := " ".join(words[:n]))]
    for (begin, end), text in spans:
        if try_parse(text) and not has_hanzi(text) and (prompt := _spelled(hanzi, text)):
            return prompt, " ".join((meaning[:begin] + " " + meaning[end:]).split()).strip(" -–—:;,=")
    return None


def _spelled(hanzi: str, pinyin: str) -> Prompt | None:
    """The two as a prompt, if the pinyin is a reading of the characters."""
    try:
        prompt = read_pair(hanzi, pinyin) if has_hanzi(hanzi) and pinyin else None
    except TutorError:
        return None
    return prompt if prompt and not any(prompt.syllables[d.syllable].given for d in doubts(prompt)) else None


@cache
def _classes() -> frozenset[str]:
    return frozenset(asset_table("headings")["classes"]["names"].split())
