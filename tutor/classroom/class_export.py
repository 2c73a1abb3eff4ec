"""One assignment's report, or a term's gradebook, as a workbook, a CSV table or one self-contained page."""

from collections.abc import Iterator
from pathlib import Path

from tutor.classroom import class_sheets
from tutor.classroom.class_charts import Ink, tone_chart, vot_chart
from tutor.classroom.class_report import summarise
from tutor.classroom.classes import SchoolClass
from tutor.classroom.gradebook import Gradebook
from tutor.classroom.pages import render
from tutor.classroom.sheets import Sheet
from tutor.classroom.spreadsheets import Value, csv_bytes, xlsx_bytes
from tutor.classroom.term import term_of
from tutor.errors import TutorError
from tutor.saving import replacing


def check_report_name(path: Path) -> None:
    if path.suffix.lower() not in (".xlsx", ".csv", ".html"):
        raise TutorError(f"{path.name}: a report's name must end in .xlsx, .csv or .html.")


def export(book: Gradebook, path: Path) -> None:
    """The suffix chooses the format."""
    check_report_name(path)
    data = report_bytes(book, path.suffix.lower())
    with replacing(path) as file:
        file.write(data)


def export_term(school_class: SchoolClass, path: Path) -> None:
    check_report_name(path)
    data = term_bytes(school_class, path.suffix.lower())
    with replacing(path) as file:
        file.write(data)


def report_bytes(book: Gradebook, suffix: str) -> bytes:
    summaries = [summarise(book, student) for student in book.students]
    sheets = {
        "results": class_sheets.results(book),
        "items": class_sheets.by_item(book),
        "contrasts": class_sheets.by_contrast(book, summaries),
        "sounds": class_sheets.by_sound(book, summaries),
        "errors": class_sheets.errors(book),
    }
    if suffix == ".xlsx":
        return xlsx_bytes([*sheets.values(), class_sheets.comments(book), class_sheets.notices(book)])
    if suffix == ".csv":
        return csv_bytes(_side_by_side(book, sheets))
    return render(
        "class_report",
        book=book,
        passed=sum(map(book.passed, book.students)),
        sheets=sheets,
        charts=[(vot_chart(summary, Ink()), tone_chart(summary, Ink())) for summary in summaries],
    )


def term_bytes(school_class: SchoolClass, suffix: str) -> bytes:
    term = term_of(school_class)
    sheets = [term.gradebook(), term.aspiration(), term.tones(), term.vot()]
    if suffix == ".xlsx":
        return xlsx_bytes(sheets)
    if suffix == ".csv":
        return csv_bytes([sheets[0].header, *([entry.value for entry in row] for row in sheets[0].rows)])
    charts = {key: term.charts(key, Ink()) for key in term.students if term.mean(key) is not None}
    return render("term_report", term=term, sheets=sheets, charts=charts)


def _side_by_side(book: Gradebook, sheets: dict[str, Sheet]) -> Iterator[list[Value]]:
    """One row for each student. CSV has no ticks or colours, so each item's verdict follows its score."""
    results, items = sheets["results"], book.assignment.items
    others = [(sheets["contrasts"], 2), (sheets["sounds"], 1)]  # With how many columns repeat the results'.
    header: list[Value] = [
        *results.header,
        *(title for item in items for title in (item.title, f"{item.title} (verdict)")),
        *(title for sheet, skip in others for title in sheet.header[skip:]),
        "Comments on items",
    ]
    yield header
    for i, lead in enumerate(results.rows):
        row = [entry.value for entry in lead]
        if i < len(book.students):
            cells = book.cells(book.students[i])
            row += [
                show(cell).value
                for cell in cells
                for show in (class_sheets.entry_of, class_sheets.verdict_of)
            ]
            row += [entry.value for sheet, skip in others for entry in sheet.rows[i][skip:]]
            commented = zip(items, (cell.mark.comment for cell in cells), strict=True)
            row.append(" | ".join(f"{item.title}: {comment}" for item, comment in commented if comment))
        yield row + [None] * (len(header) - len(row))
