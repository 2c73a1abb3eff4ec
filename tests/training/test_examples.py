"""Edits must say truly what they made: a wrong label teaches the network a wrong verdict."""

import numpy as np
import pytest

pytest.importorskip("sklearn")

from training.data import targets
from training.data.accents import merged_contrasts
from training.data.utterances import Label, Utterance
from training.edits import consonants as consonant_edits
from training.edits import tones as tone_edits
from training.edits.surroundings import suppress_noise
from tutor.acoustics.filters import band_pass
from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.resynthesis import hum
from tutor.mandarin.syllables import INITIALS

HISS_HZ = {"s": (5000, 7000), "sh": (2000, 4000)}
TONES = {1: (230, 230), 2: (160, 240), 4: (250, 150)}


def hiss(initial, rng, length=1920):
    return band_pass(rng.standard_normal(length), *HISS_HZ[initial], order=16) / 10


def word(*syllables, folder="words", merged=()):
    """Hisses and hums, each 120 and 300 ms long, after 100 ms of silence."""
    rng, sounds, labels = np.random.default_rng(0), [np.zeros(1600)], []
    for initial, tone in syllables:
        start = sum(map(len, sounds))
        sounds += [hiss(initial, rng), hum(np.geomspace(*TONES[tone], 30))]
        labels.append(Label(start, start + 1920, start + 6720, initial, "a", (tone,)))
    samples = np.concatenate([*sounds, np.zeros(1600)]).astype(np.float32)
    return Utterance(
        folder, "", samples, track_pitch(samples).clear_f0_hz(), tuple(labels), 200, frozenset(merged)
    )


def centroid_hz(utterance, index):
    label = utterance.labels[index]
    noise = utterance.samples[label.start + 200 : label.middle - 200]
    return np.average(np.fft.rfftfreq(len(noise), 1 / 16000), weights=np.abs(np.fft.rfft(noise)) ** 2)


def test_borrowed_friction_is_labelled_as_the_donors():
    donor = word(("s", 1))
    made = consonant_edits.with_borrowed_friction(word(("sh", 1), ("sh", 4)), 1, donor, donor.labels[0])
    assert [label.initial for label in made.labels] == ["sh", "s"]
    assert [centroid_hz(made, i) for i in (0, 1)] == pytest.approx([3000, 6000], rel=0.07)


def test_scaled_friction_moves_the_labels_with_the_sound():
    before = word(("sh", 1), ("sh", 4))
    made = consonant_edits.with_scaled_friction(before, 1.3)
    assert [centroid_hz(made, i) for i in (0, 1)] == pytest.approx([3900, 3900], rel=0.07)
    for old, new in zip(before.labels, made.labels, strict=True):
        np.testing.assert_allclose(made.samples[new.middle : new.end], before.samples[old.middle : old.end])


@pytest.mark.parametrize("seed", range(5))
def test_borrowed_tones_are_heard_as_they_are_labelled(seed):
    donor, rng = word(("s", 2), ("s", 4)), np.random.default_rng(seed)
    made = tone_edits.with_borrowed_tones(word(("s", 1), ("s", 2)), donor, donor.labels, 1.2, 0, rng)
    assert [label.tones for label in made.labels] == [(2,), (4,)]
    semitones = 12 * np.log2(track_pitch(made.samples).f0_hz)
    rise, fall = (
        semitones[label.end // 160 - 5] - semitones[label.middle // 160 + 4] for label in made.labels
    )
    assert rise > 2 and fall < -3


@pytest.mark.parametrize("seed", range(6))
def test_drawn_tones_change_only_the_syllables_that_are_relabelled(seed):
    before = word(*[("s", 1)] * 6)
    made = tone_edits.with_some_tones_drawn(before, 0.6, np.random.default_rng(seed))
    semitones = 12 * np.log2(track_pitch(made.samples).f0_hz)
    assert any(label.tones != (1,) for label in made.labels)
    for label in made.labels:
        line = semitones[label.middle // 160 + 3 : label.end // 160 - 3]
        change, dip = line[-1] - line[0], line[0] - line.min()
        assert {1: abs(change) < 1.5, 2: change > 1, 3: dip > 0.5, 4: change < -2.5}[label.tones[0]]


def test_a_reader_who_says_s_for_sh_is_found():
    rng = np.random.default_rng(0)
    sounds = [
        (speaker, name, hiss("s" if speaker == "merges" else name, rng))
        for speaker in ("merges", "clear", "also clear")
        for name in ("s", "sh") * 150
    ]
    assert merged_contrasts(sounds) == {"merges": {"retroflex"}}


@pytest.mark.parametrize(
    ("folder", "merged", "agreement"),
    [("words", (), 0), ("sentences", ("in",), 0.06), ("sentences", ("retroflex",), 1)],
)
def test_only_a_merging_readers_sh_may_be_heard_as_s(folder, merged, agreement):
    row = targets.targets(word(("sh", 1), folder=folder, merged=merged), 60)["initial"][15]
    assert targets.accepted()["initial"][row, [INITIALS.index("sh"), INITIALS.index("s")]] == pytest.approx(
        [1, agreement]
    )


@pytest.mark.parametrize("seed", range(4))
def test_noise_suppression_leaves_the_voice_where_it_was(seed):
    rng, voice = np.random.default_rng(seed), np.pad(hum(np.full(30, 200.0)), 8000)
    noisy = voice + rng.normal(0, 0.002, len(voice))
    cleaned = suppress_noise(noisy.astype(np.float32), rng)
    assert cleaned[:7000].std() < 0.8 * noisy[:7000].std()
    np.testing.assert_allclose(cleaned[8500:12300], voice[8500:12300], atol=0.015)
