"""What a list's cells say, once the markup of other programs is taken off."""

import html
import re

from tutor.errors import TutorError
from tutor.lists.items import Item
from tutor.mandarin.parse import parse
from tutor.mandarin.prompt import Prompt
from tutor.mandarin.scan import plain_characters
from tutor.mandarin.scripts import HANZI, ZHUYIN_WORD, simplified

has_hanzi = re.compile(HANZI).search
has_pinyin_tone = re.compile(f"[a-zü:][0-9]|[āēīōūǖǎǐǒǔǚǘǜ]|{ZHUYIN_WORD}", re.IGNORECASE).search
"""Finds a tone written as European words never are: té and là could be Spanish or French."""

_MARKUP = re.compile("<[a-zA-Z/!][^<>]*>|\\[sound:[^][]*\\]", re.IGNORECASE)
_LINE_BREAK = re.compile("<(?:br|/div|/p|/li)\\b[^<>]*>", re.IGNORECASE)
_PRIVATE = re.compile(
    "[\x00-\x08\x0b-\x1f\ud800-\uf8ff\ufffe\uffff]"
)  # Pleco formats with private characters.
_NUMBERING = re.compile("^(?:[(（]?\\d{1,5}[.)）、．]|\\d{1,5}\\s|[-*•–]|[①-⑳])\\s*(?=\\D)")
_OTHER_SCRIPT = re.compile(f"(?<!{HANZI})({HANZI}++)\\s?[(\\[（【/|]\\s?((?:{HANZI}|[-－])++)[])）】]?")
_has_letter = re.compile("[^\\W\\d_]").search


def plain(cell: str, *, is_html: bool) -> str:
    """A meaning or a title, on one line."""
    if not is_html and cell.isprintable() and "  " not in cell:
        return cell.strip()
    if is_html and ("<" in cell or "&" in cell or "[" in cell or "\n" in cell):
        lines = html.unescape(_MARKUP.sub("", _LINE_BREAK.sub("\n", cell))).splitlines()
        cell = "; ".join(line.strip() for line in lines if line.strip())
    return " ".join(_PRIVATE.sub(" ", cell).split())


def sayable(cell: str) -> str:
    """A cell of hanzi or pinyin, without markup, a number before it, or its copy in the other script."""
    if cell.isalpha():
        return cell
    word, _, other = cell.partition("[")
    if other.endswith("]") and word.isalpha() and simplified(other[:-1]) == word:  # Most of a Pleco export.
        return word
    if cell.isascii() and cell.isalnum() and cell[0].isalpha():
        return cell
    cell = plain_characters(cell)
    if "<" in cell or "&" in cell or "[" in cell:
        cell = html.unescape(_MARKUP.sub("", _LINE_BREAK.sub(" ", cell)).replace("&NBSP;", " "))
    cell = _NUMBERING.sub("", cell.replace("//", "").strip())
    return _OTHER_SCRIPT.sub(_first_script, cell)


def _first_script(match: re.Match[str]) -> str:
    first, second = simplified(match[1]), simplified(match[2])
    same = len(first) == len(second) and all(b in (a, "-", "－") for a, b in zip(first, second, strict=True))
    return match[1] if same else match[0]


def try_parse(text: str) -> Prompt | None:
    """Its prompt, if it is Mandarin: not a bare number, nor English with a character or two in it."""
    try:
        prompt = parse(text) if _has_letter(text) else None
    except TutorError:
        return None
    if prompt and len(" ".join(filter(_has_letter, prompt.skipped)).split()) > max(
        1, len(prompt.syllables) / 2
    ):
        return None
    return prompt


def item_of(prompt: Prompt, meaning: str = "") -> Item:
    """The item that asks for the same as this prompt."""
    if prompt.syllables[0].hanzi:
        given = tuple(i for i, syllable in enumerate(prompt.syllables) if syllable.given)
        guessed = len(given) < len(prompt.syllables)
        if given and guessed and len(parse(prompt.written()).syllables) != len(prompt.syllables):
            guessed = False  # As for 猫儿(ér): the characters alone would not line up with the pinyin.
        return Item(prompt.pinyin, prompt.written(), meaning, guessed=guessed, given=given if guessed else ())
    # With no characters to go by, the pinyin must keep its pauses, and the bú that says it is 不.
    spelled = [
        "bu2" if s.sandhi == "bu" and not s.other_tones else s.pinyin + s.after for s in prompt.syllables
    ]
    return Item(" ".join(spelled).removesuffix(prompt.syllables[-1].after), "", meaning)
