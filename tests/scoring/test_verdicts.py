"""Real voices through the real models. `weigao` is a dev voice, which the models never learned from.

Any model errs on the odd clip, and the next on another. So a hard case is asked of several, and most must hold.
"""

import numpy as np
import pytest
import soxr

from testbed.continuum import continuum, shortened
from testbed.dev import as_take, sample
from testbed.edits import with_contour
from testbed.faults import trials
from testbed.vot import labelled_marks, marked_syllables, spoiled
from training.data.corpus import clips
from training.edits.surroundings import Surroundings
from tutor import analyze
from tutor.acoustics.aspiration import breath, splice
from tutor.mandarin.parse import parse
from tutor.mandarin.prompt import Prompt, Variant
from tutor.scoring.correction import correct
from tutor.scoring.evidence.vot import first_vot
from tutor.scoring.settings import Speaker

RATE = 16000
WHOLE_VOICES = ("ndla", "chenwang", "hantts")
"""Those that say every syllable."""


def codes(assessment):
    return [point.code for syllable in assessment.syllables for point in syllable.feedback]


@pytest.mark.parametrize(
    ("clip", "say", "expected"),
    [
        ("ke4", "kè", []),
        ("ke4", "课", []),
        ("ba4", "pa4", ["unaspirated"]),
        ("ke4", "ge4", ["aspirated"]),
        ("qi1", "ji1", ["aspirated"]),
        ("ka3", "ta3", ["wrong_place"]),
        ("ga1", "ta1", ["unaspirated", "wrong_place"]),
        ("zi1", "zhi1", ["wrong_place"]),
        ("xi1", "qi1", ["fricative"]),
        ("chi1", "shi1", ["affricate"]),
        ("hai4", "ai4", ["added_initial"]),
        ("ai4", "hai4", ["missing_initial"]),
        ("lu4", "lv4", ["umlaut"]),
        ("ban1", "bang1", ["nasal"]),
        ("mi3", "ma3", ["wrong_final"]),
        ("ma1", "ma4", ["tone_level"]),
        ("ma2", "ma1", ["tone_rose"]),
        ("ma4", "ma2", ["tone_fell"]),
        ("ma3", "ma1", ["tone_dipped"]),
    ],
)
def test_each_mistake_gets_its_own_advice(said, clip, say, expected):
    verdicts = [analyze(said(f"syllables/{voice}/{clip}"), RATE, say) for voice in WHOLE_VOICES]
    as_expected = [each for each in verdicts if (each.status, codes(each)) == ("scored", expected)]
    assert len(as_expected) >= 2, list(map(codes, verdicts))
    for assessment in as_expected:
        assert assessment.ok == (not expected) == (assessment.score >= 50)
        assert "{" not in assessment.text


def test_what_is_heard_does_not_depend_on_what_was_asked(said):
    take = said("syllables/ndla/tu2")
    for say in ("tu2", "du1", "ku3", "tong4"):
        (result,) = analyze(take, RATE, say).syllables
        assert (result.initial.heard, result.final.heard, result.tone.heard) == ("t", "u", 2)


def test_a_spanish_b_is_prevoiced_and_its_vot_negative(said):
    take = said("foreign/es/403")
    assert -130 < first_vot(take, RATE).vot_ms < -60
    assert codes(analyze(take, RATE, "ba4 luo5"))[0] == "prevoiced"


def test_a_faint_murmur_left_by_the_word_before_is_no_prevoicing(shared):
    cut_out = [clip for clip in clips(shared / "corpus", "dev", "vot") if "autovot" in clip.key][:50]
    assert np.mean([(first_vot(as_take(clip.load()), RATE).vot_ms or 0) > 0 for clip in cut_out]) > 0.9


def test_a_word_with_no_stop_has_no_vot(said):
    assert first_vot(said("syllables/ndla/ma1"), RATE).vot_ms is None
    assert first_vot(np.zeros(RATE), RATE).vot_ms is None


def test_aspiration_that_is_short_or_overdone_passes_with_advice(said):
    take = said("syllables/ndla/pa4")
    initial = analyze(take, RATE, "pa4").syllables[0].initial
    burst, voicing = round(initial.burst_s * RATE), round(initial.voicing_s * RATE)
    short = splice(take, burst + 45 * 16, voicing - 2 * 16)
    long = splice(take, voicing - 16, voicing - 16, breath(take, voicing, 140 * 16))
    for sound, code in ((short, "weak_aspiration"), (long, "long_aspiration")):
        assessment = analyze(sound, RATE, "pa4")
        assert (assessment.ok, codes(assessment)) == (True, [code])


@pytest.mark.usefixtures("shared")
def test_shortening_a_stop_lowers_its_score_steadily_and_flips_the_verdict_once():
    stops = sample("syllables", 36, "ptk")
    found = [steps for clip in stops if (steps := continuum(as_take(clip.load()), clip.row["pinyin"]))]
    assert len(found) >= 15
    assert np.mean([steps.worst_error_ms <= 10 for steps in found]) >= 0.85
    assert np.mean([steps.falls_steadily for steps in found]) >= 0.75
    assert np.mean([len(steps.flips_ms) == 1 for steps in found]) >= 0.85
    assert np.mean([25 <= ms <= 55 for steps in found for ms in steps.flips_ms]) >= 0.8


@pytest.mark.parametrize("seed", range(12))
def test_level_rate_leading_silence_and_channel_change_no_verdict(said, seed):
    rng = np.random.default_rng(seed)
    clip, say = [("pao3", "pao3"), ("pao3", "bao3"), ("tou2", "tou4"), ("kai1", "kai1")][seed % 4]
    take = said(f"syllables/weigao/{clip}")
    rate, lead_s = int(rng.choice([16000, 22050, 44100, 48000, 96000])), rng.uniform(0, 3)
    voice = np.pad(soxr.resample(take, RATE, rate), (round(lead_s * rate), 0)) * 10 ** rng.uniform(-2.5, 0.2)
    channels = rng.normal(0, voice.std() / 300, (len(voice), rng.integers(1, 4)))
    channels[:, rng.integers(channels.shape[1])] = voice
    (before,), (after,) = analyze(take, RATE, say).syllables, analyze(channels, rate, say).syllables
    assert (after.ok, [f.code for f in after.feedback]) == (before.ok, [f.code for f in before.feedback])
    assert after.score == pytest.approx(before.score, abs=5)
    assert after.initial.vot_ms == pytest.approx(before.initial.vot_ms, abs=3)
    assert after.initial.burst_s - lead_s == pytest.approx(before.initial.burst_s, abs=0.003)


def test_integer_samples_and_opposed_channels_are_judged_alike(said):
    take = said("syllables/ndla/pa4")
    assert analyze((take * 32767).astype(np.int16), RATE, "pa4").ok
    assert analyze(np.stack([take, -take], axis=1), RATE, "pa4").ok


@pytest.mark.parametrize("clip", ["ndla/ma3", "davinfifield/pei3", "yali/bi3"])
def test_dipping_and_low_third_tones_both_pass(said, clip):
    assert analyze(said(f"syllables/{clip}"), RATE, clip.split("/")[1]).syllables[0].tone.ok


def test_a_low_fall_asked_as_a_fourth_tone_started_too_low(said):
    assessment = analyze(said("syllables/yali/bi3"), RATE, "bi4", speaker=Speaker(mid_f0_hz=260))
    assert "You started too low to fall" in assessment.syllables[0].feedback[-1].text


def test_a_rise_and_fall_is_no_tone(said):
    take = said("syllables/ndla/ta1")
    result = analyze(take, RATE, "ta1").syllables[0]
    arch = with_contour(
        take, result.final.start_s, result.end_s - 0.04, np.array([120.0, 150, 190, 150, 120])
    )
    assert [codes(analyze(arch, RATE, f"ta{tone}")) for tone in "1234"] == [["tone_shapeless"]] * 4


@pytest.mark.parametrize("clip", ["ndla/ma3", "hantts/ma3", "weigao/pao3", "hantts/pa4"])
def test_creak_draws_no_leap_in_the_contour(said, clip):
    contour = np.array(
        analyze(said(f"syllables/{clip}"), RATE, clip.split("/")[1]).syllables[0].tone.contour, float
    )
    assert np.nanmax(np.abs(np.diff(contour))) < 1.5
    assert -0.5 < np.nanmin(contour) < np.nanmax(contour) < 6.5


def test_sandhi_is_what_is_expected(said):
    take = said("words/yuetan/ke3_yi3")
    assessment = analyze(take, RATE, "可以")
    assert assessment.ok
    assert [syllable.tone.expected for syllable in assessment.syllables] == [2, 3]


@pytest.mark.parametrize(
    ("clip", "say"),
    [("ba4", "pa4"), ("pa4", "ba4"), ("ji1", "qi1"), ("ma1", "ma2"), ("ma1", "ma4"), ("da2", "ta1")],
)
def test_me_corrected_passes_the_prompt_that_the_take_failed(said, clip, say):
    take = said(f"syllables/ndla/{clip}")
    failed = analyze(take, RATE, say)
    assert not failed.ok
    assert analyze(correct(take, RATE, failed), RATE, say).ok


def test_me_corrected_cuts_prevoicing_and_leaves_a_right_take_alone(said):
    czech = said("foreign/cs/001")
    failed = analyze(czech, RATE, "dei4")
    assert codes(failed)[0] == "prevoiced"
    assert analyze(correct(czech, RATE, failed), RATE, "dei4").syllables[0].initial.ok
    take = said("syllables/ndla/pa4")
    np.testing.assert_array_equal(correct(take, RATE, analyze(take, RATE, "pa4")), take)


def test_noise_echo_and_a_click_seldom_move_the_vot(shared):
    surroundings, rng, held = Surroundings.load(shared / "corpus", "dev"), np.random.default_rng(0), []
    for clip, marks in marked_syllables(2000):
        sound = spoiled(as_take(clip.load()), marks.burst, surroundings, rng)["all three"]
        held.append(first_vot(sound, RATE).vot_ms == pytest.approx(marks.vot_ms, abs=10))
    assert np.mean(held) > 0.88


@pytest.mark.usefixtures("shared")
def test_no_fault_of_a_home_recording_upsets_many_verdicts():
    for fault, (timed, passed, caught) in trials(150).items():
        assert np.mean(timed) > 0.8, fault
        assert min(np.mean(passed), np.mean(caught)) > 0.92, fault


def test_an_affricate_starts_at_its_tick_though_a_lull_follows(said):
    names = [f"syllables/weigao/{name}" for name in ("ju3", "ci4", "ji3", "cong2", "qiao2")]
    errors_s = [
        first_vot(said(name), RATE).burst_s - labelled_marks()[f"{name}.opus"].burst / RATE for name in names
    ]
    assert np.count_nonzero(np.abs(errors_s) <= 0.005) >= 4, errors_s


def test_a_hiss_of_any_length_is_searched_only_near_its_vowel(said):
    take = said("syllables/ndla/si1")
    result = analyze(take, RATE, "si1").syllables[0]
    start, end = round(result.start_s * RATE) + 800, round(result.final.start_s * RATE) - 800
    held = np.concatenate([take[:start], np.tile(take[start:end], 30 * RATE // (end - start)), take[end:]])
    assert (first_vot(held, RATE).vot_ms or 0) < 1000
    assert not analyze(held, RATE, "ta1").ok


def test_a_remark_is_asked_again_and_told_what_was_heard(said):
    assessment = analyze(said("other/class00/speaker"), RATE, "wan3")
    assert (assessment.status, assessment.reason) == ("retry", "other_speech")
    assert "I heard something like" in assessment.text and "wǎn" in assessment.text


@pytest.mark.parametrize(("clip", "say"), [("xi4", "si4"), ("ai4", "er4"), ("shi4", "qi1"), ("zou1", "jiu3")])
def test_a_poor_attempt_is_scored(said, clip, say):
    assessment = analyze(said(f"syllables/ndla/{clip}"), RATE, say)
    assert (assessment.status, assessment.ok) == ("scored", False)


def test_a_filler_before_a_word_and_a_pause_inside_it_cost_nothing(said):
    clips = [said(f"syllables/ndla/{name}") for name in ("e4", "ming2", "tian1")]
    assert analyze(np.concatenate(clips), RATE, "明天").ok


def test_a_syllable_in_a_list_is_judged_as_it_is_alone(said):
    take = said("syllables/weigao/pa4")
    short = shortened(take, analyze(take, RATE, "pa4").syllables[0].initial, 28)
    others = [said(f"syllables/weigao/{name}") for name in ("kai1", "tou2", "pao3")]
    listed = analyze(np.concatenate([*others, short]), RATE, "kai1, tou2, pao3, pa4").syllables
    (alone,) = analyze(short, RATE, "pa4").syllables
    assert [each.ok for each in listed] == [True, True, True, False]
    assert listed[3].initial.score == pytest.approx(alone.initial.score, abs=4)


def test_a_first_tone_at_the_bottom_of_a_known_range_fails(said):
    take = said("syllables/ndla/ma1")
    f0_hz = analyze(take, RATE, "ma1").syllables[0].tone.f0_hz
    verdicts = [analyze(take, RATE, "ma1", speaker=Speaker(f0_hz * times)) for times in (0.8, 1.3, 2.2)]
    assert [codes(each) for each in verdicts] == [[], ["tone_low"], ["tone_far"]]


def test_erhua_needs_its_r(said):
    assert codes(analyze(said("syllables/ndla/na3"), RATE, "哪儿")) == ["erhua"]
    assert analyze(said("erhua/yuetan/wanr2"), RATE, "wanr2").ok


def test_either_reading_passes_and_the_one_that_was_heard_is_named(said):
    for clip, read_as in (("shei2", ""), ("shui2", "shui2")):
        assessment = analyze(said(f"syllables/ndla/{clip}"), RATE, "谁")
        assert (assessment.ok, assessment.syllables[0].read_as) == (True, read_as)
    assert "shuí" in assessment.text
    assert not analyze(said("syllables/ndla/shui2"), RATE, "谁 shéi").ok


def test_a_variant_may_have_another_number_of_syllables(said):
    def spoken(*names):
        return np.concatenate([said(f"syllables/ndla/{name}") for name in names])

    written, variant = parse("shi2, san1, fen1, dao4").syllables, parse("ban4").syllables
    prompt = Prompt("", written, (Variant(1, 3, variant),))
    assessment = analyze(spoken("shi2", "ban4", "dao4"), RATE, prompt)
    assert assessment.ok and not assessment.events
    assert [each.read_as for each in assessment.syllables] == ["", "ban4", "ban4", ""]
    assert [each.ok for each in analyze(spoken("shi2", "ban1", "dao4"), RATE, prompt).syllables] == [
        True,
        False,
        False,
        True,
    ]
