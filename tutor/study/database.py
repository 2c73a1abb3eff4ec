"""Transactions on the history database, and what happens when it is missing, old, locked or damaged."""

import errno
import sqlite3
import uuid
from collections.abc import Callable
from contextlib import closing
from datetime import date
from pathlib import Path

import msgspec

from tutor.errors import TutorError
from tutor.study import journal, schema

NAME = "history.sqlite"
SET_ASIDE = "history-damaged-"
BUSY_TIMEOUT_S = 5.0

_FAILURES = (sqlite3.Error, msgspec.DecodeError, UnicodeDecodeError)
_FULL = "the disk is full"
_READ_ONLY = "the data folder is read-only"
_CAUSES = {
    "SQLITE_FULL": _FULL,
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_CANTOPEN": "the data folder is read-only or cannot be opened",
    "SQLITE_BUSY": "another program is holding the history file",
    "ENOSPC": _FULL,
    "EDQUOT": _FULL,
    "EACCES": _READ_ONLY,
    "EROFS": _READ_ONLY,
}


class Database:
    """Every call opens its own connection, so any thread, and any number of copies of the app, may use it.

    SQLite's default rollback journal is kept: unlike WAL, it works in a read-only folder and on the network
    drives that schools keep home folders on. Failures are raised as `TutorError`, whose message is the cause
    as a clause: "the disk is full".
    """

    def __init__(self, folder: Path, notify: Callable[[str], None]) -> None:
        self.path = folder / NAME
        self.learners = folder / "learners"
        self._notify = notify
        self._rebuilding_helps = True

    def run[T](self, work: Callable[[sqlite3.Connection], T], *, write: bool = False) -> T:
        """Do `work` in one transaction. If the file turns out to be damaged, rebuild it and start again."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            file_before = self._file_id()
            try:
                return self._transact(work, write)
            except _FAILURES as error:
                if not (_is_damage(error) and self._rebuilding_helps):
                    raise
            # Another thread, or another copy of the app, may have replaced it already.
            if self._file_id() != file_before:
                return self._transact(work, write)
            kept = self._set_aside()
            try:
                result = self._transact(work, write)
            except _FAILURES as error:
                self._rebuilding_helps = not _is_damage(error)  # Or every call would set another copy aside.
                raise
        except (*_FAILURES, OSError) as error:
            raise TutorError(cause_of(error)) from error
        self._notify(
            "The history file was damaged, so it has been rebuilt from your saved takes. "
            f"The damaged file is kept as {kept}."
        )
        return result

    def _transact[T](self, work: Callable[[sqlite3.Connection], T], write: bool) -> T:
        with closing(sqlite3.connect(self.path, timeout=BUSY_TIMEOUT_S, isolation_level=None)) as db:
            db.execute("PRAGMA secure_delete = ON")
            if schema.version(db) < len(schema.MIGRATIONS):
                self._upgrade(db)
            with db:
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                return work(db)

    def _upgrade(self, db: sqlite3.Connection) -> None:
        with db:
            db.execute("BEGIN IMMEDIATE")
            before = schema.version(db)
            schema.migrate(db)
            if before < schema.COUNTED_SINCE:
                journals = {path.parent.name for path in self.learners.glob(f"*/{journal.NAME}")}
                stored = {learner for (learner,) in db.execute("SELECT DISTINCT learner FROM takes")}
                for learner in sorted(journals | stored):
                    lines = journal.read(self.learners / learner)
                    schema.recount(db, learner, schema.with_stored_takes(db, learner, lines))

    def _file_id(self) -> int | None:
        return self.path.stat().st_ino if self.path.exists() else None

    def _set_aside(self) -> Path:
        return self.path.rename(self.path.with_stem(f"{SET_ASIDE}{date.today()}-{uuid.uuid4().hex[:8]}"))


def cause_of(error: Exception) -> str:
    """Why a file could not be used, as a clause."""
    if isinstance(error, OSError):
        return _CAUSES.get(errno.errorcode.get(error.errno or 0, ""), error.strerror or str(error))
    return _CAUSES.get(_code(error), str(error))


def _code(error: Exception) -> str:
    """SQLite's primary result code: "SQLITE_READONLY" for SQLITE_READONLY_DIRECTORY too."""
    return "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])


def _is_damage(error: Exception) -> bool:
    """SQLite has no checksums, so damage also shows as an unknown column, a clash of keys or broken text."""
    if isinstance(error, sqlite3.ProgrammingError):
        return False
    return _code(error) in ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR", "SQLITE_CONSTRAINT", "")
