"""Who sent a file, by the name that a learning platform gave it. docs/class-files.md has the sources."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

_MOODLE = re.compile("(?P<prefix>(?P<name>.+?)_(?P<id>\\d+)_assignsubmission_[a-z]+)(?:_.*)?")
# Canvas runs a name's words together in lower case, or leaves it out where grading is anonymous.
_CANVAS = re.compile(
    "(?P<prefix>(?P<name>[^\\W_A-Z]+)_(?P<late>LATE_|late_)?(?P<id>\\d+)_(?:\\d+(?=_.)|(?=(?:text|link)\\.html$)))"
    ".+"
)
# Recorders name their files in much the same way: audio_20270301_101500_1.m4a, rec_2027_03_01.m4a.
_DATED = re.compile(
    "[^_]+_(?:20\\d\\d_[01]\\d_[0-3]\\d|(?:20)?\\d\\d[01]\\d[0-3]\\d_[0-2]\\d[0-5]\\d[0-5]\\d)[_.]"
)


class Sender(Struct, frozen=True):
    platform: Literal["Moodle", "Canvas"]
    name: str
    id: str
    """Canvas's is the student's own. Moodle gives each student another for every assignment."""
    prefix: str
    """What the platform knows a reply by; "" if the file came in answer to another assignment."""
    late: bool | None = None
    """None if the platform does not say."""


def sender_of(parts: Sequence[str]) -> Sender | None:
    """`parts` are the folders that a file lies in, and its own name."""
    for part in parts:
        if found := _MOODLE.fullmatch(part):
            return Sender("Moodle", found["name"], found["id"], found["prefix"])
    for part in parts:
        if (found := _CANVAS.fullmatch(part)) and "." in part and not _DATED.match(part):
            return Sender(
                "Canvas", found["name"], found["id"], found["prefix"].rstrip("_"), bool(found["late"])
            )
    return None
