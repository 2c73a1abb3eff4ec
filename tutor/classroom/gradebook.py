"""A class's graded work on one assignment, with the teacher's own verdicts and comments laid over it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np

from tutor.acoustics.sound import RATE, Floats
from tutor.audio.files import read_sound
from tutor.classroom import archive
from tutor.classroom.assignments import (
    MAX_ATTEMPTS,
    MAX_TEXT_LENGTH,
    MEMO_NAME,
    Assignment,
    ItemReply,
    Reply,
    credit,
    take_name,
)
from tutor.classroom.classes import SchoolClass, marked_as
from tutor.classroom.inbox import Notice
from tutor.classroom.marks import Key, Mark
from tutor.classroom.records import Graded, Submission
from tutor.classroom.senders import Sender
from tutor.classroom.sheets import counted
from tutor.errors import TutorError
from tutor.scoring.assessment import Assessment
from tutor.study.history import now


@dataclass(frozen=True)
class Attempt:
    path: Path
    number: int
    """The hand-in that holds it, and its place there."""
    digest: str
    assessment: Assessment
    from_file: bool = False

    def sound(self) -> tuple[Floats, int]:
        return _sound(self.path, take_name(self.number))


@dataclass(frozen=True, eq=False)
class Student:
    id: str
    label: str
    """The name, made unlike any other in the class."""
    submissions: tuple[Submission, ...]
    """All that they sent for this assignment."""
    attempts: dict[int, tuple[Attempt, ...]]
    """Those that count, by item, in the order they were made."""
    hand_in: Submission | None
    at: datetime | None
    """Their latest hand-in from the app, if any, and when they made it."""
    memos: tuple[Path, ...]

    @property
    def sender(self) -> Sender | None:
        """Where the platform takes their grade and reply."""
        return next((each.sender for each in reversed(self.submissions) if each.answers), None)

    def whole_memos(self) -> tuple[Floats, int]:
        """One after another."""
        return np.concatenate([_sound(path, MEMO_NAME)[0] for path in self.memos]), RATE


@dataclass(frozen=True)
class Cell:
    """One student's work on one item."""

    best: Attempt | None
    mark: Mark
    new_takes: bool = False
    """There are takes that came after the teacher's verdict, which still stands."""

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
    def __init__(self, school_class: SchoolClass, assignment: str) -> None:
        self.school_class, self.marks = school_class, school_class.marks
        self.assignment: Assignment = next(each for each in school_class.assignments if each.id == assignment)
        record, labels = school_class.record, school_class.labels()
        self._notices = [each for each in record.notices if each.assignment == assignment]
        sent = defaultdict(list)
        for each in record.submissions:
            if each.assignment == assignment:
                sent[each.member].append(each)
        self.students = [self._student(key, label, sent[key]) for key, label in labels.items() if sent[key]]
        self.missing = [label for key, label in labels.items() if not sent[key]]
        """Those who have not handed it in."""
        self._notices += _shared_recordings(self.students)
        self._marks = self._find_marks()
        self._notices += [
            Notice(f"Some of your earlier marks were damaged. They are set aside in {path}.")
            for path in self.marks.set_aside(assignment)
        ]

    @property
    def notices(self) -> list[Notice]:
        notices = self._notices.copy()
        for student in self.students:
            marked = sorted(item for item in self._marks[student.id] if item is not None)
            if since := [self.assignment.items[i].title for i in marked if self.cell(student, i).new_takes]:
                text = (
                    f"{student.label} has new takes of {', '.join(since)}. Your verdict stands: listen again."
                )
                notices.append(Notice(text))
            if unclear := sum(bool(cell.best) and cell.right is None for cell in self.cells(student)):
                text = f"The tutor could not judge {counted(unclear, 'item')} of {student.label}'s: listen."
                notices.append(Notice(text))
        return notices

    def cell(self, student: Student, item: int) -> Cell:
        attempts = student.attempts.get(item, ())
        best = max(attempts, key=lambda each: each.assessment.merit, default=None)
        if not (marks := self._marks[student.id].get(item)):
            return Cell(best, Mark())
        key, mark = marks[-1]
        return Cell(best, mark, mark.right is not None and any(a.digest not in key.takes for a in attempts))

    def cells(self, student: Student) -> list[Cell]:
        return [self.cell(student, item) for item in range(len(self.assignment.items))]

    def credit(self, cell: Cell, item: int) -> int:
        score = cell.best.assessment.score if cell.best and not cell.overruled else 0
        return credit(self.assignment.items[item], cell.right, score)

    def percent(self, student: Student) -> int:
        return self.assignment.percent(self.credit(cell, i) for i, cell in enumerate(self.cells(student)))

    def passed(self, student: Student) -> bool:
        return self.percent(student) >= self.assignment.pass_mark

    def late(self, student: Student) -> bool:
        """As the platform says, if it does; otherwise by the student's own clock."""
        if student.sender and student.sender.late is not None:
            return student.sender.late
        return bool(self.assignment.due and student.at and student.at.date() > self.assignment.due)

    def comment(self, student: Student) -> str:
        marks = self._marks[student.id].get(None)
        return marks[-1][1].comment if marks else ""

    def set_mark(self, student: Student, item: int | None, mark: Mark) -> None:
        """For an item, or with None for the whole work. It lasts once `marks.save` has run."""
        takes = () if item is None else tuple(each.digest for each in student.attempts.get(item, ()))
        key = Key(*_marked_names(student)[0], item, takes)
        mark = Mark(mark.right, mark.comment[:MAX_TEXT_LENGTH])
        earlier = {old: Mark() for old, _ in self._marks[student.id].get(item, ())}
        self.marks.change(self.assignment.id, earlier | {key: mark})
        self._marks[student.id] = self._marks[student.id] | {item: [(key, mark)]}

    def reply(self, student: Student) -> Reply:
        items = tuple(
            ItemReply(
                cell.right,
                cell.overruled,
                cell.best.assessment.text if cell.best and not cell.overruled else "",
                cell.mark.comment,
                0 if cell.right else self.credit(cell, item),
            )
            for item, cell in enumerate(self.cells(student))
        )
        sent = student.hand_in or student.submissions[-1]
        return Reply(
            assignment=self.assignment,
            student=marked_as(sent),
            name=sent.typed or sent.name,
            at=now(),
            items=items,
            comment=self.comment(student),
        )

    def _student(self, member: str, label: str, sent: list[Submission]) -> Student:
        """Of each learner id's hand-ins the latest counts, since it holds all their work. Every memo counts."""
        graded = {each: found for each in sent if (found := self._results(each, label))}
        # A clock may be wrong, but a later hand-in never has fewer takes behind it.
        by_age = sorted(graded, key=lambda each: _age(graded[each], each))
        latest = {each.learner or each.digest: each for each in by_age}
        for each in graded:
            if (last := latest[each.learner or each.digest]).digest != each.digest:
                text = f"{label} handed in more than once. The latest, {last.came_as}, is graded."
                self._notices += [Notice(text)] * (Notice(text) not in self._notices)
        current = [each for each in graded if each in latest.values()]
        attempts: dict[int, list[Attempt]] = defaultdict(list)
        scored: Counter[int] = Counter()
        problems = []
        for each in current:
            path = self.school_class.hand_in_path(each.digest)
            for result in graded[each].takes:
                take = graded[each].hand_in.takes[result.number]
                if not result.assessment:
                    problems.append(result.problem)
                elif scored[take.item] < (self.assignment.attempts or MAX_ATTEMPTS * len(current)):
                    # By the teacher's terms, whatever the hand-in's copy says. A retry costs no attempt.
                    scored[take.item] += result.assessment.status == "scored"
                    attempt = Attempt(path, result.number, result.digest, result.assessment, take.from_file)
                    attempts[take.item].append(attempt)
        if problems:
            text = f"{len(problems)} of {label}'s takes could not be graded. {problems[0]}"
            self._notices.append(Notice(text, left_out=True))
        from_app = next((each for each in reversed(current) if each.learner), None)
        return Student(
            member,
            label,
            tuple(sent),
            {item: tuple(takes) for item, takes in attempts.items()},
            from_app,
            _made_at(graded[from_app], from_app) if from_app else None,
            tuple(self.school_class.hand_in_path(each.digest) for each in current if not each.learner),
        )

    def _results(self, submission: Submission, label: str) -> Graded | None:
        if found := self.school_class.results(submission.digest):
            return found
        from tutor.classroom.grading import grade_again  # Here, since the models are slow to load.

        try:
            return grade_again(self.school_class, submission.digest, self.assignment)
        except TutorError:
            text = f"The class's copy of {label}'s {submission.came_as} is lost. Add the file again."
            self._notices.append(Notice(text, left_out=True))
            return None

    def _find_marks(self) -> dict[str, dict[int | None, list[tuple[Key, Mark]]]]:
        """By student and item, the one that applies last. A mark follows its learner's id through a change of
        name, unless two students here share that id."""
        by_name: dict[tuple[str, str], Student] = {}
        by_learner: dict[str, set[Student]] = defaultdict(set)
        for student in self.students:
            for learner, name in _marked_names(student):
                by_name.setdefault((learner, name), student)
                by_learner[learner].add(student)
        by_name |= {_marked_names(student)[0]: student for student in self.students}
        found: dict[str, dict[int | None, list[tuple[Key, Mark]]]] = {each.id: {} for each in self.students}
        for key, mark in self.marks.of(self.assignment.id).items():
            only = next(iter(by_learner[key.learner])) if len(by_learner[key.learner]) == 1 else None
            if (owner := by_name.get(key[:2], only)) and (key.item or 0) < len(self.assignment.items):
                found[owner.id].setdefault(key.item, []).append((key, mark))
        return found


def _marked_names(student: Student) -> list[tuple[str, str]]:
    """Each id and name that the student's marks may be kept under; new ones go under the first."""
    sent = student.submissions[::-1]
    return [(marked_as(each), name) for each in sent for name in (each.name, each.typed) if name]


def _age(graded: Graded, submission: Submission) -> tuple[int, int, datetime]:
    return graded.hand_in.made, len(graded.hand_in.takes), _made_at(graded, submission)


def _made_at(graded: Graded, submission: Submission) -> datetime:
    """Whatever the student's clock said, it was not after the teacher got it."""
    return min(graded.hand_in.at, submission.added)


def _sound(path: Path, name: str) -> tuple[Floats, int]:
    with archive.opened(path) as file:
        return read_sound(file.read(name))


def _shared_recordings(students: list[Student]) -> list[Notice]:
    """Two names on the same takes: a copied file, or two students who used one profile."""
    owners: dict[str, dict[str, None]] = defaultdict(dict)
    for student in students:
        for attempts in student.attempts.values():
            for attempt in attempts:
                owners[attempt.digest][student.label] = None
    groups = dict.fromkeys(tuple(labels) for labels in owners.values() if len(labels) > 1)
    return [
        Notice(f"{', '.join(group[:-1])} and {group[-1]} handed in the same recording.") for group in groups
    ]
