"""What travels between a teacher and a student.

These are stored as JSON in files that must open in every later version: a new field needs a default, and
none is ever renamed.
"""

import re
import uuid
from collections.abc import Mapping
from datetime import date, datetime
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, ValidationError, field, json, structs

from tutor.classroom import archive
from tutor.errors import TutorError
from tutor.lists.items import Item
from tutor.lists.tables import MAX_ITEMS

MAX_ATTEMPTS = 10
"""Also how many takes of an item a hand-in holds, the best ones, where attempts are not limited."""
MAX_TITLE_LENGTH = 200
MAX_TEXT_LENGTH = 5000
DEFAULT_PASS_MARK = 80

# An id becomes a file name, so it can hold nothing but hex digits.
Id = Annotated[str, Meta(pattern="\\A[0-9a-f]{32}\\Z")]
Name = Annotated[str, Meta(min_length=1, max_length=MAX_TITLE_LENGTH)]
Text = Annotated[str, Meta(max_length=MAX_TEXT_LENGTH)]
Percent = Annotated[int, Meta(ge=0, le=100)]
Index = Annotated[int, Meta(ge=0)]
Moment = Annotated[datetime, Meta(tz=True)]


def new_id() -> str:
    return uuid.uuid4().hex


class Assignment(Struct, frozen=True, kw_only=True):
    id: Id = field(default_factory=new_id)
    """Takes are tied to it, so it must change whenever the items do."""
    title: Name
    items: Annotated[tuple[Item, ...], Meta(min_length=1, max_length=MAX_ITEMS)]
    instructions: Text = ""
    due: date | None = None
    attempts: Annotated[int, Meta(ge=1, le=MAX_ATTEMPTS)] | None = None
    """How many scored takes of each item count; None for any number. The best of them is marked."""
    pass_mark: Percent = DEFAULT_PASS_MARK
    """The share of the items that must be right."""
    models: tuple[Index, ...] = ()
    """The items that the teacher has recorded."""

    def percent(self, right: int) -> int:
        """Rounded down, so that a figure that reaches the pass mark has passed."""
        return 100 * right // len(self.items)


class HandedTake(Struct, frozen=True):
    item: Index
    at: Moment
    from_file: bool = False


class HandIn(Struct, frozen=True, kw_only=True):
    """It holds no scores: the teacher's computer listens for itself."""

    assignment: Assignment
    student: Id
    name: Name
    at: Moment
    takes: Annotated[tuple[HandedTake, ...], Meta(max_length=archive.MAX_ENTRIES)]
    """In the order they were made."""
    mid_f0_hz: Annotated[float, Meta(ge=30, le=1000)] | None = None


class ItemReply(Struct, frozen=True):
    right: bool | None = None
    """None if there was no take to mark."""
    overruled: bool = False
    advice: str = ""
    comment: Text = ""


class Reply(Struct, frozen=True, kw_only=True):
    assignment: Assignment
    student: Id
    name: Name
    at: Moment
    items: tuple[ItemReply, ...]
    comment: Text = ""

    def __post_init__(self) -> None:
        if len(self.items) != len(self.assignment.items):
            raise ValueError("a reply has one entry for each item")

    @property
    def percent(self) -> int:
        return self.assignment.percent(sum(bool(item.right) for item in self.items))


def model_name(item: int) -> str:
    return f"models/{item}.flac"


def take_name(number: int) -> str:
    return f"takes/{number}.flac"


def file_name(kind: archive.Kind, *parts: str) -> str:
    """A name that every system can save, whatever the title or the student is called."""
    words = (re.sub("[^\\w-]+", " ", part).strip(" -")[:30].strip() for part in parts)
    stem = " - ".join(word for word in words if word) or kind
    return stem + "_" * bool(re.fullmatch("(?i)con|prn|aux|nul|(com|lpt)\\d", stem)) + archive.SUFFIXES[kind]


def write_assignment(path: Path, assignment: Assignment, models: Mapping[int, bytes] | None = None) -> None:
    """`models` has the teacher's FLAC recording for some of the items."""
    models = models or {}
    if not assignment.title.strip() or len(assignment.title) > MAX_TITLE_LENGTH:
        raise TutorError(f"Give the assignment a title of up to {MAX_TITLE_LENGTH} characters.")
    if len(assignment.instructions) > MAX_TEXT_LENGTH:
        raise TutorError(f"The instructions are too long: the limit is {MAX_TEXT_LENGTH:,} characters.")
    assignment = structs.replace(assignment, models=tuple(sorted(models)))
    try:
        json.decode(json.encode(assignment), type=Assignment)
    except (ValidationError, UnicodeError) as error:
        raise TutorError(f"Students could not open this assignment: {error}.") from error
    archive.write(path, "assignment", assignment, ((model_name(item), flac) for item, flac in models.items()))


def read_assignment(path: Path) -> Assignment:
    with archive.opened(path) as file:
        return file.content("assignment", Assignment)


def read_hand_in(path: Path) -> HandIn:
    with archive.opened(path) as file:
        return file.content("hand-in", HandIn)


def read_reply(path: Path) -> Reply:
    with archive.opened(path) as file:
        return file.content("reply", Reply)


def check_items(assignment: Assignment, path: Path) -> None:
    """Before an assignment from someone else is used: every item must be one that can be said."""
    for number, item in enumerate(assignment.items, 1):
        try:
            _ = item.prompt
        except TutorError as error:
            raise TutorError(f"{path.name}, item {number}: {error}") from error
