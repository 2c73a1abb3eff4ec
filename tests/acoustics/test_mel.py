import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.acoustics.mel import BANDS, CENTRES_HZ, WHITE_POWER, mel_power


def test_white_noise_is_level_in_every_band():
    power = mel_power(np.random.default_rng(0).standard_normal(20 * 16000)).mean(axis=0)
    np.testing.assert_allclose(10 * np.log10(power / WHITE_POWER), 0, atol=0.7)


def test_the_scale_is_even_below_1_khz_and_ends_at_8():
    assert np.diff(CENTRES_HZ[:26]) == pytest.approx(37.24, abs=0.01)
    assert CENTRES_HZ[-1] ** 2 / CENTRES_HZ[-2] == pytest.approx(8000)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(2, BANDS - 1), st.integers(1600, 5000))
def test_a_tone_peaks_in_its_own_band(band, length):
    power = mel_power(np.sin(2 * np.pi * CENTRES_HZ[band] * np.arange(length) / 16000))
    assert power.shape == (length // 160, BANDS)
    assert (power[1:-1].argmax(axis=1) == band).all()


@pytest.mark.parametrize("frame", [0, 7, 19])
def test_a_frame_is_centred_on_its_own_10_ms(frame):
    click = np.zeros(3200)
    click[frame * 160 + 80] = 1
    power = np.pad(mel_power(click).sum(axis=1), 1)
    assert power.argmax() == frame + 1
    assert max(power[frame], power[frame + 2]) < power.max() / 50
