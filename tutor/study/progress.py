"""What a learner's history adds up to."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from tutor.acoustics.sound import Floats
from tutor.errors import TutorError
from tutor.mandarin.parse import parse
from tutor.mandarin.prompt import Prompt
from tutor.mandarin.syllables import TWINS
from tutor.study.history import History
from tutor.study.records import Take

TONE_TABLE_DAYS = 30
"""Days with practice. Older mistakes would hide what has been learned since."""
MAX_VOT_POINTS = 60
MAX_READINGS = 100
MAX_COMPARED_PROMPTS = 30
MAX_COMPARED_LENGTH = 32
"""In characters of the prompt: a word or a short phrase, not a passage."""
RECENT_TRIES = 20
MIN_TRIES = 4
"""Fewer say little: every take touches a tone and several sounds in passing."""


class Day(NamedTuple):
    day: date
    tries: int
    passed: int


@dataclass(frozen=True)
class VotTrend:
    """One consonant's VOT over time: every take while they are few, and then medians of runs of takes."""

    takes: int
    days: Floats
    """Ordinals of dates. A fraction spreads one day's takes out in their order."""
    vot_ms: Floats


class Reading(NamedTuple):
    """The overall score of the reading report, from 0 to 100."""

    day: int
    """An ordinal."""
    score: float
    native_low: float


@dataclass(frozen=True)
class Summary:
    takes: int
    days: int
    streak: int
    """Days in a row with practice, up to today or yesterday."""
    vots: dict[str, VotTrend]
    """By the initial that was asked for."""
    tones: dict[tuple[int, int], int]
    """Counts by the tone asked for and the tone heard, which is `schema.NO_TONE` if it was none of them."""
    repeated: tuple[Prompt, ...]
    """The syllables and words with more than one take, the latest first."""

    @property
    def commonest_mix_up(self) -> tuple[int, int] | None:
        """A key of `tones`."""
        return max((key for key in self.tones if key[0] != key[1]), key=self.tones.__getitem__, default=None)

    def vot_takes(self, initials: Iterable[str]) -> int:
        return sum(self.vots[initial].takes for initial in initials if initial in self.vots)


def summarise(history: History, learner: str, today: date | None = None) -> Summary:
    days = [day for (day,) in history.rows("SELECT DISTINCT day FROM tones WHERE learner = ?", (learner,))]
    days.sort()
    tones = history.rows(
        "SELECT expected, heard, sum(count) FROM tones WHERE learner = ? AND day >= ? GROUP BY 1, 2",
        (learner, min(days[-TONE_TABLE_DAYS:], default=0)),
    )
    prompts = history.rows(
        """SELECT say, count(*) FROM takes WHERE learner = ? AND scored = 1
        GROUP BY say ORDER BY max(number) DESC""",
        (learner,),
    )
    return Summary(
        takes=sum(count for _, count in prompts),
        days=len(days),
        streak=_streak(set(days), (today or date.today()).toordinal()),
        vots={initial: trend for initial in TWINS if (trend := _vot_trend(history, learner, initial))},
        tones={(expected, heard): count for expected, heard, count in tones},
        repeated=tuple(islice(_words(say for say, count in prompts if count > 1), MAX_COMPARED_PROMPTS)),
    )


def minutes_by_day(history: History, learner: str, days: int, today: date | None = None) -> dict[date, float]:
    """Of practice, on each of the last few days, oldest first."""
    first = (today or date.today()).toordinal() - days + 1
    found = dict(
        history.rows("SELECT day, seconds FROM days WHERE learner = ? AND day >= ?", (learner, first))
    )
    return {date.fromordinal(day): found.get(day, 0) / 60 for day in range(first, first + days)}


def readings(history: History, learner: str) -> list[Reading]:
    """The latest readings of a text, oldest first."""
    rows = history.rows(
        "SELECT day, score, native_low FROM readings WHERE learner = ? ORDER BY at DESC LIMIT ?",
        (learner, MAX_READINGS),
    )
    return list(map(Reading._make, reversed(rows)))


def hearing(history: History, learner: str) -> dict[str, float]:
    """The share of the latest answers that were right, for each topic of Listen that has been tried."""
    days = results_by_day(history, learner, "hear")
    return {key: share for key in days if (share := recent_accuracy(days[key])) is not None}


def results_by_day(history: History, learner: str, skill: Literal["say", "hear"]) -> dict[str, list[Day]]:
    """For each contrast that has been tried, oldest day first."""
    results: dict[str, list[Day]] = {}
    for key, day, tries, passed in history.rows(
        "SELECT contrast, day, tries, passed FROM results WHERE learner = ? AND skill = ? ORDER BY 1, 2",
        (learner, skill),
    ):
        results.setdefault(key, []).append(Day(date.fromordinal(day), tries, passed))
    return results


def recent_accuracy(days: Sequence[Day]) -> float | None:
    """The share passed on the last few days, as many as hold enough tries. None if there are hardly any."""
    tries = passed = 0
    for day in reversed(days):
        if tries >= RECENT_TRIES:
            break
        tries, passed = tries + day.tries, passed + day.passed
    return passed / tries if tries >= MIN_TRIES else None


def first_and_latest(history: History, learner: str, say: str) -> list[Take]:
    """Those two takes of a prompt; fewer if it has not been said twice."""
    of_prompt = "FROM takes WHERE learner = ?1 AND scored = 1 AND say = ?2"
    return history.select(
        Take,
        f"""SELECT record FROM takes
        WHERE number IN ((SELECT min(number) {of_prompt}), (SELECT max(number) {of_prompt}))
        ORDER BY number""",
        (learner, say),
    )


def _words(prompts: Iterable[str]) -> Iterator[Prompt]:
    for say in prompts:
        if len(say) <= MAX_COMPARED_LENGTH:
            with suppress(TutorError):  # A later version may read it otherwise.
                yield parse(say)


def _streak(days: set[int], today: int) -> int:
    last = today if today in days else today - 1
    return next(count for count in range(len(days) + 1) if last - count not in days)


def _vot_trend(history: History, learner: str, initial: str) -> VotTrend | None:
    rows = history.rows(
        "SELECT day, vot_ms FROM vots WHERE learner = ? AND initial = ? ORDER BY take", (learner, initial)
    )
    if not rows:
        return None
    table = np.array(rows)
    days, vot_ms = table[table[:, 0].argsort(kind="stable")].T
    first, after = days.searchsorted(days), days.searchsorted(days, "right")
    spread = days + (np.arange(len(days)) - first + 0.5) / (after - first)
    run = -(-len(days) // MAX_VOT_POINTS)
    both = np.pad(np.stack([spread, vot_ms]), ((0, 0), (-len(days) % run, 0)), "symmetric")
    runs = np.sort(both.reshape(2, -1, run))  # np.median would first import numpy.ma, which is slow.
    return VotTrend(len(days), *(runs[..., (run - 1) // 2] + runs[..., run // 2]) / 2)
