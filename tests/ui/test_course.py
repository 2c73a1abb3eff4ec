import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

import tutor
from tests.study.made_takes import SOUND, verdict
from tests.study.simulated_learner import SimulatedLearner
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


@pytest.fixture
def say_it_all(monkeypatch, window, settle):
    """Call it to give each item of the running exercise a verdict made to order, and to finish."""

    def analyze(samples, rate, prompt, **_):
        return verdict(prompt.text)

    def say():
        monkeypatch.setattr(tutor, "analyze", analyze)
        practice = window.views["practice"]
        assert practice.isVisible()
        for _ in practice.session.drill.items:
            practice.score(SOUND, 16000)
            settle()
            practice.next.click()
        settle()

    return say


def test_the_first_unit_explains_then_listens_then_speaks(qtbot, window, view, settle):
    unit = units()["b-p"]
    assert states(view) == {"b-p": "You are here"}
    qtbot.waitUntil(lambda: "Unit 1, b and p" in shown(view.today))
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


def test_a_step_leads_back_to_its_unit_and_on_to_the_next(view, settle, say_it_all):
    view.map.tiles[units()["tones-1-4"]].click()
    view.page.steps["check"].click()
    settle()
    say_it_all()
    assert (
        view.page.unit.key == "tones-1-4"
        and view.page.outcome.title.text() == "Tones 1 and 4, check: 8 of 8 right"
    )
    assert "another day" in shown(view.page) and view.page.next.text() == "Next: syllables"
    view.page.back.click()
    assert states(view) == {"b-p": "You are here", "tones-1-4": "Checked, not yet mastered"}


def test_placement_names_the_habit_and_is_remembered(qtbot, context, window, view, settle):
    with qtbot.waitSignal(context.practice_asked) as asked:
        view.placement.click()
    settle()
    ana = SimulatedLearner({("initial", initial): TWINS[initial] for initial in ASPIRATED[3:]})
    ana.id, (test,) = context.learner.id, asked.args
    window.views["practice"].finished.emit(test, ana.say(test.drill.items, tries=1))
    settle()
    assert view.outcome.title.text() == "Start at unit 4, z and c" and "puff of air" in shown(view.outcome)
    qtbot.addWidget(after_a_restart := CourseView(context))
    after_a_restart.show()
    settle()
    assert states(after_a_restart) == dict.fromkeys(("b-p", "d-t", "g-k"), "Skipped") | {
        "z-c": "You are here"
    }


def test_a_learner_may_go_on_from_any_unit_and_the_next_learner_starts_afresh(context, view, settle):
    view.map.tiles[units()["four-tones"]].click()
    view.page.resume.click()
    settle()
    assert view.plan.unread.key == "four-tones" and states(view)["inner-puff"] == "Skipped"
    view.map.tiles[units()["erhua"]].click()
    context.change_profiles(lambda profiles: (profiles.add("Bo"), profiles.update(welcomed=True)))
    settle()
    assert view.page is None and states(view) == {"b-p": "You are here"}


def test_every_unit_has_a_page_that_fits_a_small_screen(view, qtlog):
    for unit, tile in view.map.tiles.items():
        tile.click()
        assert view.page.unit is unit and view.page.examples and view.page.minimumSizeHint().width() < 860
    assert not qtlog.records, "such as from a part that opens as a window"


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
