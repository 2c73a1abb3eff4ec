"""The zip file that carries an assignment, a hand-in or a reply: a manifest, and recordings.

Nothing is ever unpacked to disk, so no entry can land outside a folder. docs/class-files.md has the layouts.
"""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Literal

import msgspec

from tutor.errors import TutorError
from tutor.saving import replacing

Kind = Literal["assignment", "hand-in", "reply"]

VERSION = 1
SUFFIXES: dict[Kind, str] = {"assignment": ".assignment", "hand-in": ".handin", "reply": ".reply"}
MAX_UNPACKED_BYTES = 500_000_000
MAX_ENTRIES = 20_000

MANIFEST = "mandarin-tutor.json"
_MAX_MANIFEST_BYTES = 30_000_000  # The longest list, with the keys that JSON adds.
_MAX_RECORDING_BYTES = 120_000_000  # Ten minutes of noise at 96 kHz.
_MAX_DIRECTORY_BYTES = 200 * MAX_ENTRIES
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    msgspec.DecodeError,
    EOFError,
    KeyError,
    ValueError,
    RuntimeError,
    OverflowError,
)


class _Envelope(msgspec.Struct):
    kind: str
    version: int
    content: msgspec.Raw


class _File(io.FileIO):
    """zipfile loads the whole directory before it can be counted. This refuses one that is far too big."""

    opening = True

    def read(self, size: int | None = -1) -> bytes:
        if self.opening and (size or 0) > _MAX_DIRECTORY_BYTES:
            raise _too_many_entries(Path(str(self.name)))
        return super().read(size)


class Archive:
    def __init__(self, path: Path, entries: zipfile.ZipFile) -> None:
        self.path, self._entries = path, entries
        listed = entries.infolist()
        _check_size(path, len(listed), sum(entry.file_size for entry in listed))

    def kind(self) -> str:
        return self._envelope().kind

    def content[T](self, kind: Kind, shape: type[T]) -> T:
        envelope = self._envelope()
        if envelope.version > VERSION or envelope.kind not in SUFFIXES:
            raise TutorError(f"{self.path.name} was made by a newer Mandarin Tutor. Update yours to open it.")
        if envelope.kind != kind:
            raise TutorError(
                f"{self.path.name} is {_with_article(envelope.kind)}, not {_with_article(kind)}."
            )
        return msgspec.json.decode(envelope.content, type=shape)

    def read(self, name: str, limit: int = _MAX_RECORDING_BYTES) -> bytes:
        with _explained(self.path):
            entry = self._entries.getinfo(name)
            check_method(entry)
            if entry.file_size > limit:
                raise TutorError(f"{self.path.name} holds a file over the limit of {limit // 1_000_000} MB.")
            with self._entries.open(entry) as file:
                return file.read(entry.file_size + 1)

    def _envelope(self) -> _Envelope:
        if MANIFEST not in self._entries.namelist():
            raise TutorError(f"{self.path.name} was not made by Mandarin Tutor.")
        # A later version may lay out its content in any way, so only the version is sure to be there.
        return msgspec.json.decode(self.read(MANIFEST, _MAX_MANIFEST_BYTES), type=_Envelope)


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    """Any fault of the file, here or in the `with` block, becomes a TutorError that names it."""
    with _explained(path), _File(path) as file, zipfile.ZipFile(file) as entries:
        file.opening = False
        yield Archive(path, entries)


def kind_of(path: Path) -> Kind | None:
    """By content, since learning platforms rename files; for a damaged file, by its suffix."""
    try:
        with opened(path) as archive:
            found = archive.kind()
        return next((kind for kind in SUFFIXES if kind == found), "assignment")
    except TutorError:
        return next((kind for kind, suffix in SUFFIXES.items() if path.suffix.lower() == suffix), None)


def write(path: Path, kind: Kind, content: object, recordings: Iterable[tuple[str, bytes]] = ()) -> None:
    with replacing(path) as file:
        pack(file, path, kind, content, recordings)


def pack(
    file: BinaryIO, path: Path, kind: Kind, content: object, recordings: Iterable[tuple[str, bytes]] = ()
) -> None:
    """Into an open file, which messages name by `path`."""
    manifest = msgspec.json.encode({"kind": kind, "version": VERSION, "content": content})
    if len(manifest) > _MAX_MANIFEST_BYTES:
        raise TutorError(
            f"{path.name} would hold more text than the limit of {_MAX_MANIFEST_BYTES // 1_000_000} MB."
        )
    with zipfile.ZipFile(file, "w") as entries:
        entries.writestr(MANIFEST, manifest, zipfile.ZIP_DEFLATED)
        size = len(manifest)
        for count, (name, data) in enumerate(recordings, 2):
            size += len(data)
            _check_size(path, count, size)
            entries.writestr(name, data)


def check_method(entry: zipfile.ZipInfo) -> None:
    """The other methods of compression unpack without bound, whatever size the entry claims."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    damaged = f"{path.name} is damaged, or was not made by Mandarin Tutor. Ask for it again."
    try:
        yield
    except OSError as error:
        # A damaged directory sends zipfile to an impossible position, which is also an OSError.
        raise TutorError(
            f"{path.name} cannot be opened: {error.strerror}." if error.filename else damaged
        ) from error
    except _DAMAGE as error:
        raise TutorError(damaged) from error


def _check_size(path: Path, entries: int, size: int) -> None:
    if entries > MAX_ENTRIES:
        raise _too_many_entries(path)
    if size > MAX_UNPACKED_BYTES:
        raise TutorError(f"{path.name} is over the limit of {MAX_UNPACKED_BYTES // 1_000_000} MB unpacked.")


def _too_many_entries(path: Path) -> TutorError:
    return TutorError(f"{path.name} is over the limit of {MAX_ENTRIES:,} entries.")


def _with_article(kind: str) -> str:
    return f"{'an' if kind == 'assignment' else 'a'} {kind}"
