import zipfile
from datetime import date

import numpy as np
import pytest
from msgspec import structs

from tests.classroom.classroom import ITEMS, assign
from tests.study.made_takes import RETRY, SOUND, verdict
from tutor.audio.files import encode_flac
from tutor.classroom import archive
from tutor.classroom.assignments import (
    Assignment,
    ItemReply,
    Reply,
    read_assignment,
    read_hand_in,
    write_assignment,
)
from tutor.classroom.draft import DraftRow, save_draft
from tutor.classroom.homework import receive, received, when_due
from tutor.errors import TutorError
from tutor.lists.items import Item
from tutor.study.history import History, now
from tutor.study.records import Learner

ANA = Learner("a" * 32, mid_f0_hz=200.0)


def say(homework, item, **wrong):
    assessment = verdict(ITEMS[item].say, **wrong)
    return homework.history.save(ANA.id, SOUND, 16000, assessment, assignment=homework.id, item=item)


def test_work_goes_on_another_day_without_the_file(tmp_path):
    homework = receive(History(), ANA.id, assign(tmp_path / "a.assignment"))
    say(homework, 0)
    say(homework, 1, tone=2)
    (tmp_path / "a.assignment").unlink()
    (again,) = received(History(), ANA.id)
    standing = again.standing()
    assert (again.drill.items, standing.right, standing.left, standing.next_index) == (ITEMS, 1, 2, 1)
    assert received(History(), "b" * 32) == []


def test_only_the_allowed_attempts_count_and_a_retry_costs_none(tmp_path):
    homework = receive(History(), ANA.id, assign(tmp_path / "a.assignment", attempts=2))
    homework.history.save(ANA.id, SOUND, 16000, RETRY, assignment=homework.id, item=0)
    say(homework, 0, initial="b")
    assert homework.standing().items[0].attempts_left == 1
    say(homework, 0, initial="b")
    say(homework, 0)
    first = homework.standing().items[0]
    assert (len(first.takes), first.passed, first.finished) == (2, False, True)


def test_with_any_number_of_attempts_the_best_are_handed_in(tmp_path):
    homework = receive(History(), ANA.id, assign(tmp_path / "a.assignment"))
    for _ in range(12):
        say(homework, 0, tone=1)
    best = say(homework, 0)
    first = homework.standing().items[0]
    assert (len(first.takes), first.best, first.passed) == (10, best, True)


def test_a_hand_in_holds_that_assignments_takes_and_nothing_else(tmp_path):
    history = History()
    homework, other = (receive(history, ANA.id, assign(tmp_path / name)) for name in ("a", "b"))
    with pytest.raises(TutorError, match="nothing to hand in"):
        homework.hand_in(tmp_path / "ana.handin", ANA, "Ana", homework.standing())
    history.save(ANA.id, SOUND, 16000, verdict(ITEMS[0].say))
    history.save("b" * 32, SOUND, 16000, verdict(ITEMS[0].say), assignment=homework.id, item=0)
    say(other, 0)
    take = say(homework, 2)
    homework.hand_in(tmp_path / "ana.handin", ANA, " Ana  Nowak ", homework.standing())
    content = read_hand_in(tmp_path / "ana.handin")
    assert (content.name, [each.item for each in content.takes]) == ("Ana Nowak", [2])
    with zipfile.ZipFile(tmp_path / "ana.handin") as file:
        assert file.namelist() == ["mandarin-tutor.json", "takes/0.flac"]
        assert file.read("takes/0.flac") == history.recording(take)
        assert b"score" not in file.read("mandarin-tutor.json")


def test_a_missing_recording_is_left_out_and_gives_its_attempt_back(tmp_path):
    homework = receive(History(), ANA.id, assign(tmp_path / "a.assignment", attempts=1))
    first, second, _ = (say(homework, item) for item in range(3))
    homework.history.recording_path(first).unlink()
    standing = homework.standing()
    assert (standing.lost, standing.items[0].attempts_left, standing.marks) == (1, 1, {1: True, 2: True})
    homework.history.recording_path(second).unlink()  # While the learner looks at the preview.
    assert homework.hand_in(tmp_path / "ana.handin", ANA, "Ana", standing) == 1
    assert [take.item for take in read_hand_in(tmp_path / "ana.handin").takes] == [2]


def test_after_a_reply_the_teachers_verdicts_stand_until_a_new_take(tmp_path):
    homework = receive(History(), ANA.id, assign(tmp_path / "a.assignment"))
    say(homework, 0, initial="b")
    say(homework, 1)
    items = (ItemReply(True, overruled=True), ItemReply(False, overruled=True), ItemReply())
    reply = Reply(assignment=homework.assignment, student=ANA.id, name="Ana", at=now(), items=items)
    archive.write(tmp_path / "a.reply", "reply", reply)
    homework = receive(History(), ANA.id, tmp_path / "a.reply")
    assert (homework.standing().marks, homework.standing().left) == ({0: True, 1: False}, 2)
    say(homework, 1)
    assert homework.standing().marks == {0: True, 1: True}


def test_a_corrected_list_keeps_the_takes_of_the_items_that_stay(tmp_path):
    path = assign(tmp_path / "a.assignment")
    say(receive(History(), ANA.id, path), 1)
    for title, marks, listed in (("Week 3", {0: True}, 1), ("Week 4", {}, 2)):
        save_draft(path, [DraftRow(item) for item in (*ITEMS[1:], Item(f"ma{listed}"))], {"title": title})
        assert receive(History(), ANA.id, path).standing().marks == marks
        assert len(received(History(), ANA.id)) == listed


def test_a_new_due_date_keeps_the_takes(tmp_path):
    path = assign(tmp_path / "a.assignment")
    say(receive(History(), ANA.id, path), 0)
    write_assignment(path, structs.replace(read_assignment(path), due=date(2101, 1, 1)))
    receive(History(), ANA.id, path)
    (homework,) = received(History(), ANA.id)
    assert (homework.assignment.due.year, homework.standing().right) == (2101, 1)


def test_the_teachers_recording_travels_and_no_entry_is_unpacked(tmp_path):
    path = tmp_path / "a.assignment"
    write_assignment(path, Assignment(title="Week 3", items=ITEMS), {1: encode_flac(SOUND, 44100)})
    with zipfile.ZipFile(path, "a") as file:
        file.writestr("../../../../outside.txt", "text")
    homework = receive(History(), ANA.id, path)
    samples, rate = homework.model(1)
    assert (rate, homework.model(0)) == (44100, None)
    np.testing.assert_allclose(samples, SOUND, atol=1e-4)
    assert not list(tmp_path.rglob("outside.txt"))


def test_an_item_that_cannot_be_said_is_named(tmp_path):
    with pytest.raises(TutorError, match="item 2: “xx4” is not pinyin"):
        receive(History(), ANA.id, assign(tmp_path / "a.assignment", items=(Item("pa4"), Item("xx4"))))


@pytest.mark.parametrize(
    ("day", "text"),
    [(9, "Was due Sat 9 Jan"), (10, "Due today"), (11, "Due tomorrow"), (15, "Due Fri 15 Jan, in 5 days")],
)
def test_the_due_date_in_words(day, text):
    assert when_due(date(2027, 1, day), date(2027, 1, 10)) == text
