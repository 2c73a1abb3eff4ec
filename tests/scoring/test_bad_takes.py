import shutil

import numpy as np
import pytest

from testbed.dev import as_take
from testbed.edits import in_voice
from training.data.corpus import clips
from training.edits.surroundings import whispered
from tutor import TutorError, analyze, resources
from tutor.acoustics.resynthesis import hum
from tutor.mandarin.parse import parse
from tutor.scoring import norms
from tutor.scoring.analysis import assess, warm_up
from tutor.scoring.evidence import classifier, network, tone_gmms
from tutor.scoring.evidence.speech import listen
from tutor.scoring.settings import Speaker
from tutor.scoring.verdict import weights
from tutor.scoring.verdict.fitness import has_pitch

RATE = 16000


def noise(seconds, seed=0):
    return np.random.default_rng(seed).standard_normal(int(seconds * RATE)).astype(np.float32)


@pytest.mark.parametrize(
    "sound",
    [
        np.zeros(RATE),
        np.full(RATE, 0.3),
        np.ones(3),
        noise(1) / 10,
        np.pad(noise(0.4) / 10, 8000),
        np.pad([1.0], 8000),
        hum(np.full(100, 50)),
        np.sin(np.arange(RATE) * 0.4),
        noise(1).astype(float) * 1e30,
        noise(1) * 1e-30,
    ],
)
def test_what_is_not_speech_is_asked_again(sound):
    assessment = analyze(sound, RATE, "pa4")
    assert (assessment.status, assessment.reason, assessment.ok) == ("retry", "no_speech", False)


@pytest.mark.parametrize("seed", range(30))
def test_any_sound_of_any_length_gets_an_answer(seed):
    rng = np.random.default_rng(seed)
    frames = int(rng.choice([3, 7, 12, 40, 130]))
    sound = hum(
        rng.uniform(60, 400) * np.exp(rng.normal(0, 0.03, frames).cumsum()), rolloff=rng.uniform(0, 2)
    )
    sound = sound * rng.uniform(0, 1, frames).repeat(160) + noise(frames / 100, seed)[: len(sound)].mean()
    count = int(rng.choice([1, 2, 40]))
    assessment = analyze(sound, RATE, "ta1 " * count)
    assert not assessment.ok
    assert len(assessment.syllables) == (count if assessment.status == "scored" else 0)


def third_tones(shared, voice):
    found = clips(shared / "corpus", "dev", "syllables")
    return [
        (as_take(clip.load()), clip.row["pinyin"])
        for clip in found
        if (clip.row["speaker"], clip.row["pinyin"][-1]) == (voice, "3")
    ]


@pytest.mark.filterwarnings("ignore:Pitch has not been changed")
def test_a_voice_too_deep_to_track_can_pass_but_its_tone_is_never_called_wrong(shared):
    passed, told = [], []
    for take, say in third_tones(shared, "yali"):
        speech = listen(in_voice(take, 265, 70, 0.85), RATE)
        if speech.heard and not has_pitch(speech):
            right, wrong = (assess(speech, parse(each), Speaker()) for each in (say, say[:-1] + "1"))
            assert all(result.tone.ok for result in (*right.syllables, *wrong.syllables)), say
            passed.append(right.ok)
            told.append(wrong.reason == "no_speech" and "too deep or creaky" in wrong.text)
    assert len(passed) >= 5
    assert min(np.mean(passed), np.mean(told)) >= 0.5


@pytest.mark.parametrize("say", ["pa4", "ma1", "shi2"])
def test_a_whisper_has_no_tone_to_praise(said, say):
    assert (
        analyze(whispered(said(f"syllables/ndla/{say}"), np.random.default_rng(0)), RATE, say).status
        == "retry"
    )


def test_creaky_syllables_that_are_hard_to_name_are_still_speech(shared):
    takes = third_tones(shared, "weigao")
    refused = [say for take, say in takes if analyze(take, RATE, say).status != "scored"]
    assert len(takes) > 50
    assert len(refused) <= 1, refused


def test_each_fault_of_a_recording_is_named(said):
    take = said("syllables/ndla/pa4")
    result = analyze(take, RATE, "pa4").syllables[0]
    level = take[round(result.start_s * RATE) : round(result.end_s * RATE)].std()
    faults = {
        "clipped": (take * 40).clip(-1, 1),
        "cut_off": take[round((result.initial.voicing_s - 0.01) * RATE) :],
        "noisy": take + noise(len(take) / RATE + 1)[: len(take)] * level * 0.8,
        "too_much": np.tile(take, 8),
    }
    assert {reason: analyze(sound, RATE, "pa4").reason for reason, sound in faults.items()} == {
        r: r for r in faults
    }


@pytest.mark.parametrize(
    ("samples", "rate", "cause"),
    [
        ([], RATE, "empty"),
        ([0.0, np.nan], RATE, "not finite"),
        ([np.inf] * 100, RATE, "not finite"),
        (np.zeros(601 * 8000, np.float32), 8000, "10 minutes"),
        (np.zeros(100), 0, "sample rate"),
        (np.zeros(100), float("nan"), "sample rate"),
        (np.zeros((2, 16000)), RATE, "shape"),
        (["a"], RATE, "numbers"),
    ],
)
def test_samples_that_cannot_be_read_are_refused_with_the_cause(samples, rate, cause):
    with pytest.raises(TutorError, match=cause):
        analyze(samples, rate, "pa4")


@pytest.mark.parametrize(
    "name", [network.FILE, classifier.FILE, weights.FILE, norms.FILE, tone_gmms.FILE, resources.CHECKSUMS]
)
@pytest.mark.parametrize("fault", ["missing", "damaged"])
def test_a_missing_or_damaged_model_is_named(tmp_path, monkeypatch, name, fault):
    models = shutil.copytree(resources.MODELS, tmp_path / "models")
    contents = bytearray((models / name).read_bytes())
    (models / name).unlink()
    if fault == "damaged":
        contents[0 if name == resources.CHECKSUMS else len(contents) // 2] ^= 1
        (models / name).write_bytes(contents)
    monkeypatch.setattr(resources, "MODELS", models)
    for loader in (network.session, norms._norms, tone_gmms._shipped, weights.shipped):
        loader.cache_clear()
    with pytest.raises(TutorError, match=f"is {fault}. Install"):
        warm_up()
