"""Where a learner stands in the course.

Nearly all of it follows from their takes. Only what takes cannot show is kept apart: what they have read and
chosen, and the day on which a unit was mastered, which a later lapse does not take away.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, Literal

import msgspec

from tutor.lists.items import Item
from tutor.study.course.units import CHECK, Unit, unit_for, units
from tutor.study.history import History
from tutor.study.kept import Kept
from tutor.study.mastery import SoundStanding, sound_standings
from tutor.study.tallies import Card

State = Literal["ahead", "skipped", "started", "checking", "mastered"]
"""`checking` is between a unit's check and its mastery."""

GOALS_MINUTES = (5, 10, 20)
STEP_SHARE = 0.75
"""A step is done when this much of it has been tried, so that one word that will not score blocks nothing."""
_CHOICES = "choices"


class Choices(msgspec.Struct, frozen=True):
    """Stored: a new field needs a default, and none is ever renamed."""

    start: str = ""
    """The key of the unit that the course goes on from; "" for the first."""
    placed: date | None = None
    goal_minutes: int = 10
    hsk_levels: tuple[int, ...] = ()
    """Those whose words are reviewed."""


class UnitRecord(msgspec.Struct, frozen=True):
    """Stored, like `Choices`."""

    finished: frozenset[str] = frozenset()
    """Steps."""
    mastered: date | None = None


@dataclass(frozen=True)
class Standing:
    today: date
    choices: Choices
    records: dict[str, UnitRecord]
    sounds: dict[str, SoundStanding]
    cards: dict[str, Card]
    """By each word's numbered pinyin."""

    def done(self, unit: Unit, step: str) -> bool:
        return step in self._record(unit).finished or _mostly_in(unit.steps.get(step, ()), self.cards)

    def steps_left(self, unit: Unit) -> list[str]:
        """Of its spoken steps."""
        return [step for step in unit.steps if not self.done(unit, step)]

    def unmastered(self, unit: Unit) -> list[str]:
        """Of its sounds."""
        if self._record(unit).mastered:
            return []
        return [sound for sound in unit.sounds if not (sound in self.sounds and self.sounds[sound].mastered)]

    @cached_property
    def states(self) -> dict[str, State]:
        return {key: self._state(unit) for key, unit in units().items()}

    @cached_property
    def current(self) -> Unit | None:
        """The unit to go on with; None at the end of the course."""
        waiting = (unit for unit in units().values() if self.states[unit.key] in ("ahead", "started"))
        return next((unit for unit in waiting if unit.number >= self._start), None)

    @cached_property
    def habits(self) -> dict[Unit, list[SoundStanding]]:
        """By the unit that puts them right, in the order of the course, the worst sound first.

        A whole sentence goes wrong through its sounds, and tones in words are no habit before they are taught.
        """
        found: dict[Unit, list[SoundStanding]] = {}
        for standing in sorted((s for s in self.sounds.values() if s.habit), key=lambda s: s.accuracy):
            kind, unit = standing.sound.partition(" ")[0], unit_for(standing.sound, standing.heard)
            if unit and kind != "whole" and (kind in ("initial", "final", "tone") or self.reached(unit)):
                found.setdefault(unit, []).append(standing)
        return {unit: found[unit] for unit in units().values() if unit in found}

    @property
    def begun(self) -> bool:
        return bool(self.choices.placed or self.choices.start or self.records or self.cards)

    def mastered(self, sound: str) -> bool:
        """Lately, or with its unit and with no habit since."""
        found, unit = self.sounds.get(sound), unit_for(sound)
        with_unit = unit is not None and self.states[unit.key] == "mastered"
        return (found.mastered or (with_unit and not found.habit)) if found else with_unit

    def reached(self, unit: Unit) -> bool:
        return self.states[unit.key] != "ahead"

    def count(self, state: State) -> int:
        return sum(each == state for each in self.states.values())

    @property
    def _start(self) -> int:
        return units()[self.choices.start].number if self.choices.start in units() else 1

    def _record(self, unit: Unit) -> UnitRecord:
        return self.records.get(unit.key, UnitRecord())

    def _state(self, unit: Unit) -> State:
        if self._record(unit).mastered:
            return "mastered"
        if self.done(unit, CHECK):
            return "checking" if self.unmastered(unit) else "mastered"
        if unit.number < self._start:
            return "skipped"
        return "started" if unit.key in self.records or self.done(unit, next(iter(unit.steps))) else "ahead"


def standing_of(history: History, learner: str, today: date | None = None) -> Standing:
    """It also notes any unit that has just been mastered."""
    cards = history.rows(
        "SELECT word, day, due, stability, difficulty, passed FROM cards WHERE learner = ?", (learner,)
    )
    standing = Standing(
        today or date.today(),
        choices_of(history, learner),
        _records(history, learner).all(),
        sound_standings(history, learner),
        {row[0]: Card._make(row[1:]) for row in cards},
    )
    for key, state in standing.states.items():
        record = standing.records.get(key, UnitRecord())
        if state == "mastered" and not record.mastered:
            standing.records[key] = msgspec.structs.replace(record, mastered=standing.today)
            _records(history, learner).put(key, standing.records[key])
    return standing


def choices_of(history: History, learner: str) -> Choices:
    return _choices(history, learner).get(_CHOICES) or Choices()


def choose(history: History, learner: str, **fields: Any) -> None:
    """Change fields of the learner's `Choices`."""
    _choices(history, learner).put(_CHOICES, msgspec.structs.replace(choices_of(history, learner), **fields))


def finish_step(history: History, learner: str, unit: Unit, step: str) -> None:
    records = _records(history, learner)
    record = records.get(unit.key) or UnitRecord()
    if step not in record.finished:
        records.put(unit.key, msgspec.structs.replace(record, finished=record.finished | {step}))


def finish_steps_with(history: History, learner: str, tried: Iterable[Item]) -> None:
    """Finish every step that these items cover. Takes from sound files show nowhere else."""
    words = {item.pinyin for item in tried}
    for unit in units().values():
        for step, items in unit.steps.items():
            if _mostly_in(items, words):
                finish_step(history, learner, unit, step)


def _mostly_in(items: tuple[Item, ...], words: Collection[str]) -> bool:
    return sum(item.pinyin in words for item in items) >= STEP_SHARE * len(items) > 0


def _choices(history: History, learner: str) -> Kept[Choices]:
    return history.kept(learner, "course", Choices)


def _records(history: History, learner: str) -> Kept[UnitRecord]:
    return history.kept(learner, "course-units", UnitRecord)
