import shutil

import pytest

from tutor import analyze
from tutor.audio.voice import Voice
from tutor.mandarin.parse import parse
from tutor.study.checked_voice import CheckedVoice


@pytest.fixture
def voice(shared, tmp_path):
    for path in (shared / "audio-cmn").rglob("*.mp3"):
        shutil.copy(path, tmp_path)
    return CheckedVoice(tmp_path)


@pytest.mark.parametrize("name", ["pa1", "pa2", "pa4", "ta2"])
def test_a_file_that_holds_another_syllable_is_never_offered_to_copy(voice, name):
    assert not analyze(Voice(voice.folder).recording(name), 16000, name).ok
    model = voice.say(parse(name))
    assert model.source == "redrawn"
    assert analyze(model.samples, 16000, name).ok


def test_the_other_speakers_word_comes_before_a_redrawn_syllable(voice, shared):
    shutil.copy(shared / "corpus/syllables/yuetan/pa2.opus", voice.folder / "cmn-爬.mp3")
    model = voice.say(parse("爬 pá"))
    assert model.source == "recorded"
    assert analyze(model.samples, 16000, "pa2").ok


def test_a_wrong_file_that_cannot_be_redrawn_gives_way_to_the_word_or_else_a_hum(shared, tmp_path):
    voice, syllables = CheckedVoice(tmp_path), shared / "corpus/syllables"
    shutil.copy(syllables / "chenwang/mi2.opus", tmp_path / "cmn-pa2.mp3")
    assert voice.say(parse("爬 pá")).source == "hum"
    shutil.copy(syllables / "yuetan/pa2.opus", tmp_path / "cmn-爬.mp3")
    assert voice.say(parse("爬 pá")).source == "recorded"


def test_a_good_file_is_played_as_it_is(voice):
    model = voice.say(parse("ke4"))
    assert model.source == "recorded"
    assert (model.samples == Voice(voice.folder).recording("ke4")).all()
