import shutil
import zipfile
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from tests.classroom.classroom import ITEMS, about_files, assign, hand_in, zipped
from tests.study.made_takes import SOUND
from tutor.classroom import homework
from tutor.classroom.assignments import read_assignment, safe_name, write_assignment
from tutor.classroom.classes import PassingClass
from tutor.classroom.collecting import collect
from tutor.classroom.grading import add_files, grade
from tutor.classroom.marks import Marks
from tutor.classroom.senders import sender_of
from tutor.errors import TutorError
from tutor.study.history import now


@pytest.fixture
def task(tmp_path):
    return assign(tmp_path / "week.assignment", attempts=2)


def test_each_odd_file_is_reported_and_the_rest_of_the_class_is_kept(tmp_path, task):
    folder = tmp_path / "class"
    hand_in(task, folder / "first.handin", "Ben", who="b")
    hand_in(task, folder / "second.handin", "Ben Lee", who="b")
    hand_in(task, folder / "ana.handin", "Ana", who="a")
    hand_in(task, folder / "Submission 17" / "renamed.bin", "ana", who="c")
    hand_in(assign(tmp_path / "old.assignment", title="Week 2"), folder / "old.handin", "Dora", who="d")
    (folder / "cut.handin").write_bytes((folder / "ana.handin").read_bytes()[:900])
    (folder / "notes.txt").write_text("Not a hand-in")
    book = grade([folder, folder / "ana.handin", task])
    assert book.assignment == read_assignment(task)
    assert [(each.label, each.hand_in.came_as) for each in book.students] == [
        ("Ana (1)", "ana.handin"),
        ("ana (2)", "Submission 17/renamed.bin"),
        ("Ben Lee", "second.handin"),
    ]
    assert [(notice.text, notice.left_out) for notice in about_files(book)] == [
        ("More than one student is called ana. The last sent Submission 17/renamed.bin.", False),
        ("cut.handin is damaged, or was not made by Mandarin Tutor. Ask for it again.", True),
        ("notes.txt is neither a hand-in nor a recording.", False),
        ("old.handin (Dora) is for another assignment, “Week 2”, and is not graded.", True),
        ("Ben Lee handed in more than once. The latest, second.handin, is graded.", False),
    ]


def test_a_clock_that_was_once_ahead_does_not_make_a_hand_in_the_latest(tmp_path, task, monkeypatch):
    with monkeypatch.context() as ahead:
        ahead.setattr(homework, "now", lambda: now() + timedelta(days=40_000))
        hand_in(task, tmp_path / "class/old.handin", "Ana", sounds=[(0, SOUND)])
    book = grade([tmp_path / "class"])
    assert not book.late(book.students[0])
    hand_in(task, tmp_path / "class/new.handin", "Ana", sounds=[(1, SOUND)])
    assert grade([tmp_path / "class"]).students[0].hand_in.came_as == "new.handin"


def test_the_teachers_own_file_overrules_edited_copies(tmp_path, task):
    folder, original = tmp_path / "class", read_assignment(task)
    for who, changes in (("a", {"attempts": 9}), ("b", {"items": ITEMS[:1]})):
        write_assignment(tmp_path / who, structs.replace(original, **changes))
        hand_in(tmp_path / who, folder / f"{who}.handin", who, who=who)
    shutil.copy(task, folder)
    book = grade([folder])
    assert (book.assignment, [each.label for each in book.students]) == (original, ["a"])
    assert "a changed copy of the assignment" in about_files(book)[0].text


def test_a_folder_with_nothing_to_grade_says_so(tmp_path):
    with pytest.raises(TutorError, match="no hand-ins here"):
        grade([tmp_path])
    with pytest.raises(TutorError, match="cannot be opened: No such file"):
        grade([tmp_path / "missing.handin"])
    (tmp_path / "cut.zip").write_bytes(b"PK\3\4")
    with pytest.raises(TutorError, match=r"cut\.zip is damaged"):
        grade([tmp_path / "cut.zip"])


def test_every_file_in_moodles_zip_gives_a_result_or_a_notice(tmp_path, task):
    write_assignment(easy := tmp_path / "easy", structs.replace(read_assignment(task), pass_mark=0))
    own = zipped(tmp_path / "own.zip", {"work.handin": hand_in(task, tmp_path / "b", "x", who="b")})
    files = {
        "Ana Nowak_11_assignsubmission_file/me.handin": hand_in(task, tmp_path / "a", "Batman"),
        "Ben Lee_12_assignsubmission_file_/own.zip": own,
        "Cleo Żak_13_assignsubmission_file/week.assignment": easy,
        "Dan Wu_14_assignsubmission_onlinetext/onlinetext.html": b"<p>Sorry</p>",
        "Eva Roth_15_assignsubmission_file_memo.wav": b"RIFF\0\0\0\0WAVE",
        "../../outside.txt": b"text",
        "__MACOSX/._me.handin": b"",
    }
    book = grade([zipped(tmp_path / "download.zip", files)])
    assert ([each.label for each in book.students], book.assignment.pass_mark) == (
        ["Ana Nowak", "Ben Lee"],
        60,
    )
    assert book.missing == ["Cleo Żak", "Dan Wu", "Eva Roth"]
    assert sorted((notice.text[:56], notice.left_out) for notice in about_files(book)) == [
        ("Cleo Żak: week.assignment is the assignment itself, not ", True),
        ("Dan Wu: onlinetext.html is neither a hand-in nor a recor", True),
        ("Eva Roth: Eva Roth_15_assignsubmission_file_memo.wav is ", True),
        ("outside.txt is neither a hand-in nor a recording.", False),
    ]
    assert not list(tmp_path.parent.rglob("outside.txt"))


def test_a_damaged_entry_costs_only_its_own_student(tmp_path, task):
    files = {f"{who}.handin": hand_in(task, tmp_path / who, who, who=who) for who in "ab"}
    path = zipped(tmp_path / "class.zip", files)
    with zipfile.ZipFile(path) as entries:
        middle = entries.getinfo("b.handin").header_offset // 2
    path.write_bytes(path.read_bytes()[:middle] + b"oops" + path.read_bytes()[middle + 4 :])
    book = grade([path])
    assert [each.label for each in book.students] == ["b"]
    assert about_files(book)[0].left_out and about_files(book)[0].text.startswith(
        "a.handin is damaged in the zip"
    )


def test_in_google_classrooms_folder_a_file_name_outranks_what_was_typed(tmp_path, task):
    (roster := tmp_path / "roster.txt").write_text("Ana Nowak\nBen Lee\n")
    (school_class := PassingClass(Marks())).enrol(roster)
    hand_in(task, tmp_path / "Drive" / "Ben Lee - Week 3.handin", "Ana Nowak", who="b")
    shutil.copy(task, tmp_path / "Drive" / "Ana Nowak - Week 3.assignment")
    (notice,) = add_files([tmp_path / "Drive"], school_class).notices
    assert notice.left_out and notice.text.startswith("Ana Nowak: ")
    assert [school_class.labels()[each.member] for each in school_class.record.submissions] == ["Ben Lee"]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (
            "王伟_7_assignsubmission_file/a_1_2_b.m4a",
            ("Moodle", "王伟", "7", "王伟_7_assignsubmission_file", None),
        ),
        ("nowakana_4021_99310_Week 3.handin", ("Canvas", "nowakana", "4021", "nowakana_4021_99310", False)),
        ("żakcleo_LATE_12_34_rec_2027_01_02.m4a", ("Canvas", "żakcleo", "12", "żakcleo_LATE_12_34", True)),
        ("wudan_77_text.html", ("Canvas", "wudan", "77", "wudan_77", False)),
        ("audio_2027_01_02_10_15.m4a", None),
        ("recording_20270102_101500_1.m4a", None),
        ("week_3_1_a/Ana.m4a", None),
    ],
)
def test_a_platforms_name_for_a_file_says_who_sent_it(path, expected):
    sender = sender_of(path.split("/"))
    assert (sender and structs.astuple(sender)) == expected


def test_a_memo_is_named_by_its_file_or_else_by_its_folder(tmp_path, task):
    names = {
        "Ana Nowak - Week 3.m4a": "Ana Nowak",
        "Week 3 - Ben (1).m4a": "Ben",
        "Cleo/New Recording 4.m4a": "Cleo",
        "Dan/Opname.m4a": "Dan",
        "Eva/Opname.m4a": "Eva",
        "Student 7.m4a": "Student 7",
        "Voice 012.m4a": "",
    }
    batch = collect([zipped(tmp_path / "memos.zip", dict.fromkeys(names, b"fLaC"))], tmp_path)
    found = [batch.submission(each, read_assignment(task)) for each in batch.memos]
    assert {each.came_as: "" if each.nameless else each.name for each in found} == names


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(max_size=40) | st.text("./\\_ :a1", max_size=12))
def test_any_name_in_a_zip_becomes_one_plain_file_name(name):
    safe = safe_name(name)
    assert safe.strip(". ") == safe != "" and not set(safe) & set('/\\:*?"<>|\0')
    assert (sender := sender_of([name])) is None or name.startswith(sender.prefix)
