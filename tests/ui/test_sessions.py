"""What the Practice view is given to practise, and what it remembers of it."""

import pytest
from PySide6.QtCore import Qt

from tests.ui.test_practice import clip, type_in, view  # noqa: F401
from tutor.audio.files import read_sound
from tutor.lists.items import Drill, Item
from tutor.study import own_lists
from tutor.study.exercise import Exercise
from tutor.ui.services.context import Context
from tutor.ui.shell.window import MainWindow

# ruff: noqa: F811
TWO = Drill("Two", (Item("ba4"), Item("ma1")))


@pytest.fixture
def say(view, clip, settle):
    def say(name):
        settle()
        view.score(*read_sound(clip(name)))
        settle()

    return say


@pytest.fixture
def restart(window, context, qtbot, until):
    """Call it for the Practice view of a new window, which shares nothing but the data folder."""
    later = []

    def restart():
        window.close()
        context.close()
        later.append(Context())
        qtbot.addWidget(again := MainWindow(later[0]))
        again.show()
        view = again.show_tab("practice")
        until(lambda: not later[0].worker.busy)
        return view

    yield restart
    later[0].close()


def choose(view, until, title, box="drills"):
    box = getattr(view.sidebar.chooser, box)
    assert box.findText(title) >= 0
    box.activated.emit(box.findText(title))
    until(lambda: not view.window().context.worker.busy)


def test_words_lists_ticks_and_todays_practice_outlast_a_restart(
    window, view, say, restart, until, settle, qtbot, tmp_path
):
    (tmp_path / "week.txt").write_text("ba4\nma1\n", encoding="utf-8")
    window.open_paths([tmp_path / "week.txt"])
    say("ba4")
    view.move_on()
    title = view.session.drill.title
    type_in(qtbot, view, "ta1")
    choose(view, until, "Today's practice")
    view.go(2)
    say("ba4")
    today = view.session
    view = restart()
    assert (view.session.exercise, view.session.index, view.session.marks) == (today.exercise, 2, today.marks)
    choose(view, until, title)
    assert (view.session.index, view.session.marks) == (1, {0: True})
    choose(view, until, own_lists.TYPED)
    assert view.session.item.pinyin == "ta1"


def test_another_learner_has_none_of_it(view, context, say, settle, qtbot):
    type_in(qtbot, view, "ta1")
    context.practise(TWO)
    say("ba4")
    context.change_profiles(lambda profiles: (profiles.add("Ola"), profiles.update(welcomed=True)))
    settle()
    assert view.sidebar.chooser.drills.findText(own_lists.TYPED) < 0
    context.practise(TWO)
    settle()
    assert view.session.marks == {}


def test_enter_in_the_box_is_not_next(view, qtbot):
    for word in ("ba4", "ma1", "ba4"):
        type_in(qtbot, view, word)
        assert view.stage.prompt.pinyin == word


def test_pinyin_without_tones_offers_words(view, qtbot, settle):
    type_in(qtbot, view, "nihao")
    assert "你好" in view.sidebar.typed.offers.currentItem().text()
    qtbot.keyClick(view.sidebar.typed.offers, Qt.Key.Key_Return)
    settle()
    assert view.stage.prompt.hanzi == "你好"


def test_a_lesson_is_found_by_part_of_its_name(view, context, settle, until, qtbot):
    words = (Item("ba4", lesson="Family"), Item("cha2", lesson="Food and drink"))
    context.practise(Drill("Book", words))
    settle()
    lessons = view.sidebar.chooser.lessons
    lessons.setFocus()
    lessons.setEditText("drink")
    qtbot.keyClick(lessons, Qt.Key.Key_Return)
    settle()
    assert (view.session.drill.items, view.sidebar.chooser.drills.currentText()) == (words[1:], "Book")
    choose(view, until, "Family", "lessons")
    assert view.session.drill.items == words[:1]


def test_a_dialogue_plays_the_other_part(microphone, view, context, until):
    lines = (Item("ni3 hao3", speaker="A"), Item("zao3", speaker="B"), Item("zai4 jian4", speaker="A"))
    context.practise(Drill("Hello", lines))
    until(lambda: context.player.playing)
    assert (view.stage.cue.item, view.session.drill.items) == (lines[0], lines[1:2])
    choose(view, until, "You are A", "parts")
    assert [guide.cue for guide in view.session.exercise.guides] == [None, lines[1]]


def test_a_test_counts_the_first_take_and_moves_on(view, context, say, until):
    context.practise(Exercise(TWO, test=True))
    assert not view.stage.sounds.native.isEnabled()
    say("ba1")
    until(lambda: view.session.index == 1)
    view.go(0)
    say("ba4")
    assert view.session.marks == {0: False}


def test_the_course_is_told_of_its_exercise_and_practice_moves_on(window, view, context, say, settle):
    course = window.show_tab("course")
    settle()
    context.practise(exercise := course.plan.exercise)
    say("ba1")
    view.go(len(exercise.drill.items))
    view.move_on()
    settle()
    assert course.outcome.isVisible()
    assert view.session.marks == {}


def test_a_repeated_mistake_gets_a_new_tip_and_an_easier_step(view, context, say):
    context.practise(Drill("Hard", (Item("qian1"), Item("pa4"))))
    tips = []
    for _ in range(3):
        assert not view.stage.verdict.easier.isVisible()
        say("ji1")
        tips.append(view.stage.verdict.tip.text())
    assert tips[0] != tips[-1]
    view.stage.verdict.easier.click()
    assert view.stage.prompt.pinyin != "qian1"
    view.move_on()
    assert view.stage.prompt.pinyin == "qian1"


def test_each_red_chip_explains_itself_and_its_plot_gets_the_room(view, say, qtbot):
    say("ba2")
    verdict, plots = view.stage.verdict, view.stage.plots
    before, width = verdict.sentence.text(), plots.contour.width()
    assert "pitch" in verdict.also.text()
    assert plots.vot.isVisible()
    verdict.chips[2].click()
    qtbot.waitUntil(lambda: plots.contour.width() > 1.5 * width)
    assert "pitch" in verdict.sentence.text()
    assert before in verdict.also.text()
    assert not plots.vot.isVisible()


def test_no_band_of_the_last_word_stays_painted(view):
    plot = view.stage.plots.contour
    pictures = []
    for shape in ("", "4", ""):
        plot.show_contour(shape)
        pictures.append(plot.grab().toImage())
    assert pictures[0] == pictures[2] != pictures[1]
