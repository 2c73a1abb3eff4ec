import pytest

from tutor.study.voice_range import (
    RECENT_SYLLABLES,
    TONE_HEIGHT_SEMITONES,
    middle_of_voice_hz,
    refined_middle_hz,
)


def voice(mid_hz, tones=(1, 2, 3, 4), spread=1.0):
    """A syllable of each tone. `spread` is 1 for a native's heights, and 0 for a monotone."""
    return [(tone, mid_hz * 2 ** (spread * TONE_HEIGHT_SEMITONES[tone] / 12)) for tone in tones]


@pytest.mark.parametrize("spread", [0, 0.5, 1])
@pytest.mark.parametrize("tones", [(1, 2, 3, 4), (1, 2, 4), (2, 3, 4), (1, 1, 1, 1, 1, 2, 3, 4)])
def test_the_middle_is_found_for_a_native_or_a_monotone_from_any_three_tones(tones, spread):
    assert middle_of_voice_hz(voice(180, tones, spread)) == pytest.approx(180, abs=0.2)


def test_tones_at_the_wrong_heights_leave_the_middle_where_it_is():
    assert middle_of_voice_hz(voice(180, spread=-1)) == pytest.approx(180, abs=0.2)


def test_two_tones_and_the_neutral_one_are_too_few():
    assert middle_of_voice_hz([*voice(180, (1, 4)) * 20, (5, 170.0)]) is None


def test_the_range_follows_a_voice_that_has_moved_and_stands_for_one_that_has_not():
    assert refined_middle_hz(voice(200) * 5, None) == pytest.approx(200, abs=0.2)
    assert refined_middle_hz(voice(200) * 5, 180) == pytest.approx(200, abs=0.2)
    assert refined_middle_hz(voice(181) * 5, 180) is None


def test_someone_else_at_the_microphone_does_not_move_the_range_though_they_say_more():
    assert refined_middle_hz(voice(220) * 5 + voice(110) * 20, 220) is None


def test_a_range_that_was_measured_on_another_voice_gives_way_in_the_end():
    assert refined_middle_hz(voice(110) * (RECENT_SYLLABLES // 4), 220) == pytest.approx(110, abs=0.2)
