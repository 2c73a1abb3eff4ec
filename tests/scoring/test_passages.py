import threading

import numpy as np
import pytest

from testbed.continuum import shortened
from testbed.dev import as_take, sample
from testbed.edits import CONTOURS, slips, with_tone
from training.data.corpus import clips
from tutor import analyze
from tutor.audio.voice_synthesis import trimmed

RATE = 16000


@pytest.fixture(scope="module")
def readings(shared):
    found = [
        clip for clip in clips(shared / "corpus", "train", "sentences") if clip.row["speaker"] == "S0150"
    ]
    return [(as_take(clip.load()), clip.row["pinyin"]) for clip in found[:24]]


@pytest.fixture(scope="module")
def sentences(readings):
    return readings[:12]


@pytest.fixture(scope="module")
def fluent(readings):
    """Ten long sentences, with their verdicts. Nearly all must be heard as read with no slip."""
    long = [(take, say, analyze(take, RATE, say)) for take, say in readings if len(say.split()) >= 14]
    found = [each for each in long if each[2].syllables and not each[2].events]
    assert len(found) >= max(10, 0.75 * len(long))
    return found[:10]


@pytest.mark.parametrize(
    "slip",
    ["A word skipped", "A word repeated", "A word added", "A restart", "A long pause", "Stopping halfway"],
)
def test_a_slip_is_reported_as_such_and_spares_the_other_syllables(fluent, slip):
    reported, spared = [], []
    for (take, say, whole), word in zip(fluent, sample("words", len(fluent)), strict=True):
        edges = [round(result.start_s * RATE) for result in whole.syllables]
        kind, sound = slips(take, edges, 9, trimmed(as_take(word.load()), 160))[slip]
        assessment = analyze(sound, RATE, say)
        unsaid = {"skipped": [9, 10], "stopped": list(range(9, len(edges)))}.get(kind, [])
        reported.append(
            [event.kind for event in assessment.events] == [kind]
            and [i for i, result in enumerate(assessment.syllables) if not result.said] == unsaid
        )
        others = [i for i, result in enumerate(assessment.syllables) if result.said and not 8 <= i <= 11]
        spared += [assessment.syllables[i].ok for i in others if whole.syllables[i].score > 75]
    assert np.mean(reported) >= 0.7
    assert np.mean(spared) > 0.95


def test_one_wrong_syllable_fails_alone(sentences):
    take, say = sentences[0]
    words = say.split()
    wrong_before = {i for i, result in enumerate(analyze(take, RATE, say).syllables) if not result.ok}
    assessment = analyze(take, RATE, " ".join([*words[:7], "mao2", *words[8:]]))
    assert {i for i, result in enumerate(assessment.syllables) if not result.ok} ^ wrong_before == {7}
    assert assessment.events == ()
    assert "In máo:" in assessment.text


def test_knowing_the_words_does_not_supply_a_missing_puff(readings):
    told = []
    for take, say in readings:
        for index, result in enumerate(analyze(take, RATE, say).syllables):
            if result.initial.expected in ("p", "t", "k") and (result.initial.vot_ms or 0) > 45:
                cut = analyze(shortened(take, result.initial, 15), RATE, say).syllables[index]
                told.append("unaspirated" in [point.code for point in cut.feedback])
    assert len(told) >= 10
    assert np.mean(told) > 0.85


def test_knowing_the_words_does_not_supply_the_right_tone(sentences):
    take, say = sentences[0]
    results, caught = analyze(take, RATE, say).syllables, []
    mid_hz = np.median([result.tone.f0_hz for result in results if result.tone.f0_hz])
    for index, result in enumerate(results):
        for tone in set(CONTOURS) - {result.tone.expected} if result.tone.expected in CONTOURS else ():
            caught.append(
                not analyze(with_tone(take, result, tone, mid_hz), RATE, say).syllables[index].tone.ok
            )
    assert len(caught) >= 12
    assert np.mean(caught) > 0.8


def test_a_long_take_can_be_cancelled_from_its_progress(sentences):
    def cancel(done):
        raise InterruptedError

    threads = threading.active_count()
    with pytest.raises(InterruptedError):
        analyze(np.concatenate([take for take, _ in sentences]), RATE, "ma1 " * 50, progress=cancel)
    assert threading.active_count() == threads


def test_a_long_reading_that_leaves_out_a_sentence_and_stops_early(sentences):
    lengths = [len(say.split()) for _, say in sentences]
    read = [0, 1, 2, 3, 5, 6, 7, 8]
    done = []
    take = np.concatenate([sentences[i][0] for i in read])
    assessment = analyze(take, RATE, ". ".join(say for _, say in sentences), progress=done.append)
    assert [(e.kind, e.index, e.count) for e in assessment.events if e.kind != "paused"] == [
        ("skipped", sum(lengths[:4]), lengths[4]),
        ("stopped", sum(lengths[:9]), sum(lengths[9:])),
    ]
    spoken = [result for result in assessment.syllables if result.said]
    assert np.mean([result.ok for result in spoken]) > 0.9
    assert (np.diff([time_s for result in spoken for time_s in (result.start_s, result.end_s)]) >= 0).all()
    assert not assessment.ok and assessment.text.startswith(f"I heard {len(spoken)} of the")
    assert len(done) > 3
    assert done == sorted(done)


def test_another_text_altogether_gets_no_praise(sentences):
    take = np.concatenate([take for take, _ in sentences[:4]])
    assessment = analyze(take, RATE, " ".join(say for _, say in sentences[6:10]))
    assert (assessment.status, assessment.reason) == ("retry", "other_speech")
    assert "not this text" in assessment.text


def test_gop_falls_for_a_wrong_phone_and_the_boundary_after_it(sentences):
    take, say = sentences[0]
    right, wrong = (analyze(take, RATE, text).syllables[2] for text in (say, say.replace("gen1", "ken1")))
    assert wrong.initial.gop < -2 < -0.7 < right.initial.gop <= 0
    assert wrong.boundary_within_gop < right.boundary_within_gop - 1
    assert wrong.boundary_across_gop < right.boundary_across_gop - 1


def test_gop_is_low_where_a_real_reader_says_z_for_zh(shared):
    gops = {"0": [], "1": []}
    for clip in [c for c in clips(shared / "corpus", "dev", "learners") if "aishell3" in c.row["path"]][:40]:
        results = analyze(clip.load(), 16000, clip.row["pinyin"]).syllables
        for result, flag in zip(results, clip.row["initial_ok"].split(), strict=False):
            gops.get(flag, []).append(result.initial.gop)
    assert np.mean(np.less(gops["0"], np.quantile(gops["1"], 0.25))) > 0.75
    assert np.median(gops["0"]) < -0.2 < np.median(gops["1"])
