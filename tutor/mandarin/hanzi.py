"""How each character of a phrase is read: by its word, or else by the words beside it."""

import re
from functools import cache
from typing import NamedTuple

from tutor.mandarin.dictionary import (
    Readings,
    character_readings,
    standard_entry,
    standard_readings,
    usage,
)
from tutor.mandarin.pinyin import Spelled, read_word
from tutor.mandarin.syllables import NEUTRAL
from tutor.mandarin.words import (
    is_word,
    listed,
    other_readings_in,
    read_in_word,
    segment,
    word_class,
    words_at,
)
from tutor.resources import asset_table

ERHUA = Spelled("er", NEUTRAL)
_CHILD = Spelled("er", 2)
_CONTEXT = 8  # The characters on either side that a rule may look at.
_RARE_SHARE = 1e-5  # Below this, too few words have a character to say which of its readings are in use.
_POINTERS = {"这": Spelled("zhei", 4), "那": Spelled("nei", 4), "哪": Spelled("nei", 3)}
_PARTICLES = "的了着都和"
_BETWEEN = "(?:[了过完]?[一两几]?[个次趟回]|[了过完])"
_DIGITS = "〇零一二三四五六七八九"


class Character(NamedTuple):
    readings: Readings
    """The one to teach, then the others that pass; () if the dictionary lacks it."""
    starts_word: bool = True
    alone: bool = True
    """It is a word of its own."""
    doubtful: Readings = ()
    """The readings that are nearly as likely as the first, and that mean something else."""


class _Place(NamedTuple):
    """What lies on either side of a character."""

    before: str
    after: str
    previous: str
    """The word before it, or "" at the start."""
    next: str
    follows: str
    """How the character before it is read, in numbered pinyin."""


def read_phrase(phrase: str, written: str) -> list[Character]:
    """One entry for each simplified character of `phrase`. `written` has them in the prompt's own script."""
    words = segment(phrase)
    found: list[Character] = []

    def place(previous: str, following: str) -> _Place:
        at = len(found)
        follows = "".join(f"{each.base}{each.tone}" for each in found[-1].readings[:1]) if found else ""
        return _Place(
            phrase[max(0, at - _CONTEXT) : at], phrase[at + 1 : at + _CONTEXT], previous, following, follows
        )

    for previous, word, following in zip(["", *words], words, [*words[1:], ""], strict=False):
        if len(word) == 1:
            found.append(_alone(word, written[len(found)], place(previous, following)))
            continue
        is_open = len(words) > 1 and word in listed("open_words")
        readings, twofold = read_in_word(word)
        for i, each in enumerate(other_readings_in(word, readings)):
            ruled = is_open and _by_rule(
                word[i], place(word[:i] or previous, word[i + 1 :] or following), inside=True
            )
            doubtful = (
                _meaning_else(readings[i]) if twofold and not ruled and word[i] not in _colloquial() else ()
            )
            found.append(Character(_also(ruled, each).readings if ruled else each, i == 0, False, doubtful))
    for i, own in enumerate(written) if written != phrase else ():
        # 這隻是 is not 只是, though they are simplified alike.
        if own != phrase[i] and own in asset_table("readings")["traditional"] and found[i].readings:
            fitting = _parse(asset_table("readings")["traditional"][own]).readings
            if found[i].readings[0] not in fitting and found[i].readings[0].tone != NEUTRAL:
                found[i] = found[i]._replace(readings=(fitting[0], *found[i].readings))
    if len(words) > 1:
        _allow_other_cuts(phrase, found)
        if is_word(phrase):  # 都会 with nothing around it may be "city" after all.
            found = list(map(_also, found, read_in_word(phrase)[0]))
    for i in (i for i, character in enumerate(phrase) if character in _colloquial()):
        found[i] = _also(found[i], _in_speech(phrase, i, found))
    return found


def read_alone(character: str, written: str) -> Character:
    """A character that is the whole prompt: nothing says which of its readings is meant."""
    (found,) = read_phrase(character, written)
    if written in asset_table("readings")["traditional"]:
        return found
    found = _also(found, tuple(way[0] for way in standard_entry(character)))
    usual = _parse(asset_table("readings")["alone"].get(character, "")).readings or found.readings
    return found._replace(doubtful=found.doubtful or _meaning_else(usual) * (character not in _colloquial()))


def _alone(character: str, written: str, place: _Place) -> Character:
    table = asset_table("readings")
    if character == "儿" and place.before:
        return _er(place)
    if character in _surnames() and (surname := _as_surname(character, place)):
        return surname
    if written in table["traditional"]:
        return _parse(table["traditional"][written])
    if ruled := _by_rule(character, place):
        return ruled
    found = _usual(character)
    if len(standard_readings(character)) > 1 and (split := _in_split_word(character, place)):
        return _also(Character(split), found.readings)
    return (
        _also(found, _parse(table["surnames"][character]).readings)
        if character in table["surnames"] and place.after and word_class(place.next) in "nax"
        else found
    )


@cache
def _usual(character: str) -> Character:
    if text := asset_table("readings")["alone"].get(character):
        return _parse(text)
    found = Character(tuple(way[0] for way in standard_entry(character)) or character_readings(character)[:1])
    if len(standard_readings(character)) > 1 and usage(character).share < _RARE_SHARE:
        return _also(found, standard_readings(character))
    return found


def _in_split_word(character: str, place: _Place) -> Readings:
    """Its reading in a verb and object that something has come between: 理个发, 还了钱. () if it is in none."""
    if character in _PARTICLES:
        return ()
    earlier = (match[1] + character for match in re.finditer(f"(?=(.){_BETWEEN}$)", place.before))
    later = (character + match[1] for match in [re.match(f"{_BETWEEN}(.)", place.after)] if match)
    for word, index in (*((word, 1) for word in earlier), *((word, 0) for word in later)):
        if word not in listed("not_words") and is_word(word) and word_class(word) == "v":
            return tuple(each for each in read_in_word(word)[0][index][:1] if each.tone != NEUTRAL)
    return ()


def _by_rule(character: str, place: _Place, *, inside: bool = False) -> Character | None:
    neighbours = {"previous": place.previous, "ending": place.previous[-1:], "next": place.next}
    for rule in asset_table("readings")["rules"].get(character, ()):
        if (
            all(
                (word_class(word) if word else "-") in rule[side]
                for side, word in neighbours.items()
                if side in rule
            )
            and inside >= rule.get("inside", False)
            and re.search(f"(?:{rule.get('before', '')})$", place.before)
            and re.match(rule.get("after", ""), place.after)
            and re.fullmatch(rule.get("follows", ".*"), place.follows)
        ):
            return _parse(rule["read"])
    return None


def _as_surname(character: str, place: _Place) -> Character | None:
    """Its readings where it looks like a surname. Only 姓 makes that sure: 任经理 is also "to be manager"."""
    table, surname = asset_table("readings"), _parse(_surnames()[character])
    if place.previous == "姓" or place.before.endswith(("我姓", "他姓", "她姓", "贵姓")):
        return surname
    if character in table["rare_surnames"] or (
        place.previous and word_class(place.previous) == "d" and place.previous != "老"
    ):
        return None
    starts_name = (
        len(place.next) == 1
        and word_class(place.next) not in "vpdu"
        and place.next not in table["foreign_sounds"]
        and any(usage(character + place.after[:n]).kind.startswith("nr") for n in (1, 2))
    )
    if starts_name or place.previous in ("老", "小", "叫") or re.match(table["titles"], place.after):
        return _also(surname, _usual(character).readings)
    return None


def _er(place: _Place) -> Character:
    """儿 where no word has it: the r of the syllable before, or "child". Poems give the r a syllable too."""
    child = place.previous in tuple("有无生养孤我吾的之一两") or re.match(".?[女孙媳]", place.after)
    return Character((_CHILD, ERHUA)) if child else Character((ERHUA, _CHILD), False, False)


def _allow_other_cuts(phrase: str, found: list[Character]) -> None:
    """A character left on its own may belong to a word after all, as 调 does in 调休: that reading passes too."""
    for start in range(len(phrase) - 1):
        for word in words_at(phrase, start):
            for i, readings in enumerate(read_in_word(word)[0], start):
                if found[i].alone and phrase[i] not in _PARTICLES:
                    found[i] = _also(found[i], readings[:1])


def _in_speech(phrase: str, i: int, found: list[Character]) -> Readings:
    """What everyday speech has for a character, with no change of meaning."""
    character, after = phrase[i], phrase[i + 1 : i + 2]
    if character in _POINTERS:
        counts = after and after not in "儿里么" and (after in "边样会时天年回" or word_class(after) in "qm")
        return (_POINTERS[character],) if counts or (character == "这" and len(phrase) == 1) else ()
    if character == "啊":  # It takes on the end of the syllable before: hǎo wa, tiān na.
        last = found[i - 1].readings[0].base if i and found[i - 1].readings else ""
        glide = "wa" if last.endswith(("u", "ao")) else "na" if last.endswith("n") else "ya"
        return (Spelled(glide, NEUTRAL),) if last else ()
    if character == "一":  # yāo, in a number that is read digit by digit.
        run = next(m for m in re.finditer(f"[{_DIGITS}]+", phrase) if m.end() > i)
        return (Spelled("yao", 1),) if len(run[0]) > 2 and not phrase.startswith("年", run.end()) else ()
    either = _parse(asset_table("readings")["either_sound"][character]).readings
    return either if set(found[i].readings) & set(either) else ()


def _meaning_else(readings: Readings) -> Readings:
    """Those after the first, but for its lighter or fuller forms."""
    first = readings[0] if readings else ERHUA
    return tuple(e for e in readings[1:] if e.base != first.base or NEUTRAL not in (e.tone, first.tone))


def _also(character: Character, readings: Readings) -> Character:
    return character._replace(readings=tuple(dict.fromkeys((*character.readings, *readings))))


@cache
def _parse(text: str) -> Character:
    """An entry of `assets/readings.toml`, such as "chang2 zhang3 ?"."""
    readings = read_word(text.replace(" ", "").removesuffix("?"))
    return Character(readings, doubtful=readings[1:] if text.endswith("?") else ())


@cache
def _surnames() -> dict[str, str]:
    return {**asset_table("readings")["surnames"], **asset_table("readings")["rare_surnames"]}


@cache
def _colloquial() -> frozenset[str]:
    return frozenset([*_POINTERS, "啊", "一", *asset_table("readings")["either_sound"]])
