"""What travels between a teacher and a student.

These are stored as JSON in files that must open in every later version: a new field needs a default, and
none is ever renamed.
"""

import hashlib
import re
import uuid
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType, ValidationError, field, json, structs

from tutor.classroom import archive
from tutor.errors import TutorError
from tutor.lists.cells import try_parse
from tutor.lists.items import Item
from tutor.lists.tables import MAX_ITEMS

MAX_ATTEMPTS = 10
"""Also how many takes of an item a hand-in holds, the best ones, where attempts are not limited."""
MAX_TITLE_LENGTH = 200
MAX_TEXT_LENGTH = 5000
DEFAULT_PASS_MARK = 80
MAX_WORD_SYLLABLES = 4
MEMO_NAME = "memo.flac"

# An id becomes a file name, so it can hold nothing but hex digits.
Id = Annotated[str, Meta(pattern="\\A[0-9a-f]{32}\\Z")]
Name = Annotated[str, Meta(min_length=1, max_length=MAX_TITLE_LENGTH)]
Text = Annotated[str, Meta(max_length=MAX_TEXT_LENGTH)]
Percent = Annotated[int, Meta(ge=0, le=100)]
Index = Annotated[int, Meta(ge=0)]
Moment = Annotated[datetime, Meta(tz=True)]
Pitch = Annotated[float, Meta(ge=30, le=1000)]


def new_id() -> str:
    return uuid.uuid4().hex


def id_from(*parts: str) -> str:
    """The same id whenever the parts are the same."""
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:32]


class Cue(Struct, frozen=True):
    """A line of a dialogue that is not the student's."""

    before: Index
    """The item that follows it; past the last if none does."""
    line: Item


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
    """The items that the teacher has recorded. The cues are numbered on from the last item."""
    role: str = ""
    """In a dialogue, the speaker whose lines are the `items`; "" if the student says every line."""
    cues: Annotated[tuple[Cue, ...], Meta(max_length=MAX_ITEMS)] = ()
    corrects: tuple[Id, ...] = ()
    """Its earlier forms, with a few other items. Takes made for those count for the items that have stayed."""

    def percent(self, credits: Iterable[int]) -> int:
        """From each item's `credit`. Rounded down, so that a figure that reaches the pass mark has passed."""
        return sum(credits) // len(self.items)

    def lines(self) -> list[tuple[int | None, Item]]:
        """The items with their indexes, and the cues with None, in the order that they are said."""
        cues = [(cue.before, None, cue.line) for cue in self.cues]
        ordered = sorted([*cues, *((i, i, item) for i, item in enumerate(self.items))], key=lambda x: x[0])
        return [(index, line) for _, index, line in ordered]


def is_sentence(item: Item) -> bool:
    syllables = item.prompt.syllables
    return len(syllables) > MAX_WORD_SYLLABLES or (len(syllables) > 1 and bool(syllables[-1].after.strip()))


def credit(item: Item, right: bool | None, score: int) -> int:
    """What an item earns, out of 100: all if it is right, and otherwise a sentence's score or nothing."""
    return 100 if right else score if score and is_sentence(item) else 0


def same_words(first: str, second: str) -> bool:
    """Whether two prompts ask for the same, though one may spell out the reading and the other not."""
    if first == second:
        return True
    one, other = try_parse(first), try_parse(second)
    return bool(one and other and (one.hanzi, one.pinyin) == (other.hanzi, other.pinyin))


def same_items(first: Sequence[Item], second: Sequence[Item]) -> bool:
    return len(first) == len(second) and all(
        same_words(one.say, other.say) for one, other in zip(first, second, strict=True)
    )


class HandedTake(Struct, frozen=True):
    item: Index
    at: Moment
    from_file: bool = False
    mid_f0_hz: Pitch | UnsetType | None = UNSET
    """The range that it was judged with at home. Where it is absent, the hand-in's own applies."""


class HandIn(Struct, frozen=True, kw_only=True):
    """It holds no scores: the teacher's computer listens for itself."""

    assignment: Assignment
    student: Id
    name: Name
    at: Moment
    takes: Annotated[tuple[HandedTake, ...], Meta(max_length=archive.MAX_ENTRIES)]
    """In the order they were made."""
    mid_f0_hz: Pitch | None = None
    made: Index = 0
    """How many takes the student had made in all. Unlike a clock, it never goes back."""

    def mid_f0_hz_of(self, take: HandedTake) -> float | None:
        if take.mid_f0_hz is UNSET:
            return None if take.from_file else self.mid_f0_hz
        return take.mid_f0_hz


class ItemReply(Struct, frozen=True):
    right: bool | None = None
    """None if there was no take to mark."""
    overruled: bool = False
    advice: str = ""
    comment: Text = ""
    credit: Percent = 0
    """What a sentence earned that was not right."""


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
        return self.assignment.percent(100 if item.right else item.credit for item in self.items)


def model_name(item: int) -> str:
    return f"models/{item}.flac"


def take_name(number: int) -> str:
    return f"takes/{number}.flac"


def file_name(kind: archive.Kind, *parts: str) -> str:
    return file_stem(*parts, otherwise=kind) + archive.SUFFIXES[kind]


def file_stem(*parts: str, otherwise: str = "file") -> str:
    """A name that every system can save, whatever the title or the student is called."""
    words = (re.sub("[^\\w-]+", " ", part).strip(" -")[:30].strip() for part in parts)
    stem = " - ".join(word for word in words if word) or otherwise
    return stem + "_" * bool(re.fullmatch("(?i)con|prn|aux|nul|(com|lpt)\\d", stem))


def safe_name(name: str) -> str:
    """The same for a file that has a name already, and keeps its suffix."""
    stem, dot, suffix = name.rpartition(".")
    return f"{file_stem(stem)}.{file_stem(suffix)}" if dot else file_stem(name)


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


def read_models(path: Path) -> dict[int, bytes]:
    """The teacher's recordings in an assignment's file, by item."""
    with archive.opened(path) as file:
        return {item: file.read(model_name(item)) for item in file.content("assignment", Assignment).models}


def earlier_version(path: Path, title: str, items: Sequence[Item]) -> tuple[str, Path | None]:
    """The id for an assignment about to be saved, and the file that it comes from, if any.

    The same list stays the same assignment, so that students keep their takes and the teacher the hand-ins:
    in the file that it replaces, and under the same title anywhere.
    """
    for other in (path, *sorted(path.parent.glob("*" + archive.SUFFIXES["assignment"]))):
        with suppress(TutorError):
            found = read_assignment(other)
            if (other == path or found.title == title) and same_items(found.items, items):
                return found.id, other
    return id_from(title, *(item.say for item in items)), None


def read_hand_in(path: Path) -> HandIn:
    with archive.opened(path) as file:
        return file.content("hand-in", HandIn)


def read_reply(path: Path) -> Reply:
    with archive.opened(path) as file:
        return file.content("reply", Reply)


def check_items(assignment: Assignment, path: Path) -> None:
    """Before an assignment from someone else is used: every item must be one that can be said."""
    for number, (_, item) in enumerate(assignment.lines(), 1):
        try:
            _ = item.prompt
        except TutorError as error:
            raise TutorError(f"{path.name}, item {number}: {error}") from error
