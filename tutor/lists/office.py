"""Workbooks (xlsx, xls and ods) through python-calamine, and Word's documents through python-docx."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tutor.errors import TutorError
from tutor.lists.cells import has_hanzi
from tutor.lists.rows import MAX_COLUMNS, MAX_ROWS, Table, filled, too_many_items

_MAX_CELLS = 10_000_000  # In the smallest block that holds a sheet's cells.
_MAX_HEADING_LENGTH = 60
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_ROW, _CELL, _PARAGRAPH, _TEXT, _TAB, _BREAK, _RUBY = (
    _W + tag for tag in ("tr", "tc", "p", "t", "tab", "br", "ruby")
)


def read_workbook(data: bytes) -> list[Table]:
    """Every visible sheet."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]
    tables = []
    for name in names:
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        except CalamineError as error:
            raise _scattered(name) if "limit" in str(error) else error from None
        if sheet.total_height * sheet.total_width > _MAX_CELLS:
            raise _scattered(name)
        values = enumerate(sheet.to_python(skip_empty_area=False), 1)
        rows = filled(
            (n, [_text(value) for value in cells[:MAX_COLUMNS]]) for n, cells in values if any(cells)
        )
        own = name if len(names) > 1 else ""
        tables.append(Table(rows, own and f"Sheet {own}", lesson=own))
        if sum(len(table.rows) for table in tables) > MAX_ROWS:
            raise too_many_items()
    return tables


def _scattered(name: str) -> TutorError:
    return TutorError(f"Sheet {name} has a cell far from the others. Copy the list to a new workbook.")


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def read_document(data: bytes) -> list[Table] | str:
    """Its tables, each named by the line above it; or its text, if no table has anything in it."""
    import docx

    # The library's own rows and cells take quadratic time, and repeat merged cells, so its XML is walked.
    tables: list[Table] = []
    lines: list[str] = []
    left_out = 0
    for block in _blocks(docx.Document(io.BytesIO(data)).element.body):
        if block.tag == _PARAGRAPH:
            lines.append(_content(block))
        elif rows := filled(_rows(block)):
            *above, heading = ["", *filter(None, map(str.strip, lines))]
            if len(heading) > _MAX_HEADING_LENGTH:
                above, heading = [*above, heading], ""
            left_out += sum(bool(has_hanzi(line)) for line in above[1 + (not tables) :])
            lesson = heading or (tables[-1].lesson if tables else "")
            title = [*above[1:], heading][0]
            tables.append(Table(rows, f"Table {len(tables) + 1}", lesson=lesson, title=title))
            lines = []
    if not tables:
        return "\n".join(lines)
    if left_out := left_out + sum(bool(has_hanzi(line)) for line in lines):
        warning = f"Only the tables are read. Lines of Chinese outside them, left out: {left_out}."
        tables[0] = replace(tables[0], warning=warning)
    return tables if len(tables) > 1 else [replace(tables[0], sheet="")]


def _blocks(parent: Any) -> Iterator[Any]:
    """Paragraphs and tables, also those inside content controls."""
    for child in parent:
        if child.tag in (_PARAGRAPH, _W + "tbl"):
            yield child
        else:
            yield from _blocks(child)


def _rows(table: Any) -> Iterator[tuple[int, list[str]]]:
    """In one pass, since a lookup for each cell would take longer than all the rest."""
    number = 0
    cells: list[str] = []
    span = 0  # The further columns that the last cell is merged over.
    guides = {each for ruby in table.iter(_RUBY) for each in ruby.iter(_TEXT)}
    for each in table.iter(
        _ROW, _CELL, _PARAGRAPH, _TEXT, _TAB, _BREAK, _RUBY, _W + "gridSpan", _W + "gridBefore"
    ):
        tag = each.tag
        if tag == _TEXT:
            cells[-1] += "" if each in guides else each.text or ""
        elif tag == _CELL:
            cells += [""] * (span + 1)
            span = 0
        elif tag == _ROW:
            yield number, cells
            number, cells, span = number + 1, [], 0
        elif tag == _RUBY:
            cells[-1] += _guided(each)
        elif tag in (_PARAGRAPH, _TAB, _BREAK):
            cells[-1] += " " * bool(cells[-1])
        else:
            span = min(int(each.get(_W + "val")), MAX_COLUMNS) - (tag == _W + "gridSpan")
    yield number, cells


def _content(paragraph: Any) -> str:
    guides = {each for ruby in paragraph.iter(_RUBY) for each in ruby.iter(_TEXT)}
    marks = {_TAB: "\t", _BREAK: "\n"}
    return "".join(
        _guided(each) if each.tag == _RUBY else marks.get(each.tag) or each.text or ""
        for each in paragraph.iter(_TEXT, _TAB, _BREAK, _RUBY)
        if each not in guides and each.getparent().tag != _W + "tabs"
    )


def _guided(ruby: Any) -> str:
    """Word's phonetic guide, with the pinyin in brackets after its characters."""
    base, guide = (
        "".join(t.text or "" for t in ruby.find(_W + part).iter(_TEXT)) for part in ("rubyBase", "rt")
    )
    return f"{base}({guide})"
