import shutil

import pytest
from msgspec import structs

from tests.classroom.classroom import ITEMS, assign, hand_in
from tutor.classroom.assignments import read_assignment, write_assignment
from tutor.classroom.collecting import collect
from tutor.errors import TutorError


@pytest.fixture
def task(tmp_path):
    return assign(tmp_path / "week.assignment", attempts=2)


def test_each_odd_file_is_reported_and_the_rest_of_the_class_is_kept(tmp_path, task):
    folder = tmp_path / "class"
    hand_in(task, folder / "first.handin", "Ben", who="b")
    hand_in(task, folder / "second.handin", "Ben", who="b")
    hand_in(task, folder / "ana.handin", "Ana", who="a")
    hand_in(task, folder / "Submission 17" / "renamed.bin", "ana", who="c")
    hand_in(assign(tmp_path / "old.assignment", title="Week 2"), folder / "old.handin", "Dora", who="d")
    (folder / "cut.handin").write_bytes((folder / "ana.handin").read_bytes()[:900])
    (folder / "notes.txt").write_text("Not a hand-in")
    assignment, collected, notices = collect([folder, folder / "ana.handin"])
    assert assignment == read_assignment(task)
    assert [(each.label, each.path.name) for each in collected] == [
        ("Ana (1)", "ana.handin"),
        ("ana (2)", "renamed.bin"),
        ("Ben", "second.handin"),
    ]
    assert [(notice.text, notice.left_out) for notice in notices] == [
        ("cut.handin is damaged, or was not made by Mandarin Tutor. Ask for it again.", True),
        ("old.handin (Dora) is for another assignment, “Week 2”, and is not graded.", True),
        ("first.handin (Ben) is a second hand-in. The latest, second.handin, is graded.", False),
        ("More than one student is called Ana. Ana (1) is class/ana.handin.", False),
        ("More than one student is called ana. ana (2) is Submission 17/renamed.bin.", False),
    ]


def test_the_teachers_own_file_overrules_edited_copies(tmp_path, task):
    folder, original = tmp_path / "class", read_assignment(task)
    for who, changes in (("a", {"attempts": 9}), ("b", {"items": ITEMS[:1]})):
        write_assignment(tmp_path / who, structs.replace(original, **changes))
        hand_in(tmp_path / who, folder / f"{who}.handin", who, who=who)
    shutil.copy(task, folder)
    assignment, collected, notices = collect([folder])
    assert (assignment, [each.label for each in collected]) == (original, ["a"])
    assert "a changed copy of the assignment" in notices[0].text


def test_a_folder_with_nothing_to_grade_says_so(tmp_path):
    with pytest.raises(TutorError, match="no hand-ins here"):
        collect([tmp_path])
    with pytest.raises(TutorError, match="cannot be opened: No such file"):
        collect([tmp_path / "missing.handin"])
