import numpy as np
import pytest
from scipy.ndimage import uniform_filter
from scipy.signal import fftconvolve

import tutor
from tutor.acoustics.cochleagram import cochleagram
from tutor.acoustics.resynthesis import hum

RATE = 16000
ERBS = np.linspace(*(21.4 * np.log10(0.00437 * np.array([50, 8000]) + 1)), 64)
CENTRES = (10 ** (ERBS / 21.4) - 1) / 0.00437


def direct_filterbank(sound):
    """Chen, Wang and Wang's filters by convolution, with unit gain and their delays taken out."""
    time = np.arange(2400) / RATE
    for centre in CENTRES:
        bandwidth = 1.019 * 24.7 * (0.00437 * centre + 1)
        envelope = time**3 * np.exp(-2 * np.pi * bandwidth * time)
        output = fftconvolve(sound, envelope * np.cos(2 * np.pi * centre * time) * 2 / envelope.sum())
        yield output[envelope.argmax() :][: len(sound)]


def voice_and_noise(seed, seconds=1.3):
    rng = np.random.default_rng(seed)
    voice = hum(np.geomspace(*rng.uniform(90, 320, 2), int(seconds * 100)), rolloff=1)
    return voice + rng.normal(0, 0.02, len(voice)) * (1.2 + np.sin(np.arange(len(voice)) / 900))


@pytest.mark.parametrize("seed", range(3))
def test_cg1_and_cg2_match_a_direct_filterbank(seed):
    sound = voice_and_noise(seed)
    power = np.array(list(direct_filterbank(sound))) ** 2
    features, frames = tutor.mrcg(sound), np.arange(12, 118)
    for plane, window in ((0, 320), (1, 3200)):
        direct = np.log10(
            [power[:, i * 160 - window // 2 : i * 160 + window // 2].sum(axis=1) for i in frames]
        )
        error_db = 10 * (features[frames, plane * 64 :][:, :64] - direct)
        error_db -= np.median(error_db)  # The level.
        assert np.abs(error_db).mean() < 0.1
        assert np.percentile(np.abs(error_db), 99) < 0.8


def test_the_other_planes_are_boxes_and_deltas_of_those():
    features = tutor.mrcg(voice_and_noise(0)).astype(float)
    assert features.shape == (130, 768)
    cg1, inside = features[:, :64], (slice(11, -11), slice(11, -11))
    np.testing.assert_allclose(features[:, 128:192][inside], uniform_filter(cg1, 11)[inside], atol=1e-4)
    np.testing.assert_allclose(features[:, 192:256][inside], uniform_filter(cg1, 23)[inside], atol=1e-4)

    def slope(values, at, reach):
        return np.polyfit(np.arange(-reach, reach + 1), values[at - reach : at + reach + 1], 1)[0]

    static = features[:, :256]
    np.testing.assert_allclose(features[50, 256:512], slope(static, 50, 4), atol=1e-4)
    twice = slope(np.array([slope(static, at, 2) for at in range(48, 53)]), 2, 2)
    np.testing.assert_allclose(features[50, 512:], twice, atol=1e-4)


@pytest.mark.parametrize("gain", [1e-4, 30])
def test_neither_level_nor_surrounding_silence_changes_the_features(gain):
    sound = np.pad(voice_and_noise(1, 0.5), 4800)
    padded = tutor.mrcg(np.pad(sound * gain, 32000))
    np.testing.assert_allclose(padded[230:280], tutor.mrcg(sound)[30:80], atol=0.02)


def test_a_click_is_a_vertical_line_at_its_own_time():
    click = np.zeros(RATE, np.float32)
    click[6400 + 16] = 1  # In the middle of a step, at the seam of two blocks.
    assert np.abs(cochleagram(click).argmax(axis=0) - 200).max() <= 1


def test_a_tone_keeps_its_power_in_its_own_channel():
    power = cochleagram(np.sin(2 * np.pi * CENTRES[30] * np.arange(RATE) / RATE))[100:400].mean(axis=0)
    assert power.argmax() == 30
    assert power[30] == pytest.approx(0.5, rel=0.01)


@pytest.mark.parametrize("length", [1, 159, 161, 6400, 6401])
def test_silence_of_any_length_gives_finite_features(length):
    features = tutor.mrcg(np.zeros(length))
    assert features.shape == (-(-length // 160), 768)
    assert np.isfinite(features).all()
