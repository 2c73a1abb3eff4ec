"""From a heap of files to one hand-in for each student of one assignment."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from tutor.classroom import archive
from tutor.classroom.assignments import Assignment, HandIn, check_items, read_assignment, read_hand_in
from tutor.errors import TutorError

MAX_FILES = 5000
"""More than this in a folder means that the wrong folder was chosen."""


@dataclass(frozen=True)
class Notice:
    """Something that the teacher should know about a file."""

    text: str
    left_out: bool = False
    """Whether someone's work may have gone ungraded because of it."""


@dataclass(frozen=True)
class Collected:
    label: str
    """The student's name, made unlike any other in the class."""
    path: Path
    hand_in: HandIn


def collect(paths: Sequence[Path]) -> tuple[Assignment, list[Collected], list[Notice]]:
    """Paths are files or folders. An assignment's own file among them says what to grade, and how;
    otherwise it is the one that most hand-ins are for."""
    notices: list[Notice] = []
    hand_ins: dict[Path, HandIn] = {}
    set_by_teacher: dict[Path, Assignment] = {}
    files = _files(paths)
    for path in files:
        kind = archive.kind_of(path)
        try:
            if kind == "assignment":
                set_by_teacher[path] = read_assignment(path)
            elif kind == "hand-in" or path in paths or (not kind and path.suffix.lower() == ".zip"):
                hand_ins[path] = read_hand_in(path)
        except TutorError as error:
            notices.append(Notice(str(error), left_out=True))
    if not hand_ins:
        raise TutorError(notices[0].text if notices else "There are no hand-ins here: they end in .handin.")
    assignment = _choose(hand_ins, set_by_teacher, named=[path for path in set_by_teacher if path in paths])
    latest: dict[tuple[str, str], Path] = {}
    for path, hand_in in sorted(hand_ins.items(), key=lambda pair: pair[1].at, reverse=True):
        theirs, who = hand_in.assignment, f"{path.name} ({hand_in.name})"
        if _identity(theirs) != _identity(assignment):
            what = "a changed copy of the assignment" if theirs.id == assignment.id else "another assignment"
            notices.append(
                Notice(f"{who} is for {what}, “{theirs.title}”, and is not graded.", left_out=True)
            )
        elif (first := latest.setdefault((hand_in.student, hand_in.name.casefold()), path)) != path:
            notices.append(Notice(f"{who} is a second hand-in. The latest, {first.name}, is graded."))
    if not latest:
        raise TutorError(f"None of these hand-ins is for “{assignment.title}”.")
    check_items(assignment, next(iter(latest.values())))
    return assignment, _label([(path, hand_ins[path]) for path in latest.values()], notices), notices


def _files(paths: Sequence[Path]) -> list[Path]:
    """Learning platforms put each student's file in a folder of its own."""
    found: list[Path] = []
    for path in paths:
        if not path.is_dir():
            found.append(path)
        for folder, inner, names in os.walk(path):
            inner[:] = sorted(name for name in inner if not name.startswith((".", "__MACOSX")))
            found += [
                file for name in sorted(names) if name[0] != "." and (file := Path(folder, name)).is_file()
            ]
            if len(found) > MAX_FILES:
                raise TutorError(
                    f"{path} holds more than {MAX_FILES:,} files. Choose the folder of hand-ins."
                )
    return list({os.path.realpath(path): path for path in reversed(found)}.values())[::-1]


def _identity(assignment: Assignment) -> tuple[str, tuple[str, ...]]:
    return assignment.id, tuple(item.say for item in assignment.items)


def _choose(
    hand_ins: dict[Path, HandIn], set_by_teacher: dict[Path, Assignment], named: list[Path]
) -> Assignment:
    if named:
        return set_by_teacher[named[0]]
    copies = [hand_in.assignment for hand_in in hand_ins.values()]
    votes = Counter(map(_identity, copies))
    originals = [each for each in set_by_teacher.values() if _identity(each) in votes]
    terms = Counter(copies)
    return max(originals or copies, key=lambda each: (votes[_identity(each)], terms[each]))


def _label(hand_ins: list[tuple[Path, HandIn]], notices: list[Notice]) -> list[Collected]:
    named = [(" ".join(hand_in.name.split()), path, hand_in) for path, hand_in in hand_ins]
    named.sort(key=lambda entry: (entry[0].casefold(), entry[2].student))
    counts = Counter(name.casefold() for name, _, _ in named)
    taken = set(counts)
    collected = []
    for name, path, hand_in in named:
        label = name
        if counts[name.casefold()] > 1:
            label = next(text for n in count(1) if (text := f"{name} ({n})").casefold() not in taken)
            taken.add(label.casefold())
            notices.append(
                Notice(f"More than one student is called {name}. {label} is {path.parent.name}/{path.name}.")
            )
        collected.append(Collected(label, path, hand_in))
    return collected
