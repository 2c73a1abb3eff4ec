"""A class's graded work, with the teacher's own verdicts and comments laid over it."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from tutor.acoustics.sound import Floats
from tutor.audio.files import read_sound
from tutor.classroom import archive
from tutor.classroom.assignments import (
    MAX_TEXT_LENGTH,
    Assignment,
    HandIn,
    ItemReply,
    Reply,
    file_name,
    take_name,
)
from tutor.classroom.collecting import Notice
from tutor.errors import TutorError
from tutor.resources import data_folder
from tutor.saving import replacing
from tutor.scoring.assessment import Assessment
from tutor.study.history import now


@dataclass(frozen=True)
class Attempt:
    number: int
    """Its place in the hand-in."""
    digest: str
    assessment: Assessment
    from_file: bool = False


@dataclass(frozen=True, eq=False)
class Student:
    label: str
    path: Path
    hand_in: HandIn
    attempts: dict[int, tuple[Attempt, ...]]
    """By item, in the order they were made."""

    def sound(self, attempt: Attempt) -> tuple[Floats, int]:
        with archive.opened(self.path) as file:
            return read_sound(file.read(take_name(attempt.number)))


class Mark(msgspec.Struct, frozen=True, omit_defaults=True):
    """What the teacher has added to an item, or to a student's whole work."""

    right: bool | None = None
    """None leaves the verdict to the tutor."""
    comment: str = ""


@dataclass(frozen=True)
class Cell:
    """One student's work on one item."""

    best: Attempt | None
    mark: Mark

    @property
    def heard_right(self) -> bool | None:
        """The tutor's own verdict; None if it had no take that it could judge."""
        return self.best.assessment.ok if self.best and self.best.assessment.status == "scored" else None

    @property
    def right(self) -> bool | None:
        return self.heard_right if self.mark.right is None else self.mark.right

    @property
    def overruled(self) -> bool:
        return self.right != self.heard_right


class Gradebook:
    """Marks are kept in the data folder, and come back whenever the same takes are graded again."""

    def __init__(self, assignment: Assignment, students: list[Student], notices: list[Notice]) -> None:
        self.assignment, self.students, self.notices = assignment, students, notices
        self._path = data_folder() / "marks" / f"{assignment.id}-1.json"  # 1 is the format's version.
        self._changed: dict[str, Mark] = {}
        try:
            self._marks = self._saved()
        except TutorError as error:
            self._marks = {}
            notices.append(Notice(str(error)))

    def cell(self, student: Student, item: int) -> Cell:
        attempts = student.attempts.get(item, ())
        best = max(attempts, key=lambda each: each.assessment.merit, default=None)
        return Cell(best, self._marks.get(_key(student, item), Mark()))

    def cells(self, student: Student) -> list[Cell]:
        return [self.cell(student, item) for item in range(len(self.assignment.items))]

    def percent(self, student: Student) -> int:
        return self.assignment.percent(100 * bool(cell.right) for cell in self.cells(student))

    def passed(self, student: Student) -> bool:
        return self.percent(student) >= self.assignment.pass_mark

    def late(self, student: Student) -> bool:
        """By the student's own clock."""
        return self.assignment.due is not None and student.hand_in.at.date() > self.assignment.due

    def comment(self, student: Student) -> str:
        return self._marks.get(_key(student, None), Mark()).comment

    def set_mark(self, student: Student, item: int | None, mark: Mark) -> None:
        """For an item, or with None for the whole work. It lasts once `save_marks` has run."""
        key = _key(student, item)
        self._marks[key] = self._changed[key] = Mark(mark.right, mark.comment[:MAX_TEXT_LENGTH])

    def save_marks(self) -> None:
        """Over what is on disk, which may hold the marks of another group, or of another open window."""
        marks = self._saved() | self._changed.copy()
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise TutorError(
                f"Your marks cannot be saved in {self._path.parent}: {error.strerror}."
            ) from error
        with replacing(self._path) as file:
            file.write(msgspec.json.encode({key: mark for key, mark in marks.items() if mark != Mark()}))

    def reply(self, student: Student) -> Reply:
        items = tuple(
            ItemReply(
                cell.right,
                cell.overruled,
                cell.best.assessment.text if cell.best and not cell.overruled else "",
                cell.mark.comment,
            )
            for cell in self.cells(student)
        )
        who = student.hand_in
        return Reply(
            assignment=self.assignment,
            student=who.student,
            name=who.name,
            at=now(),
            items=items,
            comment=self.comment(student),
        )

    def write_replies(self, folder: Path) -> list[Path]:
        """One file for each student, which holds nothing of the others."""
        paths: dict[str, Path] = {}
        for number, student in enumerate(self.students, 1):
            name = file_name("reply", self.assignment.title, student.label)
            if name.casefold() in paths:
                name = file_name("reply", self.assignment.title, student.label, str(number))
            paths[name.casefold()] = folder / name
            archive.write(folder / name, "reply", self.reply(student))
        return list(paths.values())

    def _saved(self) -> dict[str, Mark]:
        try:
            return msgspec.json.decode(self._path.read_bytes(), type=dict[str, Mark])
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, ValueError) as error:
            raise TutorError(
                f"Your earlier marks in {self._path} cannot be read. Move that file away to save new ones."
            ) from error


def _key(student: Student, item: int | None) -> str:
    """An item's mark is tied to its recordings, so that it never lands on takes handed in later."""
    who = f"{student.hand_in.student}/{student.hand_in.name}"
    if item is None:
        return who
    return f"{who}/{item}/{'+'.join(attempt.digest for attempt in student.attempts.get(item, ()))}"
