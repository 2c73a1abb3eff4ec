"""Every take and answer of every learner, kept in the data folder."""

import logging
import shutil
import sqlite3
import threading
import uuid
from collections import deque
from collections.abc import Callable
from datetime import datetime
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from tutor.acoustics.sound import Floats
from tutor.audio.files import encode_flac, read_sound
from tutor.errors import TutorError
from tutor.resources import data_folder
from tutor.saving import replaced_whole
from tutor.scoring.assessment import Assessment
from tutor.study import journal, schema
from tutor.study.database import SET_ASIDE, Database, cause_of
from tutor.study.kept import Kept
from tutor.study.records import Answer, Learner, Record, Take

DELETED_ELSEWHERE = "This learner has been deleted in another window, so nothing more is saved for them."


def now() -> datetime:
    return datetime.now().astimezone()


class History:
    """Safe to call from any thread. Calls touch the disk, so make them off the GUI thread.

    Saving never raises. What cannot be written waits in memory and goes to disk with the next save that
    works, and `notify` is told why, on the calling thread. Reading raises `TutorError` if it fails.
    """

    def __init__(self, folder: Path | None = None, notify: Callable[[str], None] = logging.warning) -> None:
        self.folder = folder or data_folder()
        self.notify = notify
        self._database = Database(self.folder, notify)
        self._unsaved: deque[tuple[Record, bytes | None]] = deque()
        self._unsaved_files: dict[Path, tuple[str, bytes | None]] = {}
        self._writing = threading.RLock()
        self._trouble = ""
        self._known_deleted: set[str] = set()

    def save(
        self,
        learner: str,
        samples: Floats,
        rate: int,
        assessment: Assessment,
        *,
        assignment: str | None = None,
        item: int | None = None,
        from_file: bool = False,
        at: datetime | None = None,
    ) -> Take:
        """Keep a take. One that the tutor asked to hear again is kept too, and counts for nothing."""
        take = Take(uuid.uuid4().hex, learner, at or now(), assessment, assignment, item, from_file)
        self.add(take, encode_flac(samples, rate))
        return take

    def save_answer(self, learner: str, contrast: str, played: str, chosen: str) -> None:
        self.add(Answer(uuid.uuid4().hex, learner, now(), contrast, played, chosen))

    def add(self, record: Record, flac: bytes | None = None) -> None:
        self._unsaved.append((record, flac))
        self.flush()

    def kept[T](self, learner: str, topic: str, kind: type[T]) -> Kept[T]:
        """A learner's values that outlast a restart: `kept(learner, "typed", str).put("怕", "怕 pà")`."""
        return Kept(self, learner, topic, kind)

    def write_file(self, learner: str, path: Path, data: bytes | None) -> None:
        """Replace a file in a learner's folder, or with None remove it."""
        with self._writing:
            self._unsaved_files[path] = (learner, data)
            self.flush()

    def flush(self) -> bool:
        """Write whatever is waiting. False if some of it still is: warn before quitting."""
        with self._writing:
            try:
                while self._unsaved:
                    self._database.run(self._write_oldest, write=True)
                    self._unsaved.popleft()
                for path in list(self._unsaved_files):
                    self._database.run(partial(self._write_file, path), write=True)
                    del self._unsaved_files[path]
            except TutorError as error:
                if str(error) != self._trouble:
                    self._trouble = str(error)
                    self.notify(
                        f"Your history cannot be saved in {self.folder}: {error}. You can go on practising. "
                        "New takes are held while the app stays open, and saved once that is put right."
                    )
                return False
            if self._trouble:
                self._trouble = ""
                self.notify("Saving works again, and everything that was waiting is saved.")
            return True

    def _write_oldest(self, db: sqlite3.Connection) -> None:
        """The recording, then the journal, then the database: nothing ever points at what is not there."""
        record, flac = self._unsaved[0]
        if self._refuses(db, record.learner):
            return
        if flac is not None and isinstance(record, Take):
            journal.write_to_disk(self.recording_path(record), flac)
            # The journal may point at it from here on, so a second attempt must not write it again.
            self._unsaved[0] = (record, None)
        journal.append(self.folder_of(record.learner), record)
        schema.insert(db, record)

    def _write_file(self, path: Path, db: sqlite3.Connection) -> None:
        learner, data = self._unsaved_files[path]
        if self._refuses(db, learner):
            return
        if data is None:
            path.unlink(missing_ok=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replaced_whole(path) as file:
                file.write(data)

    def _refuses(self, db: sqlite3.Connection, learner: str) -> bool:
        deleted = schema.is_deleted(db, learner)
        if deleted and learner not in self._known_deleted:
            self._known_deleted.add(learner)
            self.notify(DELETED_ELSEWHERE)
        return deleted

    def is_deleted(self, learner: str) -> bool:
        """Whether this or another copy of the app has deleted them. Ask before writing into their folder."""
        return any(self._read(lambda db: [schema.is_deleted(db, learner)]))

    def ids_of(self, learner: str) -> set[str]:
        """With those that they had on computers from which their history was imported."""
        found = self.select(Learner, "SELECT fields FROM learners WHERE learner = ?", (learner,))
        return {learner, *(id for each in found for id in each.ids)}

    def lines(self, learner: str) -> list[journal.Line]:
        """All of a learner's records, from their journal, the database and memory."""
        waiting = journal.lines_in(map(journal.line, self.unsaved(learner)))
        folder = self.folder_of(learner)
        saved = self._read(lambda db: schema.with_stored_takes(db, learner, journal.read(folder)))
        return list({line.identity: line for line in [*saved, *waiting]}.values())

    def merge(self, learner: str, theirs: list[journal.Line]) -> list[journal.Line]:
        """Add records from elsewhere, each in its place in time. Returns those that were new."""

        def rewrite(db: sqlite3.Connection) -> list[journal.Line]:
            folder = self.folder_of(learner)
            ours = schema.with_stored_takes(db, learner, journal.read(folder))
            both = journal.merged(ours, theirs)
            db.execute("DELETE FROM deleted WHERE digest = ?", (schema.digest(learner),))
            schema.recount(db, learner, both)
            folder.mkdir(parents=True, exist_ok=True)
            with replaced_whole(folder / journal.NAME) as file:
                file.write(journal.joined(both))
            known = {line.identity for line in ours}
            return [line for line in theirs if line.identity not in known]

        with self._writing:
            self.flush()
            try:
                return self._database.run(rewrite, write=True)
            except TutorError as error:
                raise TutorError(f"The history could not be imported: {error}.") from error

    def takes(
        self,
        learner: str,
        *,
        say: str | None = None,
        assignment: str | None = None,
        last: int | None = None,
        own: bool = False,
    ) -> list[Take]:
        """The scored takes, oldest first. Each keyword narrows them down; `own` leaves out sound files."""
        waiting = [
            take
            for take in self.unsaved(learner)
            if isinstance(take, Take)
            and take.assessment.status == "scored"
            and say in (None, take.assessment.say)
            and assignment in (None, take.assignment)
            and not (own and take.from_file)
        ]
        wanted = {"learner": learner, "say": say, "assignment": assignment}
        where = " AND ".join(f"{column} = :{column}" for column, value in wanted.items() if value is not None)
        # One query for each kind, since each then reads its index in order.
        newest_first = " UNION ALL ".join(
            f"SELECT number, record FROM takes WHERE scored = {kind} AND {where}"
            for kind in ([schema.OWN] if own else [schema.OWN, schema.FROM_FILE])
        )
        saved = self.select(
            Take,
            f"SELECT record FROM ({newest_first} ORDER BY number DESC LIMIT :last)",
            wanted | {"last": last or -1},
        )
        return list({take.id: take for take in [*reversed(saved), *waiting]}.values())[-(last or 0) :]

    def unsaved(self, learner: str) -> list[Record]:
        return [record for record, _ in self._unsaved.copy() if record.learner == learner]

    def unsaved_files(self, learner: str) -> dict[Path, bytes | None]:
        return {path: data for path, (owner, data) in self._unsaved_files.copy().items() if owner == learner}

    def select[T](self, kind: type[T], sql: str, values: Any = ()) -> list[T]:
        """The rows of a query whose one column is JSON."""
        return self._read(
            lambda db: [msgspec.json.decode(row[0] or b"", type=kind) for row in db.execute(sql, values)]
        )

    def rows(self, sql: str, values: Any = ()) -> list[Any]:
        return self._read(lambda db: db.execute(sql, values).fetchall())

    def check(self) -> None:
        """Read the whole database, to find damage that would hide takes without failing any query."""

        def verify(db: sqlite3.Connection) -> list[str]:
            (finding,) = db.execute("PRAGMA integrity_check(1)").fetchone()
            if finding != "ok":
                raise sqlite3.DatabaseError(finding)
            return []

        self._read(verify)

    def _read[T](self, query: Callable[[sqlite3.Connection], list[T]]) -> list[T]:
        try:
            return self._database.run(query)
        except TutorError as error:
            if not any(self._database.learners.glob("*/" + journal.NAME)):
                return []  # Nothing was ever saved here, and the first save will say why it cannot be.
            raise TutorError(f"Your history in {self.folder} cannot be read: {error}.") from error

    def recording(self, take: Take) -> bytes:
        """A take's FLAC file."""
        for record, flac in self._unsaved.copy():
            if flac is not None and record == take:
                return flac
        try:
            return self.recording_path(take).read_bytes()
        except FileNotFoundError as error:
            raise TutorError(
                "The recording of this take is no longer kept. Its result still counts."
            ) from error
        except OSError as error:
            raise TutorError(f"The recording of this take cannot be opened: {error.strerror}.") from error

    def has_recording(self, take: Take) -> bool:
        """False once it has been cleared or lost. The take's result stays."""
        return self.recording_path(take).is_file() or take in self.unsaved(take.learner)

    def sound(self, take: Take) -> tuple[Floats, int]:
        """A take's samples and their rate."""
        return read_sound(self.recording(take))

    def folder_of(self, learner: str) -> Path:
        """The place for all of a learner's files, which are then counted, exported and deleted together."""
        return self._database.learners / learner

    def recording_path(self, take: Take) -> Path:
        return self.folder_of(take.learner) / "recordings" / f"{take.at:%Y-%m}" / f"{take.id}.flac"

    def size_bytes(self, learner: str | None = None) -> int:
        """What one learner's files, or the whole history, take up."""
        databases = [] if learner else self.folder.glob("history*.sqlite")
        return sum(
            path.stat().st_size for path in chain(self.folder_of(learner or "").rglob("*.*"), databases)
        )

    def delete(self, learner: str | None = None) -> None:
        """Remove one learner, or everyone, with all their takes, recordings and settings."""

        def remove(db: sqlite3.Connection) -> None:
            # Files go first: on a full disk that makes the room that the database needs.
            if (folder := self.folder_of(learner or "")).exists():
                shutil.rmtree(folder)
            gone = [learner] if learner else [id for (id,) in db.execute("SELECT learner FROM learners")]
            for table in schema.TABLES:
                db.execute(f"DELETE FROM {table} WHERE ?1 IS NULL OR learner = ?1", (learner,))
            db.executemany("INSERT OR IGNORE INTO deleted VALUES (?)", [(schema.digest(id),) for id in gone])
            self._known_deleted.update(gone)

        with self._writing:
            try:
                self._database.run(remove, write=True)
                if learner is None:
                    for path in self.folder.glob(SET_ASIDE + "*"):
                        path.unlink()
            except (TutorError, OSError) as error:
                raise TutorError(f"The history could not be deleted: {cause_of(error)}.") from error
            for waiting in self._unsaved.copy():
                if learner in (None, waiting[0].learner):
                    self._unsaved.remove(waiting)
            self._unsaved_files = {
                path: file for path, file in self._unsaved_files.items() if learner not in (None, file[0])
            }
