import shutil
from collections import Counter

import numpy as np
import pytest
from PySide6.QtCore import Qt

from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.sound import resample
from tutor.audio.voice import Voice, file_name
from tutor.audio.voice_install import install_from
from tutor.mandarin.syllables import SYLLABLES
from tutor.study.listening import PITCHES
from tutor.study.progress import results_by_day


@pytest.fixture
def view(microphone, window, settle):
    view = window.show_tab("listen")
    settle()
    return view


def press(qtbot, window, key):
    qtbot.keyClick(window.focusWidget(), key)


def test_a_round_of_hummed_tones_from_the_keyboard_is_marked_and_saved(qtbot, window, context, view, settle):
    quiz = view.quiz.round
    assert quiz.topic.key == "tones" and "Hummed" in quiz.source.text()
    assert Counter(question.answer for question in quiz.questions) == dict.fromkeys(range(4), 3)
    press(qtbot, window, "1")
    assert quiz.answers == [], "nothing has been played yet"
    press(qtbot, window, "p")
    for number, question in enumerate(quiz.questions):
        chosen = (question.answer + (number < 2)) % 4
        press(qtbot, window, str(chosen + 1))
        press(qtbot, window, str(question.answer + 1))  # A second try only plays the word.
        assert quiz.choices[question.answer].right and quiz.choices[chosen].right == (number >= 2)
        press(qtbot, window, "n")
    settle()
    assert quiz.result.isVisible() and quiz.result.title.text() == "10 of 12 right"
    days = results_by_day(context.history, context.learner.id, "hear")["tones"]
    assert (sum(day.tries for day in days), sum(day.passed for day in days)) == (12, 10)
    assert results_by_day(context.history, context.learner.id, "say") == {}


def test_a_right_answer_moves_on_by_itself(qtbot, view):
    quiz = view.quiz.round
    quiz.play.click()
    quiz.choices[quiz.questions[0].answer].click()
    qtbot.waitUntil(lambda: quiz.position == 1)
    assert all(choice.right is None for choice in quiz.choices)


def test_consonants_wait_for_the_voice_and_then_use_only_whole_pairs(shared, context, view, settle):
    quiz = view.quiz.round
    view.quiz.choose("g/k")
    settle()
    assert quiz.no_voice.isVisible() and quiz.no_voice.title.text() == "This test needs the native voice"
    install_from(shared / "audio-cmn", context.voice.folder)
    context.voice.find("ke1").unlink()
    context.voice_changed.emit()
    settle()
    assert [choice.text() for choice in quiz.choices if choice.isVisible()] == ["gè", "kè"]
    original = context.voice.recording("ke4")
    voices = {question.voice: len(question.sounds[1]) / len(original) for question in quiz.questions}
    assert voices == pytest.approx(
        {f"The first speaker{how}": 1 / speed for how, speed in PITCHES.items()}, 0.01
    )


def test_a_pair_with_a_wrong_file_is_left_out_and_never_redrawn(shared, context, view, settle):
    quiz, folder = view.quiz.round, context.voice.folder
    install_from(shared / "audio-cmn", folder)  # Of b and p, it has only the pairs with the wrong pá and pà.
    view.quiz.choose("b/p")
    settle()
    assert quiz.no_voice.isVisible() and "the rest of the native voice" in quiz.no_voice.title.text()
    for name in ("bao3", "pao3"):
        shutil.copy(shared / f"corpus/syllables/chenwang/{name}.opus", folder / file_name(name))
    context.voice_changed.emit()
    settle()
    assert quiz.play.isVisible()
    assert {word.pinyin for question in quiz.questions for word in question.words} == {"bao3", "pao3"}
    plain = next(question for question in quiz.questions if question.voice == "The first speaker")
    assert np.array_equal(plain.sounds[1], Voice(folder).recording("pao3"))


def test_a_tone_pair_is_chosen_by_its_tones_and_then_named(qtbot, context, view, settle):
    view.quiz.choose("tone pairs")
    settle()
    quiz = view.quiz.round
    for question in quiz.questions:
        assert question.words[question.answer].pinyin == question.word.pinyin
        assert not any(word.hanzi for word in question.words), "its characters would give the answer away"
        assert (
            len({word.pinyin[word.pinyin.index(" ") - 1] + word.pinyin[-1] for word in question.words}) == 4
        )
        assert not {"2 + 3", "3 + 3"} <= {word.meaning for word in question.words}, "they sound alike"
    question = quiz.questions[0]
    quiz.play.click()
    quiz.choices[question.answer - 1].click()
    assert question.word.hanzi in quiz.verdict.text() and quiz.answers == [False]
    with qtbot.waitSignal(context.player.started):
        quiz.choices[question.answer - 1].click()


def test_words_are_played_by_the_second_speaker(shared, context, view, settle):
    install_from(shared / "audio-cmn", context.voice.folder)
    view.quiz.choose("words by puff")
    settle()
    heard = {q.words[q.answer].hanzi for q in view.quiz.round.questions if "second speaker" in q.voice}
    assert heard == {"肚子", "兔子"}


def test_the_chart_has_every_syllable_and_sounds_the_chosen_tone(
    qtbot, microphone, window, context, view, settle
):
    view.pages.buttons["chart"].click()
    table = view.chart.table
    cells = {cell.text(): cell for cell in table.findItems("?*", Qt.MatchFlag.MatchWildcard) if cell}
    assert set(cells) == {base.replace("v", "ü") for base in SYLLABLES} - {"yo"}
    qtbot.mouseClick(
        table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualItemRect(cells["ha"]).center()
    )
    press(qtbot, window, Qt.Key.Key_Right)  # Over the gap where ja, qa and xa would be.
    settle()
    qtbot.waitUntil(lambda: not context.player.playing, timeout=20_000)
    assert view.chart.syllable.text() == "zhā" and "hum" in view.chart.source.text()

    speaker = microphone.overhear()
    press(qtbot, window, "4")

    def the_speaker_plays_a_falling_pitch():
        f0_hz = track_pitch(resample(speaker(), 48000)).clear_f0_hz()
        assert np.isfinite(f0_hz).sum() > 10 and f0_hz[np.isfinite(f0_hz)][-2] < 0.7 * np.nanmax(f0_hz)

    qtbot.waitUntil(the_speaker_plays_a_falling_pitch, timeout=20_000)
    context.update_learner(spelling="zhuyin")
    settle()
    assert (view.chart.syllable.text(), cells["zha"].text()) == ("ㄓㄚˋ", "ㄓㄚ")
    with qtbot.waitSignal(context.practice_asked) as asked:
        press(qtbot, window, "s")
    assert [item.pinyin for item in asked.args[0].items] == ["zha4", "zha1", "zha2", "zha3"]
