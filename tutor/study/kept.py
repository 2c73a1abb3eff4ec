"""What a learner was in the middle of, or has chosen: typed words, opened lists, texts, ticks, goals.

Each entry is a small JSON file in the learner's folder, so it is exported and deleted with them, and two open
copies of the app never overwrite each other's entries.
"""

import hashlib
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

if TYPE_CHECKING:
    from tutor.study.history import History


FOLDER = "kept-1"
"""The number is the format's version."""


class Entry(msgspec.Struct, frozen=True):
    key: str
    at: datetime
    value: msgspec.Raw


def decode_entry(data: bytes) -> Entry | None:
    """None if it is damaged."""
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        entry = msgspec.json.decode(data, type=Entry)
        return entry if entry.at.tzinfo else None
    return None


class Kept[T]:
    """One learner's values of one topic, by key. `History.kept` makes it.

    A value is anything that msgspec stores as JSON. Its type may gain fields that have defaults, but must
    never lose or rename one. An import keeps the later value of each key, so give each word or text its own.

    Calls touch the disk and are safe in any thread. None raises: a value that cannot be written waits in
    memory like a take, and one that cannot be read counts as absent.
    """

    def __init__(self, history: "History", learner: str, topic: str, kind: Any) -> None:
        if not re.fullmatch("[a-z][a-z0-9-]*", topic):
            raise ValueError(f"{topic!r} cannot be a folder's name")
        self._history, self._learner = history, learner
        self._folder = history.folder_of(learner) / FOLDER / topic
        self._decoder: msgspec.json.Decoder[T] = msgspec.json.Decoder(kind)

    def put(self, key: str, value: T) -> None:
        entry = Entry(key, datetime.now().astimezone(), msgspec.Raw(msgspec.json.encode(value)))
        self._history.write_file(self._learner, self._path(key), msgspec.json.encode(entry))

    def remove(self, key: str) -> None:
        self._history.write_file(self._learner, self._path(key), None)

    def get(self, key: str) -> T | None:
        return self._read([self._path(key)]).get(key)

    def all(self) -> dict[str, T]:
        """In the order in which they were last put, oldest first."""
        paths = {path for path in self._history.unsaved_files(self._learner) if path.parent == self._folder}
        with suppress(OSError):
            paths.update(self._folder.glob("*.json"))
        return self._read(sorted(paths))

    def _read(self, paths: list[Path]) -> dict[str, T]:
        waiting, found = self._history.unsaved_files(self._learner), []
        for path in paths:
            with suppress(OSError, msgspec.DecodeError):
                data = waiting[path] if path in waiting else path.read_bytes()
                if entry := data and decode_entry(data):
                    found.append((entry, self._decoder.decode(entry.value)))
        return {entry.key: value for entry, value in sorted(found, key=lambda each: each[0].at)}

    def _path(self, key: str) -> Path:
        return self._folder / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.json"
