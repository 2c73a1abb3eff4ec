import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.acoustics.endpointer import Endpointer
from tutor.acoustics.resynthesis import hum
from tutor.acoustics.sound import RATE, resample

RANDOM = np.random.default_rng(0)


def voice(seconds, f0_hz=180, level=0.1):
    sound = hum(np.full(round(seconds * 100), float(f0_hz)), rolloff=1)
    return sound * level / sound.std()


def hiss(seconds, level):
    return RANDOM.normal(0, level, round(seconds * RATE))


def gap(seconds):
    return np.zeros(round(seconds * RATE))


def endings(*parts, syllables=1, guided=False, rate=RATE, block_s=0.02, gain=1.0, background=3e-4):
    """(start_s, end_s, kind) of each, counted from the first part."""
    sound = np.concatenate([gap(1), *parts, gap(3.5 if guided else 1.5)])
    sound = resample((gain * (sound + hiss(len(sound) / RATE, background))).astype(np.float32), RATE, rate)
    endpointer, block, found = Endpointer(rate, syllables, guided=guided), round(block_s * rate), []
    for start in range(0, len(sound), block):
        if ending := endpointer.feed(sound[start : start + block]):
            end_s = (start + block) / rate - 1
            found.append((end_s - len(ending.samples) / rate, end_s, ending.kind))
    return found


@settings(max_examples=20, deadline=None, derandomize=True)
@given(
    st.sampled_from([8000, 16000, 44100, 48000]),
    st.floats(0.003, 0.04),
    st.floats(0.05, 3),
    st.integers(70, 450),
)
def test_a_syllable_ends_promptly_at_any_rate_level_and_pitch(rate, block_s, gain, f0_hz):
    [(start_s, end_s, kind)] = endings(
        hiss(0.15, 0.01), voice(0.4, f0_hz), rate=rate, block_s=block_s, gain=gain
    )
    assert kind == "end"
    assert start_s < -0.1
    assert 0.1 < end_s - 0.55 < 0.26


def test_a_dropout_does_not_make_the_room_sound_like_speech():
    [(_, end_s, _)] = endings(hiss(3, 0.006), gap(0.05), voice(0.4) + hiss(0.4, 0.006), hiss(2, 0.006))
    assert end_s - 3.45 < 0.26


def test_a_third_tone_survives_its_creak():
    [(_, end_s, _)] = endings(voice(0.2), hiss(0.25, 0.002), voice(0.2))
    assert end_s > 0.65


def test_a_word_lasts_through_a_short_pause():
    [(_, end_s, _)] = endings(voice(0.3), gap(0.6), voice(0.3), syllables=2)
    assert end_s > 1.2


def test_a_guided_take_is_offered_at_each_lull_and_pause_and_outlasts_long_ones():
    found = endings(*[voice(0.5), gap(2)] * 3, voice(0.5), guided=True, block_s=0.01)
    assert [kind for _, _, kind in found] == ["lull", "pause"] * 4 + ["end"]
    assert found[-2][0] < 0
    assert 8.05 < found[-3][1] < 8.12 < found[-2][1] < 8.25


def test_a_take_that_is_begun_again_loses_its_false_start():
    endpointer = Endpointer(RATE, guided=True)
    both = endpointer.feed(np.concatenate([gap(1), voice(0.3), gap(1), voice(0.5), gap(0.3)]))
    endpointer.wait(0.5, begun_again=True)
    last = endpointer.feed(gap(0.5))
    for samples in (both.samples[both.latest :], last.samples):
        assert np.count_nonzero(samples) / RATE == pytest.approx(0.5, abs=0.03)


def test_a_gated_microphone_keeps_its_first_word():
    [(start_s, end_s, _)] = endings(hiss(0.1, 0.01), voice(0.4), hiss(0.3, 5e-4), background=0)
    assert start_s < -0.1
    assert 0.5 < end_s < 0.8


@pytest.mark.parametrize(
    "sound",
    [gap(1), np.concatenate([hiss(0.01, 0.3), gap(0.1)] * 8), hiss(0.6, 0.02)],
    ids=["silence", "typing", "breath"],
)
def test_what_is_no_voice_starts_no_take(sound):
    assert endings(sound) == []


def test_speech_that_was_under_way_at_a_reset_is_no_take():
    endpointer = Endpointer(RATE)
    endpointer.feed(np.concatenate([gap(1), voice(0.2)]))
    endpointer.reset()
    assert endpointer.feed(np.concatenate([voice(0.3), gap(0.05), voice(0.3), gap(0.5)])) is None
    assert endpointer.feed(np.concatenate([voice(0.3), gap(0.5)])).kind == "end"


def test_a_take_that_never_pauses_is_ended():
    [(_, end_s, kind), *_] = endings(*[voice(0.3), gap(0.05)] * 20)
    assert kind == "end"
    assert end_s < 4.5
