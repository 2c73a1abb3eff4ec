import csv
import re
import shutil
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

from tests.classroom.classroom import about_files, assign, gradebook, hand_in, kept, shown
from tests.study.made_takes import SOUND, verdict
from tutor.classroom import class_sheets
from tutor.classroom.class_export import export
from tutor.classroom.class_report import common_errors, summarise
from tutor.classroom.grading import grade
from tutor.classroom.homework import receive
from tutor.classroom.marks import Mark, Marks
from tutor.classroom.replies import write_replies
from tutor.errors import TutorError
from tutor.lists.items import Item
from tutor.study.history import History

AWKWARD = ("=SUM(A1)", "<b>Ana</b>;=1+1\x07")


def test_the_tables(tmp_path):
    book = gradebook(tmp_path)
    summaries = [summarise(book, student) for student in book.students]
    assert shown(class_sheets.by_item(book)) == [
        ["Student", "Right (%)", "pà 怕", "bà 爸", "tùzi 兔子"],
        ["Ana", "✗ 33%", "✗ 10", "✓ 90", "✗ 10"],
        ["Ben", "✗ 0%", "✗ 10", "✗ 10", "–"],
    ]
    assert [row[2:4] for row in shown(class_sheets.by_contrast(book, summaries))] == [
        ["b / p (%)", "d / t (%)"],
        ["✗ 50%", "✓ 100%"],
        ["✗ 50%", "–"],
    ]
    assert [row[:4] for row in shown(class_sheets.by_sound(book, summaries))[:2]] == [
        ["Student", "b (ms)", "p (ms)", "t (ms)"],
        ["Ana", "12", "12", "90"],
    ]
    assert "z" not in summaries[0].vot_ms  # It is inside tùzi, and the native ranges are for after a pause.
    assert [(error.text, error.students) for error in common_errors(book)] == [
        ("p said as b", ("Ana", "Ben")),
        ("neutral tone said as tone 3", ("Ana",)),
        ("tone 4 said as tone 2", ("Ben",)),
    ]


def test_the_teachers_verdict_changes_every_figure_and_lasts(tmp_path):
    book = gradebook(tmp_path)
    book.set_mark(book.students[0], 0, Mark(True, "Fine."))
    book.marks.save()
    book = gradebook(tmp_path)
    ana = book.students[0]
    assert (book.percent(ana), book.passed(ana), book.cell(ana, 0).mark.comment) == (66, True, "Fine.")
    assert summarise(book, ana).contrasts["b/p"].percent == 100
    assert {error.text: error.students for error in common_errors(book)}["p said as b"] == ("Ben",)


def test_marks_outlast_a_surname_and_one_more_take(tmp_path):
    task = assign(tmp_path / "week.assignment")
    book = grade([hand_in(task, tmp_path / "a.handin", "Ana")])
    book.set_mark(book.students[0], 0, Mark(True, "Fine."))
    book.set_mark(book.students[0], None, Mark(comment="Well done."))
    book.marks.save()
    book = grade([hand_in(task, tmp_path / "a.handin", "Ana Nowak", sounds=[(0, SOUND[::-1])])])
    (ana,) = book.students
    assert (book.cell(ana, 0).mark, book.comment(ana)) == (Mark(True, "Fine."), "Well done.")
    assert [notice.text for notice in about_files(book)] == [
        "Ana Nowak has new takes of pà 怕. Your verdict stands: listen again."
    ]
    book.set_mark(ana, 0, Mark())
    book.marks.save()
    book = grade([tmp_path / "a.handin"])
    assert (book.cell(book.students[0], 0).mark, about_files(book)) == (Mark(), [])


def test_two_students_on_one_learners_work_keep_their_own_marks(tmp_path):
    task = assign(tmp_path / "week.assignment")
    paths = [hand_in(task, tmp_path / f"{name}.handin", name) for name in ("Ana", "Ben")]
    book = grade(paths)
    book.set_mark(book.students[0], None, Mark(comment="For Ana."))
    book.marks.save()
    book = grade(paths)
    assert [(each.label, book.comment(each)) for each in book.students] == [("Ana", "For Ana."), ("Ben", "")]


def test_marks_of_version_1_open_whole(tmp_path, home):
    (home / "marks").mkdir(parents=True)
    key = "0123456789abcdef" * 2
    shutil.copy(Path(__file__).parent / "classroom-1/marks.json", home / "marks" / f"{key}-1.json")
    book = grade([hand_in(assign(tmp_path / "a", id=key), tmp_path / "a.handin", "Ana / A")])
    (ana,) = book.students
    assert [cell.mark for cell in book.cells(ana)] == [Mark(True, "Good enough."), Mark(False), Mark()]
    assert book.comment(ana) == "See me."


def test_marks_wait_for_room_on_the_disk_and_spoil_none_that_were_saved(tmp_path):
    resource = pytest.importorskip("resource")
    book = gradebook(tmp_path)
    book.set_mark(book.students[0], 0, Mark(True))
    book.marks.save()
    book.set_mark(book.students[1], 0, Mark(True))
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, usual[1]))
    try:
        with pytest.raises(TutorError, match="cannot be saved"):
            book.marks.save()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (book.marks.unsaved, len(Marks().of(book.assignment.id))) == (True, 1)
    book.marks.save()
    assert (book.marks.unsaved, len(Marks().of(book.assignment.id))) == (False, 2)


def test_damaged_marks_are_set_aside_and_new_ones_are_saved(tmp_path, home):
    book = gradebook(tmp_path)
    (home / "marks").mkdir()
    (home / "marks" / f"{book.assignment.id}-1.json").write_text('{"cut')
    book = gradebook(tmp_path)
    assert "set aside" in about_files(book)[0].text
    book.set_mark(book.students[0], 0, Mark(True))
    book.marks.save()
    assert book.marks.set_aside(book.assignment.id)[0].read_text() == '{"cut'
    book = gradebook(tmp_path)
    assert book.cell(book.students[0], 0).right


def test_a_wrong_tone_inside_a_word_counts_against_the_four_tones(tmp_path):
    task = assign(tmp_path / "a", items=(Item("ma1"), Item("da4 xue2")))
    book = kept(
        [hand_in(task, tmp_path / "a.handin", "Ana")], {"a": [verdict("ma1"), verdict("da4 xue2", tone=3)]}
    )
    contrasts = summarise(book, book.students[0]).contrasts
    assert (str(contrasts["tones"]), str(contrasts["2/3"])) == ("2 of 3", "0 of 1")


def test_a_sentence_that_is_not_right_earns_its_score_and_a_word_nothing(tmp_path):
    items = (Item("wo3 hen3 hao3", "我很好。"), Item("ni3 ne5", "你呢？"), Item("da4 xue2"), Item("ma1"))
    heard = [replace(verdict(item.say, tone=1), score=40) for item in items]
    heard[1] = verdict(items[1].say)
    book = kept([hand_in(assign(tmp_path / "a", items=items), tmp_path / "a.handin", "Ana")], {"a": heard})
    assert book.percent(book.students[0]) == book.reply(book.students[0]).percent == (40 + 100) // 4


def test_comments_on_items_are_in_the_workbook_and_the_csv(tmp_path):
    book = gradebook(tmp_path)
    book.set_mark(book.students[1], 1, Mark(comment="Fall from high."))
    for suffix in (".xlsx", ".csv"):
        export(book, tmp_path / f"report{suffix}")
    rows = list(openpyxl.load_workbook(tmp_path / "report.xlsx")["Comments"].values)
    assert rows[1:] == [("Ben", "bà 爸", "wrong", "Fall from high.")]
    assert "bà 爸: Fall from high." in (tmp_path / "report.csv").read_text(encoding="utf-8")


def test_a_reply_opens_for_its_own_student_alone(tmp_path):
    book = gradebook(tmp_path, ("Ana?", "Ana!"))
    book.set_mark(book.students[1], None, Mark(comment="See me."))
    write_replies(book, tmp_path / "out")
    first, second = (tmp_path / "out" / name for name in ("Ana - Ana.reply", "Ana - Ana 2.reply"))
    assert receive(History(), "b" * 32, second).reply.comment == "See me."
    with pytest.raises(TutorError, match="is a reply to Ana"):
        receive(History(), "b" * 32, first)


def test_names_stay_text_in_a_workbook(tmp_path):
    export(gradebook(tmp_path, AWKWARD), tmp_path / "report.xlsx")
    workbook = openpyxl.load_workbook(tmp_path / "report.xlsx")
    assert [cell.value for cell in workbook["Items"][2]] == ["=SUM(A1)", 33, 10, 90, 10]
    assert [cell.number_format[1] for cell in workbook["Items"][2][2:]] == ["✗", "✓", "✗"]
    assert not [cell for sheet in workbook for row in sheet for cell in row if cell.data_type == "f"]


def test_names_stay_text_in_csv(tmp_path):
    export(gradebook(tmp_path, AWKWARD), tmp_path / "report.csv")
    with (tmp_path / "report.csv").open(encoding="utf-8-sig", newline="") as file:
        first, second = csv.DictReader(file)
    assert (first["Student"], first["bà 爸"], first["t (ms)"]) == ("'=SUM(A1)", "90", "90")
    assert [first[f"{item} (verdict)"] for item in ("pà 怕", "bà 爸")] == ["wrong", "right"]
    assert (second["Student"], second["Remarks"]) == ("<b>Ana</b>;'=1+1\x07", "1 not said")


def test_the_page_has_plots_needs_nothing_else_and_keeps_names_as_text(tmp_path):
    book = gradebook(tmp_path, AWKWARD)
    book.set_mark(book.students[0], 0, Mark(comment='"><script>'))
    export(book, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 4
    assert "&lt;b&gt;Ana&lt;/b&gt;" in page
    assert not re.search("<b>Ana|<script|src=|href=|https?:", page)
