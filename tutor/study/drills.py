"""The built-in drills, each of which teaches one contrast."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from tutor.lists.items import Drill, Item
from tutor.mandarin.syllables import ASPIRATED, NEUTRAL, SYLLABLES, printed_final
from tutor.resources import asset_table
from tutor.scoring.assessment import Assessment

Part = Literal["initial", "final", "tone"]

ASPIRATION_PAIRS = ("b/p", "d/t", "g/k", "z/c", "zh/ch", "j/q")
MAX_GATHERED_ITEMS = 10


@dataclass(frozen=True)
class Contrast:
    key: str
    """Such as "b/p", "tones" or "tone pairs". Histories store it."""
    title: str
    hint: str
    """One sentence on what to listen for."""
    sets: tuple[tuple[Item, ...], ...]
    """Where there are `sounds`, each set has one word for each of them, in that order."""
    part: Part | None = None
    sounds: tuple[str, ...] = ()
    """Empty for the drills of longer words, which have no minimal pairs."""

    @property
    def drill(self) -> Drill:
        return Drill(self.title, tuple(item for words in self.sets for item in words))


@cache
def contrasts() -> dict[str, Contrast]:
    """Every contrast by its key, in teaching order."""
    return {
        key: Contrast(
            key,
            table["title"],
            table["hint"],
            tuple(tuple(Item(*word) for word in words) for words in table["sets"]),
            table.get("part"),
            tuple(table.get("sounds", ())),
        )
        for key, table in asset_table("drills")["drills"].items()
    }


def built_in_drills() -> list[Drill]:
    return [contrast.drill for contrast in contrasts().values()]


def built_in_items() -> list[Item]:
    """Every built-in word, once."""
    spare = (Item(*word) for word in asset_table("drills")["spare"]["words"])
    return list(dict.fromkeys([*(item for drill in built_in_drills() for item in drill.items), *spare]))


def drill_for(key: str) -> Drill:
    """The drill for a key of `contrasts()`."""
    return contrasts()[key].drill


def drill_for_sound(part: Part, expected: str | int, heard: str | int | None = None) -> Drill:
    """The best drill for one initial, final or tone, given what it is most often mistaken for."""
    if part == "tone" and str(expected) == str(NEUTRAL):
        return drill_for("neutral")
    found = _blamed(part, expected, heard)
    if found:
        return min(found, key=lambda contrast: len(contrast.sounds)).drill
    index = ("initial", "final").index(part)
    words = [
        item
        for item in built_in_items()
        if " " not in item.pinyin and SYLLABLES[item.pinyin[:-1]][index] == expected
    ]
    name = printed_final(str(expected))
    return Drill(f"The {part} {name}" if name else "No initial", tuple(words[:MAX_GATHERED_ITEMS]))


def outcomes(assessment: Assessment) -> Iterator[tuple[str, bool]]:
    """The key of each contrast that a take put to the test, and whether it passed, syllable by syllable."""
    alone = len(assessment.syllables) == 1
    for index, syllable in enumerate(assessment.syllables):
        if not syllable.said:
            continue
        initial, final, tone = syllable.initial, syllable.final, syllable.tone
        parts: list[tuple[Part, str | int, str | int, bool]] = [
            ("initial", initial.expected, initial.heard, initial.ok),
            ("final", final.expected, final.heard, final.ok),
        ]
        if tone.expected == NEUTRAL:
            yield "neutral", tone.ok
        elif alone:
            parts.append(("tone", tone.expected, tone.heard, tone.ok))
        else:
            yield "tone pairs" if syllable.pinyin.endswith(str(tone.expected)) else "sandhi", tone.ok
        if index and initial.expected in ASPIRATED:
            yield "second place", initial.ok
        for part, expected, heard, ok in parts:
            for contrast in _containing(part, expected) if ok else _blamed(part, expected, heard):
                yield contrast.key, ok


def _sound(part: Part, value: str | int | None) -> str:
    """A sound as contrasts name it. Finals go by their ending, or else by having ü."""
    text = str(value)
    if part != "final":
        return text
    return next((end for end in ("ng", "n") if text.endswith(end)), "ü" if text.startswith("v") else text)


@cache
def _containing(part: Part, expected: str | int) -> list[Contrast]:
    return [c for c in contrasts().values() if c.part == part and _sound(part, expected) in c.sounds]


def _blamed(part: Part, expected: str | int, heard: str | int | None) -> list[Contrast]:
    """The contrasts that a mistake belongs to: zh said as z is one of place, not of aspiration."""
    candidates = _containing(part, expected)
    other = _sound(part, heard)
    exact = [c for c in candidates if other in c.sounds and other != _sound(part, expected)]
    # A wrong vowel in "an" says nothing about n against ng.
    return exact or ([] if part == "final" else candidates[:1])
