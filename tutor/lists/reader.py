"""Drill lists as teachers have them: text, CSV, workbooks, Word's tables, pasted cells, Anki's and Pleco's exports."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from tutor.errors import TutorError
from tutor.lists import quick, tables
from tutor.lists.cells import has_hanzi, has_pinyin_tone, item_of, plain, sayable, try_parse
from tutor.lists.columns import Layout, find_layout, headings, roles_of
from tutor.lists.doubts import doubt_about
from tutor.lists.forms import Entry, read_entry
from tutor.lists.items import Drill, Item
from tutor.lists.lines import read_line
from tutor.lists.rows import MAX_ITEMS, Row, Table, too_many_items
from tutor.lists.speakers import is_dialogue, may_have_speaker, split_speaker
from tutor.mandarin.pinyin import shorten
from tutor.mandarin.prompt import Prompt
from tutor.mandarin.scripts import HANZI

_HEADER_ROWS = 12  # How far down a header may be.
_COMMENT = re.compile("//|#(?!\\d|N/A|[A-Z/0]+[!?])")  # #REF! is a spreadsheet's error, in a row that counts.
_has_digit = re.compile("[a-z][1-5]").search
_UNNAMED_SHEET = re.compile(
    "(Sheet|Tabelle|Feuille?|Hoja|Foglio|Planilha|Arkusz|List|Лист|工作表|시트) ?\\d*"
)
_LOST = f"^\\?|\\?(?:\\?|{HANZI})|^{HANZI}{{1,2}}(?<![吗嗎呢谁誰么麼麽])\\?(?!\\S)"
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
        return f"{f'{self.sheet}, row' if self.sheet else 'Row'} {self.row}: {self.cause}"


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
    return _read_cells(sayable(hanzi), sayable(pinyin), "")[0][0]


def _read_cells(hanzi: str, pinyin: str, meaning: str) -> list[Entry]:
    if has_hanzi(pinyin) and has_hanzi(hanzi):
        raise TutorError(f"“{shorten(pinyin)}” stands where the pinyin should be.")
    if not (hanzi or pinyin):
        raise TutorError("It has no characters and no pinyin.")
    if not has_hanzi(hanzi) and not (hanzi[:1].isdecimal() and not pinyin):
        hanzi, pinyin = ("", f"{hanzi} {pinyin}".strip()) if not has_hanzi(pinyin) else (pinyin, hanzi)
    return read_entry(hanzi, pinyin, meaning)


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
                Remark(table.rows[0].number, "It holds no Mandarin, and is left out.", table.sheet)
            )
        else:
            reader.read(table)
    if not reader.items and not reader.problems:
        raise TutorError("The list has no items: each row needs pinyin with tones, zhuyin or characters.")
    items = reader.items
    if items and items[0].lesson and len({item.lesson for item in items}) == 1:
        items = [replace(item, lesson="") for item in items]  # One name for all is the list's own.
    # The first lesson's name is not that of the whole book.
    is_lesson = items and reader.title and items[0].lesson.endswith(reader.title)
    drill = Drill(name if is_lesson and name else reader.title or name, tuple(items))
    return ReadList(drill, tuple(reader.problems), tuple(reader.notes))


class _Reader:
    def __init__(self) -> None:
        self.title = ""
        self.items: list[Item] = []
        self.problems: list[Remark] = []
        self.notes: list[Remark] = []
        self._table = Table([])
        self._heading = ""
        """The last one that was passed in this table."""
        self._labels: dict[int, str] = {}
        """The last name in each of the columns of lessons, since merged cells hold it only once."""
        self._speaker = ""
        """One whose name stood on a row of its own."""

    def read(self, table: Table) -> None:
        self._table, self._heading, self._labels = table, "", {}
        self.title = self.title or ("" if self.items else table.title[:100])
        if table.warning and table.rows:
            self._note(table.rows[0], table.warning)
        rows, header, roles = (
            (table.rows, [], roles_of(table.names)) if table.names else self._below_header(table.rows)
        )
        body = [row for row in rows if row.cells != header and not _is_heading(row)]
        if len(self.items) + len(self.problems) + len(body) > MAX_ITEMS:
            raise too_many_items()
        layout = find_layout(body, roles) if body else Layout(((0,),), None, ())
        for column in layout.unused:
            self._note(body[0], f"Column {column + 1} is left out, here and below: each row gives one item.")
        first = layout.items[0][0]
        in_turns = is_dialogue(
            [sayable(cell) for row in body if may_have_speaker(cell := _cell(row, first))][:200]
        )
        in_columns = sum(sum(map(bool, row.cells)) > 1 for row in body[:50]) > 0.6 * len(body[:50])
        wanted = {row.number for row in body}
        for row in rows:
            if row.number not in wanted or (in_columns and _spans_columns(row, layout)):
                self._skip(row, names_lesson=row.cells != header)
            else:
                self._read_row(row, layout, self._lesson(row, layout, header), in_turns)
        if len(self.items) > MAX_ITEMS:
            raise too_many_items()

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

    def _skip(self, row: Row, *, names_lesson: bool = True) -> None:
        cells = [cell for cell in row.cells if cell]
        text = plain(" ".join(cells), is_html=self._table.html).lstrip("/# ")
        at_top = not (self.items or self.problems)
        if len(cells) == 1 and at_top and not self.title:
            self.title = text[:100]
        is_comment = cells[0].startswith("#") and not _SECTION.fullmatch(text[:200])
        # A sheet's own title adds nothing to its name.
        is_title = bool(self._table.lesson) and row is self._table.rows[0] and not _is_heading(row)
        if names_lesson and len(cells) == 1 and not is_comment and not is_title:
            self._heading = text[:100]
        if not _COMMENT.match(cells[0]):
            self._note(row, f"“{shorten(text)}” is taken as a heading.")

    def _lesson(self, row: Row, layout: Layout, header: list[str]) -> str:
        for column in layout.lessons:
            if (label := _cell(row, column)) and label != self._labels.get(column):
                label = plain(label, is_html=self._table.html)[:100]
                name = header[column] if column < len(header) and label.replace(".", "").isdecimal() else ""
                self._labels[column] = (
                    f"第{label}{name[0]}" if name[:1] in ("课", "課") else f"{name} {label}".strip()
                )
        own = self._table.lessons.get(row.number) or self._heading
        if not self._labels and not (own and self._table.lesson):
            return own or self._table.lesson
        if not self._labels and _UNNAMED_SHEET.fullmatch(self._table.lesson):
            return own
        names = (self._table.lesson, *([self._labels[i] for i in sorted(self._labels)] or [own]))
        return "/".join(dict.fromkeys(filter(None, names)))

    def _read_row(self, row: Row, layout: Layout, lesson: str, in_turns: bool) -> None:
        given = plain(_cell(row, layout.meaning), is_html=self._table.html)
        groups = [[_cell(row, column) for column in group] for group in layout.items]
        if not given and not any(map(any, groups)):
            labels = (*layout.lessons, layout.speaker)
            if not all(c.rstrip(".").isdecimal() for i, c in enumerate(row.cells) if c and i not in labels):
                self._note(row, "It has no characters, pinyin or meaning, and is left out.")
            return
        if not (self.items or self.problems) and len(groups[0]) == 2 and all(map(has_hanzi, groups[0])):
            self._skip(row)  # Characters at the top of the pinyin column are its heading.
            return
        for written in groups if len(groups) == 1 else filter(any, groups):
            cells, meaning = list(map(sayable, written)), given if len(groups) == 1 else ""
            speaker = _cell(row, layout.speaker).rstrip(":： ")
            if in_turns and (turn := split_speaker(cells[0]))[0]:
                speaker, cells = turn[0], [turn[1], *(_after_name(cell) for cell in cells[1:])]
                meaning = _after_name(meaning)
                if not any(cells):
                    self._speaker = speaker
                    continue
            speaker, self._speaker = speaker or self._speaker, ""
            try:
                self._add(row, cells, meaning, speaker, lesson)
            except TutorError as error:
                hanzi, pinyin = (
                    " ".join(c for c in cells if bool(has_hanzi(c)) == wanted) for wanted in (True, False)
                )
                self.problems.append(
                    Remark(
                        row.number,
                        str(error),
                        self._table.sheet,
                        len(self.items),
                        Item(pinyin, hanzi, meaning, speaker, lesson),
                    )
                )

    def _add(self, row: Row, cells: list[str], meaning: str, speaker: str, lesson: str) -> None:
        hanzi, pinyin = (
            cells if len(cells) == 2 else (cells[0], "") if has_hanzi(cells[0]) else ("", cells[0])
        )
        is_line = not meaning and any(cells) and (len(cells) == 1 or sum(map(bool, row.cells)) == 1)
        # With no pinyin, the meaning may hold it; and in a line, a toneless word may be the meaning.
        is_plain = (pinyin or (meaning.isascii() and not _has_digit(meaning))) and not (
            is_line and " " in pinyin
        )
        if is_plain and (known := quick.numbered(hanzi, pinyin)):
            self.items.append(Item(known, hanzi, meaning, speaker, lesson, guessed=not pinyin))
            return
        if "\ufffd" in hanzi or (self._table.lossy and re.search(_LOST, cells[0])):
            raise TutorError(
                f"“{shorten(cells[0])}” lost a character when the file was saved: save it as xlsx or UTF-8."
            )
        for prompt, sense in read_line("".join(cells)) if is_line else _read_cells(hanzi, pinyin, meaning):
            skipped = [f"“{shorten(word)}” is skipped." for word in prompt.skipped]
            if doubt := doubt_about(prompt):
                self.notes.append(
                    Remark(row.number, doubt, self._table.sheet, len(self.items), about_item=True)
                )
            if skipped:
                self._note(row, " ".join(skipped))
            self.items.append(
                replace(item_of(prompt, plain(sense, is_html=False)), speaker=speaker, lesson=lesson)
            )

    def _note(self, row: Row, cause: str) -> None:
        self.notes.append(Remark(row.number, cause, self._table.sheet, len(self.items)))


def _cell(row: Row, column: int | None) -> str:
    return row.cells[column] if column is not None and column < len(row.cells) else ""


def _after_name(cell: str) -> str:
    """A line's pinyin or translation without the speaker, who may be spelled in any way there."""
    return re.sub("^[^:：.?!]{1,24}[:：]\\s*", "", cell)


def _spans_columns(row: Row, layout: Layout) -> bool:
    """Whether it is a heading such as "Food", merged across a table."""
    if row.cells.count("") < len(row.cells) - 1:
        return False
    column = next(i for i, cell in enumerate(row.cells) if cell)
    return (
        column <= min(layout.items[0])
        and column not in (*layout.lessons, layout.meaning, layout.speaker)
        and not row.cells[column].rstrip(".").isdecimal()
        and not has_pinyin_tone(row.cells[column])
        and (column < min(layout.items[0]) or not _is_meant_as_item(row.cells[column]))
    )


def _is_heading(row: Row) -> bool:
    """A comment, one of Pleco's categories, or the name of a lesson on a row of its own."""
    first = row.cells[0]
    if first.startswith(("/", "#")) and _COMMENT.match(first) and first != "#":
        return True
    if not first:
        first = "".join(row.cells) if sum(map(bool, row.cells)) == 1 else ""
    elif any(row.cells[1:]):
        return False
    if not _SECTION.fullmatch(first[:200]):
        return False
    return (
        first[0] == "第"
        or not re.fullmatch("[a-zü]+ [0-5]", first.lower())
        or not _is_meant_as_item(first.split()[0])
    )


def _is_meant_as_item(cell: str) -> bool:
    """Whether it is Mandarin, or an attempt at it, and so cannot pass for a title."""
    text = sayable(cell)
    if (turn := split_speaker(text))[0] and (len(turn[0]) == 1 or try_parse(turn[1])):
        return True
    words = text.split() or [""]
    if has_hanzi(text[:1]) or try_parse(text) or try_parse(words[0]):
        return True
    return bool(
        re.fullmatch("[a-zü:]{1,6}\\d", words[0].lower()) or all(try_parse(f"{word}1") for word in words)
    )
