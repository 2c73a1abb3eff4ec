"""The Practice view, with the real sound server, worker and models."""

import threading

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from testbed.virtual_microphone import RATE
from tests.ui.dragging import drop
from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.resynthesis import hum
from tutor.acoustics.sound import resample
from tutor.audio.files import encode_flac, read_sound
from tutor.audio.voice_install import install_from
from tutor.classroom.assignments import Assignment, write_assignment
from tutor.lists.items import Drill, Item

HUM = hum(np.linspace(240, 120, 40))


@pytest.fixture
def view(window, settle):
    view = window.show_tab("practice")
    settle()
    return view


@pytest.fixture
def clip(shared):
    return lambda name: next((shared / "audio-cmn").rglob(f"cmn-{name}.mp3"))


@pytest.fixture
def speak(microphone, view, context, until, settle):
    """Say it into the microphone, and wait for the verdict."""

    def speak(samples, rate=16000):
        before = view.stage.take
        until(lambda: context.recorder.state == "listening")
        microphone.say(samples, rate)
        until(lambda: view.stage.take is not before)
        settle()
        return view.stage.take.assessment

    return speak


def chips(view):
    return [chip.accessibleName() for chip in view.stage.verdict.chips]


def type_in(qtbot, view, text):
    line = view.sidebar.typed.line
    line.setFocus()
    line.setText(text)
    qtbot.keyClick(line, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: not view.window().context.worker.busy, timeout=60_000)


def bare(path):
    sound = resample(*read_sound(path))
    return sound[slice(*np.flatnonzero(abs(sound) > 0.02)[[0, -1]])]


def test_ba_for_pa_is_caught_and_pa_is_praised(speak, shared, clip, view, context):
    stage = view.stage
    assert stage.line.accessibleName() == "Say pà 怕 to fear"
    speak(*read_sound(clip("ba4")))
    assert chips(view) == ["p: wrong", "a: right", "tone 4: right"]
    assert "bà" in stage.verdict.sentence.text()
    assert "paper" in stage.verdict.tip.text()
    short_ms = stage.plots.vot.vot_ms
    assert short_ms < 30
    assert view.session.marks == {1: False}

    speak(*read_sound(shared / "corpus/syllables/weigao/pa4.opus"))
    assert chips(view) == ["p: right", "a: right", "tone 4: right"]
    assert stage.plots.vot.vot_ms > 55
    assert stage.plots.vot.earlier_ms == [short_ms]
    assert stage.plots.cochleagram.result.initial.heard == "p"
    contour = [level for level in stage.plots.contour.contour if level]
    assert contour[0] - contour[-1] > 1.5
    assert [take.assessment.ok for take in context.history.takes(context.learner.id)] == [False, True]


def test_a_hum_is_drawn_live_and_not_praised(speak, view):
    drawn = []
    view.stage.live.moved.connect(drawn.append)
    assessment = speak(hum(np.linspace(240, 120, 150)))
    assert not assessment.ok
    assert (
        f"{view.stage.verdict.sentence.text()} {view.stage.verdict.advice.text()}".strip() == assessment.text
    )
    levels = np.array(drawn[-1])[np.isfinite(drawn[-1])]
    assert levels[0] > levels[-1]


def test_the_tutor_waits_for_the_rest_of_a_word(speak, clip, view, context, qtbot):
    type_in(qtbot, view, "ma3 qi4")
    told = set()
    context.recorder.level.connect(lambda: told.add(view.stage.verdict.sentence.text()))
    assessment = speak(np.concatenate([bare(clip("ma3")), np.zeros(32000), bare(clip("qi4"))]))
    assert "Go on: qì." in told
    assert len(context.history.takes(context.learner.id)) == 1
    assert [(s.initial.heard, s.final.heard) for s in assessment.syllables] == [("m", "a"), ("q", "i")]
    view.stage.choose_syllable(0)
    qtbot.keyClick(view.sidebar.items, Qt.Key.Key_Right)
    assert chips(view)[0] == "q: right"


def test_hold_to_talk_hears_only_while_space_is_down(microphone, clip, view, context, until, qtbot):
    view.go(0)
    qtbot.keyClick(view.sidebar.items, Qt.Key.Key_T)
    until(lambda: view.stage.listening.accessibleName() == "Hold Space")
    talk = microphone.say(np.pad(bare(clip("ma1")), (0, 8000)))
    until(lambda: talk.poll() is not None)
    qtbot.keyPress(view.sidebar.items, Qt.Key.Key_Space)
    word = microphone.say(np.pad(bare(clip("ba4")), (0, 8000)))
    until(lambda: word.poll() is not None)
    assert view.stage.take is None
    qtbot.keyRelease(view.sidebar.items, Qt.Key.Key_Space)
    until(lambda: view.stage.take)
    assert (view.stage.take.assessment.ok, view.stage.listening.accessibleName()) == (True, "Hold Space")


def test_hands_free_plays_listens_and_moves_on(microphone, speak, clip, view, context, until, qtbot):
    view.go(0)
    qtbot.keyClick(view.sidebar.items, Qt.Key.Key_H)
    until(lambda: context.player.playing)
    speak(*read_sound(clip("ba4")))
    until(lambda: view.session.index == 1 and context.player.playing)


def test_slow_playback_is_longer_at_the_same_pitch(microphone, view, context, until, qtbot):
    view.score(hum(np.full(50, 200.0)), 16000)
    until(lambda: view.stage.take)
    heard = microphone.overhear()
    view.stage.sounds.slow.click()
    qtbot.keyClick(view.sidebar.items, Qt.Key.Key_M)
    until(lambda: heard().any() and not context.player.playing and not heard()[-RATE // 4 :].any())
    f0_hz = track_pitch(resample(heard(), RATE)).clear_f0_hz()
    assert np.nanmedian(f0_hz) == pytest.approx(200, rel=0.03)
    assert np.isfinite(f0_hz).sum() > 65


def test_me_corrected_is_what_is_played(microphone, clip, view, context, until):
    view.score(*read_sound(clip("ba1")))
    until(lambda: view.stage.take)
    heard = microphone.overhear()
    view.stage.sounds.corrected.click()
    until(lambda: heard().any() and not context.player.playing and not heard()[-RATE // 4 :].any())
    f0_hz = track_pitch(resample(heard(), RATE)).clear_f0_hz()
    f0_hz = f0_hz[np.isfinite(f0_hz)]
    assert np.median(f0_hz[:8]) > 1.25 * np.median(f0_hz[-8:])


def test_it_listens_only_while_in_sight_in_the_active_window(microphone, window, view, context, until, qtbot):
    until(lambda: context.recorder.state == "listening")
    qtbot.addWidget(other := QWidget())
    other.show()
    until(lambda: context.recorder.state == "off")
    window.activateWindow()
    until(lambda: context.recorder.state == "listening")
    window.show_tab("settings")
    assert context.recorder.state == "off"
    window.show_tab("practice")
    until(lambda: context.recorder.state == "listening")
    qtbot.keyClick(view.sidebar.items, Qt.Key.Key_Space)
    assert (context.recorder.state, view.stage.listening.accessibleName()) == ("off", "Start listening")


def test_a_dead_server_is_shown_until_it_is_back(microphone, window, view, context, until):
    until(lambda: context.recorder.state == "listening")
    microphone.stop()
    until(lambda: any("microphone" in text for text in window.messages.cards))
    assert view.stage.listening.accessibleName() == "No sound"
    microphone.start()
    until(lambda: context.recorder.state == "listening" and not window.messages.cards)


@pytest.mark.parametrize("leave", ["next item", "next learner"])
def test_no_result_lands_on_the_wrong_prompt(clip, view, context, settle, leave):
    learner, busy = context.learner.id, threading.Event()
    context.worker.run(busy.wait)
    if leave == "next learner":
        context.change_profiles(lambda profiles: profiles.add("Ola"))
    view.score(*read_sound(clip("ba4")))
    if leave == "next item":
        view.move_on()
    busy.set()
    settle()
    assert view.stage.take is None
    assert view.session.marks == ({1: False} if leave == "next item" else {})
    assert [take.assessment.say for take in context.history.takes(learner)] == ["怕 pa4"]


def test_a_take_is_saved_when_the_window_closes_over_it(clip, window, view, context):
    view.score(*read_sound(clip("ba4")))
    window.close()
    context.close()
    assert len(context.history.takes(context.learner.id)) == 1


def test_a_dropped_sound_is_scored_with_the_native_voice_over_it(shared, clip, window, view, context, settle):
    assert view.stage.sounds.native.accessibleName() == "Hum the tone"
    install_from(shared / "audio-cmn", context.voice.folder)
    context.voice_changed.emit()
    drop(window, clip("ba4"))
    settle()
    assert chips(view)[0] == "p: wrong"
    assert view.stage.sounds.native.accessibleName() == "Native (redrawn)"  # The voice's own pà is pài.
    assert view.stage.plots.vot.native_ms > 55
    assert context.history.takes(context.learner.id)[0].from_file
    view.stage.sounds.overlay.click()
    assert view.stage.plots.vot.native_ms is None


def test_a_wrong_place_shows_the_tongue(clip, view, qtbot, settle):
    type_in(qtbot, view, "zhi1")
    view.score(*read_sound(clip("zi1")))
    settle()
    assert view.stage.verdict.tongue.places == ("zh", "z")


def test_silence_is_asked_again_and_marks_nothing(window, view, settle, tmp_path):
    soundfile.write(tmp_path / "quiet.WAV", np.zeros(16000), 16000)
    drop(window, tmp_path / "quiet.WAV")
    settle()
    assert "does not count" in view.stage.verdict.tip.text()
    assert view.session.marks == {}


@pytest.mark.parametrize("name", ["broken.wav", "broken.assignment", "broken.xlsx"])
def test_a_damaged_file_is_named(window, view, settle, tmp_path, name):
    (tmp_path / name).write_bytes(b"PK\x03\x04\x00\x01" * 50)
    drop(window, tmp_path / name)
    settle()
    assert any(name in text for text in window.messages.cards)


def test_a_list_is_practised_and_its_bad_rows_are_reported(window, view, settle, tmp_path):
    (tmp_path / "week.txt").write_text("pa4\nxyz9\nma1\n", encoding="utf-8")
    drop(window, tmp_path / "week.txt")
    settle()
    assert [item.pinyin for item in view.session.drill.items] == ["pa4", "ma1"]
    assert any("Row 2" in text for text in window.messages.cards)


def test_typing_a_prompt(view, qtbot):
    type_in(qtbot, view, "xyz")
    assert view.sidebar.typed.message.isVisible()
    assert view.sidebar.typed.line.text() == "xyz"
    type_in(qtbot, view, "你好")
    assert view.stage.line.accessibleName().startswith("Say níhǎo 你好 hello")
    assert "ní" in view.stage.verdict.tip.text()


def test_finishing_goes_back_to_what_is_left(clip, view, context, settle, qtbot):
    context.practise(Drill("Two", (Item("ma1"), Item("ba4"))))
    qtbot.keyClick(view.sidebar.items, Qt.Key.Key_Down)
    for name in ("ba4", "ma1"):
        view.score(*read_sound(clip(name)))
        settle()
        qtbot.keyClick(view.sidebar.items, Qt.Key.Key_Return)
    view.move_on()
    assert view.stage.verdict.sentence.text() == "Finished: 2 of 2 right."


def test_an_assignment_is_run_and_resumed(clip, window, view, context, settle, tmp_path):
    task, path = (
        Assignment(title="Week 1", items=(Item("ba4"), Item("ma1")), models=(0,)),
        tmp_path / "a.assignment",
    )
    write_assignment(path, task, {0: encode_flac(HUM, 16000)})
    window.open_paths([path])
    settle()
    assert view.stage.sounds.native.accessibleName() == "Teacher"
    view.score(*read_sound(clip("ba4")))
    settle()
    assert view.homework_bar.left.text() == "1 of 2 left"

    context.learner_changed.emit()  # As after a restart.
    settle()
    assert view.session.drill.title == "Today's practice"
    view.sidebar.chooser.drills.activated.emit(view.sidebar.chooser.drills.findText("Week 1"))
    settle()
    assert (view.session.index, view.session.marks) == (1, {0: True})
