"""A class as it is kept in the data folder: its record, copies of what was handed in, and their results."""

import re
import shutil
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec import structs

from tutor.classroom.assignments import MAX_TITLE_LENGTH, Assignment, id_from, new_id
from tutor.classroom.marks import Marks
from tutor.classroom.records import Assigned, ClassRecord, Graded, Member, Submission
from tutor.classroom.roster import Roster, read_roster, words
from tutor.errors import TutorError
from tutor.resources import data_folder
from tutor.saving import replacing

RECORD = "class.json"
VERSION = 1
FIRST_NAME = "My class"
_changing = threading.RLock()


class _Versioned(msgspec.Struct):
    version: int


class SchoolClass:
    """Its methods touch the disk. Each change starts from what is saved, so two windows do not undo each other."""

    def __init__(self, folder: Path, marks: Marks, record: ClassRecord | None = None) -> None:
        """With a `record` it is new, and is written with its first change."""
        self.folder, self.marks = folder, marks
        self.record = record or read_record(folder / RECORD)

    @property
    def name(self) -> str:
        return self.record.name

    @property
    def assignments(self) -> list[Assignment]:
        """By their due dates, and then as they were added. One with no date follows the one added before it."""
        due, dated = date.min, []
        for each in self.record.assigned:
            due = each.assignment.due or due
            dated.append((due, each.assignment))
        return [assignment for _, assignment in sorted(dated, key=lambda pair: pair[0])]

    def labels(self) -> dict[str, str]:
        """Each student's name by their id, in alphabetical order, with a number where two are alike."""
        members = sorted(self.record.members, key=lambda each: words(each.name))
        counts = Counter(each.name.casefold() for each in members)
        taken, labels = set(counts), {}
        for each in members:
            numbered = (text for n in count(1) if (text := f"{each.name} ({n})").casefold() not in taken)
            labels[each.id] = next(numbered) if counts[each.name.casefold()] > 1 else each.name
            taken.add(labels[each.id].casefold())
        return labels

    @contextmanager
    def changing(self) -> Iterator[ClassRecord]:
        """The record, to change in place. Nothing changes unless all of it is saved."""
        with _changing:
            path = self.folder / RECORD
            record = read_record(path) if path.exists() else ClassRecord(self.name)
            yield record
            self.write(RECORD, msgspec.json.encode(record))
            self.record = record

    def rename(self, name: str) -> None:
        with self.changing() as record:
            record.name = checked_name(name)

    def enrol(self, path: Path) -> tuple[int, int]:
        """Add a spreadsheet's students. Returns how many it lists, and how many of them are new."""
        names = read_roster(path)
        with self.changing() as record:
            return len(names), Roster(record.members, record.submissions).enrol(names)

    def assign(self, assignment: Assignment) -> None:
        """Add the teacher's own assignment. It takes the place of a draft by that title that nobody has done."""
        with self.changing() as record:
            done = {assignment.id, *(each.assignment for each in record.submissions)}
            record.assigned = [
                each
                for each in record.assigned
                if each.assignment.id in done
                or (each.assignment.title, each.assignment.role) != (assignment.title, assignment.role)
            ]
            put_assigned(record, Assigned(assignment, own=True))

    def rename_student(self, member: str, name: str) -> None:
        with self.changing() as record:
            renamed = Member(member, checked_name(name), listed=True)
            record.members = [renamed if each.id == member else each for each in record.members]

    def merge_students(self, member: str, into: str) -> None:
        """Two rows are one student. Later files under either name go to `into`."""
        with self.changing() as record:
            record.members = [each for each in record.members if each.id != member]
            record.submissions = [
                structs.replace(each, member=into) if each.member == member else each
                for each in record.submissions
            ]

    def remove(self, *, member: str | None = None, assignment: str | None = None) -> None:
        """A student or an assignment, with the recordings, results and marks."""
        with self.changing() as record:
            gone = [
                each for each in record.submissions if each.member == member or each.assignment == assignment
            ]
            record.members = [each for each in record.members if each.id != member]
            record.assigned = [each for each in record.assigned if each.assignment.id != assignment]
            record.submissions = [each for each in record.submissions if each not in gone]
            record.notices = [n for n in record.notices if n.member != member and n.assignment != assignment]
        for digest in {each.digest for each in gone} - {each.digest for each in self.record.submissions}:
            for path in (self.hand_in_path(digest), self.folder / _results_name(digest)):
                path.unlink(missing_ok=True)
        self._forget_marks(gone)

    def dismiss_notices(self) -> None:
        with self.changing() as record:
            record.notices = []

    def delete(self) -> None:
        try:
            with _changing, suppress(FileNotFoundError):
                shutil.rmtree(self.folder)
        except OSError as error:
            raise TutorError(f"{self.name} could not be deleted: {error.strerror}.") from error
        self._forget_marks(self.record.submissions)

    def hand_in_path(self, digest: str) -> Path:
        return self.folder / "work" / f"{digest}.handin"

    def keep_hand_in(self, digest: str, source: Path) -> None:
        with replacing(_made_room_for(self.hand_in_path(digest))) as copy, source.open("rb") as original:
            shutil.copyfileobj(original, copy)

    def results(self, digest: str) -> Graded | None:
        """None if they are missing or damaged."""
        try:
            return msgspec.json.decode((self.folder / _results_name(digest)).read_bytes(), type=Graded)
        except (OSError, ValueError):
            return None

    def keep_results(self, digest: str, graded: Graded) -> None:
        self.write(_results_name(digest), msgspec.json.encode(graded))

    def write(self, name: str, data: bytes) -> None:
        with replacing(_made_room_for(self.folder / name)) as file:
            file.write(data)

    def _forget_marks(self, gone: list[Submission]) -> None:
        """But not those on work that is still here, or in another class."""
        others = (
            each for school_class in kept_classes(self.marks)[0] for each in school_class.record.submissions
        )
        left = {(each.assignment, marked_as(each)) for each in others}
        for assignment in {each.assignment for each in gone}:
            learners = {marked_as(each) for each in gone if each.assignment == assignment}
            self.marks.forget(assignment, (each for each in learners if (assignment, each) not in left))
        self.marks.save()


class PassingClass(SchoolClass):
    """One that is graded and not kept. Its hand-ins stay where they are, and its folder goes when it does."""

    def __init__(self, marks: Marks) -> None:
        self._temporary = TemporaryDirectory(prefix="mandarin-tutor-")
        self._hand_ins: dict[str, Path] = {}
        super().__init__(Path(self._temporary.name), marks, ClassRecord(FIRST_NAME))

    def hand_in_path(self, digest: str) -> Path:
        return self._hand_ins[digest]

    def keep_hand_in(self, digest: str, source: Path) -> None:
        self._hand_ins[digest] = source


def marked_as(submission: Submission) -> str:
    """The id that the teacher's marks on it are kept under."""
    return submission.learner or (id_from(*submission.account) if submission.account else submission.digest)


def put_assigned(record: ClassRecord, new: Assigned) -> None:
    ids = [each.assignment.id for each in record.assigned]
    place = ids.index(new.assignment.id) if new.assignment.id in ids else len(ids)
    record.assigned[place : place + 1] = [new]


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_TITLE_LENGTH:
        raise TutorError(f"Type a name of up to {MAX_TITLE_LENGTH} characters.")
    return name


def classes_folder() -> Path:
    return data_folder() / "classes"


def new_class(name: str, marks: Marks) -> SchoolClass:
    return SchoolClass(classes_folder() / new_id(), marks, ClassRecord(checked_name(name)))


def kept_classes(marks: Marks) -> tuple[list[SchoolClass], list[str]]:
    """The one that was changed last comes first. Also gives why any other could not be opened."""
    found, problems = [], []
    for path in sorted(classes_folder().glob(f"*/{RECORD}"), key=lambda path: -path.stat().st_mtime_ns):
        try:
            if re.fullmatch("[0-9a-f]{32}", path.parent.name):
                found.append(SchoolClass(path.parent, marks))
        except TutorError as error:
            problems.append(str(error))
    return found, problems


def class_named(name: str, marks: Marks) -> SchoolClass:
    """The kept class of that name, or else a new one."""
    wanted = checked_name(name).casefold()
    found = (each for each in kept_classes(marks)[0] if each.name.casefold() == wanted)
    return next(found, None) or new_class(name, marks)


def read_record(path: Path) -> ClassRecord:
    try:
        data = path.read_bytes()
        if msgspec.json.decode(data, type=_Versioned).version > VERSION:
            raise TutorError(f"The class in {path.parent} is from a newer Mandarin Tutor. Update yours.")
        return msgspec.json.decode(data, type=ClassRecord)
    except OSError as error:
        raise TutorError(f"{path} cannot be opened: {error.strerror}.") from error
    except ValueError as error:
        raise TutorError(
            f"The class in {path.parent} is damaged. Its hand-ins are in the folder “work” there: "
            "add them to a new class, and your marks come back."
        ) from error


def _results_name(digest: str) -> str:
    return f"results/{digest}.json"


def _made_room_for(path: Path) -> Path:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TutorError(f"The class cannot be saved in {path.parent}: {error.strerror}.") from error
    return path
