"""The tones to be spoken: third-tone runs, 一 and 不, the half third, and optional neutral tones.

Each rule gives the tone that a textbook would teach, then any others that native speakers use there. The
others pass too, so they are kept few: each one is a mistake that would go uncaught somewhere.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from tutor.mandarin.dictionary import common_readings
from tutor.mandarin.prompt import Prompt, Syllable
from tutor.mandarin.syllables import NEUTRAL, with_mark
from tutor.mandarin.words import is_word, word_class
from tutor.resources import asset_table

_DIGITS = "〇零一二三四五六七八九"
# 一 counts or ranks after these, and before those, and keeps its first tone.
_ORDINAL_AFTER = re.compile(f"(第|初|星期|礼拜|[十{_DIGITS}]|分之|[{_DIGITS}十][点比])$")
_ORDINAL_BEFORE = re.compile(f"[{_DIGITS}月号的是和与至到了在]|年级")
# Here it is more often "first" than "one": 一楼 is the first floor, or a whole building.
_EITHER_BEFORE = re.compile(f"[日楼班级层等流线期审届品中战世比加减乘除]|单元|十(?!.)|点[钟半十{_DIGITS}]")
# Here it is more often "one", but names and numbers are made so too: 一台电脑, 中央一台.
_LABELS = "台栋幢路组队排区室厂院部系科处所局连营团站道环门类型版册卷章节课页季代轮座列行档段集街巷村分"
_PLACES = "十百千万亿"  # Inside a number, 一 is said either way: 两万一千.
_ONE_AFTER = "这那哪每另同某任上下前后"
# Neutral syllables that are fourth or third tones at heart, and still change the tone before them.
_FOURTH_AT_HEART = ("ge", "shi", "xia", "guo")
_THIRD_AT_HEART = ("li", "jie", "shu", "fa", "qi", "shou", "sao", "dian", "hu")
# A doubled verb rises (xiǎngxiang); a doubled noun does not (jiějie).
_DOUBLED_NOUNS = ("jie", "nai", "lao", "bao", "sao", "shen", "yang", "ba", "gou")
_QUOTES = "“”‘’「」『』《》〈〉\"'"

Change = tuple[tuple[int, ...], str]
"""The right tones, the one to teach first, and the value for `Syllable.sandhi`."""


def apply(
    syllables: Sequence[Syllable], characters: Sequence[str], *, in_words: bool
) -> tuple[Syllable, ...]:
    """Fill in `spoken_tone`, `other_tones` and `sandhi`.

    `characters` has each syllable's simplified character, or "". `in_words` says that `starts_word` marks
    real words, and not just spaces between syllables. On entry, `spoken_tone` is the tone that was written.
    """
    done: list[Syllable] = []
    for end, syllable in enumerate(syllables, 1):
        if syllable.after or end == len(syllables):
            done += _phrase(syllables[len(done) : end], "".join(characters[len(done) : end]), in_words)
            quoted = syllable.after and not syllable.after.strip(_QUOTES) and end < len(syllables)
            if quoted and syllable.tone == syllables[end].tone == 3:
                done[-1] = replace(done[-1], other_tones=(*done[-1].other_tones, 2))
    return tuple(done)


def explain(prompt: Prompt, index: int) -> str:
    """For the learner: why this syllable is not said as on its own. "" if there is nothing to say."""
    syllable, texts = prompt.syllables[index], asset_table("sandhi")
    following = prompt.syllables[min(index + 1, len(prompt.syllables) - 1)]
    key, others = syllable.sandhi, syllable.other_tones
    if key == "yi":
        key = f"yi{syllable.spoken_tone}"
    elif key == "third" and following.tone == NEUTRAL:
        key = "third_neutral"
    elif not syllable.hanzi and others and syllable.pinyin in ("bu4", "yi1") and others != (NEUTRAL,):
        key = f"maybe_{syllable.base}"
    keys = [key] * bool(key) + ["also"] * (bool(others) and not key.startswith("maybe"))
    return " ".join(texts[key] for key in keys).format(
        written=syllable.marked(),
        spoken=syllable.marked(spoken=True),
        next=following.marked(),
        others=" or ".join(with_mark(syllable.base, tone) + "r" * syllable.erhua for tone in others),
    )


def _phrase(phrase: Sequence[Syllable], text: str, in_words: bool) -> list[Syllable]:
    """Syllables with no punctuation among them. From the end, since a tone depends on the one after it."""
    done = list(phrase)
    if len(phrase) == 1:
        return done
    for i in reversed(range(len(done))):
        syllable, character = done[i], text[i : i + 1]
        tones: tuple[int, ...] = (syllable.spoken_tone,)
        why = ""
        if i + 1 < len(done):
            if syllable.tone == 3:
                tones, why = _third(done, i, text, in_words)
            elif syllable.base == "yi" and (character == "一" if text else syllable.tone == 1):
                tones, why = _yi(done, i, text)
            elif syllable.base == "bu" and (character == "不" if text else syllable.tone >= 4):
                tones, why = _bu(done, i, text)
        optional = _optional_neutral(done, i, text) if i else ()
        spoken, *others = dict.fromkeys((*tones, *syllable.other_tones, *optional))
        if others or why or spoken != syllable.spoken_tone:
            done[i] = replace(syllable, spoken_tone=spoken, other_tones=tuple(others), sandhi=why)
    return done


def _third(phrase: Sequence[Syllable], i: int, text: str, in_words: bool) -> Change:
    syllable, following = phrase[i], phrase[i + 1]
    if following.tone == NEUTRAL:
        doubled = following.base == syllable.base
        at_heart = following.base in _THIRD_AT_HEART and (not text or _has_third(text[i + 1], following.base))
        if following.base not in _DOUBLED_NOUNS if doubled else at_heart:
            return ((3, 2), "half_third") if following.base == "hu" else ((2, 3), "third")
    if following.tone != 3:
        return (3,), "half_third"
    boundary = following.starts_word or not in_words
    if following.spoken_tone == 2 or 2 in following.other_tones:
        # The next one may rise, so this one may stand apart: wǒ | hén hǎo, xiǎo | láohǔ.
        three_in_a_word = i + 2 < len(phrase) and not phrase[i + 2].starts_word
        if in_words and boundary and following.spoken_tone == 2:
            return (3, 2), "half_third"
        if boundary or (three_in_a_word and not (text and is_word(text[i : i + 2]))) or _is_loose(text, i):
            return (2, 3), "third"
    # In a longer phrase, a break may fall between two words of some weight: Láo Lǐ | mǎi shū.
    return ((2, 3) if boundary and 0 < i < len(phrase) - 2 else (2,)), "third"


def _has_third(character: str, base: str) -> bool:
    """It is so in 小姐 and 想法, and not in 打发."""
    return any(each[:2] == (base, 3) for each in common_readings(character))


def _is_loose(text: str, i: int) -> bool:
    """Whether the word that starts here can come apart, as 买好 does in mǎi | háo jiǔ. 展览 cannot."""
    return bool(text) and text[i] in "很也有买想请给我你写找" and word_class(text[i + 1]) in ("a", "v")


def _yi(phrase: Sequence[Syllable], i: int, text: str) -> Change:
    syllable, following = phrase[i], phrase[i + 1]
    changed: tuple[int, ...] = (2,) if _is_fourth(following) else (4,)
    if following.sandhi == "bu":
        changed = (4, 2)
    light = (NEUTRAL,) * _between_twins(phrase, i)
    if not text:
        unchanged = following.tone == NEUTRAL and changed == (4,)
        return (1, *(() if unchanged else changed), *light), ""
    if syllable.tone == NEUTRAL:
        return (NEUTRAL, *changed), ""
    if syllable.spoken_tone != 1:
        return (syllable.spoken_tone, *light), "yi"
    before, after = text[max(0, i - 2) : i], text[i + 1 : i + 3]
    if before.endswith("第") or (after[0] in _DIGITS and not before.endswith(tuple(_ONE_AFTER))):
        return (1,), ""
    if _ORDINAL_AFTER.search(before):
        # 一 may also start the next word (星期一直下雨), and shíyī ge is shíyí ge in everyday speech.
        if syllable.starts_word and not following.starts_word and before[-1] not in "十点比" + _DIGITS:
            return (*changed, 1), "yi"
        counts = word_class(after[0]) in ("q", "m") or is_word("一" + after[0])
        in_digits = len(before) == 2 and all(each in _DIGITS for each in before)
        return (1, *changed * (counts and not in_digits and not _ORDINAL_BEFORE.match(after))), ""
    if _ORDINAL_BEFORE.match(after):
        return (1, *changed * (after[0] in "到是在")), ""
    ends_word = i > 0 and not syllable.starts_word and following.starts_word
    if ends_word and before[-1] in _ONE_AFTER:
        return (*changed, 1), "yi"
    if ends_word and not light:
        return (1, *changed * (word_class(after[0]) in ("q", "m") or is_word("一" + after[0]))), ""
    if _EITHER_BEFORE.match(after):
        return (1, *changed), ""
    # After a verb, the 一 of 一下, 一点 and 一个 is often light.
    light += (NEUTRAL,) * (_after_verb(text, i) and after[0] in "下点个些会")
    counts = word_class(after[0]) in "qvm" or not following.starts_word or is_word("一" + after[0])
    may_rank = after[0] in _LABELS or (i > 0 and after[0] in _PLACES) or not counts
    return (*changed, *light, *(1,) * may_rank), "yi"


def _bu(phrase: Sequence[Syllable], i: int, text: str) -> Change:
    syllable = phrase[i]
    rises = _is_fourth(phrase[i + 1])
    if syllable.tone == NEUTRAL:
        return ((NEUTRAL, 2 if rises else 4) if i else (NEUTRAL,)), ""
    # It is light between a verb and its result, too: tīng bu dǒng.
    result = _after_verb(text, i) and text[i + 1 : i + 2] in tuple("懂到见完了起下上动开出来去清住着及过")
    light = (NEUTRAL,) * (result or _between_twins(phrase, i))
    if syllable.spoken_tone == 2:
        return (2, *light), "bu"
    if not rises:
        return (4, *light), ""
    return (2, *(() if text else (4,)), *light), "bu"


def _after_verb(text: str, i: int) -> bool:
    """As near as can be told with no grammar: after anything but a pronoun or a common adverb."""
    return i > 0 and text[i - 1 : i] not in "我你您他她它们也都还就又才"


def _is_fourth(syllable: Syllable) -> bool:
    return syllable.tone == 4 or (syllable.tone == NEUTRAL and syllable.base in _FOURTH_AT_HEART)


def _between_twins(phrase: Sequence[Syllable], i: int) -> bool:
    """As in kàn yi kàn and hǎo bu hǎo."""
    return i > 0 and phrase[i - 1].base == phrase[i + 1].base


def _optional_neutral(phrase: Sequence[Syllable], i: int, text: str) -> tuple[int, ...]:
    syllable, previous = phrase[i], phrase[i - 1]
    key = text[i - 1 : i + 1] if text else f"{previous.pinyin} {syllable.base}"
    full = _full_tones().get(key) or _full_tones().get(text[i : i + 1])
    if full and full[:-1] == syllable.base and syllable.tone in (int(full[-1]), NEUTRAL):
        # In a two-syllable word on its own, it is light only after a direction: in 里面, not in 方面.
        if key in _full_tones() or syllable.tone == NEUTRAL or len(phrase) > 2 or syllable.starts_word:
            return (int(full[-1]), NEUTRAL)
        return (NEUTRAL,) * (text[0] in "上下里外前后左右东南西北这那哪出回进过起家")
    if text and syllable.starts_word:
        doubled_verb = text[i] == text[i - 1] and previous.starts_word and text[i] not in _DIGITS
        return (NEUTRAL,) * (doubled_verb or (len(phrase) > 2 and text[i] in _light_alone()))
    return ()


@cache
def _full_tones() -> dict[str, str]:
    """The full reading of each syllable that may be neutral, by its word in hanzi and in pinyin."""
    table, found = asset_table("readings"), {}
    for entry in f"{table['either_way']},{table['light']}".split(","):
        word, *pinyin = entry.split()
        found[word] = pinyin[-1]
        if len(pinyin) == 2:
            found[f"{pinyin[0]} {pinyin[1][:-1]}"] = pinyin[-1]
    return found


def _light_alone() -> str:
    return str(asset_table("readings")["light_alone"])
