"""The teacher's commands: `drill`, `assign` and `grade`."""

import argparse
import json
import sys
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tutor.errors import TutorError

if TYPE_CHECKING:
    from tutor.classroom.gradebook import Gradebook
    from tutor.lists.items import Drill, Item
    from tutor.lists.reader import ReadList

_LIST = "plain text, a spreadsheet, a table in a docx, or an Anki or Pleco export"
_LESSON = "one lesson of the list, by its name or part of it"
_LESSONS_NAMED = 12


def add_commands(commands: Any) -> None:
    drill = commands.add_parser("drill", help="print the items that a list reads as")
    source = drill.add_mutually_exclusive_group(required=True)
    source.add_argument("list", nargs="?", type=Path, metavar="LIST", help=_LIST)
    source.add_argument("--course", action="store_true", help="the built-in course, each item with its unit")
    drill.add_argument("--lesson", metavar="NAME", help=f"{_LESSON}; with --course, one unit")
    drill.add_argument("--json", action="store_true", help="one JSON line for each item or bad row")
    drill.set_defaults(run=_drill)

    assign = commands.add_parser(
        "assign", help="make an assignment file from a list, or a unit of the course"
    )
    source = assign.add_mutually_exclusive_group(required=True)
    source.add_argument("list", nargs="?", type=Path, metavar="LIST", help=_LIST)
    source.add_argument("--unit", help="a unit's number, or its name as `drill --course` prints it")
    assign.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="NAME.assignment")
    assign.add_argument("--lesson", metavar="NAME", help=_LESSON)
    assign.add_argument("--role", default="", metavar="SPEAKER", help="in a dialogue, the student's part")
    assign.add_argument("--title", help="default: the list's own title, or its file name")
    assign.add_argument("--instructions", metavar="TEXT")
    assign.add_argument("--due", metavar="YYYY-MM-DD")
    assign.add_argument(
        "--attempts", type=int, metavar="N", help="takes that count for each item (default: any)"
    )
    assign.add_argument("--pass-mark", type=int, metavar="PERCENT", help="of the items (default: 80)")
    assign.add_argument("--new", action="store_true", help="set the same list again, with fresh attempts")
    assign.add_argument(
        "--sheet", type=Path, metavar="PAGE.html", help="also write a page for phone students"
    )
    assign.add_argument("--class", dest="school_class", metavar="NAME", help="add it to this kept class")
    assign.set_defaults(run=_assign)

    grade = commands.add_parser("grade", help="make a class report from hand-ins and voice memos")
    grade.add_argument(
        "paths", nargs="+", type=Path, metavar="HAND_IN", help="files, folders, or a learning platform's zip"
    )
    grade.add_argument(
        "-o", "--output", type=Path, required=True, metavar="REPORT", help=".xlsx, .csv or .html"
    )
    grade.add_argument(
        "--replies",
        type=Path,
        metavar="FOLDER",
        help="also write each student's reply; NAME.zip for a platform",
    )
    grade.add_argument("--grades", type=Path, metavar="FILE.csv", help="also write grades for the platform")
    grade.add_argument(
        "--worksheet", type=Path, metavar="FILE.csv", help="Moodle's own, to fill in as --grades"
    )
    grade.add_argument("--roster", type=Path, metavar="FILE", help="a spreadsheet of the students' names")
    grade.add_argument("--class", dest="school_class", metavar="NAME", help="keep the work in this class")
    grade.add_argument("--term", type=Path, metavar="REPORT", help="also write the class's whole gradebook")
    grade.set_defaults(run=_grade)


def _drill(options: argparse.Namespace) -> int:
    def line(item: "Item", **more: str) -> str:
        pinyin = item.pinyin if item.hanzi else item.prompt.pinyin
        fields = {"pinyin": pinyin, "hanzi": item.hanzi, "meaning": item.meaning, **more}
        if not options.json:
            return "\t".join(fields.values()).replace("\n", " ")
        extras = {"speaker": item.speaker, "lesson": item.lesson, "guessed": item.guessed}
        return json.dumps(fields | {key: value for key, value in extras.items() if value}, ensure_ascii=False)

    if options.course:
        from tutor.study.course.units import find_unit, units

        for unit in [find_unit(options.lesson)] if options.lesson else units().values():
            print(*(line(item, unit=unit.key) for item in unit.items), sep="\n")
        return 0
    found = _read(options.list, options.lesson)
    # A bad row's line goes just before that of the item that follows it.
    lines = [
        (
            problem.position,
            json.dumps({"status": "error", "row": problem.row, "reason": str(problem)}, ensure_ascii=False),
        )
        for problem in found.problems
        if options.json
    ]
    lines += [(position, line(item)) for position, item in enumerate(found.drill.items)]
    for _, text in sorted(lines, key=lambda pair: pair[0]):
        print(text)
    return 1 if found.problems else 0


def _assign(options: argparse.Namespace) -> int:
    from tutor.classroom import assignments
    from tutor.classroom.draft import DraftRow, save_draft

    try:
        due = date.fromisoformat(options.due) if options.due else None
    except ValueError:
        raise TutorError(f"--due {options.due} is not a date written as YYYY-MM-DD.") from None
    if options.attempts is not None and not 1 <= options.attempts <= assignments.MAX_ATTEMPTS:
        raise TutorError(
            f"--attempts must be from 1 to {assignments.MAX_ATTEMPTS}; leave it out for no limit."
        )
    if not 0 <= (options.pass_mark or 0) <= 100:
        raise TutorError("--pass-mark must be from 0 to 100.")
    drill, goal = _source(options)
    for output in (options.output, options.sheet):
        if options.list and output and output.exists() and output.samefile(options.list):
            raise TutorError(f"{output} is the list itself. Choose another name.")
    terms = {
        "title": options.title or drill.title,
        "instructions": goal if options.instructions is None else options.instructions,
        "due": due,
        "attempts": options.attempts,
        "pass_mark": assignments.DEFAULT_PASS_MARK if options.pass_mark is None else options.pass_mark,
        "role": options.role,
    }
    rows = [DraftRow(item) for item in drill.items]
    assignment = save_draft(options.output, rows, terms, afresh=options.new)
    if options.sheet:
        from tutor.classroom.pages import write_sheet

        write_sheet(assignment, options.sheet)
    if options.school_class:
        from tutor.classroom.classes import class_named
        from tutor.classroom.marks import Marks

        class_named(options.school_class, Marks()).assign(assignment)
    print(f"{options.output}: “{assignment.title}”, {len(assignment.items)} items. Send it to your students.")
    return 0


def _source(options: argparse.Namespace) -> "tuple[Drill, str]":
    """What to assign, and any instructions that come with it."""
    if not options.list:
        from tutor.study.course.units import find_unit

        return (unit := find_unit(options.unit)).drill, unit.goal
    found = _read(options.list, options.lesson)
    if found.problems:
        raise TutorError("No assignment was made: correct the rows above, or take them out.")
    return found.drill, ""


def _grade(options: argparse.Namespace) -> int:
    from tqdm import tqdm

    from tutor.classroom.class_export import check_report_name, export_term
    from tutor.classroom.classes import PassingClass, class_named
    from tutor.classroom.gradebook import Gradebook
    from tutor.classroom.grading import add_files
    from tutor.classroom.marks import Marks

    for report in filter(None, (options.output, options.term)):
        check_report_name(report)
    if options.worksheet and not options.grades:
        raise TutorError("--worksheet needs --grades, which names the filled-in copy.")
    marks = Marks()
    school_class = class_named(options.school_class, marks) if options.school_class else PassingClass(marks)
    if options.roster:
        school_class.enrol(options.roster)
    with tqdm(
        total=100, desc="Grading", bar_format="{l_bar}{bar}| {remaining}", disable=None, leave=False
    ) as bar:
        added = add_files(options.paths, school_class, lambda fraction: bar.update(100 * fraction - bar.n))
    books = [Gradebook(school_class, each.id) for each in added.assignments]
    notices = dict.fromkeys([*added.notices, *(notice for book in books for notice in book.notices)])
    for notice in notices:
        print(notice.text, file=sys.stderr)
    for number, book in enumerate(books, 1):
        _report(book, options, number)
    if options.term:
        export_term(school_class, options.term)
    return 1 if any(notice.left_out for notice in notices) else 0


def _report(book: "Gradebook", options: argparse.Namespace, number: int) -> None:
    """The first assignment gets the names that were asked for, and any other its title added to them."""
    from tutor.classroom.assignments import file_stem
    from tutor.classroom.class_export import export
    from tutor.classroom.platforms import write_grades
    from tutor.classroom.replies import write_replies

    def named(path: Path) -> Path:
        if number == 1:
            return path
        return (whole := path.resolve()).with_stem(
            f"{whole.stem} - {file_stem(book.assignment.title)} ({number})"
        )

    export(book, report := named(options.output))
    passed = sum(map(book.passed, book.students))
    print(f"{report}: {passed} of {len(book.students)} students passed “{book.assignment.title}”.")
    if book.missing:
        print(f"Not handed in: {', '.join(book.missing)}.")
    remarks = write_replies(book, named(options.replies)) if options.replies else []
    if options.grades:
        remarks += write_grades(book, named(options.grades), options.worksheet if number == 1 else None)
    for remark in remarks:
        print(remark, file=sys.stderr)


def _read(path: Path, lesson: str | None) -> "ReadList":
    """With its notes and bad rows told on standard error."""
    from tutor.classroom.archive import kind_of
    from tutor.lists.reader import read_list

    try:
        found = read_list(path)
    except TutorError:
        if path.is_file() and (kind := kind_of(path)):
            raise TutorError(
                f"{path.name} is no list, but the tutor's own {kind}. Open it in the app."
            ) from None
        raise
    if lesson:
        found = _one_lesson(found, lesson)
    for remark in sorted((*found.notes, *found.problems), key=lambda remark: (remark.sheet, remark.row)):
        print(remark, file=sys.stderr)
    return found


def _one_lesson(found: "ReadList", query: str) -> "ReadList":
    from tutor.classroom.draft import only_lessons

    fitting = found.drill.find_lessons(query)
    if len(fitting) == 1:
        return only_lessons(found, fitting)
    names = fitting or found.drill.lessons
    listed = "; ".join(names[:_LESSONS_NAMED]) + "; …" * (len(names) > _LESSONS_NAMED)
    if not names:
        raise TutorError("This list is not divided into lessons.")
    raise TutorError(
        f"{'Several lessons fit' if fitting else 'No lesson fits'} “{query}”. Choose from: {listed}"
    )
