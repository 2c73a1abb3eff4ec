import pytest

from tests.study.made_takes import RETRY, verdict
from tutor.mandarin.syllables import ASPIRATED, FINALS, INITIALS
from tutor.study.drills import (
    ASPIRATION_PAIRS,
    built_in_items,
    contrasts,
    drill_for,
    drill_for_sound,
    outcomes,
)


def test_every_word_parses_to_its_own_pinyin():
    for item in built_in_items():
        assert (item.prompt.pinyin, item.prompt.hanzi) == (item.pinyin, item.hanzi)
        assert item.meaning


def test_every_character_has_the_reading_given_to_it():
    from pypinyin import Style, pinyin

    for item in built_in_items():
        for character, syllable in zip(item.hanzi, item.pinyin.split(), strict=True):
            readings = pinyin(character, Style.TONE3, heteronym=True, neutral_tone_with_five=True)[0]
            assert syllable in readings or (
                syllable[-1] == "5" and syllable[:-1] in {r[:-1] for r in readings}
            )


@pytest.mark.parametrize("contrast", [c for c in contrasts().values() if c.sounds], ids=lambda c: c.key)
def test_sets_follow_their_sounds_and_differ_in_little_else(contrast):
    for words in contrast.sets:
        syllables = [word.prompt.syllables[0] for word in words]
        if contrast.part == "tone":
            assert tuple(str(s.tone) for s in syllables) == contrast.sounds
            assert len({s.base for s in syllables}) == 1
            continue
        assert len({s.tone for s in syllables}) == 1
        if contrast.part == "initial":
            assert tuple(s.initial for s in syllables) == contrast.sounds
        else:
            assert syllables[0].initial == syllables[1].initial
            assert syllables[1].final in ("v", syllables[0].final + "g")
        if contrast.key in ASPIRATION_PAIRS:
            assert syllables[0].final == syllables[1].final


def test_word_drills_cover_what_they_promise():
    pairs = {tuple(s.tone for s in item.prompt.syllables) for item in drill_for("tone pairs").items}
    assert pairs == {(a, b) for a in (1, 2, 3, 4) for b in (1, 2, 3, 4)}
    assert {item.prompt.syllables[1].initial for item in drill_for("second place").items} == set(ASPIRATED)


@pytest.mark.parametrize(
    ("part", "sounds"), [("initial", INITIALS), ("final", FINALS), ("tone", range(1, 6))]
)
def test_every_sound_has_a_drill_that_contains_it(part, sounds):
    for sound in sounds:
        items = drill_for_sound(part, sound).items
        assert any(getattr(s, part) == sound for item in items for s in item.prompt.syllables), sound


@pytest.mark.parametrize(
    ("mistake", "key"),
    [
        (("initial", "zh", "z"), "z/zh/j"),
        (("initial", "zh", "ch"), "zh/ch"),
        (("final", "v", "u"), "u/ü"),
        (("final", "eng", "en"), "n/ng"),
        (("tone", 3, 2), "2/3"),
        (("tone", 3, 4), "tones"),
    ],
)
def test_the_drill_fits_the_mistake(mistake, key):
    assert drill_for_sound(*mistake) == drill_for(key)


@pytest.mark.parametrize(
    ("take", "failed"),
    [
        (verdict("pa4", initial="b"), {"b/p"}),
        (verdict("ba4", initial="b", code="prevoiced"), {"b/p"}),
        (verdict("zhi1", initial="z"), {"z/zh/j"}),
        (verdict("ban1", final="en"), set()),
        (verdict("ma3", tone=2), {"tones", "2/3"}),
        (verdict("qi4 che1", initial="zh"), {"zh/ch", "second place"}),
        (verdict("ma1 ma5", tone=1), {"neutral"}),
        (RETRY, set()),
    ],
)
def test_a_mistake_counts_only_against_its_own_contrast(take, failed):
    assert {key for key, passed in outcomes(take) if not passed} == failed
