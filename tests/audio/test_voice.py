import shutil

import numpy as np
import parselmouth
import pytest

from tutor.audio.voice import Voice
from tutor.audio.voice_install import install_from
from tutor.mandarin.parse import parse


@pytest.fixture(scope="module")
def voice(shared, tmp_path_factory):
    voice = Voice(tmp_path_factory.mktemp("voice"))
    assert install_from(shared / "audio-cmn", voice.folder).failed == 0
    return voice


def semitones(samples):
    """Praat's pitch in each voiced stretch."""
    f0_hz = (
        parselmouth.Sound(samples.astype(float), 16000).to_pitch(0.01, 90, 450).selected_array["frequency"]
    )
    stretches = np.split(f0_hz, np.flatnonzero(np.diff(f0_hz > 0)) + 1)
    return [12 * np.log2(stretch[1:-1] / 100) for stretch in stretches if len(stretch) > 8 and stretch[0]]


@pytest.mark.parametrize(
    ("say", "source"),
    [
        ("怕 pà", "recorded"),
        ("汽车", "recorded"),
        ("汽車 qìchē", "recorded"),
        ("朋友 péngyou", "recorded"),
        ("肚子 dùzi", "recorded"),
        ("爸爸 ba1 ba1", "joined"),
        ("大哥", "joined"),
        ("ma5", "joined"),
        ("你好", "hum"),
        ("ma1 ni3", "hum"),
    ],
)
def test_the_source_is_told_truly(voice, say, source):
    assert voice.say(parse(say)).source == source


def test_joined_third_tones_rise_before_a_third_and_stay_low_before_others(voice):
    rising = semitones(voice.say(parse("ma3 ke3")).samples)[0]
    assert rising[-3:].mean() > rising.min() + 3
    low, *_, high = semitones(voice.say(parse("ma3 ke1")).samples)
    assert low[-3:].mean() < low[:3].mean() - 2
    assert low.mean() < high.mean() - 6


def test_a_joined_neutral_tone_is_short_and_high_only_after_a_third(voice):
    full, *_, after_first = semitones(voice.say(parse("ma1 ta5")).samples)
    after_third = semitones(voice.say(parse("ma3 ta5")).samples)[-1]
    assert len(after_first) < len(full) * 0.6
    assert after_first.mean() < after_third.mean() - 3 < full.mean() - 3


def test_a_file_damaged_later_falls_back_to_the_hum(voice, tmp_path):
    shutil.copy(voice.find("ma1"), tmp_path)
    (tmp_path / "cmn-ma2.mp3").write_bytes(b"\0" * 5000)
    assert [Voice(tmp_path).say(parse(say)).source for say in ("ma1", "ma2")] == ["recorded", "hum"]


def test_without_a_voice_the_tones_are_hummed_with_their_sandhi():
    model = Voice().say(parse("他不对，你好"))
    assert model.source == "hum"
    level, bu, falling, ni, hao = semitones(model.samples)
    assert np.ptp(level) < 0.5
    assert bu[-1] > bu[0] + 4 and ni[-1] > ni[0] + 4
    assert falling[-1] < falling[0] - 8
    assert hao.min() < min(hao[0], hao[-1]) - 2
