"""What is kept of a class. These are stored as JSON: a new field needs a default, and none is ever renamed."""

from pathlib import PurePosixPath

from msgspec import Struct

from tutor.classroom.assignments import Assignment, HandIn, Id, Moment
from tutor.classroom.inbox import Notice
from tutor.classroom.senders import Sender
from tutor.scoring.assessment import Assessment


class Member(Struct, frozen=True):
    id: Id
    name: str
    listed: bool = False
    """The teacher gave the name, which then stays as it is."""


class Submission(Struct, frozen=True, kw_only=True):
    """One hand-in or voice memo."""

    digest: Id
    """Of the file as it came. It names the kept copy and its results."""
    assignment: str
    member: str = ""
    came_as: str
    """Its path in the folder or zip."""
    added: Moment
    name: str
    """The student's: by the platform, or else as typed, or else by the file's name."""
    nameless: bool = False
    """The name is only what a recorder calls its files."""
    sender: Sender | None = None
    learner: str = ""
    typed: str = ""
    """The id and the name in a hand-in; "" for a memo."""

    @property
    def account(self) -> tuple[str, str, str] | None:
        if not self.sender:
            return None
        # Another Moodle site may use the same number.
        return self.sender.platform, self.sender.id, self.sender.name * (self.sender.platform == "Moodle")

    @property
    def answers(self) -> bool:
        """Whether it came through the platform's own page for this assignment, where a grade can go back."""
        return bool(self.sender and self.sender.prefix)

    @property
    def file_words(self) -> tuple[str, ...]:
        """Its folders, and its name without the suffix."""
        path = PurePosixPath(self.came_as)
        return (*path.parts[:-1], path.stem)


class Assigned(Struct, frozen=True):
    assignment: Assignment
    own: bool = False
    """It is from the teacher's own file, and not a copy out of a hand-in."""


class ClassRecord(Struct):
    name: str
    members: list[Member] = []
    assigned: list[Assigned] = []
    submissions: list[Submission] = []
    """In the order that they were added."""
    notices: list[Notice] = []
    version: int = 1


class GradedTake(Struct, frozen=True):
    number: int
    """Its place in the hand-in."""
    digest: str = ""
    assessment: Assessment | None = None
    problem: str = ""
    """Why it has no assessment."""


class Graded(Struct, frozen=True):
    hand_in: HandIn
    takes: tuple[GradedTake, ...]
