"""What a list's cells say, once the markup of other programs is taken off."""

import html
import re

from tutor.errors import TutorError
from tutor.lists.doubts import doubt_about as doubt_about
from tutor.lists.items import Item
from tutor.mandarin.dictionary import is_everyday, neutral_pairs
from tutor.mandarin.parse import PARTICLES, parse
from tutor.mandarin.pinyin import WORD, read_word
from tutor.mandarin.prompt import Prompt
from tutor.mandarin.scripts import HANZI, ZHUYIN_WORD, simplified

has_hanzi = re.compile(HANZI).search
has_pinyin_tone = re.compile(f"[a-zü:][0-9]|[āēīōūǖǎǐǒǔǚǘǜ]|{ZHUYIN_WORD}", re.IGNORECASE).search
"""Finds a tone written as European words never are: té and là could be Spanish or French."""

_MARKUP = re.compile("<[a-zA-Z/!][^<>]*>|\\[sound:[^][]*\\]", re.IGNORECASE)
_LINE_BREAK = re.compile("<(?:br|/div|/p|/li)\\b[^<>]*>", re.IGNORECASE)
_PRIVATE = re.compile(
    "[\x00-\x08\x0b-\x1f\ud800-\uf8ff\ufffe\uffff]"
)  # Pleco formats with private characters.
_NUMBERING = re.compile("^(?:[(（]?\\d{1,5}[.)）、．]|\\d{1,5}\\s|[-*•–])\\s*(?=\\D)")
_OTHER_SCRIPT = re.compile(f"(?<!{HANZI})({HANZI}++)\\s?[(\\[（【/|]\\s?((?:{HANZI}|[-－])++)[])）】]?")
_BEFORE_MEANING = re.compile("\\s[-–—=:]\\s|[=—]|(?<![uU]):\\s|\\s(?=[(（][^()（）]*[)）]$)")
_MAX_WORDS = 40  # In a line that holds both an item and its meaning.


def plain(cell: str, *, is_html: bool) -> str:
    """A meaning or a title, on one line."""
    if is_html:
        lines = html.unescape(_MARKUP.sub("", _LINE_BREAK.sub("\n", cell))).splitlines()
        cell = "; ".join(line.strip() for line in lines if line.strip())
    return " ".join(_PRIVATE.sub(" ", cell).split())


def sayable(cell: str) -> str:
    """A cell of hanzi or pinyin, without markup, a number before it, or its copy in the other script."""
    if cell.isalpha():
        return cell
    if "<" in cell or "&" in cell or "[" in cell:
        cell = html.unescape(_MARKUP.sub("", _LINE_BREAK.sub(" ", cell)).replace("&NBSP;", " "))
    cell = _NUMBERING.sub("", cell.replace("//", "").strip())
    return _OTHER_SCRIPT.sub(_first_script, cell)


def _first_script(match: re.Match[str]) -> str:
    first, second = simplified(match[1]), simplified(match[2])
    same = len(first) == len(second) and all(b in (a, "-", "－") for a, b in zip(first, second, strict=True))
    return match[1] if same else match[0]


def try_parse(text: str) -> Prompt | None:
    try:
        return parse(text)
    except TutorError:
        return None


def mandarin_share(text: str) -> float:
    """How much of a text's start, outside ASCII, is pinyin, zhuyin or everyday characters."""
    words = [
        word for word in re.findall(f"{WORD}|{ZHUYIN_WORD}|[^ -~\\s]", text[:4000]) if not word.isascii()
    ]
    points = [
        1 if (is_everyday(word) if has_hanzi(word) else try_parse(word)) else word.islower() / 2
        for word in words
    ]
    return (sum(points) / len(points) if points else 1) - text.count("\0", 0, 4000)


def item_of(prompt: Prompt, meaning: str = "") -> Item:
    """The item that asks for the same as this prompt."""
    if prompt.syllables[0].hanzi:
        given = tuple(i for i, syllable in enumerate(prompt.syllables) if syllable.given)
        guessed = len(given) < len(prompt.syllables)
        return Item(prompt.pinyin, prompt.written(), meaning, guessed=guessed, given=given if guessed else ())
    # With no characters to go by, the pinyin must keep its pauses, and the bú that says it is 不.
    spelled = [
        "bu2" if s.sandhi == "bu" and not s.other_tones else s.pinyin + s.after for s in prompt.syllables
    ]
    return Item(" ".join(spelled).removesuffix(prompt.syllables[-1].after), "", meaning)


def split_line(line: str) -> tuple[Prompt, str]:
    """A line with no columns: an item, and perhaps its meaning after it, as in "怕 pà to fear"."""
    if line.isalpha():
        return parse(line), ""
    for cut in list(_BEFORE_MEANING.finditer(line))[:3]:
        head, tail = line[: cut.start()], line[cut.end() :].strip("()（） ")
        if not _starts_with_reading(tail) and (prompt := try_parse(head)):
            return prompt, tail
        if (
            not _starts_with_reading(head)
            and not has_hanzi(head)
            and has_hanzi(tail)
            and (prompt := try_parse(tail))
        ):
            return prompt, head.strip()
    words = line.split()
    if has_hanzi(line) and (prompt := try_parse(line)):
        return prompt, ""
    for count in range(min(len(words), _MAX_WORDS), 0, -1):
        rest = " ".join(words[count:]).lstrip("-–—=: ")
        if has_hanzi(rest) or (rest and _starts_with_reading(rest) and not _has_both(words[:count])):
            break
        if (prompt := try_parse(" ".join(words[:count]).rstrip(",;:") if rest else line)) and (
            prompt.hanzi or _ends_in_pinyin(prompt, words[count - 1])
        ):
            return prompt, rest
    return parse(line), ""


def _has_both(words: list[str]) -> bool:
    prompt = try_parse(" ".join(words))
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
