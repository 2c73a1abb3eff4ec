import csv
import json
import zipfile

import pytest
from msgspec import structs

from tests.classroom.classroom import ITEMS, assign, hand_in, kept
from tests.study.made_takes import RETRY, SOUND, verdict
from tutor.audio.files import encode_flac, read_sound
from tutor.classroom.assignments import read_assignment, read_models, write_assignment
from tutor.classroom.grading import grade
from tutor.classroom.homework import receive, received
from tutor.classroom.marks import Mark
from tutor.cli import main
from tutor.lists.items import Item
from tutor.scoring.analysis import analyze
from tutor.scoring.settings import Speaker
from tutor.study.course.units import units
from tutor.study.history import History
from tutor.study.profiles import Profiles
from tutor.study.records import Learner


def test_the_whole_round_from_list_to_reply(tmp_path, voice):
    (tmp_path / "list.csv").write_text("Week 3\nhanzi;pinyin\n课;kè\n他;tā\n大;dà\n", encoding="utf-8")
    task, folder = tmp_path / "week.assignment", tmp_path / "class"
    assert main(["assign", str(tmp_path / "list.csv"), "-o", str(task), "--attempts", "2"]) == 0
    folder.mkdir()
    for name, said in (("Ana", ["ke4", "ta1", "da4"]), ("Ben", ["ge4", "ta1", "da2"])):
        history = History(tmp_path / name)
        learner = Profiles(history).update(name=name)
        homework = receive(history, learner.id, task)
        for index, item in enumerate(homework.drill.items):
            samples = voice(said[index])
            assessment = analyze(samples, 16000, item.say)
            history.save(learner.id, samples, 16000, assessment, assignment=homework.id, item=index)
        homework.hand_in(folder / f"{name}.handin", learner, name, homework.standing())

    book = grade([folder])
    ana, ben = book.students
    assert [[cell.right for cell in book.cells(s)] for s in (ana, ben)] == [[True] * 3, [False, True, False]]
    assert [notice.text for notice in book.notices] == ["Ana and Ben handed in the same recording."]
    book.set_mark(ben, 2, Mark(True, "Close enough."))
    book.marks.save()
    assert (
        main(["grade", str(folder), "-o", str(tmp_path / "report.csv"), "--replies", str(tmp_path / "out")])
        == 0
    )
    with (tmp_path / "report.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["Student"], row["Right (%)"], row["Result"]) for row in csv.DictReader(file)]
    assert rows == [("Ana", "100", "passed"), ("Ben", "66", "not passed")]

    receive(history, learner.id, tmp_path / "out" / "Week 3 - Ben.reply")
    reply = received(History(tmp_path / "Ben"), learner.id)[0].reply
    assert [(item.right, item.comment) for item in reply.items] == [
        (False, ""),
        (True, ""),
        (True, "Close enough."),
    ]
    assert reply.items[0].advice == book.cell(ben, 0).best.assessment.text


def test_the_scores_on_a_students_computer_count_for_nothing(tmp_path, voice):
    task = assign(tmp_path / "week.assignment")
    book = grade([hand_in(task, tmp_path / "a.handin", "Ana", sounds=[(0, voice("ba4")), (1, voice("ba4"))])])
    assert [cell.right for cell in book.cells(book.students[0])] == [False, True, None]


def test_each_take_is_graded_with_the_range_that_it_was_judged_with_at_home(tmp_path, voice):
    history, learner = History(), Learner("a" * 32, mid_f0_hz=260.0)
    homework = receive(history, learner.id, assign(tmp_path / "week.assignment"))
    samples, rate = read_sound(encode_flac(voice("ba4"), 16000))
    at_home = [analyze(samples, rate, ITEMS[1].say, speaker=Speaker(hz)) for hz in (None, 120.0, 170.0)]
    for assessment in at_home:
        history.save(learner.id, samples, rate, assessment, assignment=homework.id, item=1)
    homework.hand_in(tmp_path / "a.handin", learner, "Ana", homework.standing())
    (student,) = grade([tmp_path / "a.handin"]).students
    assert [attempt.assessment for attempt in student.attempts[1]] == at_home
    assert len({each.syllables for each in at_home}) > 1


def test_a_damaged_take_is_reported_and_extra_attempts_are_not_marked(tmp_path):
    good = hand_in(assign(tmp_path / "week.assignment", attempts=1), tmp_path / "a.handin", "Ana")
    with zipfile.ZipFile(good) as source, zipfile.ZipFile(tmp_path / "b.handin", "w") as edited:
        manifest = json.loads(source.read("mandarin-tutor.json"))
        manifest["content"]["takes"][2]["item"] = 0
        edited.writestr("mandarin-tutor.json", json.dumps(manifest))
        for number in range(3):
            edited.writestr(
                f"takes/{number}.flac", b"noise" if number == 1 else source.read(f"takes/{number}.flac")
            )
    book = kept([tmp_path / "b.handin"], {"a": [verdict("pa4", tone=1), None, verdict("pa4")]})
    assert {item: [each.number for each in takes] for item, takes in book.students[0].attempts.items()} == {
        0: [0]
    }
    assert book.notices[0].text.startswith("1 of Ana's takes could not be graded. The recording is damaged")


def test_a_take_that_the_teachers_tutor_asks_for_again_costs_no_attempt(tmp_path):
    task = assign(tmp_path / "week.assignment")
    path = hand_in(task, tmp_path / "a.handin", "Ana", sounds=[(0, SOUND)] * 2)
    write_assignment(task, structs.replace(read_assignment(task), attempts=1))
    book = kept([path, task], {"a": [RETRY, verdict("pa4")]})
    assert book.cell(book.students[0], 0).right
    (notice,) = kept([path], {"a": [RETRY, RETRY]}).notices
    assert notice.text.startswith("The tutor could not judge 1 item of Ana's")


def test_progress_is_told_and_can_cancel(tmp_path):
    task = assign(tmp_path / "week.assignment")
    paths = [hand_in(task, tmp_path / f"{who}.handin", who, who=who) for who in "ab"]
    fractions = []
    grade(paths, fractions.append)
    assert fractions == [0.5, 1]
    with pytest.raises(ZeroDivisionError):
        grade(paths, lambda _: 1 / 0)


def test_drill_prints_a_line_for_every_row_in_order(tmp_path, capsys):
    (path := tmp_path / "list.txt").write_text("bú shì\nxx4\n銀行 = bank\n", encoding="utf-8")
    assert main(["drill", str(path), "--json"]) == 1
    assert list(map(json.loads, capsys.readouterr().out.splitlines())) == [
        {"pinyin": "bu4 shi4", "hanzi": "", "meaning": ""},
        {"status": "error", "row": 2, "reason": "Row 2: “xx4” is not pinyin: Mandarin has no such syllable."},
        {"pinyin": "yin2 hang2", "hanzi": "銀行", "meaning": "bank", "guessed": True},
    ]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("pa4\nxx4", [], "Row 2"),
        ("pa4", ["--due", "01/02/2027"], "YYYY-MM-DD"),
        ("pa4", ["--attempts", "0"], "from 1 to 10"),
        ("pa4", ["--pass-mark", "101"], "from 0 to 100"),
    ],
)
def test_assign_makes_nothing_of_bad_input(tmp_path, capsys, text, options, cause):
    (tmp_path / "list.txt").write_text(text)
    assert main(["assign", str(tmp_path / "list.txt"), "-o", str(tmp_path / "out"), *options]) == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_assign_keeps_its_terms_and_never_overwrites_the_list(tmp_path):
    (path := tmp_path / "Tones.txt").write_text("pa4")
    assert main(["assign", str(path), "-o", str(path)]) == 1
    assert (
        main(["assign", str(path), "-o", str(tmp_path / "out"), "--due", "2027-02-01", "--pass-mark", "0"])
        == 0
    )
    made = read_assignment(tmp_path / "out")
    assert (made.title, str(made.due), made.pass_mark, made.attempts) == ("Tones", "2027-02-01", 0, None)


def made(folder, source, *options, name="week.assignment"):
    assert main(["assign", *map(str, source), "-o", str(folder / name), *options]) == 0
    return read_assignment(folder / name)


def test_assign_run_again_on_the_same_list_is_the_same_assignment(tmp_path):
    (words := tmp_path / "Week 3.txt").write_text("怕\n爸", encoding="utf-8")
    first = made(tmp_path, [words])
    (tmp_path / "week.assignment").unlink()
    assert made(tmp_path, [words], "--due", "2027-03-01", name="later").id == first.id
    assert made(tmp_path, [words], "--title", "Exam", name="exam").id != first.id
    assert made(tmp_path, [words], "--new", name="again").id != first.id

    # As it was made with a random id, with the guessed pinyin as if given, and recorded in the window.
    old = structs.replace(first, id="c" * 32, items=(Item("pa4", "怕"), Item("ba4", "爸")))
    write_assignment(tmp_path / "week.assignment", old, {1: b"voice"})
    assert made(tmp_path, [words], "--title", "Renamed", "--due", "2027-03-01").id == old.id
    assert read_models(tmp_path / "week.assignment") == {1: b"voice"}
    words.write_text("怕\n他", encoding="utf-8")
    assert made(tmp_path, [words]).id not in (old.id, first.id)


def test_only_pinyin_that_a_person_gave_is_asked_for(tmp_path):
    (words := tmp_path / "words.txt").write_text("长\n数 shǔ", encoding="utf-8")
    assert [item.say for item in made(tmp_path, [words]).items] == ["长", "数 shu3"]


def test_one_lesson_of_a_book_and_one_role_of_its_dialogue_are_assigned(tmp_path, capsys):
    text = "//Lesson 1\nA：你好吗？\nB：我很好。\n//Lesson 12\nxx4\n谢谢"
    (book := tmp_path / "book.txt").write_text(text, encoding="utf-8")
    talk = made(tmp_path, [book], "--lesson", "lesson 1", "--role", "B")
    assert (talk.title, [(i, line.hanzi) for i, line in talk.lines()]) == (
        "Lesson 1",
        [(None, "你好吗？"), (0, "我很好。")],
    )
    assert main(["drill", str(book), "--lesson", "12"]) == 1
    assert "xx4" in capsys.readouterr().err
    assert main(["drill", str(book), "--lesson", "lesson"]) == 1
    assert "Choose from: Lesson 1; Lesson 12" in capsys.readouterr().err


def test_any_unit_of_the_course_is_printed_and_can_be_assigned(tmp_path, capsys):
    assert main(["drill", "--course", "--json"]) == 0
    lines = list(map(json.loads, capsys.readouterr().out.splitlines()))
    expected = [(unit.key, item.hanzi) for unit in units().values() for item in unit.items]
    assert [(line["unit"], line["hanzi"]) for line in lines] == expected
    unit = list(units().values())[-1]
    assignment = made(tmp_path, ["--unit", unit.key])
    assert (assignment.items, assignment.instructions) == (unit.items, unit.goal)
    assert main(["assign", "--unit", "nothing", "-o", str(tmp_path / "x")]) == 1


def test_an_assignment_given_as_a_list_is_named_as_what_it_is(tmp_path, capsys):
    (path := tmp_path / "list.txt").write_text("pa4")
    assert main(["assign", str(path), "-o", str(tmp_path / "renamed.zip")]) == 0
    assert main(["drill", str(tmp_path / "renamed.zip")]) == 1
    assert "renamed.zip is no list, but the tutor's own assignment" in capsys.readouterr().err
    assert main(["drill", str(tmp_path / "gone.assignment")]) == 1
    assert "cannot be opened" in capsys.readouterr().err
