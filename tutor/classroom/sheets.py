"""A table of results, which the window shows and the exports write."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    value: str | int | None
    right: bool | None = None
    unit: str = ""
    note: str = ""
    """Shown where there is room: a tool tip, or a cell's comment."""

    def __str__(self) -> str:
        sign = {None: "", True: "✓ ", False: "✗ "}[self.right]
        return "–" if self.value is None else f"{sign}{self.value}{self.unit}"


@dataclass(frozen=True)
class Sheet:
    title: str
    header: list[str]
    rows: list[list[Entry]]
    prose: tuple[str, ...] = ()
    """The titles of the columns that hold running text, and not figures."""

    def in_blocks(self, most_columns: int) -> list["Sheet"]:
        """Cut to fit a page, with the first column repeated in each."""
        count = max(1, len(self.header) - 1)
        columns = math.ceil(count / math.ceil(count / most_columns))
        return [
            Sheet(
                self.title,
                [self.header[0], *self.header[start : start + columns]],
                [[row[0], *row[start : start + columns]] for row in self.rows],
                self.prose,
            )
            for start in range(1, count + 1, columns)
        ]


def counted(count: int, noun: str) -> str:
    """Such as "1 take" or "2 takes"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
