"""Today's practice: it mends habits, goes on with the course, checks what is in doubt, and reviews what is due."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain

from tutor.lists.items import Drill
from tutor.study.course.exercises import Guided, exercise_of, habit_text, mending_words, step_words
from tutor.study.course.standing import Standing, standing_of
from tutor.study.course.units import CHECK, EXPLANATION, Unit, course_items, units
from tutor.study.course.word_lists import due_words, new_words, reviewed_lists, soonest_words
from tutor.study.exercise import Exercise
from tutor.study.history import History
from tutor.study.sounds import listed, name_of

TITLE = "Today's practice"
KEY = "today"
WORDS_A_MINUTE = 3
"""Each is heard once and said once or twice. A sentence counts as more than one."""
REVIEW_SHARE = 0.2
"""New words leave this much of the time to reviews."""
FULL_SHARE = 0.8
"""A lighter day is filled up to this with words that are not yet due."""
PATIENCE_DAYS = 7
"""The course waits for a habit in one of its units until it is so many days of practice old. Then it goes on."""


@dataclass(frozen=True)
class Part:
    """Some of the day's words, and why they were chosen."""

    label: str
    reason: str
    words: Sequence[Guided]


@dataclass(frozen=True)
class Plan:
    standing: Standing
    parts: tuple[Part, ...]
    unread: Unit | None
    """The unit that it begins, if the learner has yet to read its explanation."""

    @property
    def introduces(self) -> str:
        return self.unread.title if self.unread else ""

    @property
    def exercise(self) -> Exercise:
        why = "\n".join(f"{part.label}: {part.reason}" for part in self.parts)
        return exercise_of(TITLE, why, KEY, chain(*(part.words for part in self.parts)))

    @property
    def drill(self) -> Drill:
        return self.exercise.drill


def todays_practice(history: History, learner: str, today: date | None = None) -> Plan:
    """Once it has been said, asking again gives what comes next."""
    standing = standing_of(history, learner, today)
    budget = standing.choices.goal_minutes * WORDS_A_MINUTE
    lists = reviewed_lists(history, learner, standing)
    due = due_words(standing, chain(*(drill.items for drill in lists), course_items()), budget)
    reserved = min(_weight(due), round(REVIEW_SHARE * budget))
    awaited = _awaited(standing)
    parts = [*_mending(standing, awaited), *_checking(standing)]
    unit = None if awaited else standing.current
    if unit:
        parts.append(_going_on(standing, unit, budget - reserved - _size(parts)))
    if taken := _fitting(due, max(budget - _size(parts), reserved)):
        parts.append(Part("Review", f"{len(taken)} due, of those you have said before.", taken))
    if not standing.current:
        parts += _after_the_course(standing, lists, budget - _size(parts), needed=not parts)
    if (room := round(FULL_SHARE * budget) - _size(parts)) > 0:
        todays = {word for word, card in standing.cards.items() if card.day == standing.today.toordinal()}
        todays.update(item.pinyin for part in parts for item, _ in part.words)
        others = (item for item in course_items() if item.pinyin not in todays)
        if early := _fitting(soonest_words(standing, others, room), room):
            parts.append(Part("Once more", f"{len(early)} of your latest, to keep them fresh.", early))
    return Plan(standing, tuple(parts), unit if unit and not standing.done(unit, EXPLANATION) else None)


def _awaited(standing: Standing) -> Unit | None:
    """A unit that has been taught, and whose sound is still mostly wrong."""
    for unit, habits in standing.habits.items():
        if standing.states[unit.key] == "checking" and habits[0].bad_days < PATIENCE_DAYS:
            return unit
    return None


def _mending(standing: Standing, awaited: Unit | None) -> list[Part]:
    """One habit a day, and two while the course waits. Those of units already reached take turns."""
    habits = [unit for unit in standing.habits if standing.reached(unit) or unit is not standing.current]
    habits = [unit for unit in habits if standing.reached(unit) and unit is not awaited] or habits
    turn = [habits[standing.today.toordinal() % len(habits)]] if habits else []
    return [
        Part(
            "Mend",
            f"{habit_text(standing.habits[unit][0])}." + " The course waits for it." * (unit is awaited),
            mending_words(standing, unit, standing.habits[unit]),
        )
        for unit in dict.fromkeys(filter(None, [awaited, *turn]))
    ]


def _checking(standing: Standing) -> list[Part]:
    """One unit a day, of those that new words could prove today."""
    today = standing.today.toordinal()

    def provable(unit: Unit) -> bool:
        known = (standing.sounds.get(sound) for sound in standing.unmastered(unit))
        return unit not in standing.habits and any(not s or today not in s.good_days for s in known)

    waiting = [
        unit for unit in units().values() if standing.states[unit.key] == "checking" and provable(unit)
    ]
    if not waiting:
        return []
    unit = waiting[today % len(waiting)]
    reason = f"new words for {listed(map(name_of, standing.unmastered(unit)))}, to master unit {unit.number}."
    return [
        Part("Check", reason, step_words(standing, unit, CHECK, f"A new word, to check unit {unit.number}."))
    ]


def _going_on(standing: Standing, unit: Unit, room: int) -> Part:
    """Whole steps, and at least one. The check never comes with the first."""
    steps: list[str] = []
    words: list[Guided] = []
    for step in standing.steps_left(unit):
        note = f"A new word, to check unit {unit.number}." if step == CHECK else unit.goal
        more = step_words(standing, unit, step, note)
        too_soon = step == CHECK and steps[:1] == list(unit.steps)[:1]
        if steps and (too_soon or _weight([*words, *more]) > room):
            break
        steps.append(step)
        words += more
    return Part("New", f"unit {unit.number}, {unit.title} ({listed(steps)}).", words)


def _after_the_course(standing: Standing, lists: list[Drill], room: int, *, needed: bool) -> list[Part]:
    """New words from the learner's lists. With nothing else to do, a unit over again."""
    for drill in lists:
        if words := _fitting(new_words(standing, drill, max(room, 0)), room):
            return [Part("New", f"{len(words)} from {drill.title}.", words)]
    unit = list(units().values())[standing.today.toordinal() % len(units())]
    words = [
        word for step in unit.steps if step != CHECK for word in step_words(standing, unit, step, unit.goal)
    ]
    return [Part("Review", f"nothing is due, so here is unit {unit.number} again.", words)] * needed


def _fitting(words: list[Guided], room: int) -> list[Guided]:
    return [word for count, word in enumerate(words, 1) if _weight(words[:count]) <= room]


def _size(parts: list[Part]) -> int:
    return sum(_weight(part.words) for part in parts)


def _weight(words: Sequence[Guided]) -> int:
    """The time that they take, in words."""
    return sum(1 + len(item.pinyin.split()) // 4 for item, _ in words)
