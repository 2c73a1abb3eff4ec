"""Drill lists as teachers have them: text, CSV, TSV, xlsx, pasted cells, and Anki's and Pleco's exports."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from tutor.errors import TutorError
from tutor.lists import tables
from tutor.lists.cells import (
    has_hanzi,
    has_pinyin_tone,
    item_of,
    plain,
    sayable,
    split_line,
    try_parse,
)
from tutor.lists.columns import Layout, find_layout, headings
from tutor.lists.doubts import doubt_about
from tutor.lists.items import Drill, Item
from tutor.lists.tables import MAX_ITEMS, Row, Table
from tutor.mandarin.parse import parse
from tutor.mandarin.pinyin import shorten
from tutor.mandarin.prompt import Prompt

_HEADER_ROWS = 12  # How far down a header may be.
_COMMENT = re.compile("//|#(?!\\d)")
_SECTION = re.compile(
    "第.{1,5}(课|課|单元|單元|周|週|章)([\\s:：].*)?|.{0,12}(生词表|生詞表|词汇表|詞彙表)"
    "|HSK ?\\d.*|[^\\W\\d]{4,} \\d+\\b(?!.*\\d).*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Remark:
    """Something to tell about one row."""

    row: int
    cause: str
    sheet: str = ""
    position: int = 0
    """How many items come before it."""
    written: Item = field(default=Item(""))
    """For a row that could not be read: its cells as they stand, to be put right."""
    about_item: bool = False
    """It is a doubt about how the item at `position` is read."""

    def __str__(self) -> str:
        return f"{f'Sheet {self.sheet}, row' if self.sheet else 'Row'} {self.row}: {self.cause}"


@dataclass(frozen=True)
class ReadList:
    drill: Drill
    problems: tuple[Remark, ...]
    """The rows that could not be read."""
    notes: tuple[Remark, ...]
    """Rows taken as titles or headings, columns left out, and readings worth checking."""


def read_list(path: Path) -> ReadList:
    """Raises TutorError if the file is no list at all. A bad row is one of the result's `problems`."""
    return _read(tables.read_tables(path), path.stem)


def read_text(text: str) -> ReadList:
    """The same, for text that was typed or pasted."""
    return _read([tables.table_of_text(text)], "")


def read_item(hanzi: str, pinyin: str) -> Prompt:
    """One item from its two cells, either of which may be empty."""
    hanzi, pinyin = sayable(hanzi), sayable(pinyin)
    if has_hanzi(pinyin) and has_hanzi(hanzi):
        raise TutorError(f"“{shorten(pinyin)}” stands where the pinyin should be.")
    if not (hanzi or pinyin):
        raise TutorError("It has no characters and no pinyin.")
    return parse(f"{hanzi} {pinyin}".strip())


def _read(found: list[Table], name: str) -> ReadList:
    reader = _Reader()
    for table in found:
        cells = (cell for row in table.rows for cell in row.cells)
        if (
            table.sheet
            and table.rows
            and not any(has_hanzi(cell) or has_pinyin_tone(cell) or try_parse(cell) for cell in cells)
        ):
            reader.notes.append(
                Remark(table.rows[0].number, "This sheet holds no Mandarin, and is left out.", table.sheet)
            )
        else:
            reader.read(table)
    if not reader.items and not reader.problems:
        raise TutorError("The list has no items: each row needs pinyin with tones, zhuyin or characters.")
    drill = Drill(reader.title or name, tuple(reader.items))
    return ReadList(drill, tuple(reader.problems), tuple(reader.notes))


class _Reader:
    def __init__(self) -> None:
        self.title = ""
        self.items: list[Item] = []
        self.problems: list[Remark] = []
        self.notes: list[Remark] = []
        self._table = Table([])

    def read(self, table: Table) -> None:
        self._table = table
        rows, header, roles = self._below_header(table.rows)
        body = [row for row in rows if row.cells != header and not _is_heading(row)]
        if len(self.items) + len(self.problems) + len(body) > MAX_ITEMS:
            raise tables.too_many_items()
        layout = find_layout(body, roles) if body else Layout((), None, ())
        for column in layout.unused:
            self._note(body[0], f"Column {column + 1} is left out, here and below: each row gives one item.")
        wanted = {row.number for row in body}
        for row in rows:
            if row.number in wanted:
                self._read_row(row, layout)
            else:
                self._skip(row)
        if len(self.items) > MAX_ITEMS:
            raise tables.too_many_items()

    def _below_header(self, rows: list[Row]) -> tuple[list[Row], list[str], list[str]]:
        """Skip any titles and the header. Gives the other rows, the header's cells and their roles."""
        start = 0
        for i, row in enumerate(rows[:_HEADER_ROWS]):
            filled = [cell for cell in row.cells if cell]
            roles = headings(row.cells)
            # "Vocabulary" above a table is its title, and not the heading of its first column.
            if roles and (len(filled) > 1 or all(sum(map(bool, r.cells)) == 1 for r in rows[i + 1 : i + 4])):
                if len(filled) == 1 and start < i:
                    break
                for above in rows[:i]:
                    self._skip(above)
                if len(filled) == 1:
                    self._note(row, f"“{shorten(filled[0])}” is taken as a heading.")
                return rows[i + 1 :], row.cells, roles
            if start == i and (roles or _is_heading(row) or not any(map(_is_meant_as_item, filled))):
                start += 1
            elif len(filled) > 1 and any(try_parse(sayable(cell)) for cell in filled):
                break
        # With no item to follow them, these are not titles but rows that cannot be read.
        start = 0 if start >= min(len(rows), _HEADER_ROWS) else start
        for above in rows[:start]:
            self._skip(above)
        return rows[start:], [], []

    def _skip(self, row: Row) -> None:
        cells = [cell for cell in row.cells if cell]
        text = plain(" ".join(cells), is_html=self._table.html).lstrip("/# ")
        if len(cells) == 1 and not (self.title or self.items or self.problems):
            self.title = text[:100]
        if not _COMMENT.match(cells[0]):
            self._note(row, f"“{shorten(text)}” is taken as a heading.")

    def _read_row(self, row: Row, layout: Layout) -> None:
        def cell(column: int | None) -> str:
            return row.cells[column] if column is not None and column < len(row.cells) else ""

        given = plain(cell(layout.meaning), is_html=self._table.html)
        groups = [[cell(column) for column in group] for group in layout.items]
        if not given and not any(map(any, groups)):
            if not all(each.rstrip(".").isdecimal() for each in row.cells if each):  # A numbered, empty row.
                self._note(row, "It has no characters, pinyin or meaning, and is left out.")
            return
        if len(groups[0]) == 2 and all(map(has_hanzi, groups[0])) and not (self.items or self.problems):
            self._skip(row)  # Characters at the top of the pinyin column are its heading.
            return
        for cells in [group for group in groups if any(group)] or groups[:1]:
            meaning = given if len(groups) == 1 else ""
            try:
                if len(cells) == 2 and sum(map(bool, row.cells)) > 1:
                    prompt = read_item(*cells)
                elif meaning or not any(cells):
                    prompt = read_item("".join(cells), "")
                else:
                    prompt, meaning = split_line(sayable("".join(cells)))
            except TutorError as error:
                hanzi, pinyin = (
                    " ".join(c for c in cells if bool(has_hanzi(c)) == wanted) for wanted in (True, False)
                )
                written = Item(pinyin, hanzi, meaning)
                self.problems.append(
                    Remark(row.number, str(error), self._table.sheet, len(self.items), written)
                )
                continue
            if doubt := doubt_about(prompt):
                self.notes.append(
                    Remark(row.number, doubt, self._table.sheet, len(self.items), about_item=True)
                )
            self.items.append(item_of(prompt, plain(meaning, is_html=False) if meaning != given else given))

    def _note(self, row: Row, cause: str) -> None:
        self.notes.append(Remark(row.number, cause, self._table.sheet, len(self.items)))


def _is_heading(row: Row) -> bool:
    """A comment, one of Pleco's categories, or the name of a lesson on a row of its own."""
    first = row.cells[0]
    if _COMMENT.match(first) and first != "#":
        return True
    if any(row.cells[1:]) or not _SECTION.fullmatch(first[:200]):
        return False
    return (
        first[0] == "第"
        or not re.fullmatch("[a-zü]+ [0-5]", first.lower())
        or not _is_meant_as_item(first.split()[0])
    )


def _is_meant_as_item(cell: str) -> bool:
    """Whether it is Mandarin, or an attempt at it, and so cannot pass for a title."""
    text = sayable(cell)
    words = text.split() or [""]
    if has_hanzi(text[:1]) or try_parse(text) or try_parse(words[0]):
        return True
    return bool(
        re.fullmatch("[a-zü:]{1,6}\\d", words[0].lower()) or all(try_parse(f"{word}1") for word in words)
    )
