"""A table of results, which the window shows and the exports write."""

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


def counted(count: int, noun: str) -> str:
    """Such as "1 take" or "2 takes"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
