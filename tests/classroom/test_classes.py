import csv
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest

from tests.classroom.classroom import assign, gradebook, hand_in, kept, shown, zipped
from tutor.classroom.classes import kept_classes, new_class
from tutor.classroom.gradebook import Gradebook
from tutor.classroom.grading import add_files, grade, sort_files
from tutor.classroom.marks import Mark, Marks
from tutor.classroom.moving import export_class, import_class
from tutor.classroom.platforms import write_grades
from tutor.classroom.replies import write_replies
from tutor.classroom.roster import read_roster
from tutor.classroom.term import term_of
from tutor.cli import main
from tutor.errors import TutorError

NAMES = ["Ana Nowak", "Łucja Żak"]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Ana Nowak\nŁucja Żak\n", "utf-8"),
        ("1. Ana Nowak\n\n2. Łucja Żak", "utf-16"),
        ("Grupa 1\nLp;Imię;Nazwisko;Grupa\n1;Ana;Nowak;A\n2;Łucja;Żak;A\n", "utf-8-sig"),
        ("First name,Last name,Email address\nAna,Nowak,a@example.org\nŁucja,Żak,l@example.org", "utf-8"),
        ("Identifier,Full name,Status\nParticipant 1,Ana Nowak,Late\nParticipant 2,Łucja Żak,Done", "utf-8"),
        ('Student,ID\n  Points Possible,\nAna Nowak,1\nŁucja Żak,2\n"Student, Test",3', "utf-8"),
        ("Imię;Nazwisko\nAna;Nowak\nŁucja;Żak\n", "cp1250"),
        ("101\tAna\tNowak\n102\tŁucja\tŻak", "utf-8"),
    ],
)
def test_a_roster_is_read_as_people_save_it(tmp_path, text, encoding):
    (path := tmp_path / "roster.csv").write_text(text, encoding=encoding)
    assert read_roster(path) == NAMES


def test_a_roster_that_comes_after_the_hand_ins_names_the_same_students(tmp_path):
    school_class = new_class("A", Marks())
    gradebook(tmp_path, ("ana", "Zak Lucja"), school_class)
    (path := tmp_path / "roster.txt").write_text("\n".join([*NAMES, "Ben Lee"]), encoding="utf-8")
    assert [school_class.enrol(path), school_class.enrol(path)] == [(3, 1), (3, 0)]
    book = Gradebook(school_class, school_class.assignments[0].id)
    assert ([each.label for each in book.students], book.missing) == (NAMES, ["Ben Lee"])


def test_two_students_with_one_name_stay_apart_from_week_to_week(tmp_path):
    school_class = new_class("A", Marks())
    for week, order in ((1, "ab"), (2, "ba")):
        task = assign(tmp_path / "task", title=f"Week {week}")
        files = {
            f"Wang Wei_{week}{number}_assignsubmission_file/x": hand_in(task, tmp_path / who, "Wei", who=who)
            for number, who in enumerate(order)
        }
        add_files([zipped(tmp_path / "moodle.zip", files)], school_class)
    assert list(school_class.labels().values()) == ["Wang Wei (1)", "Wang Wei (2)"]
    assert len({(each.member, each.learner) for each in school_class.record.submissions}) == 2


def test_files_go_to_the_class_that_their_students_are_in_and_can_be_added_twice(tmp_path):
    marks, task = Marks(), assign(tmp_path / "task")
    for group, who in zip("111222", "abcdef", strict=True):
        hand_in(task, tmp_path / group / who, f"Student {who}", who=who)
    for group in "121":
        added = sort_files([tmp_path / group], kept_classes(marks)[0], marks)
    assert added.school_class.name == "My class"
    found = {each.name: len(each.record.submissions) for each in kept_classes(marks)[0]}
    assert found == {"My class": 3, "Class 2": 3}


def test_a_class_is_exported_deleted_and_taken_in_again(tmp_path, home):
    book = gradebook(tmp_path, school_class=new_class("Beginners", Marks()))
    before = shown(term_of(book.school_class).gradebook())
    book.set_mark(book.students[0], 0, Mark(True, "Fine."))
    book.marks.save()
    marked = shown(term_of(book.school_class).gradebook())
    assert (before[1][2], marked[1][2]) == ("✗ 33%", "✓ 66%")
    export_class(book.school_class, path := tmp_path / "class.zip")
    book.school_class.delete()
    left = [each for name in ("classes", "marks") for each in (home / name).rglob("*") if each.is_file()]
    assert [each.read_text() for each in left] == ["{}"]
    with zipfile.ZipFile(path) as entries:
        assert list(openpyxl.load_workbook(entries.open("Gradebook.xlsx"))["Gradebook"].values)[1] == (
            "Ana",
            66,
            66,
        )
    again = import_class(path, Marks())
    assert (again.name, shown(term_of(again).gradebook())) == ("Beginners", marked)
    assert len(Gradebook(again, book.assignment.id).students[0].attempts[0][0].sound()[0]) == 4000


def test_removing_a_student_removes_their_recordings_and_no_others(tmp_path):
    book = gradebook(tmp_path, school_class=new_class("A", Marks()))
    book.school_class.remove(member=book.students[0].id)
    assert list(book.school_class.folder.glob("work/*")) == [book.students[1].attempts[0][0].path]


def test_lost_results_are_graded_again_and_a_lost_copy_can_be_added_again(tmp_path):
    path = hand_in(assign(tmp_path / "task"), tmp_path / "a.handin", "Ana")
    book = kept([path], school_class=new_class("A", Marks()))
    shutil.rmtree(book.school_class.folder / "results")
    assert Gradebook(book.school_class, book.assignment.id).students[0].attempts == book.students[0].attempts
    for name in ("results", "work"):
        shutil.rmtree(book.school_class.folder / name)
    assert "Add the file again" in Gradebook(book.school_class, book.assignment.id).notices[0].text
    assert kept([path], school_class=book.school_class).students[0].attempts == book.students[0].attempts


def test_a_class_of_version_1_opens_whole_and_a_newer_one_is_left_alone(home):
    shutil.copytree(Path(__file__).parent / "class-1", folder := home / "classes" / ("c" * 32))
    ((school_class,), problems) = kept_classes(Marks())
    assert (school_class.name, problems) == ("Beginners", [])
    assert shown(term_of(school_class).gradebook()) == [
        ["Student", "Mean (%)", "Talk"],
        ["Ana Nowak", "55%", "✗ 55%"],
        ["Ben Lee", "–", "not in"],
    ]
    book = Gradebook(school_class, school_class.assignments[0].id)
    assert (book.assignment.role, book.assignment.cues[0].line.hanzi) == ("B", "你好吗？")
    assert (book.students[0].sender.id, book.notices[0].left_out) == ("11", True)
    hand_in_ = school_class.results(book.students[0].hand_in.digest).hand_in
    assert (hand_in_.made, [hand_in_.mid_f0_hz_of(take) for take in hand_in_.takes]) == (2, [None, 180.0])
    (folder / "class.json").write_text('{"version": 2}')
    assert "newer Mandarin Tutor" in kept_classes(Marks())[1][0]


def test_grade_sorts_several_assignments_into_a_report_each(tmp_path):
    for title, students in (("Week 1", "ab"), ("Week 2", "a")):
        task = assign(tmp_path / "task", title=title)
        for who in students:
            hand_in(task, tmp_path / "all" / f"{title}{who}", who, who=who)
    assert main(["grade", str(tmp_path / "all"), "-o", str(tmp_path / "r.csv")]) == 0
    results = [[row[2] for row in rows_of(tmp_path / name)[1:]] for name in ("r.csv", "r - Week 2 (2).csv")]
    assert results == [["not passed"] * 2, ["not passed", "not handed in"]]


def from_platform(tmp_path, *names):
    task = assign(tmp_path / "task")
    files = {
        name: hand_in(task, tmp_path / who, "Ana Nowak", who=who)
        for name, who in zip(names, "ab", strict=False)
    }
    book = grade([zipped(tmp_path / "download.zip", files)])
    book.set_mark(book.students[0], 0, Mark(True))
    book.set_mark(book.students[0], None, Mark(comment="=<b>"))
    return book


def test_grades_and_replies_for_canvas(tmp_path):
    book = from_platform(tmp_path, "nowakana_LATE_4021_993_x.handin")
    assert book.late(book.students[0])
    assert write_grades(book, tmp_path / "grades.csv") == write_replies(book, tmp_path / "out.zip") == []
    assert rows_of(tmp_path / "grades.csv") == [
        ["Student", "ID", "Section", "Week 3"],
        ["Ana Nowak", "4021", "", "33%"],
    ]
    assert zipfile.ZipFile(tmp_path / "out.zip").namelist() == [
        "nowakana_LATE_4021_993_Week 3 - Ana Nowak.reply"
    ]


def test_moodles_worksheet_is_filled_in_whatever_its_language_and_maximum(tmp_path):
    book = from_platform(
        tmp_path, "Ana Nowak_11_assignsubmission_file/x", "Ben Lee_12_assignsubmission_file/x"
    )
    (sheet := tmp_path / "sheet.csv").write_text(
        'ID,Name,Gruppe,Bewertung,Bestwertung,Geändert\nTeilnehmer/in11,Ana Nowak,1,,"20,00",-\n'
        'Teilnehmer/in13,Cleo,1,"7,00","20,00",-\n',
        encoding="utf-8-sig",
    )
    remarks = write_grades(book, tmp_path / "out.csv", sheet)
    assert [row[3] for row in rows_of(tmp_path / "out.csv")] == ["Bewertung", "6,6", "7,00"]
    assert remarks == ["Moodle cannot be given these, so enter them yourself: Ben Lee 0%."]
    write_grades(book, tmp_path / "out.csv")
    assert rows_of(tmp_path / "out.csv")[1] == [
        "Participant 11",
        "Ana Nowak",
        "33",
        "100",
        "-",
        "<p>=&lt;b&gt;</p>",
    ]
    for text, cause in (("a,b,c\nP 99,,10", "another assignment"), ("Ana\nBen", "not a grading worksheet")):
        sheet.write_text(text)
        with pytest.raises(TutorError, match=cause):
            write_grades(book, tmp_path / "out.csv", sheet)
