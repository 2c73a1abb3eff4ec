"""What goes back to each student: a file for the app, or a page for a phone. Each holds nothing of the others."""

import io
import zipfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from tutor.classroom import archive
from tutor.classroom.assignments import file_stem
from tutor.classroom.class_charts import Ink, tone_chart, vot_chart
from tutor.classroom.class_report import Summary, summarise
from tutor.classroom.gradebook import Cell, Gradebook, Student
from tutor.classroom.pages import render
from tutor.classroom.platforms import platform_of, reply_path
from tutor.errors import TutorError
from tutor.saving import replacing

PHONE_INK = Ink(width=320)


def write_replies(book: Gradebook, target: Path) -> list[str]:
    """Into a folder, or into a zip laid out for the students' platform. Returns what the teacher should know."""
    if target.suffix.lower() == ".zip":
        with replacing(target) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as entries:
            for student, name, data in _replies(book):
                entries.writestr(reply_path(student.sender, name), data)
        platform = platform_of(book)
        apart = ", ".join(each.label for each in book.students if not each.sender)
        return [f"Not handed in through {platform}, so send these yourself: {apart}."] * bool(
            platform and apart
        )
    try:
        target.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TutorError(f"{target} cannot be made: {error.strerror}.") from error
    for _, name, data in _replies(book):
        with replacing(target / name) as file:
            file.write(data)
    return []


def reply_page(book: Gradebook, student: Student) -> bytes:
    summary, cells, reply = summarise(book, student), book.cells(student), book.reply(student)
    return render(
        "reply",
        name=student.label,
        reply=reply,
        rows=list(zip(book.assignment.items, reply.items, cells, map(_plots, cells), strict=True)),
        vot=vot_chart(summary, PHONE_INK),
        tones=tone_chart(summary, PHONE_INK),
    )


def _replies(book: Gradebook) -> Iterator[tuple[Student, str, bytes]]:
    taken: set[str] = set()
    for student in book.students:
        stem = file_stem(book.assignment.title, student.label)
        stems = (f"{stem} {number}" if number > 1 else stem for number in count(1))
        stem = next(each for each in stems if each.casefold() not in taken)
        taken.add(stem.casefold())
        if student.hand_in:
            archive.pack(buffer := io.BytesIO(), Path(stem), "reply", book.reply(student))
            yield student, stem + archive.SUFFIXES["reply"], buffer.getvalue()
        if student.memos:
            yield student, f"{stem}.html", reply_page(book, student)


def _plots(cell: Cell) -> list[str]:
    """Those that explain what was wrong with an item."""
    if not cell.best or cell.right is not False or cell.overruled:
        return []
    (summary := Summary()).add(cell.best.assessment)
    wrong_tone = not all(each.tone.ok for each in summary.syllables)
    wrong_puff = not all(each.ok for each in summary.timed)
    return [vot_chart(summary, PHONE_INK)] * wrong_puff + [
        tone_chart(summary, PHONE_INK, all_four=False)
    ] * wrong_tone
