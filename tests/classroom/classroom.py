"""A made-up class. Its verdicts are made to order; `grade` never sees them, and listens for itself."""

from datetime import date

import numpy as np

from tests.study.made_takes import SOUND, verdict
from tutor.classroom.assignments import Assignment, write_assignment
from tutor.classroom.collecting import collect
from tutor.classroom.gradebook import Attempt, Gradebook, Student
from tutor.classroom.homework import receive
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
    for item, samples in sounds or [(i, np.roll(SOUND, ord(who) * 10 + i)) for i in range(len(items))]:
        history.save(learner.id, samples, 16000, verdict(items[item].say), assignment=homework.id, item=item)
    path.parent.mkdir(exist_ok=True)
    homework.hand_in(path, learner, name, homework.standing())
    return path


def gradebook(folder, names=("Ana", "Ben")):
    """Both say p as b and get one tone wrong. The second leaves out the last item."""
    if not (folder / "class").exists():
        task = assign(folder / "week.assignment", title=names[0])
        for who, name in zip("ab", names, strict=True):
            hand_in(task, folder / "class" / f"{who}.handin", name, who=who)
    assignment, collected, notices = collect([folder / "class"])
    heard = {
        "a": [verdict("pa4", initial="b"), verdict("ba4"), verdict("tu4 zi5", tone=3)],
        "b": [verdict("pa4", initial="b"), verdict("ba4", tone=2)],
    }
    students = [
        Student(
            each.label,
            each.path,
            each.hand_in,
            {i: (Attempt(i, f"take {i}", said),) for i, said in enumerate(heard[each.hand_in.student[0]])},
        )
        for each in sorted(collected, key=lambda each: each.hand_in.student)
    ]
    return Gradebook(assignment, students, notices)
