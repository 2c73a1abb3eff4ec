"""Every file in the folders and zips that a teacher gives, and what each one is."""

import os
import shutil
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from msgspec import Struct

from tutor.audio.files import is_sound
from tutor.classroom import archive
from tutor.classroom.assignments import safe_name
from tutor.classroom.senders import Sender, sender_of
from tutor.errors import TutorError

MAX_FILES = 5000
"""More than this means that the wrong folder was chosen."""
MAX_UNPACKED_BYTES = 4_000_000_000
_MAX_DEPTH = 3  # A zip of the weeks' downloads, in which a student has zipped their own file.
_SYSTEM_FILES = (".", "__MACOSX", "~$", "Thumbs.db", "desktop.ini")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)


class Notice(Struct, frozen=True):
    """Something that the teacher should know about a file."""

    text: str
    left_out: bool = False
    """Whether someone's work may have gone ungraded because of it."""
    assignment: str = ""
    member: str = ""
    """If given, the notice lapses once this student has handed in that assignment."""


@dataclass(frozen=True)
class Arrival:
    path: Path
    parts: tuple[str, ...]
    """The folders and zips that it lies in, from the one that was given, and its own name."""
    kind: archive.Kind | Literal["sound", "other"]
    problem: str = ""
    """Why it could not be taken out of its zip, or is no use as it is."""

    @property
    def name(self) -> str:
        return "/".join(self.parts[1:] or self.parts)

    @property
    def sender(self) -> Sender | None:
        return sender_of(
            (self.path.absolute().parent.name, *self.parts) if len(self.parts) == 1 else self.parts
        )

    @property
    def place(self) -> tuple[str, ...]:
        """The download or folder that it came in, above any part that is the sender's own."""
        own = (depth for depth in range(len(self.parts)) if sender_of(self.parts[: depth + 1]))
        return self.parts[: next(own, -1)]


def is_download(path: Path) -> bool:
    """Whether it is a folder, or a zip of other files."""
    return path.is_dir() or (path.suffix.lower() == ".zip" and not archive.kind_of(path))


def gather(paths: list[Path], scratch: Path) -> list[Arrival]:
    """What lies in a zip is written under `scratch`, by a name that is made here, so it cannot land elsewhere."""
    inbox = _Inbox(scratch)
    for path in sorted(paths, key=Path.is_dir):
        inbox.add(path, (path.absolute().name,))
    return list(inbox.found.values())


class _Inbox:
    def __init__(self, scratch: Path) -> None:
        self.found: dict[str, Arrival] = {}
        self._scratch, self._entries, self._bytes = scratch, 0, 0

    def add(self, path: Path, parts: tuple[str, ...], depth: int = 0) -> None:
        if (path / archive.MANIFEST).is_file():
            self._refuse(path, parts, "is a file of the tutor's that was unpacked. Use it as it was sent.")
        elif path.is_dir():
            for inner in sorted(path.iterdir()):
                is_plain = inner.is_file() or (inner.is_dir() and not inner.is_symlink())
                if is_plain and not inner.name.startswith(_SYSTEM_FILES):
                    self._count(parts)
                    self.add(inner, (*parts, inner.name))
        elif depth < _MAX_DEPTH and path.is_file() and is_download(path):
            try:
                self._unpack(path, parts, depth + 1)
            except (*_DAMAGE, OSError) as error:
                cause = (
                    f"cannot be unpacked: {error.strerror}." if isinstance(error, OSError) else "is damaged."
                )
                self._refuse(path, parts, cause)
        else:
            kind = "sound" if is_sound(path) else archive.kind_of(path)
            # One that was named is meant as a hand-in, and reading it will say what is wrong.
            arrival = Arrival(path, parts, kind or ("hand-in" if len(parts) == 1 else "other"))
            self.found.setdefault(os.path.realpath(path), arrival)

    def _unpack(self, path: Path, parts: tuple[str, ...], depth: int) -> None:
        with zipfile.ZipFile(path) as file:
            named = {
                names: entry
                for entry in file.infolist()
                if not entry.is_dir()
                and (names := tuple(n for n in _name_of(entry).split("/") if n.strip(".")))
                and not any(name.startswith(_SYSTEM_FILES) for name in names)
            }
            self._bytes += sum(entry.file_size for entry in named.values())
            if self._bytes > MAX_UNPACKED_BYTES:
                raise TutorError(
                    f"{parts[0]} is over the limit of {MAX_UNPACKED_BYTES // 10**9} GB unpacked."
                )
            self._count(parts, len(named))
            for names, entry in sorted(named.items()):
                target = self._scratch / str(len(self.found)) / str(depth) / safe_name(names[-1])
                target.parent.mkdir(parents=True, exist_ok=True)
                try:
                    archive.check_method(entry)
                    with file.open(entry) as source, target.open("wb") as copy:
                        shutil.copyfileobj(source, copy)
                except _DAMAGE:
                    self._refuse(
                        target, (*parts, *names), "is damaged in the zip, or locked with a password."
                    )
                else:
                    self.add(target, (*parts, *names), depth)

    def _count(self, parts: tuple[str, ...], more: int = 1) -> None:
        self._entries += more
        if self._entries > MAX_FILES:
            raise TutorError(
                f"{parts[0]} holds more than {MAX_FILES:,} files. Choose the folder of hand-ins."
            )

    def _refuse(self, path: Path, parts: tuple[str, ...], problem: str) -> None:
        self.found[os.path.realpath(path)] = Arrival(path, parts, "other", problem)


def _name_of(entry: zipfile.ZipInfo) -> str:
    """Canvas and macOS write UTF-8 names without saying so, and zipfile then reads them as code page 437."""
    name = entry.filename.replace("\\", "/")
    try:
        return name.encode("cp437").decode()
    except UnicodeError:
        return name
