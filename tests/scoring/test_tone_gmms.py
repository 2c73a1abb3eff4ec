import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.acoustics.pitch import Pitch
from tutor.scoring.evidence.tone_gmms import Mixtures, Spans, tone_evidence
from tutor.scoring.evidence.voiced import voiced_parts

SHAPES = {1: [4, 4, 4, 4], 2: [-2, -2, 1, 5], 3: [-2, -6, -6, -1], 4: [6, 4, -1, -5], "low": [-2, -5, -6, -6]}


def spoken(*shapes, mid_hz=200, frames=36, gap=6):
    """The tracks and spans of syllables with these contours."""
    lines = [np.interp(np.linspace(0, 3, frames), range(4), SHAPES[shape]) for shape in shapes]
    semitones = np.concatenate([np.pad(line, (gap, 0), "edge") for line in lines])
    voiced = np.tile(np.arange(frames + gap) >= gap, len(shapes))
    start = np.arange(len(shapes)) * (frames + gap) + gap
    pitch = Pitch(mid_hz * 2 ** (semitones / 12), np.where(voiced, 0.95, 0.1))
    return pitch, np.where(voiced, 1.0, 1e-6), Spans.from_frames(start, start, start + frames)


def heard(log_posteriors):
    return (log_posteriors.argmax(axis=1) + 1).tolist()


@pytest.mark.parametrize("tone", [1, 2, 3, 4])
def test_a_textbook_tone_is_named_alike_in_every_voice(tone):
    deep, high = (tone_evidence(*spoken(tone, mid_hz=hz)).monotones for hz in (75, 390))
    assert heard(deep) == [tone]
    np.testing.assert_allclose(deep, high, atol=1e-3)


def test_the_speakers_range_tells_a_low_third_tone_from_a_fourth():
    low, raised = (tone_evidence(*spoken("low"), mid_f0_hz=hz).monotones[0] for hz in (200, 130))
    assert low[2] > low[3] + 2
    assert raised[3] - raised[2] > low[3] - low[2] + 1


def test_an_octave_jump_or_a_ringing_room_does_not_make_a_level_tone_rise():
    pitch, power, spans = spoken(1)
    pitch.f0_hz[-12:] *= 2
    assert heard(tone_evidence(pitch, power, spans).monotones) == [1]
    pitch, power, spans = spoken(1)
    pitch.f0_hz[-5:] *= 1.35
    pitch.nccf[-7:-5], power[-7:] = 0.3, 0.01
    assert heard(tone_evidence(pitch, power, spans).monotones) == [1]


def test_a_phrase_is_named_by_monotones_and_by_ditones():
    evidence = tone_evidence(*spoken(1, 4, 2, "low", 1, 4, frames=20))
    assert heard(evidence.monotones) == heard(evidence.ditones) == [1, 4, 2, 3, 1, 4]


def test_a_syllable_between_pauses_has_no_ditone():
    evidence = tone_evidence(*spoken(1, 2, 4, gap=40))
    np.testing.assert_allclose(evidence.ditones, evidence.monotones, atol=1e-6)


def test_leaving_out_the_last_feature_marginalises_over_it():
    rng = np.random.default_rng(0)
    roots = rng.normal(size=(2, 1, 3, 3))
    covariances, means = roots @ roots.swapaxes(2, 3) + np.eye(3), rng.normal(size=(2, 1, 3))
    whole, smaller = (
        Mixtures(
            means[..., :n], np.linalg.inv(np.linalg.cholesky(covariances[..., :n, :n])), np.zeros((2, 1))
        )
        for n in (3, 2)
    )
    points = rng.normal(size=(5, 2))
    np.testing.assert_allclose(whole.log_posteriors(points), smaller.log_posteriors(points), atol=1e-5)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 30), min_size=1, max_size=6), st.integers(1, 120), st.sampled_from([0, 1]))
def test_any_tracks_and_spans_give_distributions(lengths, frames, level):
    rng = np.random.default_rng(frames)
    pitch = Pitch(rng.uniform(50, 650, frames), rng.uniform(-1, 1, frames) ** 2 * level)
    end = np.cumsum(lengths)
    evidence = tone_evidence(
        pitch, rng.random(frames) * level, Spans.from_frames(end - lengths, end - lengths, end)
    )
    np.testing.assert_allclose(np.exp(evidence.combined).sum(axis=1), np.ones(len(lengths)), rtol=1e-4)


def test_a_tracker_that_is_stuck_at_its_ceiling_gives_no_pitch():
    pitch, power, spans = spoken(1, 4)
    pitch.f0_hz[spans.start[1] :] = 650
    clear = voiced_parts(pitch, power, spans.final_start, spans.end).clear
    assert clear[spans.start[0] : spans.end[0]].all() and not clear[spans.start[1] :].any()
