"""Who says each line of a dialogue: 小林：你喝茶吗？"""

import re
from collections.abc import Sequence

from tutor.lists.cells import has_hanzi, has_pinyin_tone
from tutor.mandarin.dictionary import usage
from tutor.mandarin.scripts import HANZI, simplified
from tutor.mandarin.words import is_word

_NAME = f"(?:{HANZI}|[· 　]){{1,8}}[A-Z0-9]?|[A-ZＡ-ＺÀ-Þ][^\\W_]*(?:[ .'’&/-]+[^\\W_]+){{0,2}}"
_ASIDE = "(?:\\s?[(（][^()（）]{1,12}[)）])?"  # 小林（笑）：
_LINE = f"(?s)(?:({_NAME}){_ASIDE}\\s?[:：︰﹕](?!\\d\\d)|【({_NAME})】(?=\\s*{HANZI}))\\s*(.*)"
may_have_speaker = re.compile("[:：︰﹕]|^【").search
_LETTER = re.compile("[A-ZＡ-Ｚ甲乙丙丁男女问問答]\\d?")
_REPORTED = tuple("说說问問道喊叫想答")  # 他说：…… is part of a story.
_ENDS_SENTENCE = re.compile("[。！？!?…～]|\\.$")


def split_speaker(cell: str) -> tuple[str, str]:
    """The name before a colon and what follows it; or "" and the whole."""
    found = re.fullmatch(_LINE, cell) if may_have_speaker(cell) else None
    name = (found[1] or found[2]).strip() if found else ""
    if not found or (len(name) > 1 and name.endswith(_REPORTED)):
        return "", cell
    return re.sub("\\s", "", name) if has_hanzi(name) else name, found[3]


def is_dialogue(cells: Sequence[str]) -> bool:
    """Whether the names before colons are speakers, and not words with their meanings, as in "Tea: 茶"."""
    turns = [
        (name, line)
        for name, line in map(split_speaker, cells)
        if name and (has_hanzi(line) or has_pinyin_tone(line) or (not line and _LETTER.fullmatch(name)))
    ]
    names = [name for name, _ in turns]
    if any(map(_LETTER.fullmatch, names)):
        return True
    # 你好：nǐ hǎo is a word with its pinyin.
    turns = [(name, line) for name, line in turns if has_hanzi(line) or not has_hanzi(name)]
    names = [name for name, _ in turns]
    if len(turns) < 2:
        return (
            len(turns) == len(cells) == 1
            and bool(_ENDS_SENTENCE.search(turns[0][1]))
            and not _is_common_word(names[0])
        )
    sentences = sum(bool(_ENDS_SENTENCE.search(line)) for _, line in turns)
    unlisted = all(has_hanzi(name) and not _is_common_word(name) for name in names)
    return len(set(names)) < len(names) or sentences > len(turns) / 2 or unlisted


def _is_common_word(name: str) -> bool:
    word = simplified(name)
    return (len(word) == 1 or is_word(word)) and not usage(word).kind.startswith("nr")
