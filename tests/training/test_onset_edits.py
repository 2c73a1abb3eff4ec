import numpy as np
import pytest

pytest.importorskip("sklearn")

from training.data.utterances import Label
from training.data.vot_marks import MS, Marks
from training.edits.onsets import obscure, smack
from tutor.acoustics.filters import band_pass
from tutor.acoustics.resynthesis import hum

BURST, VOICING = 300 * MS, 400 * MS


def syllable(initial, rng):
    """Silence, 100 ms of friction, and a vowel at unit power."""
    vowel = hum(np.full(30, 200.0))
    samples = np.r_[np.zeros(BURST), rng.normal(0, 0.2, VOICING - BURST), vowel / vowel.std()]
    return samples, Label(BURST - 20 * MS, VOICING, len(samples), initial, "a", (1,), Marks(BURST, VOICING))


@pytest.mark.parametrize("initial", ["p", "g", "z", "q"])
def test_obscuring_leaves_the_burst_and_the_vowel_where_they_were(initial):
    changed = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        samples, label = syllable(initial, rng)
        before = samples.copy()
        obscure(samples, label, 1, rng)
        changed += not np.array_equal(samples, before)
        assert not samples[:BURST].any()
        assert band_pass(samples, 1000)[BURST : BURST + 3 * MS].std() > 0.04
        np.testing.assert_array_equal(samples[VOICING + 120 * MS :], before[VOICING + 120 * MS :])
    assert changed >= 8


def test_a_consonant_cut_by_the_edge_of_an_example_is_left_alone():
    rng = np.random.default_rng(0)
    samples, label = syllable("p", rng)
    for start, end in ((BURST + MS, len(samples)), (0, VOICING - MS)):
        piece = samples[start:end].copy()
        obscure(piece, label.moved((-start).__add__), 1, rng)
        np.testing.assert_array_equal(piece, samples[start:end])


@pytest.mark.parametrize("seed", range(20))
def test_a_smack_starts_too_early_to_be_part_of_the_release(seed):
    samples = np.zeros(VOICING)
    smack(samples, BURST, np.random.default_rng(seed))
    assert np.flatnonzero(samples)[0] <= BURST - 28 * MS
