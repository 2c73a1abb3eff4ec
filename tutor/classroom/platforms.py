"""Grades and replies in the forms that Moodle and Canvas take back. docs/class-files.md has the sources."""

import csv
import html
import io
import re
from collections import Counter
from pathlib import Path

from tutor.classroom.gradebook import Gradebook, Student
from tutor.classroom.senders import Sender
from tutor.classroom.spreadsheets import as_text, csv_bytes
from tutor.errors import TutorError
from tutor.lists.tables import MAX_BYTES
from tutor.saving import replacing

_MOODLE_COLUMNS = ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"]
_MOODLE_COMMENTS = "Feedback comments"
_MAXIMUM = re.compile("[1-9]\\d*(?:([.,])\\d+)?")


def platform_of(book: Gradebook) -> str:
    """The one that most of the work came through; "" if none did."""
    counts = Counter(each.sender.platform for each in book.students if each.sender)
    return next((platform for platform, _ in counts.most_common(1)), "")


def reply_path(sender: Sender | None, name: str) -> str:
    """Where a reply must lie in a zip, for the platform to give it to that student."""
    if not sender:
        return name
    return f"{sender.prefix}{'/' if sender.platform == 'Moodle' else '_'}{name}"


def write_grades(book: Gradebook, path: Path, worksheet: Path | None = None) -> list[str]:
    """A CSV for the platform that the work came through, or else plain names and grades. With Moodle's own
    `worksheet`, it is that one filled in. Returns what the teacher should know."""
    platform = platform_of(book)
    by_id = {
        each.sender.id: each for each in book.students if each.sender and each.sender.platform == platform
    }
    if worksheet and platform != "Moodle":
        raise TutorError("A worksheet can be filled in only for work from Moodle's own zip.")
    if worksheet:
        rows = _read_worksheet(worksheet)
        by_id = _fill_in(rows, book, by_id, worksheet.name)
    elif platform == "Moodle":
        rows = [
            [*_MOODLE_COLUMNS, _MOODLE_COMMENTS],
            *([f"Participant {key}", as_text(each.label), "", "100", "-", ""] for key, each in by_id.items()),
        ]
        _fill_in(rows, book, by_id, "")
    else:
        rows = [["Student", "ID", "Section", as_text(book.assignment.title)]]
        rows += [[as_text(each.label), key, "", f"{book.percent(each)}%"] for key, each in by_id.items()]
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    plain = [(each.label, book.percent(each), book.comment(each)) for each in book.students]
    with replacing(path) as file:
        file.write(
            text.getvalue().encode() if platform else csv_bytes([["Student", "Grade", "Comment"], *plain])
        )
    apart = ", ".join(
        f"{each.label} {book.percent(each)}%" for each in book.students if each not in by_id.values()
    )
    return [f"{platform} cannot be given these, so enter them yourself: {apart}."] * bool(platform and apart)


def _read_worksheet(path: Path) -> list[list[str]]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [row for row in csv.reader(io.StringIO(file.read(MAX_BYTES))) if row]
    except OSError as error:
        raise TutorError(f"{path} cannot be opened: {error.strerror}.") from error
    except (UnicodeError, csv.Error) as error:
        raise _no_worksheet(path.name) from error


def _fill_in(
    rows: list[list[str]], book: Gradebook, by_id: dict[str, Student], name: str
) -> dict[str, Student]:
    """Its headings are in the teacher's language, so the columns are known by what they hold: the identifier
    is the first, and the grade comes before the maximum, which is the same in every row."""
    header, *body = rows or [[]]
    maxima = [
        (column, found)
        for column in range(2, len(header))
        if all(len(row) == len(header) for row in body)
        and len({row[column] for row in body}) == 1
        and (found := _MAXIMUM.fullmatch(body[0][column]))
    ]
    if not maxima:
        raise _no_worksheet(name)
    (column, maximum), filled = maxima[-1], {}
    for row in body:
        if student := by_id.get(key := re.sub("\\D", "", row[0])):
            points = round(float(maximum[0].replace(",", ".")) * book.percent(student) / 100, 2)
            row[column - 1], filled[key] = f"{points:g}".replace(".", maximum[1] or "."), student
            if _MOODLE_COMMENTS in header and book.comment(student):
                row[header.index(_MOODLE_COMMENTS)] = f"<p>{html.escape(book.comment(student))}</p>"
    if not filled:
        raise TutorError(f"{name} is the worksheet of another assignment: it has none of these students.")
    return filled


def _no_worksheet(name: str) -> TutorError:
    return TutorError(
        f"{name} is not a grading worksheet as Moodle gives it, for an assignment marked in points."
    )
