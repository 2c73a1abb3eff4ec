"""The units of the course, read from `assets/course`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import cycle
from typing import Any

from tutor.errors import TutorError
from tutor.lists.items import Drill, Item
from tutor.mandarin.syllables import SYLLABLES
from tutor.resources import asset_table
from tutor.study.drills import Contrast, contrasts
from tutor.study.sounds import sounds_by_syllable

STAGES = ("puff", "tones", "initials", "finals", "pairs", "changes", "longer", "everyday")
"""The files, in teaching order. Tones come early, because every take is marked on its tone."""
MOST_EXAMPLES = 4
EXPLANATION, LISTENING, CHECK = "explanation", "listening", "check"
SPOKEN_STEPS = ("syllables", "words", "sentences", "dialogue", CHECK)
"""Learners' records store the names of steps and the keys of units, so neither ever changes."""


@dataclass(frozen=True, eq=False)
class Unit:
    key: str
    number: int
    stage: str
    title: str
    goal: str
    explanation: tuple[str, ...]
    """Paragraphs."""
    sounds: tuple[str, ...]
    """What it takes to master it: keys of `tutor.study.sounds`."""
    steps: Mapping[str, tuple[Item, ...]]
    """Those of `SPOKEN_STEPS` that it has, in order. The check's words occur in no other step."""
    contrast: Contrast | None
    """Its minimal sets, if it has any."""
    tips: tuple[tuple[str, str], ...]
    """Each is a feedback code and a sound, for `coaching.tip_about`."""
    tongue: tuple[str, ...]
    """Diagrams to show, from "z", "zh" and "j"."""
    tunes: tuple[tuple[str, ...], ...]
    """Pitch lines to draw, each with a key of `norms.tone_band` for every syllable."""

    @property
    def items(self) -> tuple[Item, ...]:
        return tuple(item for items in self.steps.values() for item in items)

    @property
    def drill(self) -> Drill:
        return Drill(self.heading, self.items)

    @property
    def examples(self) -> tuple[Item, ...]:
        """A few words to hear beside the explanation."""
        if self.contrast:
            return self.contrast.sets[0]
        words = self.steps["words"]
        each = (next((w for w in words if sound in written_sounds(w)[-1]), None) for sound in self.sounds)
        found = tuple(filter(None, each))
        return (found if len(found) > 1 else words)[:MOST_EXAMPLES]

    @property
    def heading(self) -> str:
        return f"Unit {self.number}: {self.title}"


@cache
def units() -> dict[str, Unit]:
    """Every unit by its key, in order."""
    found: dict[str, Unit] = {}
    for stage in (asset_table(f"course/{name}") for name in STAGES):
        for key, table in stage["units"].items():
            found[key] = _unit(key, len(found) + 1, stage["stage"], table)
    return found


def find_unit(name: str) -> Unit:
    """By its key or its number."""
    for unit in units().values():
        if name.strip().lower() in (unit.key, str(unit.number)):
            return unit
    raise TutorError(
        f"The course has no unit “{name}”. Give a number from 1 to {len(units())}, or a name such as b-p."
    )


def course_items() -> list[Item]:
    """Every item of the course, once."""
    return list(dict.fromkeys(item for unit in units().values() for item in unit.items))


def unit_for(sound: str, heard: str = "") -> Unit | None:
    """The unit that puts a mistake right: zh heard as z belongs to "z, zh and j", not to "zh and ch"."""
    teaching = [unit for unit in units().values() if sound in unit.sounds]
    rival = f"{sound.partition(' ')[0]} {heard}"
    both = (unit for unit in teaching if rival in unit.sounds)
    return min(both, key=lambda unit: len(unit.sounds), default=next(iter(teaching), None))


def written_sounds(item: Item) -> list[list[str]]:
    """The sounds in each syllable of a course item, less changes of tone. Much quicker than parsing it."""
    syllables = [
        (pinyin, *_initial_and_final(pinyin[:-1]), int(pinyin[-1])) for pinyin in item.pinyin.split()
    ]
    return sounds_by_syllable(syllables)


def read_items(lines: str) -> Iterator[Item]:
    """Each line is "characters | numbered pinyin, in words | meaning"."""
    for line in lines.strip().splitlines():
        hanzi, words, meaning = line.split(" | ")
        yield Item(spaced(words), hanzi, meaning)


def read_sets(lines: str) -> tuple[tuple[Item, ...], ...]:
    """An empty line ends each set."""
    return tuple(tuple(read_items(each)) for each in lines.split("\n\n"))


def spaced(pinyin: str) -> str:
    """Numbered pinyin with a space between all its syllables."""
    return " ".join(re.findall("[a-z]+[1-5]", pinyin))


def _initial_and_final(base: str) -> tuple[str, str]:
    return SYLLABLES.get(base) or SYLLABLES[base.removesuffix("r")]


def _unit(key: str, number: int, stage: str, table: dict[str, Any]) -> Unit:
    steps = {name: tuple(read_items(table.get(name, ""))) for name in SPOKEN_STEPS if name != "syllables"}
    lines = zip(steps["dialogue"], cycle("AB"))
    steps["dialogue"] = tuple(replace(line, speaker=speaker) for line, speaker in lines)
    contrast = contrasts()[table["contrast"]] if "contrast" in table else None
    if "syllables" in table:
        sets = read_sets(table["syllables"])
        contrast = Contrast(key, " / ".join(table["ear"]), table["hint"], sets, "final", tuple(table["ear"]))
    steps["syllables"] = contrast.drill.items if contrast else ()
    return Unit(
        key,
        number,
        stage,
        table["title"],
        table["goal"],
        tuple(" ".join(paragraph.split()) for paragraph in table["explanation"].split("\n\n")),
        tuple(table["sounds"]),
        {name: steps[name] for name in SPOKEN_STEPS if steps[name]},
        contrast,
        tuple((tip.split()[0], tip.split()[1]) for tip in table["tips"]),
        tuple(table.get("tongue", ())),
        tuple(tuple(tune.split()) for tune in table.get("tunes", ())),
    )
