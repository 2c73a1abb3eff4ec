# ruff: noqa: F811 (pytest passes the imported fixture by name)
import pytest

from tests.audio.voice_server import server  # noqa: F401
from tutor.audio.voice import SYLLABLE_NAMES
from tutor.lists.items import Item
from tutor.study.course.standing import choose
from tutor.study.course.units import course_items, units
from tutor.study.needed_words import soonest_needed
from tutor.ui.setup.voice_dialog import VoiceDialog, offer_voice


@pytest.fixture
def dialog(qtbot, context, settle, monkeypatch):
    monkeypatch.setattr("tutor.audio.voice_install.SYLLABLE_NAMES", ("a1", *SYLLABLE_NAMES[20:120], "ba4"))
    monkeypatch.setattr("tutor.ui.setup.voice_dialog.soonest_needed", lambda *_: [])
    dialog = VoiceDialog(context, None, [Item("xiong2 mao1", "熊貓")])
    qtbot.addWidget(dialog)
    dialog.show()
    settle()
    return dialog


def test_nothing_is_fetched_until_asked_and_a_stopped_download_resumes(
    qtbot, server, context, dialog, settle
):
    assert " MB" in dialog.status.text() and not server.requests
    server.faults = {"/64k/syllabs/cmn-a1.mp3": "stall", "/64k/syllabs/cmn-ba4.mp3": "corrupt"}
    dialog.fetch.click()
    qtbot.waitUntil(lambda: dialog.bar.value() > 0, timeout=30_000)
    with qtbot.waitSignal(context.voice_changed):
        dialog.stop.click()
    settle()
    assert dialog.fetch.accessibleName() == "Resume" and context.voice.installed
    del server.faults["/64k/syllabs/cmn-a1.mp3"]
    dialog.fetch.click()
    settle()
    assert "left out: 1." in dialog.note.text() and "1 recording, under 1 MB" in dialog.status.text()
    server.faults.clear()
    dialog.fetch.click()
    settle()
    assert "is installed" in dialog.status.text() and not dialog.fetch.isVisible()
    assert context.voice.find("熊猫") and context.voice.find("ba4")


def test_a_failure_is_named_and_can_be_tried_again(server, dialog, settle, tmp_path):
    server.faults = {"*": "cut"}
    dialog.fetch.click()
    settle()
    assert "the connection was cut" in dialog.note.text() and dialog.fetch.isEnabled()
    dialog.install(tmp_path)
    settle()
    assert "holds no recordings" in dialog.note.text()


def test_a_paused_download_says_so_and_goes_on_behind_the_window(
    server, window, context, settle, until, monkeypatch
):
    monkeypatch.setattr("tutor.audio.voice_install.SYLLABLE_NAMES", ("ba1", "ba2", "ba3"))
    monkeypatch.setattr("tutor.ui.setup.voice_dialog.soonest_needed", lambda *_: [])
    server.allowance = 1
    offer_voice(context, window)
    settle()
    (dialog,) = window.findChildren(VoiceDialog)
    dialog.fetch.click()
    until(lambda: "carries on by itself" in dialog.note.text())
    dialog.reject()
    offer_voice(context, window)
    assert window.findChildren(VoiceDialog) == [dialog] and dialog.isVisible()
    dialog.reject()
    settle()
    assert "Native voice: Recordings added: 3." in window.messages.cards


def test_the_words_of_the_learner_s_place_in_the_course_come_first(context):
    unit = list(units().values())[-1]
    choose(context.history, context.learner.id, start=unit.key)
    needed = list(dict.fromkeys(soonest_needed(context.history, context.learner.id)))
    assert set(unit.items) <= set(needed[: len(unit.items) + 60]) and set(course_items()) <= set(needed)
