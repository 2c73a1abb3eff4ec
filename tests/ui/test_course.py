import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from tests.study.made_takes import SOUND, verdict
from tutor.mandarin.syllables import ASPIRATED, TWINS
from tutor.study.course.units import units
from tutor.ui.course.lists import AddDialog
from tutor.ui.course.view import CourseView


@pytest.fixture
def view(context, window, settle):
    context.profiles.update(first_language="ko")
    view = window.show_tab("course")
    settle()
    return view


def shown(widget):
    return " ".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def states(view):
    return {unit.key: tile.state for unit, tile in view.map.tiles.items() if tile.state}


def say_it_all(window, settle, take_of=lambda item: verdict(item.say)):
    """Give each item of the running exercise a verdict, as if the microphone had."""
    practice = window.views["practice"]
    assert practice.isVisible()
    items = practice.session.drill.items
    for index, item in enumerate(items):
        practice.go(index)
        practice.score(SOUND, 16000, known=take_of(item))
        settle()
    if practice.isVisible():
        practice.move_on()
    settle()
    return items


def test_the_first_unit_explains_then_listens_then_speaks(qtbot, window, view, settle):
    unit = units()["b-p"]
    assert states(view) == {"b-p": "You are here"} and "Unit 1, b and p" in shown(view.today)
    qtbot.keyClick(view, Qt.Key.Key_Return)
    settle()
    assert unit.explanation[0] in shown(view) and "ㅍ" in shown(view)
    assert [button.text().strip() for button in view.page.examples] == ["bà 爸", "pà 怕"]
    qtbot.keyClick(view, Qt.Key.Key_Return)
    settle()
    assert view.round.no_voice.isVisible(), "and the way on is open all the same"
    view.skip.click()
    settle()
    exercise = window.views["practice"].session.drill
    assert exercise.title == "Today's practice" and exercise.items[:2] == unit.contrast.sets[0]


def test_a_step_leads_back_to_its_unit_and_on_to_the_next(window, view, settle):
    view.map.tiles[units()["g-k"]].click()
    view.page.steps["check"].click()
    settle()
    say_it_all(window, settle)
    assert view.page.unit.key == "g-k" and view.page.outcome.title.text() == "g and k: check: 8 of 8 right"
    assert "another day" in shown(view.page) and view.page.next.text() == "Next: syllables"
    view.page.back.click()
    assert states(view) == {"b-p": "You are here", "g-k": "Checked, not yet mastered"}


def test_placement_names_the_habit_and_is_remembered(qtbot, context, window, view, settle):
    def no_puff_after_a_hiss(item):
        initial = item.prompt.syllables[-1].initial
        return verdict(item.say, initial=TWINS[initial] if initial in ASPIRATED[3:] else None)

    view.placement.click()
    settle()
    say_it_all(window, settle, no_puff_after_a_hiss)
    assert view.outcome.title.text() == "Start at unit 4, z and c" and "puff of air" in shown(view.outcome)
    qtbot.addWidget(after_a_restart := CourseView(context))
    after_a_restart.show()
    settle()
    assert states(after_a_restart) == dict.fromkeys(("b-p", "d-t", "g-k"), "Skipped") | {"z-c": "You are here"}


def test_a_learner_may_go_on_from_any_unit_and_the_next_learner_starts_afresh(context, view, settle):
    view.map.tiles[units()["four-tones"]].click()
    view.page.resume.click()
    settle()
    assert "Unit 8, The four tones" in shown(view.today)
    view.map.tiles[units()["erhua"]].click()
    context.change_profiles(lambda profiles: (profiles.add("Bo"), profiles.update(welcomed=True)))
    settle()
    assert view.page is None and states(view) == {"b-p": "You are here"}


def test_every_unit_has_a_page_that_fits_a_small_screen(view):
    for unit, tile in view.map.tiles.items():
        tile.click()
        assert view.page.unit is unit and view.page.examples and view.page.minimumSizeHint().width() < 860


def test_a_pasted_text_becomes_a_list_beside_those_of_hsk(window, view, settle):
    view.sections.buttons["lists"].click()
    view.lists.add.click()
    dialog = view.findChild(AddDialog)
    dialog.name.setText("<b>Diary")
    dialog.text.setPlainText("pa")
    dialog.add.click()
    settle()
    assert dialog.isVisible() and "tone" in dialog.error.text()
    dialog.text.setPlainText("今天下雨了。我没有出去！")
    dialog.add.click()
    settle()
    assert list(view.lists.rows) == ["<b>Diary", *(f"HSK {level}" for level in range(1, 7))]
    view.lists.rows["HSK 2"].practise.click()
    settle()
    drill = window.views["practice"].session.drill
    assert (drill.title, len(drill.items), drill.items[1].hanzi) == ("HSK 2", 20, "爱情")
