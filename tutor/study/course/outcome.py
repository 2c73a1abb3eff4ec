"""What follows from a finished exercise, and what the learner is told."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from tutor.study.course import placement
from tutor.study.course.standing import Standing, choose, finish_steps_with, standing_of
from tutor.study.course.units import CHECK, Unit, units
from tutor.study.exercise import Exercise
from tutor.study.history import History
from tutor.study.sounds import listed, name_of


@dataclass(frozen=True)
class Outcome:
    title: str
    lines: tuple[str, ...]
    unit: Unit | None = None
    """The one that it was a step of."""


def finish(
    history: History, learner: str, exercise: Exercise, marks: Mapping[int, bool], today: date | None = None
) -> Outcome:
    """`marks` tells, by its index, whether each item that was tried was right. Its takes are in the history."""
    today = today or date.today()
    if exercise.key == placement.KEY:
        return _place(history, learner, exercise, marks, today)
    finish_steps_with(history, learner, (exercise.drill.items[index] for index in marks))
    standing = standing_of(history, learner, today)
    unit, skipped = units().get(exercise.key.partition("/")[0]), len(exercise.drill.items) - len(marks)
    title = f"{exercise.drill.title}: {sum(marks.values())} of {len(marks)} right"
    lines = [
        f"You have mastered unit {each.number}, {each.title}."
        for each in units().values()
        if unit in (None, each)
        and each.key in standing.records
        and standing.records[each.key].mastered == today
    ]
    if unit and not lines and exercise.key.endswith(CHECK) and standing.done(unit, CHECK):
        lines.append(still_needed(standing, unit))
    return Outcome(title, (*lines, *[f"You skipped {skipped}."] * bool(skipped)), unit)


def still_needed(standing: Standing, unit: Unit) -> str:
    """What stands between the learner and the mastery of a unit whose check they have taken."""
    sounds, today = standing.unmastered(unit), standing.today.toordinal()
    shaky = [s for s in sounds if s not in standing.sounds or today not in standing.sounds[s].good_days]
    if shaky:
        return f"Not yet sure on new words: {listed(map(name_of, shaky))}. Today's practice will come back to it."
    return "Right on new words today. Do it again on another day, and the unit is mastered."


def _place(history: History, learner: str, test: Exercise, marks: Mapping[int, bool], today: date) -> Outcome:
    tried = (test.drill.items[index] for index in marks)
    takes = [take.assessment for item in tried for take in history.takes(learner, say=item.say, last=1)]
    found = placement.place(takes)
    if not found:
        return Outcome("Too few words to place you", ("Take the test again, or start with the first unit.",))
    choose(history, learner, start=found.start.key, placed=today)
    lines = [f"{habit.text}: {habit.wrong} of {habit.tries} were wrong." for habit in found.habits]
    lines = lines or ["The test found no habit to mend. Every earlier unit is still open to you."]
    current = standing_of(history, learner, today).current
    if current is found.start:
        return Outcome(f"Start at unit {current.number}, {current.title}", tuple(lines))
    again = [f"Unit {found.start.number}, {found.start.title}, is worth doing again."] * bool(found.habits)
    title = (
        f"Go on with unit {current.number}, {current.title}"
        if current
        else "You have been through the course"
    )
    return Outcome(title, (*lines, *again))
