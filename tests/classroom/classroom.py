"""A made-up class. Its verdicts are made to order; `grade` never sees them, and listens for itself."""

import zipfile
from datetime import date

import numpy as np
from msgspec import structs

from tests.study.made_takes import SOUND, verdict
from tutor.classroom.assignments import Assignment, write_assignment
from tutor.classroom.classes import PassingClass
from tutor.classroom.gradebook import Gradebook
from tutor.classroom.grading import add_files
from tutor.classroom.homework import receive
from tutor.classroom.marks import Marks
from tutor.classroom.records import Graded
from tutor.lists.items import Item
from tutor.study.history import History
from tutor.study.records import Learner

ITEMS = (Item("pa4", "怕", "to fear"), Item("ba4", "爸", "dad"), Item("tu4 zi5", "兔子", "rabbit"))


def assign(path, **terms):
    assignment = Assignment(
        **{"title": "Week 3", "items": ITEMS, "due": date(2100, 1, 1), "pass_mark": 60} | terms
    )
    write_assignment(path, assignment)
    return path


def hand_in(assignment_path, path, name, *, who="a", sounds=None):
    """`sounds` has (item, samples) for each take; by default a hum for each item. All claim to be right."""
    history, learner = History(), Learner(who * 32)
    homework = receive(history, learner.id, assignment_path)
    items = homework.assignment.items
    usual = [(i, np.roll(SOUND, ord(who) * 10 + i)) for i in range(len(items))]
    for item, samples in usual if sounds is None else sounds:
        history.save(learner.id, samples, 16000, verdict(items[item].say), assignment=homework.id, item=item)
    path.parent.mkdir(parents=True, exist_ok=True)
    homework.hand_in(path, learner, name, homework.standing())
    return path


def kept(paths, heard=None, school_class=None):
    """Graded into a class. `heard` has verdicts to put in place of the tutor's, for each take by learner."""
    school_class = school_class or PassingClass(Marks())
    added = add_files(paths, school_class)
    for each in school_class.record.submissions if heard else ():
        graded = school_class.results(each.digest)
        pairs = zip(graded.takes, heard[each.learner[0]], strict=False)
        takes = tuple(structs.replace(take, assessment=said) for take, said in pairs)
        school_class.keep_results(each.digest, Graded(graded.hand_in, takes))
    return Gradebook(school_class, added.assignments[0].id)


def gradebook(folder, names=("Ana", "Ben"), school_class=None):
    """Both say p as b and get one tone wrong. The second leaves out the last item."""
    if not (folder / "class").exists():
        task = assign(folder / "week.assignment", title=names[0])
        for who, name in zip("ab", names, strict=True):
            hand_in(task, folder / "class" / f"{who}.handin", name, who=who)
    heard = {
        "a": [verdict("pa4", initial="b"), verdict("ba4"), verdict("tu4 zi5", tone=3)],
        "b": [verdict("pa4", initial="b"), verdict("ba4", tone=2)],
    }
    book = kept([folder / "class"], heard, school_class)
    book.students.sort(key=lambda student: student.hand_in.learner)
    return book


def zipped(path, files):
    """`files` has a path or bytes for each name in the zip."""
    with zipfile.ZipFile(path, "w") as entries:
        for name, file in files.items():
            entries.writestr(name, file if isinstance(file, bytes) else file.read_bytes())
    return path


def about_files(book):
    """Its notices, but for those on the hums, which the tutor cannot judge."""
    return [notice for notice in book.notices if "could not judge" not in notice.text]


def shown(sheet):
    return [sheet.header, *([str(entry) for entry in row] for row in sheet.rows)]
