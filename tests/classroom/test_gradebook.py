import csv
import re
from dataclasses import replace

import openpyxl
import pytest

from tests.classroom.classroom import gradebook
from tutor.classroom import class_sheets
from tutor.classroom.class_export import export
from tutor.classroom.class_report import common_errors, summarise
from tutor.classroom.gradebook import Mark
from tutor.classroom.homework import receive
from tutor.errors import TutorError
from tutor.study.history import History

AWKWARD = ("=SUM(A1)", "<b>Ana</b>;=1+1\x07")


def shown(sheet):
    return [sheet.header, *([str(entry) for entry in row] for row in sheet.rows)]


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
    assert [(error.text, error.students) for error in common_errors(book)] == [
        ("p said as b", ("Ana", "Ben")),
        ("neutral tone said as tone 3", ("Ana",)),
        ("tone 4 said as tone 2", ("Ben",)),
    ]


def test_the_teachers_verdict_changes_every_figure_and_lasts(tmp_path):
    book = gradebook(tmp_path)
    book.set_mark(book.students[0], 0, Mark(True, "Fine."))
    book.save_marks()
    book = gradebook(tmp_path)
    ana = book.students[0]
    assert (book.percent(ana), book.passed(ana), book.cell(ana, 0).mark.comment) == (66, True, "Fine.")
    assert summarise(book, ana).contrasts["b/p"].percent == 100
    assert {error.text: error.students for error in common_errors(book)}["p said as b"] == ("Ben",)
    later = replace(ana, attempts={0: (replace(ana.attempts[0][0], digest="a new take"),)})
    assert book.cell(later, 0).right is False


def test_unreadable_marks_are_reported_and_never_overwritten(tmp_path, home):
    gradebook(tmp_path).save_marks()
    (path,) = (home / "marks").iterdir()
    path.write_text('{"cut')
    book = gradebook(tmp_path)
    assert "cannot be read" in book.notices[0].text
    with pytest.raises(TutorError, match="cannot be read"):
        book.save_marks()
    assert path.read_text() == '{"cut'


def test_a_reply_opens_for_its_own_student_alone(tmp_path):
    book = gradebook(tmp_path, ("Ana?", "Ana!"))
    book.set_mark(book.students[1], None, Mark(comment="See me."))
    first, second = book.write_replies(tmp_path)
    assert receive(History(), "b" * 32, second).reply.comment == "See me."
    with pytest.raises(TutorError, match="is a reply to Ana"):
        receive(History(), "b" * 32, first)


def test_names_stay_text_in_a_workbook(tmp_path):
    export(gradebook(tmp_path, AWKWARD), tmp_path / "report.xlsx")
    workbook = openpyxl.load_workbook(tmp_path / "report.xlsx")
    assert [cell.value for cell in workbook["Items"][2]] == ["=SUM(A1)", 33, 10, 90, 10]
    assert not [cell for sheet in workbook for row in sheet for cell in row if cell.data_type == "f"]


def test_names_stay_text_in_csv(tmp_path):
    export(gradebook(tmp_path, AWKWARD), tmp_path / "report.csv")
    with (tmp_path / "report.csv").open(encoding="utf-8-sig", newline="") as file:
        first, second = csv.DictReader(file)
    assert (first["Student"], first["bà 爸"], first["t (ms)"]) == ("'=SUM(A1)", "90", "90")
    assert (second["Student"], second["Remarks"]) == ("<b>Ana</b>;'=1+1\x07", "1 not said")


def test_the_page_has_plots_needs_nothing_else_and_keeps_names_as_text(tmp_path):
    book = gradebook(tmp_path, AWKWARD)
    book.set_mark(book.students[0], 0, Mark(comment='"><script>'))
    export(book, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 4
    assert "&lt;b&gt;Ana&lt;/b&gt;" in page
    assert not re.search("<b>Ana|<script|src=|href=|https?:", page)
