"""The placement test: what a learner's habits are, and where they should start."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tutor.resources import asset_table
from tutor.scoring.assessment import Assessment
from tutor.study.course.exercises import exercise_of
from tutor.study.course.units import Unit, read_items, unit_for, units
from tutor.study.exercise import Exercise, Guide
from tutor.study.tallies import RIGHT, heard_as

KEY = "placement"
MIN_SHARE_TRIED = 0.7
HABIT_MISTAKES, HABIT_SHARE = 2, 0.4
"""One mistake may be a slip, or the tutor's own."""


@dataclass(frozen=True)
class Habit:
    text: str
    wrong: int
    tries: int
    unit: Unit
    """The first that puts it right."""


@dataclass(frozen=True)
class Placement:
    habits: tuple[Habit, ...]
    start: Unit


def placement_test() -> Exercise:
    guide = Guide("Say it as well as you can. Mistakes only help to place you.")
    return exercise_of(
        "Placement test",
        "One take each, about three minutes in all. Then you are told your habits, and where to start.",
        KEY,
        ((item, guide) for item in read_items(_table()["items"])),
        test=True,
    )


def place(takes: Sequence[Assessment]) -> Placement | None:
    """From one take of each item that was tried. None if those are too few to tell."""
    if len(takes) < MIN_SHARE_TRIED * len(placement_test().drill.items):
        return None
    results = [result for take in takes for result in heard_as(take)]
    habits = tuple(filter(None, (_habit(table, results) for table in _table()["habits"])))
    starts = (habit.unit for habit in habits)
    return Placement(habits, min(starts, key=lambda unit: unit.number, default=units()[_table()["clear"]]))


def _habit(table: dict[str, Any], results: list[tuple[str, str]]) -> Habit | None:
    tries = [(s, heard) for s, heard in results if {s, s.partition(" ")[0]}.intersection(table["sounds"])]
    blamed = (unit_for(sound, heard) for sound, heard in tries if heard != RIGHT)
    wrong = [unit for unit in blamed if unit and unit.stage == table["stage"]]
    if len(wrong) < max(HABIT_MISTAKES, HABIT_SHARE * len(tries)):
        return None
    return Habit(table["text"], len(wrong), len(tries), min(wrong, key=lambda unit: unit.number))


def _table() -> dict[str, Any]:
    return asset_table("course/placement")
