"""Each learner's records as lines of JSON. A lost database is rebuilt from these."""

import heapq
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import accumulate
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from tutor.study.records import Record

NAME = "journal-1.jsonl"
"""The number is the format's version."""


class Line(NamedTuple):
    """A record as it was written, with any fields that only a later version knows."""

    at: datetime
    identity: str
    text: bytes


class _Head(msgspec.Struct):
    at: Annotated[datetime, msgspec.Meta(tz=True)]
    id: str = ""
    fields: dict[str, object] = {}


def write_to_disk(path: Path, data: bytes, *, append: bool = False) -> None:
    """Return only once the data would survive a power cut."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab" if append else "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def line(record: Record) -> bytes:
    """The line break comes first, so that a line cut short by a kill or a full disk cannot spoil the next."""
    return b"\n" + msgspec.json.encode(record)


def append(folder: Path, record: Record) -> None:
    write_to_disk(folder / NAME, line(record), append=True)


def records(texts: Iterable[bytes]) -> Iterator[Record]:
    """In order, without lines that were cut short."""
    decoder: msgspec.json.Decoder[Record] = msgspec.json.Decoder(Record)
    for text in texts:
        with suppress(msgspec.DecodeError, UnicodeDecodeError):
            yield decoder.decode(text)


def read(folder: Path) -> list[Line]:
    """A learner's journal, with each record once. Empty if there is none."""
    if not (folder / NAME).exists():
        return []
    with (folder / NAME).open("rb") as texts:
        return lines_in(texts)


def lines_in(texts: Iterable[bytes]) -> list[Line]:
    found: dict[str, Line] = {}
    decoder = msgspec.json.Decoder(_Head)
    for text in texts:
        with suppress(msgspec.DecodeError, UnicodeDecodeError):
            head = decoder.decode(text)
            identity = head.id or f"{head.at.isoformat()} {sorted(head.fields.items())}"
            found.setdefault(identity, Line(head.at, identity, text.strip()))
    return list(found.values())


def merged(ours: list[Line], theirs: list[Line]) -> list[Line]:
    """Each record once, by time. Each side keeps its own order, even where its clock was wrong."""
    known = {line.identity for line in ours}
    sides = _timed(ours), _timed([line for line in theirs if line.identity not in known])
    return [line for _, line in heapq.merge(*sides, key=lambda timed: timed[0])]


def _timed(lines: list[Line]) -> Iterator[tuple[datetime, Line]]:
    """No line is later than those that follow it, whatever a clock that was ahead has written."""
    times = list(accumulate((line.at for line in reversed(lines)), min))
    return zip(reversed(times), lines, strict=True)


def joined(lines: Iterable[Line]) -> bytes:
    return b"".join(b"\n" + line.text for line in lines)
