"""The rule's marks teach both networks, so they are held to known truths."""

import numpy as np
import pytest

from testbed.vot import by_rule
from training.data.vot_marks import mark_release
from tutor.acoustics.filters import band_pass
from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.resynthesis import hum


def stop(f0_hz, vot_ms, rng):
    """A burst at 200 ms, aspiration, and a vowel."""
    vowel = hum(np.full(30, f0_hz), rolloff=1)
    puff = band_pass(rng.standard_normal(16 * vot_ms), 800)
    puff *= 0.12 * vowel.std() * (1 + 4 * np.exp(-np.arange(len(puff)) / 40))
    sound = np.concatenate([np.zeros(3200), puff, vowel, np.zeros(1600)]) / vowel.std()
    return (sound + rng.normal(0, 1e-3, len(sound))).astype(np.float32)


@pytest.mark.parametrize("seed", range(12))
def test_a_pop_louder_than_the_voice_is_not_taken_for_it(seed):
    rng = np.random.default_rng(seed)
    f0_hz, vot_ms = rng.uniform(170, 320), int(rng.integers(100, 180))
    sound = stop(f0_hz, vot_ms, rng)
    length = 16 * (vot_ms - 25)
    sound[3360 : 3360 + length] += (
        4 * np.hanning(length) * np.sin(2 * np.pi * np.arange(length) * f0_hz / 48000)
    )
    marks = by_rule(sound)
    assert (marks.burst / 16, marks.vot_ms) == pytest.approx((200, vot_ms), abs=5)


@pytest.mark.parametrize("seed", range(12))
def test_a_vowel_that_swells_is_marked_where_it_starts(seed):
    rng = np.random.default_rng(seed)
    vot_ms = int(rng.integers(15, 120))
    sound = stop(rng.uniform(100, 320), vot_ms, rng)
    sound[3200 + 16 * vot_ms :][:1280] *= np.linspace(0.4, 1, 1280)
    assert by_rule(sound).vot_ms == pytest.approx(vot_ms, abs=8)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("swells", "burst_ms"), [(True, 181), (False, 200)])
def test_a_faint_tick_is_the_burst_only_of_friction_that_swells(seed, swells, burst_ms):
    rng = np.random.default_rng(seed)
    sound = stop(200, 120, rng)
    if swells:
        swell = np.geomspace(0.02, 40, 1920).clip(max=0.5)
        sound[3200:5120] = band_pass(rng.standard_normal(1920), 2500) * swell
    sound[181 * 16 :][:64] += band_pass(rng.standard_normal(640), 1000)[:64] * 0.04
    marks = mark_release(sound, track_pitch(sound).clear_f0_hz(), 0, 4800, len(sound), affricate=True)
    assert marks.burst / 16 == pytest.approx(burst_ms, abs=2)
    assert by_rule(sound).burst / 16 > 198  # Before a stop it is a smack.
