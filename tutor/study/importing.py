"""Merging an exported history into this computer's. Nothing here is lost, and doing it again adds nothing."""

import io
import os
import re
import shutil
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, count
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

import msgspec

from tutor.errors import TutorError
from tutor.saving import replacing
from tutor.study import journal, kept
from tutor.study.history import History, now
from tutor.study.profiles import MAX_NAME_LENGTH
from tutor.study.records import Learner, LearnerChange, Take

MAX_FILE_BYTES = 500_000_000
"""Of any one file inside: a journal of about 400,000 takes, or the largest assignment."""

_ID = re.compile(r"[0-9A-Za-z_-]{1,64}")
# Names that mean the same on every system, and cannot lead out of a folder.
_PLAIN_NAME = re.compile(r"[\w-][\w.-]{0,200}")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError)


class _File(NamedTuple):
    size: int
    modified: float
    open: Callable[[], IO[bytes]]

    def read(self) -> bytes:
        with self.open() as file:
            return file.read(self.size)


@dataclass(frozen=True)
class _Export:
    learner: Learner
    lines: list[journal.Line]
    files: dict[PurePosixPath, _File]
    """By their place in the learner's folder."""


@dataclass(frozen=True)
class Imported:
    learner: str
    """Their id on this computer."""
    name: str
    new_takes: int
    known_takes: int
    damaged_files: int


def is_export(path: Path) -> bool:
    """Whether it is an export, one that was unzipped, or a copy of a data folder."""
    try:
        with _files_in(path) as files:
            return any(name.name == journal.NAME for name in files)
    except TutorError:
        return False


def namesakes(history: History, path: Path) -> list[str]:
    """The names that a learner here shares with one in the export, who is not known to be the same person."""
    here = _learners(history)
    with _files_in(path) as files:
        strangers = [e.learner for e in _exports(path, files) if not _same_person(here, e.learner)]
    return [learner.name for learner in strangers if _same_name(here, learner.name)]


def import_history(
    history: History,
    path: Path,
    progress: Callable[[float], None] = lambda fraction: None,
    *,
    join_namesakes: bool = False,
) -> list[Imported]:
    """Results go in first, and then files. `progress` may raise to cancel; importing again does the rest."""
    with _files_in(path) as files:
        exports, results = list(_exports(path, files)), []
        total, done = sum(len(export.files) for export in exports), count()
        for export in exports:
            here, damaged = _learners(history), 0
            twin = _same_person(here, export.learner)
            twin = twin or (_same_name(here, export.learner.name) if join_namesakes else None)
            learner = twin.id if twin else export.learner.id
            takes = _merge_records(history, export, twin)
            name = _settle_name(history, learner)
            for place, file in export.files.items():
                progress(next(done) / total)
                try:
                    _merge_file(file, history.folder_of(learner) / place, place.parts[0])
                except _DAMAGE:
                    damaged += 1
            results.append(Imported(learner, name, *takes, damaged))
    return results


def _learners(history: History) -> list[Learner]:
    history.flush()
    return history.select(Learner, "SELECT fields FROM learners")


def _same_person(here: list[Learner], other: Learner) -> Learner | None:
    alike = [each for each in here if {each.id, *each.ids} & {other.id, *other.ids}]
    return max(alike, key=lambda each: each.id == other.id, default=None)


def _same_name(here: list[Learner], name: str) -> Learner | None:
    return next((each for each in here if each.name.casefold() == name.casefold()), None)


def _merge_records(history: History, export: _Export, twin: Learner | None) -> tuple[int, int]:
    """Returns how many scored takes were new, and how many were here already."""
    learner, lines = (twin or export.learner).id, export.lines
    if twin and twin.id != export.learner.id:
        theirs, ours = (each.ids or (each.id,) for each in (export.learner, twin))
        older = all(lines[0].at < line.at for line in history.lines(twin.id)[:1])
        ids = tuple(dict.fromkeys(theirs + ours if older and theirs[0] not in ours else ours + theirs))
        lines = journal.lines_in(_reassigned(line.text, learner) for line in lines)
        # Before the takes, so that an import that is cut short still knows whose they are.
        if ids != twin.ids:
            history.add(LearnerChange(learner, now(), {"id": learner, "ids": ids}))
    try:
        new = _count_takes(history.merge(learner, lines))
    except (OverflowError, ValueError, LookupError) as error:
        raise TutorError(
            f"The history of {export.learner.name} holds values that no take can have."
        ) from error
    return new, _count_takes(lines) - new


def _count_takes(lines: list[journal.Line]) -> int:
    records = journal.records(line.text for line in lines)
    return sum(isinstance(record, Take) and record.assessment.status == "scored" for record in records)


def _reassigned(text: bytes, learner: str) -> bytes:
    record: dict[str, Any] = msgspec.json.decode(text) | {"learner": learner}
    if "fields" in record:
        record["fields"].pop("ids", None)
        record["fields"]["id"] = learner
    return msgspec.json.encode(record)


def _settle_name(history: History, learner: str) -> str:
    """A name that another learner here has gets a number."""
    everyone = _learners(history)
    others = [each for each in everyone if each.id != learner]
    name = next(each.name for each in everyone if each.id == learner)
    numbered = (f"{name[: MAX_NAME_LENGTH - 6]} ({number})" for number in count(2))
    free = next(each for each in chain([name], numbered) if not _same_name(others, each))
    if free != name:
        history.add(LearnerChange(learner, now(), {"id": learner, "name": free}))
    return free


def _merge_file(file: _File, target: Path, kind: str) -> None:
    """A recording never changes. Of other files, the later one is kept."""
    if target.exists():
        if kind == kept.FOLDER:
            theirs, ours = kept.decode_entry(file.read()), kept.decode_entry(target.read_bytes())
            if not theirs or (ours and ours.at >= theirs.at):
                return
        elif kind == "recordings" or target.stat().st_mtime >= file.modified:
            return
    target.parent.mkdir(parents=True, exist_ok=True)
    with replacing(target) as copy, file.open() as original:
        shutil.copyfileobj(original, copy)
    os.utime(target, (file.modified, file.modified))


def _exports(path: Path, files: dict[PurePosixPath, _File]) -> Iterator[_Export]:
    if not (journals := [name for name in files if name.name == journal.NAME]):
        if any(name.match("journal-*.jsonl") for name in files):
            raise TutorError(
                f"{path.name} was saved by a newer version of Mandarin Tutor; please update this one."
            )
        raise TutorError(f"{path.name} is not a history that Mandarin Tutor has exported.")
    for name in journals:
        try:
            lines = journal.lines_in(files[name].read().splitlines())
            learner = _checked_learner(lines)
        except (*_DAMAGE, OSError, ValueError, msgspec.DecodeError) as error:
            raise TutorError(f"The history in {path.name} is damaged. Export it again.") from error
        places = {each.relative_to(name.parent): files[each] for each in files if name.parent in each.parents}
        plain = (place for place in places if all(map(_PLAIN_NAME.fullmatch, place.parts)))
        yield _Export(learner, lines, {place: places[place] for place in plain if len(place.parts) > 1})


def _checked_learner(lines: list[journal.Line]) -> Learner:
    """Ids become file names, and a setting that cannot be read would spoil the list of learners."""
    fields: dict[str, object] = {}
    owners = set()
    for record in journal.records(line.text for line in lines):
        owners.add(record.learner)
        if isinstance(record, LearnerChange):
            msgspec.convert({"id": record.learner} | record.fields, Learner)
            owners.add(str(record.fields.get("id", record.learner)))
            fields |= record.fields
        elif not _ID.fullmatch(record.id):
            raise ValueError(record.id)
    learner = msgspec.convert(fields, Learner)
    if owners != {learner.id} or not _ID.fullmatch(learner.id):
        raise ValueError(owners)
    return learner


@contextmanager
def _files_in(path: Path) -> Iterator[dict[PurePosixPath, _File]]:
    if path.is_dir():
        patterns = (journal.NAME, f"*/{journal.NAME}", f"learners/*/{journal.NAME}")
        folders = [found.parent for pattern in patterns for found in path.glob(pattern)]
        yield {
            PurePosixPath(file.relative_to(path).as_posix()): _File(
                file.stat().st_size, file.stat().st_mtime, partial(io.FileIO, file)
            )
            for folder in folders
            for file in folder.rglob("*")
            if file.is_file() and not file.is_symlink()
        }
        return
    try:
        archive = zipfile.ZipFile(path)
    except OSError as error:
        raise TutorError(f"{path} cannot be opened: {error.strerror}.") from error
    except _DAMAGE as error:
        raise TutorError(f"{path.name} is damaged, or is not a zip file.") from error
    with archive:
        if any(entry.file_size > MAX_FILE_BYTES for entry in archive.filelist):
            raise TutorError(f"{path.name} holds a file over the limit of {MAX_FILE_BYTES // 10**6} MB.")
        yield {
            PurePosixPath(entry.filename.replace("\\", "/")): _File(
                entry.file_size, time.mktime((*entry.date_time, 0, 0, -1)), partial(archive.open, entry)
            )
            for entry in archive.filelist
            if not entry.is_dir()
        }
