import numpy as np
import pytest

from tutor.acoustics.filters import band_pass
from tutor.acoustics.pitch import pulsedness, track_pitch, without_octave_jumps
from tutor.acoustics.resynthesis import hum


@pytest.mark.parametrize("seed", range(12))
def test_glides_from_deep_men_to_children_are_followed_at_any_level(seed):
    rng = np.random.default_rng(seed)
    start_hz = np.geomspace(70, 450, 12)[seed]
    f0_hz = np.geomspace(start_hz, start_hz * rng.uniform(0.8, 1.35), 50)
    tracked = track_pitch(hum(f0_hz, rolloff=1) * 10 ** rng.uniform(-4, 0)).clear_f0_hz()
    assert np.abs(12 * np.log2(tracked / f0_hz))[4:-4].max() < 0.4


def test_noise_has_no_clear_pitch():
    noise = np.random.default_rng(0).standard_normal(32000).astype(np.float32)
    assert np.isfinite(track_pitch(noise).clear_f0_hz()).mean() < 0.05


@pytest.mark.parametrize("seed", range(6))
def test_uneven_pulses_are_told_from_noise_through_the_same_formant(seed):
    rng, pulses = np.random.default_rng(seed), np.zeros(4000)
    pulses[rng.integers(200, 400, 10).cumsum()] = 1
    formant = np.exp(-np.arange(400) / 50) * np.sin(np.arange(400) * rng.uniform(0.15, 0.5))
    creak, whisper = (
        band_pass(np.convolve(source, formant)[:3200], 100) * 10 ** rng.uniform(-3, 2)
        for source in (pulses, rng.standard_normal(4000))
    )
    assert pulsedness(creak) > 6
    assert pulsedness(whisper) == pytest.approx(3, abs=0.4)


def test_a_long_take_has_no_seams():
    f0_hz = 150 * 2 ** (0.3 * np.sin(np.arange(2500) / 20))
    assert np.abs(12 * np.log2(track_pitch(hum(f0_hz)).f0_hz / f0_hz))[4:-4].max() < 0.4


def test_a_stretch_an_octave_off_is_moved_back_and_a_stray_is_dropped():
    nan = [np.nan]
    line = np.array([200.0] * 12 + nan + [98.0] * 5 + nan + [295.0] * 3)
    np.testing.assert_allclose(without_octave_jumps(line), [200] * 12 + nan + [196] * 5 + nan * 4)
