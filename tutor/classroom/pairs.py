"""Minimal pairs to suggest while a list is being written."""

from collections.abc import Sequence

from tutor.errors import TutorError
from tutor.lists.items import Item
from tutor.mandarin.dictionary import characters_by_reading, common_readings, words_starting
from tutor.mandarin.pinyin import Spelled
from tutor.mandarin.scripts import simplified
from tutor.mandarin.syllables import SYLLABLES, spell
from tutor.study.drills import Contrast, built_in_items

_MAX_OWN_WORDS = 200


def suggest_pairs(contrast: Contrast, items: Sequence[Item]) -> list[tuple[Item, ...]]:
    """Sets that differ in this contrast alone: first partners for the list's own syllables, then built-in
    sets. Sets that the list already holds are left out."""
    own = [found for item in items[:_MAX_OWN_WORDS] if (found := _partners(contrast, item))]
    listed = {item.pinyin for item in items}
    sets: dict[tuple[str, ...], tuple[Item, ...]] = {}
    for words in (*own, *contrast.sets):
        sets.setdefault(tuple(word.pinyin for word in words), words)
    return [words for readings, words in sets.items() if not listed.issuperset(readings)]


def _partners(contrast: Contrast, item: Item) -> tuple[Item, ...]:
    """The item among its partners, in the order of the contrast's sounds; () if it has none."""
    try:
        (syllable,) = item.prompt.syllables
    except (TutorError, ValueError):
        return ()
    own = Spelled(syllable.base, syllable.tone)
    readings = [_with_sound(own, contrast, sound) for sound in contrast.sounds]
    words = tuple(word for each in readings if (word := item if each == own else _word_for(each)))
    return words if own in readings and len(words) > 1 else ()


def _with_sound(own: Spelled, contrast: Contrast, sound: str) -> Spelled:
    initial, final = SYLLABLES[own.base]
    if contrast.part == "tone":
        return own._replace(tone=int(sound))
    if contrast.part == "initial":
        # zi, zhi and ji are spelled alike, though each initial brings a vowel of its own.
        return own._replace(base=sound + own.base.removeprefix(initial) if initial else "")
    if sound in ("n", "ng"):
        return own._replace(base=own.base.removesuffix("g") + sound[1:] if "n" in final else "")
    return own._replace(base=spell(initial, sound.replace("ü", "v")) if final in ("u", "v") else "")


def _word_for(reading: Spelled) -> Item | None:
    pinyin = f"{reading.base}{reading.tone}"
    built_in = next((item for item in built_in_items() if item.pinyin == pinyin), None)
    characters = [each for each in characters_by_reading().get(reading, "") if simplified(each) == each]
    characters.sort(key=lambda each: (len(common_readings(each)), -len(words_starting(each))))
    return built_in or (Item(pinyin, characters[0]) if characters else None)
