"""Import and Clear in the window, and files opened by their content."""

import shutil
from datetime import timedelta
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tests.study.made_takes import SOUND, verdict
from tutor.study.export import export_history
from tutor.study.history import History, now
from tutor.study.profiles import Profiles

PHONE = Path(__file__).parents[1] / "audio/sounds/phone.m4a"


@pytest.fixture
def answer(qapp):
    """`answer("Clear")` presses that button in the next dialog."""
    timer = QTimer(interval=10)

    def press(text):
        if box := QApplication.activeModalWidget():
            timer.stop()
            next(button for button in box.buttons() if button.text() == text).click()

    yield lambda text: (timer.timeout.connect(lambda: press(text)), timer.start())
    timer.stop()


@pytest.mark.parametrize(
    ("name", "button", "names", "takes"),
    [
        ("Bo", None, ["Ana", "Bo"], 2),
        ("Ana", "The same person", ["Ana"], 3),
        ("Ana", "Someone else", ["Ana", "Ana (2)"], 2),
        ("Ana", "Cancel", ["Ana"], 1),
    ],
)
def test_an_export_that_is_opened_is_imported(
    window, context, settle, answer, tmp_path, name, button, names, takes
):
    other = History(tmp_path / "other")
    ana = Profiles(other).update(name="Ana", welcomed=True)
    for _ in range(2):
        other.save(ana.id, SOUND, 16000, verdict("pa4"))
    export_history(other, ana.id, tmp_path / "ana.zip")
    context.history.save(context.profiles.update(name=name).id, SOUND, 16000, verdict("ba4"))
    answer(button)
    window.open_paths([tmp_path / "ana.zip"])
    settle()
    assert [learner.name for learner in context.profiles.learners()] == names
    assert len(context.history.takes(context.learner.id)) == takes
    assert any(f"for {context.learner.name}: 2." in text for text in window.messages.cards) == (takes > 1)


def test_old_recordings_are_cleared_after_asking(window, context, settle, answer):
    history, long_ago = context.history, now() - timedelta(60)
    takes = [history.save(context.learner.id, SOUND, 16000, verdict("pa4"), at=long_ago) for _ in range(4)]
    panel = window.show_tab("settings").data
    answer("Clear")
    for said in ("has freed", "nothing to clear"):
        panel.clear.click()
        settle()
        assert any(said in text for text in window.messages.cards)
        assert [history.has_recording(take) for take in takes] == [True, False, False, True]


def test_the_window_leaves_a_learner_whom_another_copy_has_deleted(window, context, settle, until):
    gone = context.learner.id
    Profiles(History()).delete(gone)
    context.update_learner(theme="dark")
    until(lambda: context.learner.id != gone)
    settle()
    assert any("deleted in another window" in text for text in window.messages.cards)
    assert not context.history.folder_of(gone).exists()


def test_a_sound_and_a_list_are_known_by_their_content(window, context, settle, qtbot, tmp_path):
    (tmp_path / "words.mp3").write_text("pa4\nma1\n")
    with qtbot.waitSignal(context.practice_asked, timeout=30_000) as asked:
        window.open_paths([tmp_path / "words.mp3"])
    assert [item.pinyin for item in asked.args[0].items] == ["pa4", "ma1"]
    settle()
    window.open_paths([shutil.copy(PHONE, tmp_path / "memo.txt")])
    settle()
    assert context.history.rows("SELECT say FROM takes") == [("pa4",)]
