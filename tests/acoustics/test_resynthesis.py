import numpy as np
import parselmouth
import pytest

from tutor.acoustics.aspiration import breath, splice
from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.resynthesis import hum, redraw, slow_down


def praat_hz(sound, times_s):
    pitch = parselmouth.Sound(sound.astype(float), 16000).to_pitch_ac(0.01, 60)
    return np.array([pitch.get_value_at_time(time_s) for time_s in times_s])


@pytest.mark.parametrize("seed", range(6))
def test_praat_hears_the_pitch_that_was_asked_for(seed):
    rng = np.random.default_rng(seed)
    own_hz = rng.uniform(100, 260)
    voice = hum(np.linspace(own_hz, own_hz * 1.1, 50), rolloff=0.7)
    target_hz = own_hz * np.geomspace(*rng.uniform(0.75, 1.4, 2), 50)
    redrawn = redraw(voice, track_pitch(voice).clear_f0_hz(), target_hz)
    heard = praat_hz(redrawn, (np.arange(8, 42) + 0.5) / 100)
    assert np.abs(12 * np.log2(heard / target_hz[8:42])).max() < 0.5


def test_slowing_down_keeps_the_pitch():
    slow = slow_down(hum(np.linspace(120, 180, 50)), 2)
    assert len(slow) == 16000
    np.testing.assert_allclose(praat_hz(slow, [0.25, 0.75]), [135, 165], rtol=0.02)


def test_a_consonant_passes_through_untouched():
    noise = np.random.default_rng(0).standard_normal(3200).astype(np.float32)
    unvoiced = np.full(20, np.nan)
    np.testing.assert_allclose(redraw(noise, unvoiced, unvoiced)[:3100], noise[:3100], atol=1e-5)


@pytest.mark.parametrize("seed", range(20))
def test_a_splice_changes_only_its_own_stretch(seed):
    rng = np.random.default_rng(seed)
    sound = rng.standard_normal(2000).astype(np.float32)
    start, end = sorted(rng.integers(0, 2001, 2).tolist())
    insert = np.ones(rng.integers(40, 500), np.float32) if seed % 2 else None
    result = splice(sound, start, end, insert)
    assert len(result) == 2000 - (end - start) + (0 if insert is None else len(insert))
    np.testing.assert_allclose(result[: max(0, start - 32)], sound[: max(0, start - 32)])
    np.testing.assert_allclose(result[len(result) - (2000 - end) :], sound[end:])


def test_breath_is_unvoiced_and_at_the_level_asked():
    vowel = hum(np.full(30, 140), rolloff=0.5)
    noise = breath(vowel, 800, 4800, level_db=-12)
    assert 20 * np.log10(noise.std() / vowel[800:2080].std()) == pytest.approx(-12, abs=0.1)
    assert np.isnan(praat_hz(noise, np.arange(5, 25) / 100)).mean() > 0.8
