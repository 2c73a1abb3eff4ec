import pytest

from tests.study.made_takes import verdict
from tutor.mandarin.syllables import ASPIRATED, SYLLABLES, TWINS, UNASPIRATED
from tutor.resources import asset_table
from tutor.study.coaching import tip_for
from tutor.study.profiles import LANGUAGES

MAX_LENGTH = 180
"""Two lines under the verdict."""


def tip(say, code, language="", **heard):
    return tip_for(verdict(say, code=code, **heard).syllables[-1], language)


def possible_mistakes(initial, final):
    yield from ("wrong_final", "tone_level")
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
        ("qu4", "umlaut", "", "Say i"),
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
    assert set(feedback["sounds"]) - tried == {"skipped"}
    assert all(tip("ma1", code) for code in feedback["tones"])


def test_a_wrong_place_shows_the_tongue_as_it_should_be_and_as_it_was():
    assert tip("chi1", "wrong_place", initial="q").tongue == ("zh", "j")
    assert tip("si4", "wrong_place", initial="f").tongue == ("z",)
    assert tip("ta1", "wrong_place", initial="c").tongue == ()


def test_nothing_to_put_right_gives_no_tip():
    assert tip("pa4", None) is None
    assert tip("pa4", "skipped") is None
