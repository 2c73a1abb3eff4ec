from datetime import date

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QPushButton

from tests.classroom.classroom import ITEMS, assign, hand_in, shown
from tests.study.made_takes import SOUND, verdict
from tests.ui.dragging import drop
from tutor.acoustics.sound import resample
from tutor.audio.files import read_sound
from tutor.classroom.assignments import read_assignment, read_hand_in, read_reply
from tutor.classroom.classes import new_class
from tutor.classroom.grading import grade
from tutor.classroom.homework import receive
from tutor.classroom.marks import Mark
from tutor.classroom.replies import write_replies
from tutor.lists.items import Item
from tutor.study.course.units import units
from tutor.ui.teach.homework_dialogs import HandInDialog, ReplyDialog
from tutor.ui.teach.item_model import CHECK, HANZI, PINYIN
from tutor.ui.teach.pairs_dialog import PairsDialog
from tutor.ui.teach.pick_dialog import PickDialog
from tutor.ui.teach.view import TeachView


@pytest.fixture
def teach(window, monkeypatch):
    # A dialog that waits for the user would hang the test, where it should fail it.
    monkeypatch.setattr(QDialog, "exec", lambda _: 0)
    view = window.show_tab("teach")
    yield view
    view.editor.model.replace_all([])  # Or closing the window would ask about unsaved work.


@pytest.fixture
def told(context):
    messages = []
    context.message.connect(lambda text, _: messages.append(text))
    return messages


def press(parent, name):
    (button,) = [b for b in parent.findChildren(QPushButton) if b.accessibleName() == name and b.isVisible()]
    button.click()


def voice(shared, pinyin):
    return resample(*read_sound(shared / f"audio-cmn/64k/syllabs/cmn-{pinyin}.mp3"))


def test_a_pasted_list_is_corrected_and_saved(qtbot, teach, settle, told, tmp_path):
    editor = teach.editor
    QApplication.clipboard().setText("Week 3\n怕\t\tto fear\n长\t\tto grow\n爸\tbx4\t<b>dad</b>\n")
    press(editor, "Paste")
    settle()
    assert "can also be zhǎng" in editor.tools.note.text()
    qtbot.waitUntil(lambda: editor.tools.readings.itemAt(1).widget().isVisible())
    press(editor, "长 zhǎng")
    press(editor, "Save assignment")
    assert told[-1] == "Correct or remove row 3 first."
    editor.select(2, PINYIN)
    qtbot.keyClick(editor.table, "b")
    qtbot.keyClicks(QApplication.focusWidget(), "a4\r")
    qtbot.waitUntil(lambda: not editor.model.index(2, CHECK).data())
    editor.model.setData(editor.model.index(3, HANZI), "銀行")
    editor.terms.attempts.setValue(3)
    editor.terms.has_due.click()
    editor.save(tmp_path / "week.assignment")
    settle()
    saved = read_assignment(tmp_path / "week.assignment")
    assert (saved.title, saved.attempts, (saved.due - date.today()).days) == ("Week 3", 3, 7)
    assert [(item.say, item.meaning) for item in saved.items] == [
        ("怕", "to fear"),
        ("长 zhang3", "to grow"),
        ("爸 ba4", "<b>dad</b>"),
        ("銀行", ""),
    ]
    assert teach.may_close()


def test_a_list_dropped_on_the_view_is_edited_and_a_link_is_refused(window, teach, settle, tmp_path):
    (path := tmp_path / "week.txt").write_text("ta1\n", encoding="utf-8")
    link = "mailto:teacher@example.org"
    assert not drop(teach, link) and not drop(window, link)
    assert drop(teach, link, path)
    settle()
    assert teach.isVisible()
    assert [row.item.pinyin for row in teach.editor.model.rows] == ["ta1"]


def test_of_several_files_the_first_is_opened_and_none_is_called_damaged(
    window, teach, settle, told, tmp_path
):
    task = assign(tmp_path / "week.assignment")
    (words := tmp_path / "words.txt").write_text("ta1\n", encoding="utf-8")
    drop(teach, words, task)
    settle()
    assert [row.item.pinyin for row in teach.editor.model.rows] == ["ta1"]
    assert told[-1].endswith("only words.txt was opened.")
    drop(window, task, words)
    settle()
    assert window.views["practice"].session.drill.items == ITEMS
    assert told[-1].endswith("only week.assignment was opened.")
    assert not any("damaged" in text for text in told)


def test_an_assignment_keeps_its_id_only_while_its_items_stay(teach, settle, tmp_path):
    path, editor = assign(tmp_path / "week.assignment"), teach.editor
    first = read_assignment(path)
    teach.open_files([path])
    settle()
    ids = []
    for change in (lambda: editor.terms.pass_mark.setValue(10), editor.remove):
        change()
        editor.save(path)
        settle()
        ids.append(read_assignment(path).id)
    assert ids[0] == first.id != ids[1]
    assert read_assignment(path).items == ITEMS[1:]
    editor.model.undo()
    assert tuple(row.item for row in editor.model.rows) == ITEMS


def test_suggested_pairs_add_only_what_the_list_lacks(teach, context, settle):
    dialog = PairsDialog(context, [Item("bang4", "棒")], teach)
    settle()
    for row in range(1, dialog.choices.count()):
        dialog.choices.item(row).setCheckState(Qt.CheckState.Unchecked)
    assert [item.pinyin for item in dialog.chosen()] == ["pang4"]


def test_the_teachers_own_voice_reaches_the_student(
    shared, microphone, qtbot, teach, context, settle, tmp_path
):
    editor = teach.editor
    editor.add(ITEMS)
    editor.terms.title.setText("Week 3")
    editor.select(1)
    press(editor, "Record")
    qtbot.waitUntil(lambda: context.recorder.state == "listening", timeout=20_000)
    qtbot.wait(300)
    microphone.say(voice(shared, "ba4"))
    qtbot.waitUntil(lambda: editor.model.rows[1].model is not None, timeout=20_000)
    editor.save(tmp_path / "week.assignment")
    settle()
    samples, rate = receive(context.history, context.learner.id, tmp_path / "week.assignment").model(1)
    assert 0.2 < len(samples) / rate < 3
    assert abs(samples).max() > 0.05


def test_a_class_is_graded_overruled_and_answered(shared, qtbot, teach, settle, tmp_path):
    task, folder = assign(tmp_path / "week.assignment"), tmp_path / "class"
    hand_in(
        task, folder / "a.handin", "<b>Ana</b>", sounds=[(0, voice(shared, "ba4")), (1, voice(shared, "ba4"))]
    )
    (folder / "cut.handin").write_bytes(b"PK")
    teach.open_files([folder])
    settle()
    report = teach.grader.report
    cells = report.table.model()
    assert [cells.index(0, column).data()[0] for column in range(4)] == ["✗", "✗", "✓", "–"]
    labels = [
        each for each in report.findChildren(QLabel) if "Ana" in each.text() or "cut.handin" in each.text()
    ]
    assert len(labels) == 2
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in labels)

    qtbot.keyClick(report.table, Qt.Key.Key_Right)
    settle()
    assert report.take.advice.text().startswith("Wrong")
    assert report.take.plots.isVisible()
    press(report, "Right")
    qtbot.keyClicks(report.take.comment, "Good enough")
    teach.grader.saver.save()
    report.reply(tmp_path)
    settle()
    assert [cells.index(0, column).data() for column in (0, 1)] == ["✓ 66%", "✓ right*"]
    reply = read_reply(next(tmp_path.glob("*.reply")))
    assert (reply.items[0].right, reply.items[0].comment) == (True, "Good enough")
    book = grade([folder])
    assert book.passed(book.students[0])
    for name in ("Contrasts", "Errors", "VOT and tones", "Items"):
        press(report, name)
    assert report.table.sheet.title == "Items"


def test_grading_can_be_cancelled_and_a_failure_is_told(teach, settle, told, tmp_path):
    path = hand_in(assign(tmp_path / "week.assignment"), tmp_path / "class" / "a.handin", "Ana")
    teach.step.buttons["grade"].click()
    teach.grader.grade([path])
    press(teach.grader, "Cancel")
    settle()
    assert teach.grader.report is None
    path.unlink()
    teach.open_files([path.parent])
    settle()
    assert "no hand-ins here" in told[-1]


def test_a_learner_sees_what_is_left_hands_in_and_reads_the_reply(qtbot, window, context, settle, tmp_path):
    learner = context.learner.id
    homework = receive(
        context.history, learner, assign(tmp_path / "a", attempts=2, instructions="<i>Slowly</i>")
    )
    for item, wrong in ((0, {}), (1, {"tone": 2})):
        assessment = verdict(ITEMS[item].say, **wrong)
        context.history.save(learner, SOUND, 16000, assessment, assignment=homework.id, item=item)
    context.practise(homework)
    settle()
    bar = window.views["practice"].homework_bar
    assert (bar.left.text(), bar.attempts.text) == ("2 of 3 left", "1 attempt left here")
    assert bar.note.text() == "<i>Slowly</i>"
    press(bar, "Hand in")
    settle()
    dialog = window.findChild(HandInDialog)
    assert "2 recordings" in dialog.status.text()
    assert not context.recorder.armed
    dialog.name.setText("Ana")
    dialog.save(tmp_path / "ana.handin")
    settle()
    assert read_hand_in(tmp_path / "ana.handin").name == "Ana"

    book, comment = grade([tmp_path / "ana.handin"]), "Let it fall all the way. " * 20
    book.set_mark(book.students[0], 1, Mark(True, comment))
    write_replies(book, tmp_path)
    context.practise(receive(context.history, learner, next(tmp_path.glob("*.reply"))))
    settle()
    (text,) = [each for each in window.findChild(ReplyDialog).findChildren(QLabel) if comment in each.text()]
    qtbot.waitUntil(lambda: text.height() >= text.heightForWidth(text.width()) > 40)
    practice = window.views["practice"]
    assert (practice.homework_bar.left.text(), practice.session.marks[1]) == ("1 of 3 left", True)


def test_marks_that_cannot_be_saved_are_held_warned_of_and_saved_later(
    teach, settle, until, told, home, tmp_path
):
    teach.open_files([hand_in(assign(tmp_path / "week.assignment"), tmp_path / "a.handin", "Ana")])
    settle()
    (home / "marks").write_text("A file is in the way of the folder.")
    report = teach.grader.report
    report.table.setCurrentIndex(report.table.model().index(0, 1))
    press(report, "Right")
    until(lambda: any("Your marks are held" in text for text in told))
    assert not teach.grader.saver.may_close()
    press(report, "My class")
    settle()
    assert teach.grader.page.table.model().index(0, 1).data() == "✗ 33%"
    (home / "marks").unlink()
    until(lambda: told[-1].startswith("Saving works again"))
    book = grade([tmp_path / "a.handin"])
    assert book.cell(book.students[0], 0).right and teach.may_close()


def test_a_class_is_there_after_a_restart_and_can_be_put_right(qtbot, context, teach, settle, tmp_path):
    (roster := tmp_path / "roster.txt").write_text("Ana Nowak\nBen Lee\n")
    teach.grader.page.enrol(new_class("Beginners", teach.grader.saver.marks), roster)
    settle()
    for week in (1, 2):
        task = assign(tmp_path / "a", title=f"Week {week}", due=date(2020, 1, week))
        hand_in(task, tmp_path / "all" / f"{week}.handin", "安娜")
    drop(teach, tmp_path / "all")
    settle()
    qtbot.addWidget(again := TeachView(context))
    again.show()
    settle()
    page = again.grader.page
    assert page.isVisible() and "安娜 is not on the roster" in page.notices.text.text()
    assert page.standing.text().endswith("1 of 3 handed in\nNot in: Ana Nowak, Ben Lee")
    ana, _, other = page.term.students
    again.grader.change(lambda: page.school_class.merge_students(other, ana))
    settle()
    assert [row[2:] for row in shown(page.table.sheet)] == [
        ["Week 1", "Week 2"],
        ["✗ 0% late"] * 2,
        ["not in"] * 2,
    ]
    press(page, "Open results")
    settle()
    assert (again.grader.report.book.assignment.title, again.grader.report.book.missing) == (
        "Week 2",
        ["Ben Lee"],
    )


def test_a_unit_of_the_course_is_searched_for_and_assigned_to_the_class(qtbot, teach, settle, tmp_path):
    unit = list(units().values())[-1]
    press(teach.editor, "A course unit")
    settle()
    dialog = teach.findChild(PickDialog)
    dialog.search.setText(f"{unit.number}. {unit.title}")
    press(dialog, "Use")
    teach.editor.save(tmp_path / "unit.assignment")
    settle()
    assert read_assignment(tmp_path / "unit.assignment").items == unit.items
    assert [each.title for each in teach.grader.page.term.assignments] == [unit.title]
