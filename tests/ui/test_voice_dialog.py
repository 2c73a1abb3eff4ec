# ruff: noqa: F811 (pytest passes the imported fixture by name)
import pytest

from tests.audio.voice_server import server  # noqa: F401
from tutor.lists.items import Item
from tutor.ui.setup.voice_dialog import VoiceDialog


@pytest.fixture
def dialog(qtbot, context, settle):
    dialog = VoiceDialog(context, None, [Item("xiong2 mao1", "熊貓")])
    qtbot.addWidget(dialog)
    dialog.show()
    settle()
    return dialog


def test_nothing_is_fetched_until_asked_and_a_stopped_download_resumes(
    qtbot, server, context, dialog, settle
):
    assert "about 20 MB" in dialog.status.text() and not server.requests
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
