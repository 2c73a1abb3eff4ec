"""Rows and cells, as every kind of file is read into them, and the limits on their number."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from tutor.errors import TutorError

MAX_BYTES = 20_000_000
MAX_ITEMS = 20_000
MAX_ROWS = 2 * MAX_ITEMS  # Every item may have a heading of its own.
MAX_COLUMNS = 64
MAX_UNPACKED_BYTES = 3 * MAX_BYTES  # Most of it is markup.


class Row(NamedTuple):
    number: int
    """As a spreadsheet or an editor shows it."""
    cells: list[str]


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    """Those that hold anything."""
    sheet: str = ""
    """What to call it in a file that has several: "Sheet Food" or "Table 2"."""
    html: bool = False
    """Its cells are HTML, as Anki exports them."""
    lesson: str = ""
    """The name that the file gives to all of it: a sheet's, or the heading above a table."""
    title: str = ""
    """The first line above it, in a document."""
    lessons: Mapping[int, str] = field(default_factory=dict)
    """By row number, from Anki's decks or tags."""
    names: Sequence[str] = ()
    """Its columns' names, where the file keeps them apart from the rows."""
    warning: str = ""
    """What to tell of how it was read."""
    lossy: bool = False
    """Its encoding lacks many characters, which were saved as question marks."""


def filled(rows: Iterable[tuple[int, Sequence[str]]]) -> list[Row]:
    """The rows that hold anything, with their cells trimmed."""
    trimmed = (Row(number, list(map(str.strip, cells[:MAX_COLUMNS]))) for number, cells in rows)
    found = list(islice((row for row in trimmed if any(row.cells)), MAX_ROWS + 1))
    if len(found) > MAX_ROWS:
        raise too_many_items()
    return found


def too_many_items() -> TutorError:
    return TutorError(f"The list is too long: the limit is {MAX_ITEMS:,} items.")


def too_large() -> TutorError:
    return TutorError(f"The list is too large: the limit is {MAX_BYTES // 1_000_000} MB.")


def not_a_list(name: str) -> TutorError:
    return TutorError(f"{name} is damaged, or is not a list. Save it as .xlsx, .docx, CSV or plain text.")
