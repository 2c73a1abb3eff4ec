"""What each record adds to the tables that the course and Progress read: sounds, cards, days and readings."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from tutor.errors import TutorError
from tutor.mandarin.parse import parse
from tutor.scoring.assessment import Assessment, Final, Initial, Tone
from tutor.scoring.report.proficiency import MIN_SYLLABLES, proficiency
from tutor.study.records import Answer, Take
from tutor.study.sounds import sounds_by_syllable

if TYPE_CHECKING:
    import fsrs

FRESH_AFTER_DAYS = 7
"""A word counts as new again once it has rested this long, or a rare sound would run out of new words."""
MAX_CARD_SYLLABLES = 30
"""Anything longer is a passage, which is not reviewed."""
MAX_INTERVAL_DAYS = 180
EASY_SCORE = 85
LONGEST_GAP_S, FIRST_TAKE_S = 45, 15
"""Time between takes is practice, unless it is so long that the learner must have been away."""
RIGHT, UNCLEAR = "", "?"
"""In `sounds.heard`. Any other value is the sound that was heard instead."""


class Card(NamedTuple):
    """A word's place in the schedule of reviews (FSRS). Days are ordinals of dates."""

    day: int
    """Of its last review."""
    due: int
    stability: float
    difficulty: float
    passed: bool
    """Whether its latest take was right."""


def add(db: sqlite3.Connection, record: Take | Answer) -> None:
    """Call it once for each record, oldest first."""
    if isinstance(record, Answer):
        _add_time(db, record, 0)
        return
    syllables = record.assessment.syllables
    if not syllables or record.from_file:  # A file may hold anyone's voice.
        return
    _add_time(db, record, max(syllable.end_s for syllable in syllables))
    fresh = len(syllables) <= MAX_CARD_SYLLABLES and _review(db, record)
    db.executemany(
        """INSERT INTO sounds VALUES (?, ?, ?, ?, 1, ?)
        ON CONFLICT DO UPDATE SET tries = tries + 1, fresh = fresh + excluded.fresh""",
        [
            (record.learner, s, record.at.toordinal(), heard, fresh)
            for s, heard in heard_as(record.assessment)
        ],
    )
    if len(syllables) >= MIN_SYLLABLES:
        _add_reading(db, record)


def heard_as(assessment: Assessment) -> Iterator[tuple[str, str]]:
    """Each sound that a take put to the test, with `RIGHT` or what it was heard as."""
    results = assessment.syllables
    spoken = [(r.pinyin, r.initial.expected, r.final.expected, r.tone.expected) for r in results]
    for result, sounds in zip(results, sounds_by_syllable(spoken), strict=True):
        if not result.said:
            continue
        for sound in sounds:
            kind = sound.partition(" ")[0]
            if kind in ("initial", "inner"):
                yield sound, _heard(result.initial)
            elif kind in ("final", "erhua"):
                yield sound, _heard(result.final)
            elif kind in ("tone", "change"):
                yield sound, _heard(result.tone)
            elif kind == "pair" and results[0].said:
                yield sound, RIGHT if results[0].tone.ok and result.tone.ok else UNCLEAR
            elif kind == "whole":
                yield sound, RIGHT if assessment.ok else UNCLEAR


def _heard(part: Initial | Final | Tone) -> str:
    if part.ok:
        return RIGHT
    return str(part.heard) if part.heard not in ("", part.expected) else UNCLEAR


def _review(db: sqlite3.Connection, take: Take) -> bool:
    """The first take of a day moves a word in the schedule. True if the word was new."""
    assessment, day = take.assessment, take.at.toordinal()
    key = take.learner, " ".join(syllable.pinyin for syllable in assessment.syllables)
    row = db.execute(
        "SELECT day, due, stability, difficulty, passed FROM cards WHERE learner = ? AND word = ?", key
    ).fetchone()
    last = Card(*row) if row else None
    card = last if last and last.day >= day else _scheduled(last, assessment, day)
    db.execute(
        "REPLACE INTO cards VALUES (?, ?, ?, ?, ?, ?, ?)", (*key, *card._replace(passed=assessment.ok))
    )
    return last is None or day - last.day >= FRESH_AFTER_DAYS


def _scheduled(last: Card | None, assessment: Assessment, day: int) -> Card:
    import fsrs

    card = fsrs.Card(card_id=1)
    if last:
        card.state, card.step = fsrs.State.Review, None
        card.stability, card.difficulty, card.last_review = (
            last.stability,
            last.difficulty,
            _start_of(last.day),
        )
    rating = fsrs.Rating.Easy if assessment.score >= EASY_SCORE else fsrs.Rating.Good
    card, _ = _scheduler().review_card(card, rating if assessment.ok else fsrs.Rating.Again, _start_of(day))
    return Card(day, card.due.toordinal(), card.stability or 0, card.difficulty or 0, assessment.ok)


def _start_of(day: int) -> datetime:
    return datetime.fromordinal(day).replace(tzinfo=UTC)


@cache
def _scheduler() -> "fsrs.Scheduler":
    import fsrs

    return fsrs.Scheduler(
        learning_steps=(), relearning_steps=(), maximum_interval=MAX_INTERVAL_DAYS, enable_fuzzing=False
    )


def _add_time(db: sqlite3.Connection, record: Take | Answer, speech_s: float) -> None:
    db.execute(
        """INSERT INTO days VALUES (:learner, :day, :first_s, :at) ON CONFLICT DO UPDATE
        SET seconds = seconds + iif(:at - last_at BETWEEN 0 AND :longest_s, :at - last_at, :first_s), last_at = :at""",
        {
            "learner": record.learner,
            "day": record.at.toordinal(),
            "at": record.at.timestamp(),
            "first_s": FIRST_TAKE_S + speech_s,
            "longest_s": LONGEST_GAP_S + speech_s,
        },
    )


def _add_reading(db: sqlite3.Connection, take: Take) -> None:
    # A text that is now read otherwise, or a damaged file of norms, must not keep the take from being saved.
    with suppress(TutorError, ValueError):
        found = proficiency(take.assessment, parse(take.assessment.say))
        if found and found.said >= MIN_SYLLABLES:
            when, score = (take.at.timestamp(), take.at.toordinal()), found.overall
            row = (take.learner, *when, score.value, score.native_low)
            db.execute("REPLACE INTO readings VALUES (?, ?, ?, ?, ?)", row)
