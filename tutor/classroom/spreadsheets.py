"""Tables as a workbook or as CSV. What students typed stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from tutor.classroom.sheets import Entry, Sheet
from tutor.errors import TutorError

Value = str | int | None

_MAX_COLUMNS = 16_384  # Excel's own limits.
_MAX_CELL_LENGTH = 32_767
_WIDEST = 60
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_FILLS = {True: "E0F4EA", False: "FCE9E8"}
_SIGNED = {True: '"✓ "0', False: '"✗ "0'}  # The cell stays a number, and colour is not the only sign.


def as_text(value: str) -> str:
    """CSV has no types, so a spreadsheet would run a cell that starts like a formula."""
    return re.sub("(^|;)(?=\\s*[=+@-])", "\\1'", value)


def csv_bytes(rows: Iterable[Sequence[Value]]) -> bytes:
    """Quotes keep a text in one cell where the separator is a semicolon, and the byte-order mark tells Excel
    that this is UTF-8."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [as_text(value) if isinstance(value, str) else value for value in row] for row in rows
    )
    return text.getvalue().encode("utf-8-sig", "replace")


def xlsx_bytes(sheets: Iterable[Sheet]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter

    workbook = Workbook()
    del workbook["Sheet"]
    bold, fills = Font(bold=True), {right: PatternFill("solid", fgColor=rgb) for right, rgb in _FILLS.items()}
    wrapped = Alignment(wrap_text=True, vertical="top")
    for sheet in sheets:
        if len(sheet.header) > _MAX_COLUMNS:
            raise TutorError(f"A workbook cannot hold more than {_MAX_COLUMNS:,} columns: export to CSV.")
        page = workbook.create_sheet(sheet.title)
        page.freeze_panes = "B2" if len(sheet.header) > 1 else "A2"
        page.page_setup.orientation, page.page_setup.paperSize = "landscape", page.PAPERSIZE_A4
        page.print_title_rows, page.print_title_cols = "1:1", "A:A"
        for row, entries in enumerate([list(map(Entry, sheet.header)), *sheet.rows], 1):
            for column, entry in enumerate(entries, 1):
                cell = page.cell(row, column)
                if isinstance(entry.value, str):
                    cell.value = _CONTROL.sub(" ", entry.value)[:_MAX_CELL_LENGTH]
                    cell.data_type, cell.quotePrefix = "s", True
                    if len(entry.value) > _WIDEST // 2:
                        cell.alignment = wrapped
                else:
                    cell.value = entry.value
                if row == 1:
                    cell.font = bold
                elif entry.right is not None:
                    cell.fill, cell.number_format = fills[entry.right], _SIGNED[entry.right]
        for cells in page.iter_cols():
            widest = max(len(str(cell.value or "").encode("gb18030")) for cell in cells)
            page.column_dimensions[get_column_letter(cells[0].column or 1)].width = min(_WIDEST, widest + 4)
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()
