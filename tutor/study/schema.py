"""The history database's tables, and how a record goes into them."""

import hashlib
import sqlite3
from collections.abc import Iterable

import msgspec

from tutor.errors import TutorError
from tutor.study import journal, tallies
from tutor.study.drills import outcomes
from tutor.study.records import Answer, LearnerChange, Record, Take

MIGRATIONS: list[tuple[str, ...]] = [
    (
        """CREATE TABLE learners (
            learner TEXT PRIMARY KEY, used_at REAL NOT NULL, fields TEXT NOT NULL) WITHOUT ROWID""",
        """CREATE TABLE takes (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, learner TEXT NOT NULL, say TEXT NOT NULL,
            scored INTEGER NOT NULL, assignment TEXT, record BLOB NOT NULL)""",
        "CREATE INDEX takes_by_prompt ON takes (learner, scored, say)",
        "CREATE INDEX takes_by_time ON takes (learner, scored)",
        "CREATE INDEX takes_by_assignment ON takes (learner, assignment) WHERE assignment IS NOT NULL",
        """CREATE TABLE answers (id TEXT PRIMARY KEY, learner TEXT NOT NULL) WITHOUT ROWID""",
        # The remaining tables repeat what the records say, in the form that Progress reads quickly.
        """CREATE TABLE pitches (
            learner TEXT NOT NULL, take INTEGER NOT NULL, position INTEGER NOT NULL, tone INTEGER NOT NULL,
            f0_hz REAL NOT NULL, PRIMARY KEY (learner, take, position)) WITHOUT ROWID""",
        """CREATE TABLE vots (
            learner TEXT NOT NULL, initial TEXT NOT NULL, day INTEGER NOT NULL, take INTEGER NOT NULL,
            vot_ms REAL NOT NULL, PRIMARY KEY (learner, initial, take)) WITHOUT ROWID""",
        """CREATE TABLE tones (
            learner TEXT NOT NULL, day INTEGER NOT NULL, expected INTEGER NOT NULL, heard INTEGER NOT NULL,
            count INTEGER NOT NULL, PRIMARY KEY (learner, day, expected, heard)) WITHOUT ROWID""",
        """CREATE TABLE results (
            learner TEXT NOT NULL, skill TEXT NOT NULL, contrast TEXT NOT NULL, day INTEGER NOT NULL,
            tries INTEGER NOT NULL, passed INTEGER NOT NULL,
            PRIMARY KEY (learner, skill, contrast, day)) WITHOUT ROWID""",
    ),
    (
        """CREATE TABLE sounds (
            learner TEXT NOT NULL, sound TEXT NOT NULL, day INTEGER NOT NULL, heard TEXT NOT NULL,
            tries INTEGER NOT NULL, fresh INTEGER NOT NULL,
            PRIMARY KEY (learner, sound, day, heard)) WITHOUT ROWID""",
        """CREATE TABLE cards (
            learner TEXT NOT NULL, word TEXT NOT NULL, day INTEGER NOT NULL, due INTEGER NOT NULL,
            stability REAL NOT NULL, difficulty REAL NOT NULL, passed INTEGER NOT NULL,
            PRIMARY KEY (learner, word)) WITHOUT ROWID""",
        """CREATE TABLE days (
            learner TEXT NOT NULL, day INTEGER NOT NULL, seconds REAL NOT NULL, last_at REAL NOT NULL,
            PRIMARY KEY (learner, day)) WITHOUT ROWID""",
        """CREATE TABLE readings (
            learner TEXT NOT NULL, at REAL NOT NULL, day INTEGER NOT NULL, score REAL NOT NULL,
            native_low REAL NOT NULL, PRIMARY KEY (learner, at)) WITHOUT ROWID""",
        # Digests of the ids of deleted learners, so that another open copy of the app saves nothing more for them.
        "CREATE TABLE deleted (digest BLOB PRIMARY KEY) WITHOUT ROWID",
    ),
]
"""The statements that lead from each schema version to the next. Add steps; never edit one."""
COUNTED_SINCE = 2
"""A database of an earlier version has its totals counted again. Raise it when the counting changes."""

STAMP = 0x4D540000
"""The header has the version a second time, added to this, so that damage cannot pass for a newer version."""
_OF_TAKES = ("takes", "pitches", "vots", "tones", "sounds", "cards", "days", "readings")
TABLES = ("learners", "answers", "results", *_OF_TAKES)
"""Those with a `learner` column."""
RETRY, OWN, FROM_FILE = range(3)
"""In `takes.scored`. Only a learner's own scored takes count in any total: a sound file may hold anyone's voice."""
NO_TONE = 0
"""In `tones.heard`: a pitch that was none of the tones."""


def version(db: sqlite3.Connection) -> int:
    """0 for a new database."""
    found, stamp = db.execute("SELECT * FROM pragma_user_version, pragma_application_id").fetchone()
    if (found, stamp) != (0, 0) and stamp != STAMP + found:
        raise sqlite3.DatabaseError("its header is damaged")
    if found > len(MIGRATIONS):
        raise TutorError("it was saved by a newer version of Mandarin Tutor; please update this one")
    return int(found)


def migrate(db: sqlite3.Connection) -> None:
    """Bring the schema up to date, inside the caller's transaction."""
    for step in MIGRATIONS[version(db) :]:
        for statement in step:
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    db.execute(f"PRAGMA application_id = {STAMP + len(MIGRATIONS)}")


def digest(learner: str) -> bytes:
    return hashlib.sha256(learner.encode()).digest()


def is_deleted(db: sqlite3.Connection, learner: str) -> bool:
    return bool(db.execute("SELECT 1 FROM deleted WHERE digest = ?", (digest(learner),)).fetchone())


def with_stored_takes(db: sqlite3.Connection, learner: str, lines: list[journal.Line]) -> list[journal.Line]:
    """A journal's lines, and any takes that only the database still has."""
    known = {line.identity for line in lines}
    stored = db.execute("SELECT id, record FROM takes WHERE learner = ? ORDER BY number", (learner,))
    return journal.merged(lines, journal.lines_in(record for id, record in stored if id not in known))


def recount(db: sqlite3.Connection, learner: str, lines: Iterable[journal.Line]) -> None:
    """Number a learner's takes, and add up their totals, afresh from all their records in order."""
    for table in _OF_TAKES:
        db.execute(f"DELETE FROM {table} WHERE learner = ?", (learner,))
    db.execute("DELETE FROM results WHERE learner = ? AND skill = 'say'", (learner,))
    for record in journal.records(line.text for line in lines):
        # Answers stay counted as they are, since the database has no copy from which to count them again.
        if isinstance(record, Answer) and not _insert_answer(db, record):
            tallies.add(db, record)
        else:
            insert(db, record)


def insert(db: sqlite3.Connection, record: Record) -> None:
    """Add a record. Adding it again changes nothing."""
    match record:
        case LearnerChange():
            db.execute(
                """INSERT INTO learners VALUES (?, ?, ?) ON CONFLICT DO UPDATE
                SET used_at = excluded.used_at, fields = json_patch(fields, excluded.fields)""",
                (record.learner, record.at.timestamp(), msgspec.json.encode(record.fields).decode()),
            )
        case Answer():
            _insert_answer(db, record)
        case Take():
            _insert_take(db, record)


def _insert_answer(db: sqlite3.Connection, answer: Answer) -> bool:
    """False if it was there already."""
    if not db.execute("INSERT OR IGNORE INTO answers VALUES (?, ?)", (answer.id, answer.learner)).rowcount:
        return False
    _count(db, answer, "hear", answer.contrast, answer.chosen == answer.played)
    tallies.add(db, answer)
    return True


def _insert_take(db: sqlite3.Connection, take: Take) -> None:
    assessment, day = take.assessment, take.at.toordinal()
    scored = RETRY if assessment.status != "scored" else FROM_FILE if take.from_file else OWN
    added = db.execute(
        """INSERT OR IGNORE INTO takes (id, learner, say, scored, assignment, record)
        VALUES (?, ?, ?, ?, ?, ?)""",
        (take.id, take.learner, assessment.say, scored, take.assignment, msgspec.json.encode(take)),
    )
    if not added.rowcount or scored != OWN:
        return
    tallies.add(db, take)
    for contrast, passed in outcomes(assessment):
        _count(db, take, "say", contrast, passed)
    for position, syllable in enumerate(assessment.syllables):
        if not syllable.said:
            continue
        initial, tone = syllable.initial, syllable.tone
        heard = tone.expected if tone.ok else NO_TONE if tone.heard == tone.expected else tone.heard
        db.execute(
            "INSERT INTO tones VALUES (?, ?, ?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1",
            (take.learner, day, tone.expected, heard),
        )
        if tone.f0_hz:
            row = (take.learner, added.lastrowid, position, tone.expected, tone.f0_hz)
            db.execute("INSERT INTO pitches VALUES (?, ?, ?, ?, ?)", row)
        # The native ranges hold after a pause; inside a word natives shorten and voice these consonants.
        if position == 0 and initial.vot_ms is not None:
            row_of_vot = (take.learner, initial.expected, day, added.lastrowid, initial.vot_ms)
            db.execute("INSERT INTO vots VALUES (?, ?, ?, ?, ?)", row_of_vot)


def _count(db: sqlite3.Connection, record: Take | Answer, skill: str, contrast: str, passed: bool) -> None:
    db.execute(
        """INSERT INTO results VALUES (?, ?, ?, ?, 1, ?)
        ON CONFLICT DO UPDATE SET tries = tries + 1, passed = passed + excluded.passed""",
        (record.learner, skill, contrast, record.at.toordinal(), passed),
    )
