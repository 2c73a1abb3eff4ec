"""A line with no columns: an item, and perhaps its meaning after it, as in "怕 pà to fear"."""

import re

from tutor.errors import TutorError
from tutor.lists.cells import has_hanzi, has_pinyin_tone, try_parse
from tutor.lists.forms import Entry, is_word_class, read_entry
from tutor.mandarin.dictionary import neutral_pairs
from tutor.mandarin.parse import PARTICLES, parse
from tutor.mandarin.pinyin import WORD, read_word
from tutor.mandarin.prompt import Prompt
from tutor.mandarin.scripts import HANZI, simplified
from tutor.mandarin.words import is_word

_BEFORE_MEANING = re.compile("\\s[-–—=:]\\s|[=—]|(?<![uU]):\\s|\\s(?=[(（][^()（）]*[)）]$)")
_MAX_WORDS = 40  # In a line that holds both an item and its meaning.
_HEAD = f"[*…]?{HANZI}(?:{HANZI}|[|｜/／…¹²³*]|\\s?[(（\\[【〈][^()（）\\[\\]【】]*[)）\\]】〉])*+(?:[1-9](?!\\S))?"
_HAS_FORMS = re.compile(f"[|｜/／(（\\[【〈¹²³*]|{HANZI}[1-9](?!\\S)|[^\\s{HANZI[1:-1]}][,，、;] ?\\S*[^ -~]")
_GLUED_MEANING = f"({HANZI}{{1,4}})[:：]?([a-z]{{2}}[a-z ,;']*)"
_CHINESE = f"(?:{HANZI}|[\u3001-\u301f！（），：；？“”])"


def read_line(line: str) -> list[Entry]:
    if _HAS_FORMS.search(line) and (entries := _with_forms(line)):
        return entries
    return [_split(line)]


def _with_forms(line: str) -> list[Entry]:
    """A textbook's entry: 长 cháng, zhǎng long; to grow. [] for any other line."""
    head = re.match(_HEAD, line)
    if not head:
        return read_entry("", line, "") if re.fullmatch(f"{WORD}(?: ?[/|] ?{WORD})+", line) else []
    if line[head.end() :][:1].strip() and line[head.end() - 1] not in ")）]】〉":
        return []
    words = line[head.end() :].split()[:_MAX_WORDS]
    for count in range(len(words), -1, -1):
        reading, rest = " ".join(words[:count]), " ".join(line[head.end() :].split()[count:]).lstrip("-–—=: ")
        if count and not all(is_word_class(word) or _is_pinyin(word) for word in words[:count]):
            continue
        if count == 0 and (has_hanzi(rest) or _starts_with_reading(rest)):
            break
        try:
            return read_entry(head[0], reading.rstrip(",;:"), re.sub("^[(（]([^()（）]*)[)）]$", r"\1", rest))
        except TutorError:
            continue
    return []


def _is_pinyin(word: str) -> bool:
    return all(try_parse(f"a1 {part}") for part in re.findall(WORD, word))


def _split(line: str) -> Entry:
    if (glued := re.fullmatch(_GLUED_MEANING, line)) and (
        len(glued[1]) == 1 or is_word(simplified(glued[1]))
    ):
        line = f"{glued[1]} {glued[2]}"
    for cut in list(_BEFORE_MEANING.finditer(line))[:3]:
        head, tail = line[: cut.start()], line[cut.end() :].strip("()（） ")
        if not _starts_with_reading(tail) and (prompt := _item(head)):
            return prompt, tail
        if (
            not _starts_with_reading(head)
            and not has_hanzi(head)
            and has_hanzi(tail)
            and (prompt := _item(tail))
        ):
            return prompt, head.strip()
    words = line.split()
    if has_hanzi(line) and (prompt := _item(line)):
        return prompt, ""
    for count in range(min(len(words), _MAX_WORDS), 0, -1):
        rest = " ".join(words[count:]).lstrip("-–—=: ")
        if has_hanzi(rest) or (rest and _starts_with_reading(rest) and not _has_both(words[:count])):
            break
        if (prompt := _item(" ".join(words[:count]).rstrip(",;:") if rest else line)) and (
            prompt.hanzi or _ends_in_pinyin(prompt, words[count - 1])
        ):
            return prompt, rest
    prompt = parse(line)
    if not re.search("[^\\W\\d_]", line):
        raise TutorError("It has no characters and no pinyin.")
    return prompt, ""


def _item(text: str) -> Prompt | None:
    """Its prompt, unless it has Latin words that stand apart from the Chinese, as a meaning does."""
    prompt = try_parse(text)
    if not prompt or not prompt.skipped:
        return prompt
    inside = (
        re.search(f"{_CHINESE}{word}|{word} ?{_CHINESE}", text) or not re.search("[^\\W\\d_]", word)
        for word in map(re.escape, prompt.skipped)
    )
    return prompt if all(inside) else None


def _has_both(words: list[str]) -> bool:
    prompt = _item(" ".join(words))
    return bool(prompt and prompt.hanzi and not all(map(has_hanzi, words)))


def _starts_with_reading(text: str) -> bool:
    """Whether it begins with something meant as pinyin or zhuyin, right or wrong."""
    first = next(iter(text.split(maxsplit=1)), "")
    return bool(has_pinyin_tone(first) or try_parse(first))


def _ends_in_pinyin(prompt: Prompt, last_word: str) -> bool:
    """False if its last word only happens to spell toneless syllables, as "tea" does."""
    match = re.fullmatch(f"\\W*({WORD})\\W*", last_word)
    spelled = read_word(match[1]) if match else ()
    if not spelled or any(each.tone or each.base == "r" for each in spelled):
        return True
    before, light = prompt.syllables[-len(spelled) - 1], prompt.syllables[-len(spelled)]
    if light.base in PARTICLES or light.base == before.base or (before.pinyin, light.base) in neutral_pairs():
        return True
    if len(spelled) > 1:
        return False
    raise TutorError(
        f"“{light.base}” could be a syllable or the meaning: write {light.base}5, or put “=” before it."
    )
