"""Anki's packages, which are zips around an SQLite database; and the lessons in Anki's decks and tags."""

import json
import re
import sqlite3
import zipfile
from collections import Counter
from collections.abc import Mapping
from contextlib import closing

from tutor.lists.rows import MAX_ROWS, MAX_UNPACKED_BYTES, Table, filled, too_large, too_many_items

# The newest first. Beside it, the oldest name holds only a card that says to update Anki.
COLLECTIONS = ("collection.anki21b", "collection.anki21", "collection.anki2")
_CLOZE = re.compile(r"\{\{c\d+::(.*?)(?:::.*?)?\}\}")
_NOTES = "SELECT id, mid, flds, tags FROM notes ORDER BY id LIMIT ?"


def read_package(package: zipfile.ZipFile) -> list[Table]:
    """A table for each type of note. Sounds and pictures are not read, and do not count towards the limit."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(_collection(package))
        database.create_collation(
            "unicase", lambda a, b: (a.casefold() > b.casefold()) - (a.casefold() < b.casefold())
        )
        notes = database.execute(_NOTES, (MAX_ROWS + 1,)).fetchall()
        decks, fields = _names(database)
        deck_of = dict(database.execute("SELECT nid, did FROM cards ORDER BY id DESC"))
    if len(notes) > MAX_ROWS:
        raise too_many_items()
    lessons = lessons_of(
        {n: (decks.get(deck_of.get(key, 0), ""), tags) for n, (key, _, _, tags) in enumerate(notes, 1)}
    )
    kinds: dict[int, list[tuple[int, list[str]]]] = {}
    for number, (_, kind, text, _) in enumerate(notes, 1):
        kinds.setdefault(kind, []).append((number, _CLOZE.sub(r"\1", text).split("\x1f")))
    return [
        Table(filled(rows), html=True, lessons=lessons, names=fields.get(kind, ()))
        for kind, rows in kinds.items()
    ]


def lessons_of(notes: Mapping[int, tuple[str, str]]) -> dict[int, str]:
    """Each note's lesson, from its deck and tags: the decks if there are several, or else the tags.

    Of a note's tags, the one with a number that the fewest notes have is taken: L3, and not HSK1 or verb.
    """
    if len({deck for deck, _ in notes.values()}) > 1:
        return {number: deck.replace("::", "/") for number, (deck, _) in notes.items()}
    counts = Counter(tag for _, tags in notes.values() for tag in tags.split())
    chosen = {
        tags: min(
            (tag for tag in tags.split() if tag not in ("marked", "leech")),
            key=lambda tag: (not re.search(r"\d|课|課", tag), counts[tag]),
            default="",
        )
        for tags in {tags for _, tags in notes.values()}
    }
    return {number: chosen[tags].replace("::", "/").replace("_", " ") for number, (_, tags) in notes.items()}


def _collection(package: zipfile.ZipFile) -> bytes:
    name = next(name for name in COLLECTIONS if name in package.namelist())
    with package.open(name) as file:
        if name.endswith("b"):
            import zstandard

            data = zstandard.ZstdDecompressor().stream_reader(file).read(MAX_UNPACKED_BYTES + 1)
        else:
            data = file.read(MAX_UNPACKED_BYTES + 1)
    if len(data) > MAX_UNPACKED_BYTES:
        raise too_large()
    # These two bytes say that it keeps a write-ahead log, which a database in memory cannot have.
    return data[:18] + b"\1\1" + data[20:]


def _names(database: sqlite3.Connection) -> tuple[dict[int, str], dict[int, list[str]]]:
    """Of the decks, and of each note type's fields. Older packages keep them as JSON."""
    fields: dict[int, list[str]] = {}
    if database.execute("SELECT 1 FROM sqlite_master WHERE name = 'decks'").fetchone():
        for kind, name in database.execute("SELECT ntid, name FROM fields ORDER BY ntid, ord"):
            fields.setdefault(kind, []).append(name)
        return {
            key: name.replace("\x1f", "::") for key, name in database.execute("SELECT id, name FROM decks")
        }, fields
    decks, kinds = map(json.loads, database.execute("SELECT decks, models FROM col").fetchone())
    fields = {int(key): [each["name"] for each in kind["flds"]] for key, kind in kinds.items()}
    return {int(key): deck["name"] for key, deck in decks.items()}, fields
