"""Each learner's records as lines of JSON, only ever appended to. A lost database is rebuilt from these."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from tutor.study.records import Record

NAME = "journal-1.jsonl"
"""The number is the format's version."""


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


def read(path: Path) -> Iterator[Record]:
    """The records in order, without lines that were cut short."""
    decoder: msgspec.json.Decoder[Record] = msgspec.json.Decoder(Record)
    with path.open("rb") as lines:
        for text in lines:
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                yield decoder.decode(text)
