"""The teacher's own verdicts and comments. They are kept by assignment, apart from any class, so that they come
back wherever the same work is graded."""

import re
import threading
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec

from tutor.errors import TutorError
from tutor.resources import data_folder
from tutor.saving import replacing

_ITEM_KEY = re.compile("(.*)/(\\d+)/((?:[0-9a-f]{16}\\+?)*)", re.DOTALL)


class Mark(msgspec.Struct, frozen=True, omit_defaults=True):
    """What the teacher has added to an item, or to a student's whole work."""

    right: bool | None = None
    """None leaves the verdict to the tutor."""
    comment: str = ""


class Key(NamedTuple):
    learner: str
    name: str
    item: int | None = None
    """None for the whole work."""
    takes: tuple[str, ...] = ()
    """The digests of the item's recordings when the mark was made."""

    def __str__(self) -> str:
        who = f"{self.learner}/{self.name}"
        return who if self.item is None else f"{who}/{self.item}/{'+'.join(self.takes)}"

    @classmethod
    def read(cls, text: str) -> "Key":
        learner, _, rest = text.partition("/")
        if found := _ITEM_KEY.fullmatch(rest):
            return cls(learner, found[1], int(found[2]), tuple(filter(None, found[3].split("+"))))
        return cls(learner, rest)


class Marks:
    """Changes wait here until `save` succeeds, and count meanwhile. Safe to use from any thread."""

    def __init__(self) -> None:
        self._folder = data_folder() / "marks"
        self._waiting: dict[str, dict[Key, Mark]] = {}
        self._changing, self._saving = threading.Lock(), threading.Lock()

    @property
    def unsaved(self) -> bool:
        return any(self._waiting.copy().values())

    def of(self, assignment: str) -> dict[Key, Mark]:
        """In the order that they were made. Raises TutorError if the file cannot be opened."""
        with self._changing:
            waiting = self._waiting.get(assignment, {}).copy()
        return {key: mark for key, mark in (self._saved(assignment) | waiting).items() if mark != Mark()}

    def change(self, assignment: str, marks: Mapping[Key, Mark]) -> None:
        """An empty mark removes one."""
        with self._changing:
            self._waiting.setdefault(assignment, {}).update(marks)

    def forget(self, assignment: str, learners: Iterable[str]) -> None:
        gone = set(learners)
        self.change(assignment, {key: Mark() for key in self.of(assignment) if key.learner in gone})

    def save(self) -> None:
        """Over what is on disk, which may hold the marks of another group, or of another open window."""
        with self._saving:
            with self._changing:
                waiting = {assignment: marks.copy() for assignment, marks in self._waiting.items() if marks}
            for assignment, written in waiting.items():
                try:
                    self._folder.mkdir(parents=True, exist_ok=True)
                except OSError as error:
                    raise TutorError(f"{self._folder} cannot be made: {error.strerror}.") from error
                marks = {str(key): mark for key, mark in self.of(assignment).items()}
                with replacing(self._path(assignment)) as file:
                    file.write(msgspec.json.encode(marks))
                with self._changing:
                    since = self._waiting[assignment].items()
                    self._waiting[assignment] = {key: mark for key, mark in since if written.get(key) != mark}

    def set_aside(self, assignment: str) -> list[Path]:
        """The files of this assignment's marks that were found damaged."""
        return sorted(self._folder.glob(f"{assignment}-damaged-*"))

    def _path(self, assignment: str) -> Path:
        return self._folder / f"{assignment}-1.json"  # 1 is the format's version.

    def _saved(self, assignment: str) -> dict[Key, Mark]:
        path = self._path(assignment)
        try:
            try:
                saved = msgspec.json.decode(path.read_bytes(), type=dict[str, Mark])
            except ValueError:
                path.rename(self._folder / f"{assignment}-damaged-{uuid.uuid4().hex[:8]}.json")
                return {}
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            raise TutorError(f"Your marks in {path} cannot be opened: {error.strerror}.") from error
        return {Key.read(key): mark for key, mark in saved.items()}
