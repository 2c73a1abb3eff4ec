import re

import numpy as np
import pytest

import tutor
from tutor.acoustics.sound import RATE, resample
from tutor.audio.files import read_sound
from tutor.mandarin.parse import parse
from tutor.study.explanation import PARTS, explain, likely_subject
from tutor.study.pitch_line import pitch_line
from tutor.study.respelling import in_zhuyin


@pytest.fixture
def take(shared):
    def take(say, *names):
        sounds = [resample(*read_sound(next((shared / "audio-cmn").rglob(f"cmn-{n}.mp3")))) for n in names]
        return tutor.analyze(np.concatenate(sounds), RATE, say)

    return take


@pytest.mark.parametrize(("say", "said"), [("pa4", "ba2"), ("zhi1", "zi1"), ("lu4", "lv2"), ("ji3", "qi1")])
def test_every_wrong_part_is_explained_and_in_zhuyin_has_no_pinyin(take, say, said):
    assessment = take(say, said)
    wrong = [part for part in PARTS if not getattr(assessment.syllables[0], part).ok]
    told = [explain(assessment, 0, part, zhuyin=True) for part in wrong]
    assert len({each.headline for each in told}) == len(wrong) > 0
    for each in told:
        words = " ".join((each.headline, each.advice, each.also, *each.names.values()))
        assert not re.search(r"[à-ǜ]|\b([b-z]|zh|ch|sh)\b", words), words


def test_zhuyin_leaves_english_alone():
    text = "That was a. Give it a puff: p has one, and the men's -an ends in -n, as in xī'ān."
    assert in_zhuyin(text, finals=["an"], toneless=["a", "men"]) == (
        "That was ˙ㄚ. Give it a puff: ㄆ has one, and the men's ㄢ ends in ㄣ, as in ㄒㄧ ㄢ."
    )


def test_a_words_line_shows_low_against_high(take):
    low, high = (np.nanmedian(np.array(line, float)) for line in pitch_line(take("ma3 da1", "ma3", "da1")))
    assert high - low > 1.5


@pytest.mark.parametrize(
    ("say", "index"), [("bai2 cai4", 1), ("ba4 ba5", 1), ("ni3 hao3", 0), ("da4 men2", 0)]
)
def test_a_word_opens_on_what_is_hard_in_it(say, index):
    assert likely_subject(parse(say)) == index
