from itertools import pairwise

import pytest

from tests.study.made_takes import SOUND, verdict
from tutor.mandarin.parse import parse
from tutor.mandarin.syllables import ASPIRATED, SYLLABLES, TWINS, UNASPIRATED
from tutor.resources import asset_table
from tutor.study.coaching import easier_step, tip_for, vot_target_ms
from tutor.study.history import History
from tutor.study.profiles import LANGUAGES

MAX_LENGTH = 180
"""Two lines under the verdict."""


def tip(say, code, language="", repeats=0, **heard):
    return tip_for(verdict(say, code=code, **heard).syllables[-1], language, repeats)


def possible_mistakes(initial, final):
    yield from ("wrong_final", "foreign_final", "foreign_initial", "unclear_start", "erhua", "added_r")
    yield from ("tone_level", "tone_small", "tone_unclear", "tone_far", "tone_sandhi")
    yield from ("wrong_initial", "wrong_place", "missing_initial") if initial else ("added_initial",)
    yield from ("unaspirated", "weak_aspiration", "long_aspiration") if initial in ASPIRATED else ()
    yield from ("aspirated", "prevoiced") if initial in UNASPIRATED else ()
    yield from ("fricative", "affricate") if initial in "z c s zh ch sh j q x".split() else ()
    yield from ("nasal",) if final.endswith(("n", "ng")) else ()
    yield from ("umlaut",) if final[0] in "iuv" else ()


def test_every_mistake_in_every_syllable_has_a_short_tip_in_every_language():
    for number, (base, sounds) in enumerate(SYLLABLES.items()):
        for code in possible_mistakes(*sounds):
            syllable = verdict(f"{base}{number % 5 + 1}", code=code).syllables[0]
            for language in ("", *LANGUAGES):
                text = tip_for(syllable, language).text
                assert 20 < len(text) <= MAX_LENGTH and "{" not in text, text


def test_the_texts_are_keyed_by_languages_that_can_be_chosen():
    def keys(table):
        for key, value in table.items():
            yield from keys(value) if isinstance(value, dict) else [key] * isinstance(value, str)

    assert set(keys(asset_table("coaching"))) == {"any", *LANGUAGES}


@pytest.mark.parametrize(
    ("say", "code"), [("pa4", "unaspirated"), ("ba4", "prevoiced"), ("da4", "aspirated")]
)
def test_each_language_has_its_own_advice_on_aspiration(say, code):
    assert len({tip(say, code, language, initial=TWINS[say[0]]).text for language in LANGUAGES}) == len(
        LANGUAGES
    )


@pytest.mark.parametrize(
    ("say", "code", "language", "words"),
    [
        ("pa4", "unaspirated", "es", "strip of paper"),
        ("ke4", "unaspirated", "pl", "Polish k has too little breath, so it is heard as Mandarin g"),
        ("ci4", "unaspirated", "fr", "Say ts"),
        ("lv4", "umlaut", "fr", "u of “tu”, not"),
        ("qu4", "umlaut", "", "After j, q, x and y, the letter u is ü"),
        ("nv3", "umlaut", "", "Say i"),
        ("da4", "aspirated", "ko", "ㄸ"),
        ("bu4", "tone_sandhi", "", "bù rises"),
        ("ni3", "tone_sandhi", "", "rises like tone 2"),
        ("lu4", "umlaut", "fr", "Here u is the ou"),
        ("li4", "umlaut", "fr", "spread your lips"),
        ("ban1", "nasal", "en", "tongue tip pressed"),
        ("bang1", "nasal", "en", "“song”"),
        ("men2", "wrong_final", "en", "say the vowel alone"),
        ("he1", "missing_initial", "it", "never silent"),
        ("ma4", "tone_level", "pl", "Nie!"),
    ],
)
def test_the_tip_fits_the_sound_and_the_language(say, code, language, words):
    assert words in tip(say, code, language).text


def test_every_feedback_code_is_one_that_these_tests_try():
    feedback = asset_table("feedback")
    tried = {code for sounds in SYLLABLES.values() for code in possible_mistakes(*sounds)}
    assert set(feedback["sounds"]) - tried <= {"skipped"}
    assert all(tip("ma1", code) for code in feedback["tones"])


def test_a_wrong_place_shows_the_tongue_as_it_should_be_and_as_it_was():
    assert tip("chi1", "wrong_place", initial="q").tongue == ("zh", "j")
    assert tip("si4", "wrong_place", initial="f").tongue == ("z",)
    assert tip("ta1", "wrong_place", initial="c").tongue == ()


def test_nothing_to_put_right_gives_no_tip():
    assert tip("pa4", None) is None
    assert tip("pa4", "skipped") is None
    assert tip("pa4", "a_code_of_a_later_version") is None


def test_a_repeated_mistake_brings_another_tip_each_time():
    for say in ("pa4", "zhang1", "ju4", "ren2", "ai4"):
        for code in possible_mistakes(*SYLLABLES[say[:-1]]):
            texts = [tip(say, code, "pl", repeats).text for repeats in range(6)]
            assert all(one != other for one, other in pairwise(texts)), code
            assert all(len(text) <= MAX_LENGTH and "{" not in text for text in texts)


@pytest.mark.parametrize(
    ("say", "index", "heard", "easier"),
    [
        ("我们吃白菜 wo3men5 chi1 bai2cai4", 4, {}, "白菜 bai2 cai4"),
        ("白菜 bai2 cai4", 1, {}, "菜 cai4"),
        ("你好 ni3 hao3", 0, {}, "ni2"),
        ("妈妈 ma1 ma5", 1, {}, None),
        ("piao4", 0, {"initial": "b"}, "pa4"),
        ("quan2", 0, {"initial": "j"}, "qi2"),
        ("quan2", 0, {"final": "uan"}, "yuan2"),
        ("quan2", 0, {"tone": 3}, "ma2"),
        ("pa4", 0, {"initial": "b"}, None),
    ],
)
def test_an_easier_step_keeps_the_hard_part_and_drops_the_rest(say, index, heard, easier):
    step = easier_step(parse(say), index, verdict(say, **heard).syllables[index])
    assert (step and step.say) == easier


def test_the_target_moves_out_as_the_puff_grows_and_ends_at_the_native_range():
    history, targets = History(), []
    assert vot_target_ms(history, "ana", "p") is None
    for vot_ms in (-60, 10, 25, 40, 60):
        for _ in range(3):
            history.save("ana", SOUND, 16000, verdict("pa4", vot_ms=vot_ms))
            history.save("ana", SOUND, 16000, verdict("ba4", vot_ms=5))
        targets.append(vot_target_ms(history, "ana", "p"))
    assert targets == [15, 25, 40, 55, None]
    assert vot_target_ms(history, "ana", "b") is None
