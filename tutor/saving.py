"""Writing a file so that a crash or a full disk never leaves half of it."""

import os
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tutor.errors import TutorError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write that takes the place of `path` only once it is whole. Failures are `TutorError`."""
    try:
        with replaced_whole(path) as file:
            yield file
    except OSError as error:
        # Windows answers "Access is denied" both for a forbidden folder and for a file that Excel has open.
        replacing_failed = isinstance(error, PermissionError) and error.filename2 is not None
        if sys.platform == "win32" and replacing_failed and path.is_file():
            raise TutorError(
                f"{path} cannot be saved: it is open in another program, such as Excel, or is read-only. "
                "Close it there, or choose another name."
            ) from error
        raise TutorError(f"{path} cannot be saved: {error.strerror}.") from error


@contextmanager
def replaced_whole(path: Path) -> Iterator[BinaryIO]:
    """Like `replacing`, but failures stay `OSError`."""
    draft = path.parent / f".{uuid.uuid4().hex}.part"
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
