"""The shipped verdict on made-up evidence. These need no recordings."""

import random
from dataclasses import replace

import numpy as np
import pytest

from tests.scoring.made_evidence import evidence, sure_of
from tests.scoring.made_readings import reading
from tutor.mandarin.parse import parse
from tutor.mandarin.syllables import ASPIRATED, SYLLABLES, TWINS
from tutor.scoring.evidence.segments import Segment, running
from tutor.scoring.verdict.feedback import summary
from tutor.scoring.verdict.habits import find_habits
from tutor.scoring.verdict.judging import judge_parts
from tutor.scoring.verdict.weights import shipped
from tutor.scoring.verdict.whole import allowed_slips, take_score

TEXT = "他今天请客，朋友们都去吃饭。我看他很开心，我们一起唱歌。"


def judged(say, heard, strictness="normal", index=0):
    return judge_parts(parse(say).syllables[index], heard, shipped(), strictness)


def codes(*arguments, **options):
    return [code for part in judged(*arguments, **options) for code in part.codes]


def test_every_clear_syllable_passes_as_itself():
    for base in set(SYLLABLES) - {"er"}:
        for tone in "1234":
            parts = judged(base + tone, evidence(base + tone, ranged=tone in "13"))
            assert all(part.ok and part.score >= 50 for part in parts), base + tone


@pytest.mark.parametrize(
    ("said", "say", "expected"),
    [
        ("ba4", "pa4", ["unaspirated"]),
        ("qi1", "ji1", ["aspirated"]),
        ("ga1", "ta1", ["unaspirated", "wrong_place"]),
        ("zi1", "zhi1", ["wrong_place"]),
        ("ma1", "na1", ["wrong_initial"]),
        ("xi1", "qi1", ["fricative"]),
        ("hai4", "ai4", ["added_initial"]),
        ("lu4", "lv4", ["umlaut"]),
        ("ban1", "bang1", ["nasal"]),
        ("ai4", "er4", ["erhua", "wrong_final"]),
        ("na3", "哪儿", ["erhua"]),
        ("ma1", "ma4", ["tone_level"]),
        ("ma2", "ma1", ["tone_rose"]),
        ("ma4", "ma3", ["tone_high_start"]),
    ],
)
def test_each_mistake_gets_its_own_advice(said, say, expected):
    assert codes(say, evidence(said)) == expected


def test_what_is_heard_is_the_same_for_any_prompt():
    rng = random.Random(0)
    for _ in range(60):
        heard = evidence(rng.choice(["dang1", "zang1", "ka4"]), vot_ms=rng.randrange(20, 70))
        prompts = [rng.choice(list(SYLLABLES)) + rng.choice("1234") for _ in range(5)]
        assert (
            len({(parts[0].heard, parts[2].heard) for parts in (judged(say, heard) for say in prompts)}) == 1
        )


def test_the_pitch_can_fail_a_tone_that_the_network_is_sure_of():
    assert codes("ma1", evidence("ma1", line=[-4, -4], pitch_of=3, ranged=True)) == ["tone_low"]
    assert codes("ma3", evidence("ma3", line=[3, 0, -3], pitch_of=4, ranged=True)) == ["tone_high_start"]
    assert codes("ma2", evidence("ma2", line=[0, 0], pitch_of=1)) == ["tone_level"]


def test_creak_and_the_low_third_tone_pass():
    assert not codes("ma3", evidence("ma3", pitch_of=4, clarity=0.1))
    assert not codes("ma3", evidence("ma3", line=[-2, -5, -6], ranged=True))


def test_a_take_far_from_the_range_is_judged_and_told_so():
    assert codes("ma1", evidence("ma1", line=[-12, -12], pitch_of=3, ranged=True)) == ["tone_far"]


def test_two_third_tones_get_the_rule():
    assert codes("你好", evidence("ni3", goes_on=True)) == ["tone_sandhi"]


def test_a_sound_that_mandarin_lacks_is_not_passed_as_the_nearest():
    unsure = evidence("sha1", foreign_initial=6)
    unsure = replace(unsure, sounds=unsure.sounds._replace(initial=sure_of(17, 22, 3)))
    assert codes("sha1", unsure) == ["foreign_initial"]


def test_the_score_follows_the_puff_and_prevoicing_costs_less_than_none():
    scores = [judged("pa4", evidence("ba4", vot_ms=ms))[0].score for ms in (-170, 14, 30)]
    assert scores[0] + 10 < scores[1] < scores[2] - 5 < 45
    assert codes("ba4", evidence("ba4", vot_ms=-120)) == ["prevoiced"]
    assert scores[1] < judged("ba4", evidence("ba4", vot_ms=-120))[0].score < 50


def test_natives_voice_a_stop_between_vowels():
    assert not codes("ba4", evidence("ba4", vot_ms=-60, inside=True))


def test_strictness_moves_the_line_and_nothing_else():
    lengths, passed = np.arange(20.0, 70.0), {}
    for strictness in ("lenient", "normal", "strict"):
        verdicts = [judged("pa4", evidence("pa4", vot_ms=ms), strictness)[0] for ms in lengths]
        passed[strictness] = [each.ok for each in verdicts]
        assert passed[strictness] == sorted(passed[strictness])
        assert all(each.ok == (each.score >= 50) for each in verdicts)
    assert sum(passed["lenient"]) > sum(passed["normal"]) > sum(passed["strict"])


def test_running_speech_is_told_by_pauses_and_pace():
    def spoken(count, frames, gap):
        starts = np.arange(count) * (frames + gap)
        return running([Segment(start, start + 5, start + frames) for start in starts])

    assert not spoken(8, 40, 60).any() and not spoken(2, 20, 0).any()
    assert (spoken(8, 22, 0) == 1).all()
    assert 0 < spoken(8, 50, 0).max() < 0.5


def test_mending_one_of_two_mistakes_raises_the_score():
    both, one = (
        reading("pa4", heard=dict.fromkeys(parts, 2))[0].syllables[0]
        for parts in ([(0, "initial"), (0, "tone")], [(0, "tone")])
    )
    both, one = (replace(each, tone=replace(each.tone, score=30)) for each in (both, one))
    assert both.score < one.score == 30


def test_a_sentence_passes_with_the_odd_slip_and_loses_credit_for_each():
    count = len(parse(TEXT).syllables)
    allowed = allowed_slips(count, 1, shipped())
    assert allowed_slips(count, 0, shipped()) <= allowed < count / 3
    readings = (reading(TEXT, heard={(i, "final"): "a" for i in range(slips)})[0] for slips in range(count))
    scores = [take_score(each.syllables, allowed, barred=False) for each in readings]
    assert scores == sorted(scores, reverse=True)
    assert scores[allowed] >= 50 > scores[allowed + 1] > 30


def test_a_reader_who_never_aspirates_has_a_habit_and_is_told_it():
    puffs = [(i, each.initial) for i, each in enumerate(parse(TEXT).syllables) if each.initial in ASPIRATED]
    assessment, prompt = reading(TEXT, heard={(i, "initial"): TWINS[initial] for i, initial in puffs})
    habits = find_habits(assessment.syllables, shipped().slips)
    assert [(habit.kind, len(habit.wrong)) for habit in habits] == [("unaspirated", len(puffs))]
    assert "puff of air" in summary(prompt, assessment.syllables, habits, ok=False)
    slip, _ = reading(TEXT, heard={(0, "initial"): "d"})
    assert not find_habits(slip.syllables, shipped().slips)
