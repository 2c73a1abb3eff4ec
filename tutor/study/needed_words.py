"""The words that a learner will hear, in the order in which to fetch them for the native voice."""

from tutor.lists.items import Item
from tutor.study.course.standing import standing_of
from tutor.study.course.units import course_items, units
from tutor.study.drills import built_in_items
from tutor.study.history import History
from tutor.study.listening import heard_items
from tutor.study.own_lists import own_drills
from tutor.study.schedule import todays_practice

NEXT_UNITS = 2
OWN_WORDS = 500
"""Of each of the learner's own lists. A list can have 20,000, and each word is a request."""


def soonest_needed(history: History, learner: str) -> list[Item]:
    """Today's practice, the next units, the learner's lists, the drills, the rest of the course. Some come twice."""
    current = standing_of(history, learner).current
    ahead = [unit for unit in units().values() if current and unit.number >= current.number]
    return [
        *todays_practice(history, learner).drill.items,
        *(item for unit in ahead[:NEXT_UNITS] for item in unit.items),
        *(item for drill in own_drills(history, learner) for item in drill.items[:OWN_WORDS]),
        *built_in_items(),
        *(item for unit in ahead for item in unit.items),
        *heard_items(),
        *course_items(),
    ]
