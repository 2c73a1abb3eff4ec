"""Today's practice: the weakest contrasts, and those that spaced repetition (FSRS) says are due."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from tutor.lists.items import Drill, Item
from tutor.study.drills import contrasts
from tutor.study.history import History
from tutor.study.progress import MIN_TRIES, Day, recent_accuracy, results_by_day

TITLE = "Today's practice"
CONTRASTS_A_DAY = 3
ITEMS_A_CONTRAST = 6
"""Eighteen words, said a few times each, take about ten minutes."""
REVIEWS_REPLAYED = 20
MAX_INTERVAL_DAYS = 30
GRADES = (0.6, 0.8, 0.95)
"""The shares of a day's tries from which it is rated hard, good and easy."""
STARTERS = ("b/p", "tones", "d/t")


@dataclass(frozen=True)
class ContrastStanding:
    """Where a learner is with one contrast."""

    key: str
    accuracy: float | None
    """Over their latest tries; None if they have hardly tried it."""
    due: date | None
    """None before its first review."""

    @property
    def weak(self) -> bool:
        return self.accuracy is not None and self.accuracy < GRADES[1]


@dataclass(frozen=True)
class Plan:
    drill: Drill
    chosen: tuple[ContrastStanding, ...]
    standings: tuple[ContrastStanding, ...]
    """Of every contrast, in teaching order."""


def todays_practice(history: History, learner: str, today: date | None = None) -> Plan:
    """What is weak comes first, then one new thing, then what is due, and then what will be due soonest."""
    today = today or date.today()
    results = results_by_day(history, learner, "say")
    standings = {key: _standing(key, results.get(key, ())) for key in contrasts()}
    weak = sorted((s for s in standings.values() if s.weak), key=lambda s: s.accuracy or 0)
    new = [standings[key] for key in (*STARTERS, *standings) if not standings[key].due]
    known = sorted((s for s in standings.values() if s.due), key=lambda s: (s.due, s.accuracy))
    due = [s for s in known if s.due and s.due <= today]
    chosen = tuple(dict.fromkeys([*weak, *new[:1], *due, *new, *known]))[:CONTRASTS_A_DAY]
    items = dict.fromkeys(item for standing in chosen for item in _items(standing.key, today))
    return Plan(Drill(TITLE, tuple(items)), chosen, tuple(standings.values()))


def _standing(key: str, days: Sequence[Day]) -> ContrastStanding:
    import fsrs

    scheduler = fsrs.Scheduler(
        learning_steps=(), relearning_steps=(), maximum_interval=MAX_INTERVAL_DAYS, enable_fuzzing=False
    )
    card, due = fsrs.Card(card_id=1), None
    for review in [day for day in days if day.tries >= MIN_TRIES][-REVIEWS_REPLAYED:]:
        rating = fsrs.Rating(1 + sum(review.passed / review.tries >= grade for grade in GRADES))
        card, _ = scheduler.review_card(card, rating, datetime.combine(review.day, time(), UTC))
        due = card.due.date()
    return ContrastStanding(key, recent_accuracy(days), due)


def _items(key: str, today: date) -> list[Item]:
    """Whole sets, so that pairs stay together, starting from another one each day."""
    sets = contrasts()[key].sets
    count = -(-ITEMS_A_CONTRAST // len(sets[0]))
    return [item for n in range(count) for item in sets[(today.toordinal() * count + n) % len(sets)]]
