from dataclasses import replace

import pytest

from tests.scoring.made_readings import reading
from tests.study.made_takes import RETRY
from tutor.errors import TutorError
from tutor.mandarin.parse import parse
from tutor.mandarin.syllables import FINALS, INITIALS
from tutor.scoring.report.proficiency import fluency, native_norms, paper_weights, proficiency, weights_path

TEXT = "张老师是中国人，他住在北京。我们喜欢喝茶，也喜欢吃水果。"


def every_tone_level():
    tones = [syllable.spoken_tone for syllable in parse(TEXT).syllables]
    return {(index, "tone"): 1 for index, tone in enumerate(tones) if tone != 1}


def test_a_faultless_reading_is_native_and_has_nothing_to_practise():
    found = proficiency(*reading(TEXT))
    assert (found.overall.value, found.standing, found.weaknesses) == (pytest.approx(100), "native", ())
    assert found.right == found.said == 24


def test_the_areas_are_scored_apart():
    toneless = proficiency(*reading(TEXT, heard=every_tone_level()))
    assert [score.value >= score.native_low for score in toneless.areas.values()] == [True, True, False]
    assert toneless.standing == "below"
    assert toneless.areas["tones"].value < toneless.overall.value < 100
    halting = proficiency(*reading(TEXT, boundary_gop=-1))
    assert [round(score.value) for score in halting.areas.values()] == [100, 37, 100]


@pytest.mark.parametrize(
    ("telling", "minor"),
    [({(2, "initial"): "s"}, {(5, "initial"): "k"}), ({(13, "tone"): 1}, {(10, "tone"): 1})],
    ids=["sh before g", "neutral before third"],
)
def test_what_told_examiners_more_costs_more(telling, minor):
    worse, better = (proficiency(*reading(TEXT, heard=heard)).overall.value for heard in (telling, minor))
    assert worse < better < 100


def test_a_wrong_verdict_counts_even_where_gop_sees_nothing():
    assessment, prompt = reading("ba4", heard={(0, "initial"): "b"})
    (result,) = assessment.syllables
    prevoiced = replace(assessment, syllables=(replace(result, initial=replace(result.initial, gop=0.0)),))
    assert proficiency(prevoiced, prompt).areas["sounds"].value < 70


def test_skipped_syllables_count_for_nothing():
    found = proficiency(*reading(TEXT, unsaid=range(3, 8)))
    assert (found.overall.value, found.said, found.right, found.weaknesses) == (
        pytest.approx(100),
        19,
        19,
        (),
    )
    assert proficiency(*reading("你好", unsaid=(0, 1))) is None
    assert proficiency(RETRY, parse("pa4")) is None


def test_a_few_syllables_are_not_called_native():
    assert proficiency(*reading("你好")).standing == "too_short"
    assert proficiency(*reading(TEXT, unsaid=range(5, 24))).standing == "too_short"


def test_the_native_range_narrows_as_the_text_grows():
    short, long = (proficiency(*reading(TEXT * times)).areas["tones"] for times in (1, 10))
    assert short.native_low < long.native_low < long.native_high <= short.native_high


def test_a_sound_that_is_always_wrong_comes_before_a_slip():
    heard = {(index, "initial"): "z" for index in (0, 4, 8)} | {(15, "initial"): "f"}
    first, second = proficiency(*reading(TEXT, heard=heard)).weaknesses
    assert (first.part, first.expected, first.heard, first.wrong, first.count) == (
        "initial",
        "zh",
        "z",
        (0, 4, 8),
        3,
    )
    assert second.expected == "h"


def test_rate_leaves_pauses_out_and_sentence_ends_are_not_pauses():
    pace = fluency(*reading(TEXT, pauses_s={7: 0.5, 11: 0.8, 12: 3.0}))  # At the comma, in 北京, at the stop.
    assert (pace.syllables_per_s, pace.pauses, pace.pauses_in_words) == (pytest.approx(4), 2, 1)


def test_a_list_of_words_has_no_rate():
    assert fluency(*reading("老师，中国，北京，喜欢，水果，" * 4)) is None


def test_the_norms_and_weights_know_this_language():
    units = {*INITIALS[1:], *FINALS, "within", "across", *(f"tone {tone}" for tone in range(1, 6))}
    assert set(native_norms().goodness) == set(native_norms().wrong) == units >= set(paper_weights().units)


@pytest.mark.parametrize("contents", ["{", '{"areas": {}, "units": {}, "other": 0.1, "version": 2}'])
def test_weights_that_cannot_be_read_are_named(home, contents):
    home.mkdir()
    weights_path().write_text(contents)
    with pytest.raises(TutorError, match=r"proficiency_weights\.json cannot be read"):
        proficiency(*reading(TEXT))


def test_version_1_weights_are_used(home):
    home.mkdir()
    weights_path().write_text(
        '{"areas": {"sounds": 0, "boundaries": 0, "tones": 1}, "units": {}, "other": 0.1, "version": 1}'
    )
    found = proficiency(*reading(TEXT, heard=every_tone_level()))
    assert found.overall.value == pytest.approx((found.areas["tones"].value + 10) / 1.1)


def test_a_recurring_mistake_is_not_native_however_good_the_mean():
    slip, habit = (
        proficiency(*reading(TEXT * 5, heard={(24 * i + 7, "initial"): "k" for i in range(times)}))
        for times in (1, 5)
    )
    assert habit.areas["sounds"].value > 95
    assert (slip.standing, habit.standing) == ("native", "close")


def test_one_fault_spread_over_six_consonants_is_a_habit_too():
    heard = {(index, "initial"): twin for index, twin in enumerate(["b", "d", "g", "z", "zh", "j"])}
    found = proficiency(*reading("pa4, ta1, ka3, ca1, cha2, qi1, " + "ma1, li3, fu2, " * 10, heard=heard))
    assert [(habit.kind, habit.count) for habit in found.habits] == [("unaspirated", 6)]
    assert found.standing == "below"


def test_half_a_text_is_not_rated_as_the_whole():
    assert proficiency(*reading(TEXT * 3, unsaid=range(36, 72))).standing == "partial"
