"""Where a learner is in each drill, and what they have got right in it, from one launch to the next."""

import hashlib
from dataclasses import dataclass
from datetime import date

from tutor.lists.items import Item
from tutor.study.exercise import Exercise
from tutor.study.history import History
from tutor.study.schedule import TITLE as TODAY

_LATEST = "latest"


@dataclass(frozen=True)
class Place:
    exercise: Exercise
    index: int
    marks: dict[int, bool]


@dataclass(frozen=True)
class _Begun:
    exercise: Exercise
    day: date


@dataclass(frozen=True)
class _Ticks:
    edition: str
    index: int
    marks: dict[int, tuple[str, bool]]
    """With the item that each is for, since a list may have been edited since."""


class Bookmarks:
    """One learner's. For the worker: its calls touch the disk."""

    def __init__(self, history: History, learner: str) -> None:
        self._begun = history.kept(learner, "begun", _Begun)
        self._ticks = history.kept(learner, "ticks", _Ticks)

    def begin(self, exercise: Exercise) -> Place:
        """Where to carry on. A half-done Today's practice takes the place of any other."""
        if exercise.drill.title == TODAY:
            if (half_done := self.half_done_today()) and half_done != exercise:
                exercise = half_done
            self._begun.put(TODAY, _Begun(exercise, date.today()))
        self._begun.put(_LATEST, _Begun(exercise, date.today()))
        return self._place(exercise)

    def save(self, place: Place) -> None:
        items = place.exercise.drill.items
        marks = {index: (_name(items[index]), ok) for index, ok in place.marks.items()}
        self._ticks.put(_key(place.exercise), _Ticks(_edition(place.exercise), place.index, marks))

    def finish(self, exercise: Exercise) -> None:
        """Next time it starts afresh."""
        self._ticks.remove(_key(exercise))
        self._begun.remove(_LATEST)

    def half_done_today(self) -> Exercise | None:
        return self._half_done(TODAY)

    def interrupted(self) -> Exercise | None:
        """What they were in the middle of, if that was today."""
        return self._half_done(_LATEST)

    def _half_done(self, key: str) -> Exercise | None:
        begun = self._begun.get(key)
        return (
            begun.exercise
            if begun and begun.day == date.today() and self._place(begun.exercise).marks
            else None
        )

    def _place(self, exercise: Exercise) -> Place:
        ticks, items = self._ticks.get(_key(exercise)), exercise.drill.items
        if not ticks or ticks.edition != _edition(exercise):
            return Place(exercise, 0, {})
        marks = {
            i: ok for i, (name, ok) in ticks.marks.items() if 0 <= i < len(items) and _name(items[i]) == name
        }
        return Place(exercise, min(max(ticks.index, 0), len(items) - 1) if marks else 0, marks)


def _key(exercise: Exercise) -> str:
    return TODAY if exercise.drill.title == TODAY else exercise.key or exercise.drill.title


def _name(item: Item) -> str:
    return f"{item.hanzi} {item.pinyin}"


def _edition(exercise: Exercise) -> str:
    """A list keeps its ticks as it grows. What the tutor has chosen keeps them only while it is the same."""
    if not exercise.key and exercise.drill.title != TODAY:
        return ""
    day = date.today().isoformat() * (exercise.drill.title == TODAY)
    return day + hashlib.sha256("\n".join(map(_name, exercise.drill.items)).encode()).hexdigest()[:16]
