"""Hesitation, with the real endpointer and models."""

import numpy as np
import pytest

from tutor.acoustics.endpointer import Endpointer
from tutor.acoustics.sound import RATE, resample
from tutor.audio.files import encode_flac, read_sound
from tutor.audio.voice_synthesis import trimmed
from tutor.mandarin.parse import parse
from tutor.scoring.settings import Speaker
from tutor.study.attempts import follow, is_an_attempt
from tutor.study.takes import judged


@pytest.fixture
def heard(shared):
    """The answers to a stream of one voice's syllables and of pauses in seconds."""

    def sound(part):
        if not isinstance(part, str):
            return np.zeros(round(part * RATE))
        return trimmed(resample(*read_sound(shared / f"corpus/syllables/chenwang/{part}.opus")), 160)

    def heard(say, *parts):
        stream, prompt, answers = np.concatenate([sound(part) for part in (1, *parts, 3.5)]), parse(say), []
        stream = (stream + np.random.default_rng(0).normal(0, 3e-4, len(stream))).astype(np.float32)
        endpointer = Endpointer(RATE, len(prompt.syllables), guided=True)
        for block in np.array_split(stream, len(stream) // 160):
            if ending := endpointer.feed(block):
                attempt = follow(ending, RATE, prompt, Speaker())
                if attempt.wait_s is None:
                    answers.append(attempt.assessment)
                    endpointer.reset()
                elif ending.kind == "pause":
                    endpointer.wait(attempt.wait_s, begun_again=attempt.begun_again)
        return answers

    return heard


@pytest.mark.parametrize(
    ("say", "parts"),
    [
        ("ming2 tian1 qu4 shang4 ke4", ("ming2", "tian1", 0.9, "qu4", 2.0, "shang4", "ke4")),
        ("qi4 che1", ("qi4", 1.1, "che1")),
        ("ma1 ma1", ("ma1", 1.1, "ma1")),
        ("ta1", ("e4", 0.5, "ta1")),
        ("qi4 che1", ("en1", 0.5, "qi4", 1.1, "che1")),
        ("ta1", ("e4", 2.0, "ta1")),
    ],
)
def test_hesitation_gives_one_right_take(heard, say, parts):
    assert [answer.ok for answer in heard(say, *parts) if is_an_attempt(answer)] == [True]


def test_a_mistake_after_an_uh_is_still_reported(heard):
    [answer] = heard("ta1", "e4", 0.5, "da1")
    assert answer.syllables[0].feedback[0].code == "unaspirated"


def test_a_dropped_h_is_a_mistake_and_no_uh(heard):
    [answer] = heard("he4", "e4")
    assert (answer.status, answer.ok) == ("scored", False)


def test_half_a_word_is_asked_for_again(heard):
    [answer] = heard("qi4 che1", "qi4")
    assert (answer.status, is_an_attempt(answer)) == ("retry", False)
    assert "only qì" in answer.text


@pytest.mark.parametrize("level", [0.001, 0.3, 2])
def test_what_is_judged_is_exactly_what_is_stored(level):
    samples = np.random.default_rng(0).normal(0, level, 4800).astype(np.float32)
    stored, _ = judged(samples, 48000, parse("pa4"), Speaker())
    assert np.array_equal(read_sound(encode_flac(stored, 48000))[0], stored)
