import zipfile

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tests.study.made_takes import RETRY, SOUND, verdict
from tutor.study.drills import drill_for


@pytest.fixture
def view(context, window, settle):
    for take in (
        verdict("怕 pa4", initial="b", vot_ms=11),
        *[verdict("ma3", tone=2)] * 3,
        verdict("ma3"),
        verdict("ba4", vot_ms=-70),
        verdict("怕 pa4", vot_ms=85),
        RETRY,
    ):
        context.history.save(context.learner.id, SOUND, 16000, take)
    view = window.show_tab("progress")
    settle()
    return view


def answer_the_question(text):
    def click():
        next(button for button in QApplication.activeModalWidget().buttons() if button.text() == text).click()

    QTimer.singleShot(0, click)


def test_it_shows_what_was_said(view, settle):
    view.sections.buttons["charts"].click()
    settle()
    charts = view.charts
    assert [number.text() for number, _ in view.figures.values()] == ["7", "1", "1"]
    assert [line.values for line in charts.trend.lines] == [[-70], [11, 85]]
    assert charts.tones.shares == {(3, 2): 0.75, (3, 3): 0.25, (4, 4): 1.0}
    assert charts.mix_up.text() == "Your commonest slip: tone 3 heard as tone 2."
    comparison = charts.comparison
    assert comparison.prompts.currentText() == "pà  怕"
    assert (comparison.vot.earlier_ms, comparison.vot.vot_ms) == ([11], 85)
    assert [chip.ok for chip in comparison.scores] == [False, True]
    charts.pairs.buttons["j/q"].click()
    assert charts.trend.lines == []


def test_every_sound_shows_how_it_is_doing_and_leads_to_its_words(qtbot, context, view):
    cells = view.sounds.cells
    assert sum(sound.startswith(("initial", "final")) for sound in cells) == 21 + 38
    shown = {
        sound: (cells[sound].share, cells[sound].colour) for sound in ("initial p", "tone 3", "initial k")
    }
    assert shown == {"initial p": ("50%", "muted"), "tone 3": ("25%", "bad"), "initial k": ("", "muted")}
    assert view.sounds.course.text() == "0 of 42 units mastered. You are at unit 1, b and p."
    with qtbot.waitSignal(context.practice_asked) as asked:
        cells["tone 3"].click()
    assert {item.pinyin[-1] for item in asked.args[0].drill.items} == {"3"}
    view.sections.buttons["charts"].click()
    with qtbot.waitSignal(context.practice_asked) as asked:
        view.charts.mend.click()
    assert asked.args == [drill_for("2/3")]


def test_listening_reading_and_the_goal(context, view, settle):
    learner, text = context.learner.id, "他们今天去公园看花，" * 3
    for chosen in "2223":
        context.history.save_answer(learner, "2/3", "2", chosen)
    for take in (verdict(text, initial="f", tone=4), verdict(text)):
        context.history.save(learner, SOUND, 16000, take)
    view.goal.choice.setCurrentIndex(0)
    view.goal.choice.activated.emit(0)
    view.sections.buttons["skills"].click()
    settle()
    assert view.goal.today.text().endswith("of 5 minutes today")
    assert [view.skills.heard.itemAtPosition(0, n).widget().text() for n in (0, 2)] == [
        "Tone 2 / tone 3",
        "75%",
    ]
    first, latest = view.skills.plot.lines[-1].values
    assert first < latest and view.skills.reading_note.text() == f"Latest score: {latest:.0f}"


def test_another_learner_sees_nothing_of_it(context, view, settle, until):
    context.change_profiles(lambda profiles: (profiles.add("Bo"), profiles.update(welcomed=True)))
    settle()
    assert view.empty.isVisible() and not view.sounds.isVisible()
    assert view.goal.today.text() == "0 of 10 minutes today"
    until(view.data.delete_mine.isVisible)


def test_export_and_delete(context, window, view, settle, until, tmp_path):
    until(lambda: "kB" in view.data.size_label.text())
    view.data.export_to(tmp_path / "mine.zip")
    settle()
    with zipfile.ZipFile(tmp_path / "mine.zip") as archive:
        assert sum(name.endswith(".flac") for name in archive.namelist()) == 8
    view.data.export_to(tmp_path / "absent" / "mine.zip")
    settle()
    assert any("cannot be saved" in text for text in window.messages.cards)
    for answer, recordings in (("Cancel", 8), ("Delete", 0)):
        answer_the_question(answer)
        view.data.delete_all.click()
        settle()
        assert len(list(context.history.folder.rglob("*.flac"))) == recordings
    window.show_tab("progress")
    settle()
    assert view.empty.isVisible()
