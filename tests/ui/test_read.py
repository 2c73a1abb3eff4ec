from dataclasses import replace

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import Qt

from testbed.virtual_microphone import RATE
from tests.scoring.made_readings import reading
from training.data.corpus import clips
from tutor.acoustics.pitch import track_pitch
from tutor.scoring.assessment import ReadingEvent
from tutor.study.drills import drill_for
from tutor.ui.kit.widgets import Button
from tutor.ui.read.view import OWN, TEST, ReadView
from tutor.ui.services.context import Context
from tutor.ui.services.takes import Scored
from tutor.ui.setup.voice_dialog import VoiceDialog

TEXT = "你好，我是中国人。"
HUM = (0.1 * np.sin(np.arange(64000) / 9)).astype(np.float32)


@pytest.fixture
def view(window, settle):
    view = window.show_tab("read")
    settle()
    return view


@pytest.fixture
def pick(view, settle):
    def pick(key, text=None):
        view.texts.setCurrentIndex(view.texts.findData(key))
        view.texts.activated.emit(view.texts.currentIndex())
        settle()
        if text is not None:
            view.editor.box.setPlainText(text)
            view.editor.use.click()
            settle()

    return pick


@pytest.fixture
def deliver(view, settle):
    """Hand the view a reading of the text on show, made to order."""

    def deliver(**faults):
        assessment, prompt = reading(view.sheet.prompt.text, **faults)
        view.bar.scored.emit(prompt, Scored(HUM, 16000, assessment))
        settle()

    return deliver


@pytest.fixture
def problems(context):
    found = []
    context.message.connect(lambda text, severity: found.append(text))
    return found


@pytest.fixture
def sentences(shared):
    """Three, by a studio voice."""
    return [clip for clip in clips(shared / "corpus", "train", "sentences") if "S0150" in clip.key][:3]


def click(qtbot, view, place):
    qtbot.mouseClick(view.page.viewport(), Qt.MouseButton.LeftButton, pos=view.page.area(place).center())


def test_a_text_shows_the_tones_to_be_spoken_and_why(qtbot, view, pick):
    pick(OWN, TEXT)
    assert [(cell.text, cell.above, cell.changed) for cell in view.page.cells[:2]] == [
        ("你", "ní", True),
        ("好", "hǎo", False),
    ]
    qtbot.keyClick(view.page, Qt.Key.Key_Right)
    assert view.side.syllable.isVisible()
    assert view.side.syllable.name.text() == "你  nǐ → ní"
    assert "another third tone" in view.side.syllable.why.text()


def test_the_text_follows_the_learners_scripts(context, view, pick, settle):
    pick(OWN, "头发")
    context.update_learner(spelling="zhuyin", characters="traditional")
    settle()
    assert [(cell.text, cell.above.strip("ˊ˙")) for cell in view.page.cells] == [
        ("頭", "ㄊㄡ"),
        ("髮", "ㄈㄚ"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"), [("", "nothing to say"), ("<b>xq1</b>", "b"), ("好" * 3001, "3,000")]
)
def test_a_text_that_cannot_be_read_stays_in_the_editor_with_the_cause(view, pick, text, cause):
    pick(OWN, text)
    assert view.editor.error.isVisible()
    assert cause in view.editor.error.text()
    assert view.editor.box.toPlainText() == text
    assert not view.bar.record.isEnabled()


def test_marks_and_departures_are_shown_as_such(view, pick, deliver):
    pick(OWN, TEXT)
    events = [ReadingEvent("skipped", 2, 1, 0.5, 0.5), ReadingEvent("added", 7, 2, 2.0, 2.5)]
    deliver(heard={(4, "initial"): "z", (6, "tone"): 4}, unsaid=(2,), events=events)
    assert [(cell.text, cell.mark, cell.below) for cell in view.page.cells[1:]] == [
        ("好", "right", ""),
        ("skipped", "", ""),
        ("我", "unsaid", ""),
        ("是", "right", ""),
        ("中", "wrong", "zh"),
        ("国", "right", ""),
        ("人", "wrong", "tone"),
        ("added", "", ""),
    ]


def test_next_mistake_goes_round_and_a_point_opens_its_drill(window, view, pick, deliver):
    pick(OWN, TEXT)
    deliver(heard={(3, "initial"): "s", (4, "initial"): "z"})
    visited = []
    for _ in range(3):
        view.side.next_mistake.click()
        visited.append(view.page.current)
    assert visited == [3, 4, 3]
    buttons = {button.accessibleName(): button for button in view.side.report.findChildren(Button)}
    buttons["Practise: The initial zh"].click()
    assert window.views["practice"].isVisible()
    assert window.views["practice"].session.drill == drill_for("z/zh/j")


def test_a_click_plays_that_syllable_of_the_reading(qtbot, microphone, context, view, pick, settle):
    pick(OWN, TEXT)
    assessment, prompt = reading(TEXT)
    hz = np.repeat(300 + 100 * np.arange(8), 4000)  # A note of its own for each syllable.
    view.bar.scored.emit(
        prompt, Scored(np.sin(2 * np.pi * hz * np.arange(32000) / 16000) / 4, 16000, assessment)
    )
    settle()
    overheard = microphone.overhear()
    click(qtbot, view, 4)
    qtbot.waitUntil(lambda: not context.player.playing and np.abs(overheard()).max() > 0.1, timeout=20_000)
    sound = overheard()
    assert np.abs(np.fft.rfft(sound)).argmax() * RATE / len(sound) == pytest.approx(700, abs=10)
    assert view.side.syllable.name.text().startswith("中")


def test_the_longest_text_can_be_walked_through_by_keyboard(qtbot, view, pick):
    pick(OWN, "我们明天去北京看朋友。" * 300)
    page, inside = view.page, view.page.viewport().rect()
    qtbot.keyClick(page, Qt.Key.Key_End)
    assert page.current == 2999
    assert inside.contains(page.area(2999))
    qtbot.keyClick(page, Qt.Key.Key_Up)
    assert page.area(page.current).bottom() < page.area(2999).top()
    assert abs(page.area(page.current).x() - page.area(2999).x()) < 50
    assert all(page.area(place).right() <= inside.right() for place in range(3000))


def test_the_self_test_reports_on_all_three_parts(view, pick, deliver, settle):
    pick(TEST)
    counts = []
    for _ in range(3):
        counts.append(len(view.sheet.prompt.syllables))
        assert not view.next_part.isVisible()
        deliver(heard={(0, "tone"): 5})
        if view.next_part.isVisible():
            view.next_part.click()
            settle()
    assert counts[:2] == [20, 24]
    assert view.parts.buttons["0"].text() == "Syllables 19/20"
    found = view.side.report.report.proficiency
    assert (found.said, found.right) == (sum(counts), sum(counts) - 3)


def test_a_reading_through_the_microphone_is_marked_and_saved(
    qtbot, sentences, microphone, context, view, pick, settle
):
    pick(OWN, sentences[0].row["hanzi"])
    qtbot.keyClick(view.page, Qt.Key.Key_Space)
    qtbot.waitUntil(lambda: context.recorder.state == "recording", timeout=20_000)
    assert not view.texts.isEnabled()
    saying = microphone.say(sentences[0].load())
    qtbot.waitUntil(lambda: saying.poll() is not None, timeout=60_000)
    qtbot.keyClick(view.page, Qt.Key.Key_Space)
    settle()
    marks = [cell.mark for cell in view.page.cells if not cell.event]
    assert marks.count("right") >= 0.7 * len(marks)
    assert context.recorder.state == "off"
    (take,) = context.history.takes(context.learner.id)
    assert take.assessment == view.sheet.take.assessment
    pitch_hz = np.nanmedian(track_pitch(sentences[0].load()).clear_f0_hz())
    assert context.learner.mid_f0_hz == pytest.approx(pitch_hz, rel=0.15)


def test_a_file_with_a_sentence_left_out_is_marked_so_and_comes_back_later(
    sentences, tmp_path, context, view, pick, settle
):
    text = "。".join(clip.row["hanzi"] for clip in sentences)
    soundfile.write(tmp_path / "take.wav", np.concatenate([sentences[0].load(), sentences[2].load()]), 16000)
    pick(OWN, text)
    view.score_file(tmp_path / "take.wav")
    assert view.bar.progress.isVisible()
    settle()
    assert not view.bar.progress.isVisible()
    cells = view.page.cells
    assert [cell.text for cell in cells if cell.event and cell.event.kind != "paused"] == ["skipped"]
    assert "".join(cell.text for cell in cells if cell.mark == "unsaid") == sentences[1].row["hanzi"]
    own = view.texts.currentData()
    pick("0")
    assert view.sheet.take is None
    pick(own)
    assert view.page.cells == cells
    assert context.learner.mid_f0_hz is None, "a file may hold anyone's voice"


@pytest.mark.parametrize("contents", [b"not a sound", None], ids=["damaged", "silent"])
def test_a_file_that_cannot_be_scored_leaves_the_last_reading(
    tmp_path, view, deliver, settle, problems, contents
):
    deliver()
    cells = view.page.cells
    soundfile.write(path := tmp_path / "take.wav", np.zeros(16000), 16000)
    if contents:
        path.write_bytes(contents)
    view.score_file(path)
    settle()
    assert len(problems) == 1
    assert ("damaged" if contents else "does not count") in problems[0]
    assert view.page.cells == cells
    assert view.bar.record.isEnabled()


def test_a_reading_stays_with_the_learner_who_made_it(sentences, shared, context, view, pick, settle):
    pick(OWN, sentences[0].row["hanzi"])
    reader = context.learner.id
    context.profiles.add("Ana")
    context.profiles.update(welcomed=True)
    other = context.learner.id
    context.profiles.switch(reader)
    view.score_file(shared / "corpus" / sentences[0].key)
    context.profiles.switch(other)
    context.change_profiles(lambda profiles: None)
    settle()
    assert (
        view.texts.currentData(),
        view.texts.findText(sentences[0].row["hanzi"][:5], Qt.MatchFlag.MatchStartsWith),
    ) == ("0", -1)
    assert view.editor.box.toPlainText() == ""
    assert [len(context.history.takes(each)) for each in (reader, other)] == [1, 0]


def test_a_cancelled_reading_is_neither_shown_nor_saved(sentences, shared, context, view, pick, settle):
    pick(OWN, sentences[0].row["hanzi"])
    view.score_file(shared / "corpus" / sentences[0].key)
    view.bar.discard.click()
    settle()
    assert (view.sheet.take, context.history.takes(context.learner.id)) == (None, [])
    assert view.bar.record.isEnabled()


def test_an_opening_quotation_mark_stays_with_what_it_opens(view, pick):
    pick(OWN, "他说：\n“好。”")
    assert [(cell.before, cell.after) for cell in view.page.cells[1:]] == [("", "：\n"), ("“", "。”")]
    assert view.page.area(2).top() > view.page.area(1).bottom()


def test_names_are_shown_as_skipped_and_numbers_with_their_digits(qtbot, view, pick):
    pick(OWN, "“Tom Lee今年20岁。”")
    assert [(cell.before + cell.text + cell.after, cell.below) for cell in view.page.cells] == [
        ("“Tom", "skipped"),
        ("Lee", ""),
        *[("今", ""), ("年", ""), ("二", "20"), ("十", ""), ("岁。”", "")],
    ]
    click(qtbot, view, 0)
    assert "skipped" in view.side.syllable.advice.text()


def test_the_reading_that_was_heard_is_shown(view, pick, settle):
    pick(OWN, "他是谁")
    view.page.select(2)
    assert view.side.syllable.why.text() == "Also right: shuí."
    assessment, prompt = reading("他是谁")
    heard = (*assessment.syllables[:2], replace(assessment.syllables[2], read_as="shui2"))
    view.bar.scored.emit(prompt, Scored(HUM, 16000, replace(assessment, syllables=heard)))
    settle()
    view.page.select(2)
    assert (view.page.cells[2].above, view.page.cells[2].mark) == ("shuí", "right")
    assert "You read it as shuí" in view.side.syllable.why.text()


@pytest.fixture
def restart(qtbot, context):
    """Call it to end the app as SIGTERM does, and get the view of a new one."""
    contexts = [context]

    def restart():
        contexts[-1].close()
        contexts.append(Context())
        qtbot.addWidget(view := ReadView(contexts[-1]))
        qtbot.waitUntil(lambda: not contexts[-1].worker.busy, timeout=60_000)
        return view

    yield restart
    contexts[-1].close()


def test_texts_outlast_a_restart_as_edited_and_so_does_a_draft(monkeypatch, view, pick, settle, restart):
    for text in ("再见", "谢谢", "你好"):
        pick(OWN, text)
    view.edit.click()
    view.editor.box.setPlainText(TEXT)
    view.editor.use.click()
    settle()
    pick("kept 再见")
    monkeypatch.setattr("tutor.ui.read.view.confirm", lambda *_: True)
    view.delete.click()
    pick("kept 谢谢")
    view = restart()
    assert [view.texts.itemText(i) for i in range(view.texts.findData(TEST) + 1, view.texts.count() - 1)] == [
        "谢谢",
        TEXT,
    ]
    assert view.sheet.prompt.text == "谢谢"
    view.editor.box.setPlainText("还没写完")
    assert restart().editor.box.toPlainText() == "还没写完"


def test_a_lost_recording_leaves_its_marks_and_the_text_can_be_read_again(
    context, view, pick, settle, problems
):
    context.profiles.save_take(context.learner.id, HUM, 16000, reading(TEXT)[0])
    context.history.recording_path(*context.history.takes(context.learner.id)).unlink()
    pick(OWN, TEXT)
    view.page.select(0)
    assert {cell.mark for cell in view.page.cells} == {"right"}
    assert (view.bar.record.isEnabled(), view.side.play_all.isVisible(), problems) == (True, False, [])


def test_ending_the_app_during_a_reading_saves_it(qtbot, sentences, microphone, context, view, pick, restart):
    pick(OWN, sentences[0].row["hanzi"])
    view.bar.record.click()
    qtbot.waitUntil(lambda: context.recorder.state == "recording", timeout=20_000)
    saying = microphone.say(sentences[0].load())
    qtbot.waitUntil(lambda: saying.poll() is not None, timeout=60_000)
    assert "right" in [cell.mark for cell in restart().page.cells]


def test_ending_the_app_while_a_reading_is_scored_saves_it_once(
    sentences, shared, context, view, pick, restart
):
    pick(OWN, sentences[0].row["hanzi"])
    view.score_file(shared / "corpus" / sentences[0].key)
    assert restart().sheet.take
    assert len(context.history.takes(context.learner.id)) == 1


def test_a_text_is_heard_clause_by_clause_until_recording_starts(qtbot, microphone, view, pick, until):
    pick(OWN, TEXT)
    overheard = microphone.overhear()
    view.listen.click()  # With no voice installed, the first press offers it.
    until(lambda: view.window().findChild(VoiceDialog))
    view.window().findChild(VoiceDialog).reject()
    view.listen.click()
    until(lambda: view.page.sounding == range(2, 7))
    assert np.abs(overheard()).max() > 0.05
    view.bar.record.click()
    assert (view.page.sounding, view.listen.text().strip()) == (range(0), "Listen")
    view.bar.discard.click()
