"""How a learner is doing with each sound: whether it is mastered, or a mistake in it has become a habit."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from tutor.study.history import History
from tutor.study.tallies import RIGHT, UNCLEAR

DAYS_READ = 30
"""Days with practice. Older mistakes would hide what has been learned since."""
RECENT_TRIES, RECENT_NEW_WORDS = 10, 8
MASTERY_SHARE, MASTERY_DAYS, MASTERY_WORDS = 0.75, 2, 3
"""Not every word, since the tutor marks a few of a native speaker's wrong too."""
HABIT_SHARE, HABIT_MISTAKES = 0.6, 3


@dataclass
class SoundDay:
    """One sound on one day. The `fresh` counts are of first takes of new words."""

    day: int
    tries: int = 0
    right: int = 0
    fresh: int = 0
    fresh_right: int = 0
    heard: Counter[str] = field(default_factory=Counter)
    """What it was heard as, where that was another sound."""

    @property
    def good(self) -> bool:
        return self.fresh_right >= MASTERY_SHARE * self.fresh > 0


@dataclass(frozen=True)
class SoundStanding:
    sound: str
    accuracy: float
    """Over its latest tries."""
    tries: int
    """How many those are."""
    heard: str
    """What it has lately been mistaken for most; "" if for no other sound."""
    mastered: bool
    """Right on new words, on more than one day."""
    good_days: tuple[int, ...]
    """Those on which it was right on new words, as ordinals."""
    bad_days: int
    """How many days running it has been mostly wrong."""

    @property
    def habit(self) -> bool:
        return self.accuracy < HABIT_SHARE and round(self.tries * (1 - self.accuracy)) >= HABIT_MISTAKES


def sound_standings(history: History, learner: str) -> dict[str, SoundStanding]:
    """For each sound that has been tried lately."""
    days: dict[str, list[SoundDay]] = {}
    for sound, day, heard, tries, fresh in history.rows(
        """SELECT sound, day, heard, tries, fresh FROM sounds WHERE learner = ?1 AND day >= (
            SELECT min(day) FROM (SELECT day FROM days WHERE learner = ?1 ORDER BY day DESC LIMIT ?2))
        ORDER BY sound, day""",
        (learner, DAYS_READ),
    ):
        own = days.setdefault(sound, [])
        if not own or own[-1].day != day:
            own.append(SoundDay(day))
        latest = own[-1]
        latest.tries += tries
        latest.fresh += fresh
        if heard == RIGHT:
            latest.right, latest.fresh_right = tries, fresh
        elif heard != UNCLEAR:
            latest.heard[heard] = tries
    return {sound: _standing(sound, own[::-1]) for sound, own in days.items()}


def _standing(sound: str, days: list[SoundDay]) -> SoundStanding:
    """`days` has the latest first."""
    accuracy, tries = _recent(((day.right, day.tries) for day in days), RECENT_TRIES)
    on_new_words, new_words = _recent(((day.fresh_right, day.fresh) for day in days), RECENT_NEW_WORDS)
    good_days = tuple(day.day for day in days if day.good)
    mastered = (
        len(good_days) >= MASTERY_DAYS
        and new_words >= MASTERY_WORDS
        and on_new_words >= MASTERY_SHARE
        and accuracy >= HABIT_SHARE
    )
    heard = next((day.heard for day in days if day.right < day.tries), Counter())
    bad_days = next((n for n, day in enumerate(days) if day.right >= HABIT_SHARE * day.tries), len(days))
    return SoundStanding(
        sound, accuracy, tries, max(heard, key=heard.__getitem__, default=""), mastered, good_days, bad_days
    )


def _recent(days: Iterable[tuple[int, int]], wanted: int) -> tuple[float, int]:
    """The share right among the latest tries, and their number. The oldest day counts only in part."""
    right, count = 0.0, 0
    for day_right, day_tries in days:
        if taken := min(day_tries, wanted - count):
            right, count = right + day_right * taken / day_tries, count + taken
    return right / max(count, 1), count
