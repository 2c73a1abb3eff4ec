"""Three weeks of a class, by the command line, with real voices and the real models."""

import csv
import io
import zipfile

import openpyxl
import soundfile

from testbed.memos import spoken
from tests.classroom.classroom import hand_in, zipped
from tutor.classroom.assignments import read_assignment
from tutor.classroom.classes import kept_classes
from tutor.classroom.gradebook import Gradebook
from tutor.classroom.homework import receive
from tutor.classroom.marks import Mark, Marks
from tutor.cli import main
from tutor.study.history import History

WEEKS = {1: "ma1 ta1 ba4", 2: "ta1 ba4 ma1", 3: "ba4 ke4 ta1"}


def test_three_weeks_from_the_roster_to_the_grades(tmp_path, voice, monkeypatch, capsys):
    """Ana uses the app. Ben has a phone, and finds the puff of air in week 3. Cleo hands in only once."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "roster.csv").write_text(
        "Last name;First name\nNowak;Ana\nLee;Ben\nŻak;Cleo\n", encoding="utf-8"
    )
    statuses = []
    for week, text in WEEKS.items():
        (tmp_path / "list.txt").write_text(text.replace(" ", "\n"))
        terms = ["--title", f"Week {week}", "--due", f"2020-01-0{week}", "--class", "Beginners"]
        assert main(["assign", "list.txt", "-o", "task", "--sheet", "sheet.html", *terms]) == 0
        task, words = tmp_path / "task", text.split()
        by_ben = ["da1" if word == "ta1" and week < 3 else word for word in words]
        memo = spoken(read_assignment(task), [(i, voice(w)) for i, w in enumerate(by_ben)])
        soundfile.write(sound := io.BytesIO(), memo.samples, 16000, format="MP3")
        takes = [(i, voice(word)) for i, word in enumerate(words)]
        files = {f"Ben Lee_{week}2_assignsubmission_file/New Recording.mp3": sound.getvalue()}
        if week != 2:  # In week 2 only the class knows what the memo is of.
            files[f"Ana Nowak_{week}1_assignsubmission_file/x.handin"] = hand_in(
                task, tmp_path / "a", "me", sounds=takes
            )
            sent = (
                task
                if week == 1
                else hand_in(task, tmp_path / "c", "Cleo", who="c", sounds=[(0, takes[0][1] / 2)])
            )
            files[f"Cleo Żak_{week}3_assignsubmission_file/work"] = sent
        zipped(tmp_path / "moodle.zip", files)
        grading = [
            "grade",
            "moodle.zip",
            "--class",
            "Beginners",
            "--roster",
            "roster.csv",
            "-o",
            "report.html",
        ]
        statuses.append(main([*grading, "--replies", f"replies {week}.zip"]))
    assert statuses == [1, 0, 0]
    assert capsys.readouterr().err == "Żak Cleo: work is the assignment itself, not a hand-in.\n"
    assert "kè" in (tmp_path / "sheet.html").read_text(encoding="utf-8")
    with zipfile.ZipFile("replies 1.zip") as replies:
        page = replies.read("Ben Lee_12_assignsubmission_file/Week 1 - Lee Ben.html").decode()
    assert "puff" in page.partition("Your puffs")[0] and "<svg" in page and "Ana" not in page

    ((school_class,), _) = kept_classes(Marks())
    book = Gradebook(school_class, school_class.assignments[2].id)
    book.set_mark(book.students[2], 1, Mark(True, "Said in class."))
    book.marks.save()
    assert main([*grading, "--replies", "replies.zip", "--grades", "grades.csv", "--term", "term.xlsx"]) == 0
    with (tmp_path / "grades.csv").open(encoding="utf-8") as file:
        grades = {row["Identifier"]: row["Grade"] for row in csv.DictReader(file)}
    assert grades == {"Participant 31": "100", "Participant 32": "100", "Participant 33": "66"}
    term = openpyxl.load_workbook("term.xlsx")
    assert list(term["Gradebook"].values)[1:] == [
        ("Lee Ben", 77, 66, 66, 100),
        ("Nowak Ana", 100, 100, "not in", 100),
        ("Żak Cleo", 66, "not in", "not in", 66),
    ]
    assert list(term["Aspiration"].values)[1][2:] == (50, 50, 100)
    _, _, first_ms, _, last_ms = list(term["VOT of p, t and k"].values)[1]
    assert first_ms < 40 < 60 < last_ms
    with zipfile.ZipFile("replies.zip") as replies:
        reply = replies.extract("Cleo Żak_33_assignsubmission_file/Week 3 - Żak Cleo.reply", tmp_path)
    assert receive(History(), "c" * 32, tmp_path / reply).standing().marks == {0: True, 1: True}
