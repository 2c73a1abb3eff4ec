"""A whole class as one zip: reports that open anywhere, and all that the tutor needs to take the class in again."""

import re
import shutil
import zipfile
import zlib
from pathlib import Path

import msgspec

from tutor.classroom import archive
from tutor.classroom.assignments import file_stem
from tutor.classroom.class_export import report_bytes, term_bytes
from tutor.classroom.classes import RECORD, SchoolClass, marked_as, new_class, read_record
from tutor.classroom.gradebook import Gradebook
from tutor.classroom.inbox import MAX_UNPACKED_BYTES
from tutor.classroom.marks import Key, Mark, Marks
from tutor.errors import TutorError
from tutor.saving import replacing

_DATA = "mandarin-tutor-class/"
_MARKS = "marks.json"
_KEPT = re.compile("work/[0-9a-f]{32}\\.handin|results/[0-9a-f]{32}\\.json")


def export_class(school_class: SchoolClass, path: Path) -> None:
    sent = {(each.assignment, marked_as(each)) for each in school_class.record.submissions}
    marks = {}
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as entries:
        entries.writestr("Gradebook.xlsx", term_bytes(school_class, ".xlsx"))
        for number, each in enumerate(school_class.assignments, 1):
            report = report_bytes(Gradebook(school_class, each.id), ".html")
            entries.writestr(f"{number} {file_stem(each.title)}.html", report)
            made = school_class.marks.of(each.id).items()
            marks[each.id] = {str(key): mark for key, mark in made if (each.id, key.learner) in sent}
        entries.writestr(_DATA + RECORD, msgspec.json.encode(school_class.record))
        entries.writestr(_DATA + _MARKS, msgspec.json.encode(marks))
        for kept in sorted(school_class.folder.glob("*/*")):
            if _KEPT.fullmatch(name := kept.relative_to(school_class.folder).as_posix()):
                entries.write(kept, _DATA + name, zipfile.ZIP_STORED if kept.suffix == ".handin" else None)


def is_class(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as entries:
            return _DATA + RECORD in entries.namelist()
    except (OSError, zipfile.BadZipFile, ValueError):
        return False


def import_class(path: Path, marks: Marks) -> SchoolClass:
    """As a class of its own. Marks that this computer already has on the same work stay as they are."""
    school_class = new_class("Imported", marks)
    try:
        with zipfile.ZipFile(path) as entries:
            if sum(entry.file_size for entry in entries.infolist()) > 10 * MAX_UNPACKED_BYTES:
                raise TutorError(
                    f"{path.name} is over the limit of {MAX_UNPACKED_BYTES // 10**8} GB unpacked."
                )

            def read(name: str) -> bytes:
                archive.check_method(entry := entries.getinfo(_DATA + name))
                if entry.file_size > archive.MAX_UNPACKED_BYTES * 1.01:
                    raise zipfile.BadZipFile
                return entries.read(entry)

            theirs = msgspec.json.decode(read(_MARKS), type=dict[str, dict[str, Mark]])
            for name in entries.namelist():
                if _KEPT.fullmatch(name := name.removeprefix(_DATA)):
                    school_class.write(name, read(name))
            school_class.write(RECORD, read(RECORD))
        school_class.record = read_record(school_class.folder / RECORD)
    except (TutorError, OSError, zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError) as error:
        shutil.rmtree(school_class.folder, ignore_errors=True)
        if isinstance(error, TutorError) and not error.__cause__:
            raise
        cause = error.__cause__ if isinstance(error, TutorError) else error
        why = cause.strerror if isinstance(cause, OSError) else "it is damaged"
        raise TutorError(f"The class in {path.name} cannot be taken in: {why}.") from error
    for each in school_class.assignments:
        own = {(key.learner, key.item) for key in marks.of(each.id)}
        keyed = {Key.read(text): mark for text, mark in theirs.get(each.id, {}).items()}
        marks.change(
            each.id, {key: mark for key, mark in keyed.items() if (key.learner, key.item) not in own}
        )
    marks.save()
    return school_class
