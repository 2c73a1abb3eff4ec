"""A class report as a workbook, a CSV table or one self-contained page. What students typed stays text."""

import csv
import io
import re
from collections.abc import Callable
from pathlib import Path

from tutor.classroom import class_sheets
from tutor.classroom.class_charts import Ink, tone_chart, vot_chart
from tutor.classroom.class_report import Summary, summarise
from tutor.classroom.gradebook import Gradebook
from tutor.classroom.sheets import Entry, Sheet
from tutor.errors import TutorError
from tutor.resources import ASSETS
from tutor.saving import replacing

_MAX_COLUMNS = 16_384  # Excel's own limits.
_MAX_CELL_LENGTH = 32_767
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_FILLS = {True: "E0F4EA", False: "FCE9E8"}


def check_report_name(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise TutorError(f"{path.name}: a report's name must end in .xlsx, .csv or .html.")


def export(book: Gradebook, path: Path) -> None:
    """The suffix chooses the format."""
    check_report_name(path)
    data = _WRITERS[path.suffix.lower()](book, [summarise(book, student) for student in book.students])
    with replacing(path) as file:
        file.write(data)


def _sheets(book: Gradebook, summaries: list[Summary]) -> list[Sheet]:
    return [
        class_sheets.results(book),
        class_sheets.by_item(book),
        class_sheets.by_contrast(book, summaries),
        class_sheets.by_sound(book, summaries),
    ]


def _csv(book: Gradebook, summaries: list[Summary]) -> bytes:
    """One row for each student, with the sheets side by side."""
    sheets = _sheets(book, summaries)
    skipped = (0, 2, 2, 1)  # The columns that repeat those of the first sheet.
    rows: list[list[str | int | None]] = [
        [title for sheet, skip in zip(sheets, skipped, strict=True) for title in sheet.header[skip:]]
    ]
    for i in range(len(book.students)):
        rows.append(
            [e.value for sheet, skip in zip(sheets, skipped, strict=True) for e in sheet.rows[i][skip:]]
        )
    text = io.StringIO()
    # CSV has no types, so a spreadsheet would run a name that starts like a formula. Quotes keep it in one
    # cell where the separator is a semicolon, and the byte-order mark tells Excel that this is UTF-8.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [re.sub("(^|;)(?=\\s*[=+@-])", "\\1'", value) if isinstance(value, str) else value for value in row]
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig", "replace")


def _xlsx(book: Gradebook, summaries: list[Summary]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font, PatternFill
    from openpyxl.utils import get_column_letter

    workbook = Workbook()
    del workbook["Sheet"]
    bold, fills = Font(bold=True), {right: PatternFill("solid", fgColor=rgb) for right, rgb in _FILLS.items()}
    for sheet in (*_sheets(book, summaries), class_sheets.errors(book), class_sheets.notices(book)):
        if len(sheet.header) > _MAX_COLUMNS:
            raise TutorError(f"A workbook cannot hold more than {_MAX_COLUMNS:,} columns: export to CSV.")
        page = workbook.create_sheet(sheet.title)
        page.freeze_panes = "B2" if len(sheet.header) > 1 else "A2"
        for row, entries in enumerate([list(map(Entry, sheet.header)), *sheet.rows], 1):
            for column, entry in enumerate(entries, 1):
                cell = page.cell(row, column)
                if isinstance(entry.value, str):
                    cell.value = _CONTROL.sub(" ", entry.value)[:_MAX_CELL_LENGTH]
                    cell.data_type, cell.quotePrefix = "s", True
                else:
                    cell.value = entry.value
                if row == 1:
                    cell.font = bold
                elif entry.right is not None:
                    cell.fill = fills[entry.right]
        for cells in page.iter_cols():
            widest = max(len(str(cell.value or "").encode("gb18030")) for cell in cells)
            page.column_dimensions[get_column_letter(cells[0].column or 1)].width = min(100, widest + 3)
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def _html(book: Gradebook, summaries: list[Summary]) -> bytes:
    import jinja2

    template = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(
        (ASSETS / "class_report.html").read_text(encoding="utf-8")
    )
    results, items, contrasts, sounds = _sheets(book, summaries)
    page = template.render(
        book=book,
        passed=sum(map(book.passed, book.students)),
        sheets={"results": results, "items": items, "contrasts": contrasts, "sounds": sounds},
        errors=class_sheets.errors(book),
        charts=[(vot_chart(summary, Ink()), tone_chart(summary, Ink())) for summary in summaries],
    )
    return page.encode("utf-8", "replace")


_WRITERS: dict[str, Callable[[Gradebook, list[Summary]], bytes]] = {
    ".xlsx": _xlsx,
    ".csv": _csv,
    ".html": _html,
}
