"""The teacher's commands: `drill`, `assign` and `grade`."""

import argparse
import json
import sys
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tutor.errors import TutorError

if TYPE_CHECKING:
    from tutor.lists.reader import ReadList

_LIST = "plain text, CSV, TSV, xlsx, or an Anki or Pleco export"


def add_commands(commands: Any) -> None:
    drill = commands.add_parser("drill", help="print the items that a list reads as")
    drill.add_argument("list", type=Path, metavar="LIST", help=_LIST)
    drill.add_argument("--json", action="store_true", help="one JSON line for each item or bad row")
    drill.set_defaults(run=_drill)

    assign = commands.add_parser("assign", help="make an assignment file from a list")
    assign.add_argument("list", type=Path, metavar="LIST", help=_LIST)
    assign.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="NAME.assignment")
    assign.add_argument("--title", help="default: the list's own title, or its file name")
    assign.add_argument("--instructions", default="", metavar="TEXT")
    assign.add_argument("--due", metavar="YYYY-MM-DD")
    assign.add_argument(
        "--attempts", type=int, metavar="N", help="takes that count for each item (default: any)"
    )
    assign.add_argument("--pass-mark", type=int, metavar="PERCENT", help="of the items (default: 80)")
    assign.set_defaults(run=_assign)

    grade = commands.add_parser("grade", help="make a class report from hand-ins")
    grade.add_argument("paths", nargs="+", type=Path, metavar="HAND_IN", help="files or folders")
    grade.add_argument(
        "-o", "--output", type=Path, required=True, metavar="REPORT", help=".xlsx, .csv or .html"
    )
    grade.add_argument("--replies", type=Path, metavar="FOLDER", help="also write a reply for each student")
    grade.set_defaults(run=_grade)


def _drill(options: argparse.Namespace) -> int:
    found = _read(options.list)
    # A bad row's line goes just before that of the item that follows it.
    lines = [
        (
            problem.position,
            json.dumps({"status": "error", "row": problem.row, "reason": str(problem)}, ensure_ascii=False),
        )
        for problem in found.problems
        if options.json
    ]
    for position, item in enumerate(found.drill.items):
        pinyin = item.pinyin if item.hanzi else item.prompt.pinyin
        fields = {"pinyin": pinyin, "hanzi": item.hanzi, "meaning": item.meaning}
        plain = "\t".join(fields.values()).replace("\n", " ")
        lines.append((position, json.dumps(fields, ensure_ascii=False) if options.json else plain))
    for _, line in sorted(lines, key=lambda pair: pair[0]):
        print(line)
    return 1 if found.problems else 0


def _assign(options: argparse.Namespace) -> int:
    from tutor.classroom import assignments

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
    found = _read(options.list)
    if found.problems:
        raise TutorError("No assignment was made: correct the rows above, or take them out.")
    if options.output.exists() and options.output.samefile(options.list):
        raise TutorError(f"{options.output} is the list itself. Give the assignment another name.")
    assignment = assignments.Assignment(
        title=options.title or found.drill.title,
        items=found.drill.items,
        instructions=options.instructions,
        due=due,
        attempts=options.attempts,
        pass_mark=assignments.DEFAULT_PASS_MARK if options.pass_mark is None else options.pass_mark,
    )
    assignments.write_assignment(options.output, assignment)
    print(f"{options.output}: “{assignment.title}”, {len(assignment.items)} items. Send it to your students.")
    return 0


def _grade(options: argparse.Namespace) -> int:
    from tqdm import tqdm

    from tutor.classroom.class_export import check_report_name, export
    from tutor.classroom.grading import grade

    check_report_name(options.output)
    with tqdm(
        total=100, desc="Grading", bar_format="{l_bar}{bar}| {remaining}", disable=None, leave=False
    ) as bar:
        book = grade(options.paths, lambda fraction: bar.update(100 * fraction - bar.n))
    for notice in book.notices:
        print(notice.text, file=sys.stderr)
    export(book, options.output)
    if options.replies:
        options.replies.mkdir(parents=True, exist_ok=True)
        book.write_replies(options.replies)
    passed = sum(map(book.passed, book.students))
    print(f"{options.output}: {passed} of {len(book.students)} students passed “{book.assignment.title}”.")
    return 1 if any(notice.left_out for notice in book.notices) else 0


def _read(path: Path) -> "ReadList":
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
    for remark in sorted((*found.notes, *found.problems), key=lambda remark: (remark.sheet, remark.row)):
        print(remark, file=sys.stderr)
    return found
