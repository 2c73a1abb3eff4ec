import pytest

from tutor.mandarin.parse import parse
from tutor.mandarin.sandhi import explain


def tones(text):
    """For each syllable, the tone to be spoken and then the others that pass."""
    return " ".join("".join(map(str, (s.spoken_tone, *s.other_tones))) for s in parse(text).syllables)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("你好", "2 3"),
        ("ni3 hao3", "2 3"),
        ("你，好", "3 3"),
        ("nǐ, hǎo", "3 3"),
        ("展览馆", "2 2 3"),
        ("我很好", "32 2 3"),
        ("小雨伞", "32 2 3"),
        ("wo3 hen3 hao3", "23 2 3"),
        ("我也很好", "23 32 2 3"),
        ("很好吃", "2 3 1"),
        ("老板买书", "2 23 3 1"),
        ("姐姐", "3 5"),
        ("椅子", "3 5"),
        ("小姐", "23 53"),
        ("xiǎngxiang", "23 5"),
    ],
)
def test_third_tones(text, expected):
    assert tones(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("一", "1"),
        ("一天", "4 1"),
        ("一起", "4 3"),
        ("一样", "2 4"),
        ("一个 yí ge", "2 54"),
        ("一百", "4 3"),
        ("第一次", "4 1 4"),
        ("十一", "2 1"),
        ("一月一号", "1 4 1 4"),
        ("一九一一年", "1 3 1 1 2"),
        ("一年级", "1 2 2"),
        ("统一中国", "3 1 1 2"),
        ("一楼", "14 2"),
        ("看一看", "4 25 4"),
        ("一，天", "1 1"),
        ("医生 yīshēng", "1 1"),
        ("一天 yī tiān", "4 1"),
        ("yi1 tian1", "14 1"),
        ("yi1 yang4", "12 4"),
        ("yi1 fu5", "1 5"),
        ("yi4 tian1", "4 1"),
        ("不对", "2 4"),
        ("不对 bùduì", "2 4"),
        ("不对 búduì", "2 4"),
        ("bú duì", "2 4"),
        ("bu4 dui4", "24 4"),
        ("部队 bùduì", "4 4"),
        ("不好", "4 3"),
        ("bu4 hao3", "4 3"),
        ("不，对", "4 4"),
        ("去不去", "4 25 45"),
        ("我不懂", "3 4 3"),
        ("买不到", "3 25 4"),
        ("差不多", "4 54 1"),
    ],
)
def test_yi_and_bu(text, expected):
    assert tones(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("知道", "1 45"),
        ("知道 zhīdao", "1 54"),
        ("zhi1 dao4", "1 45"),
        ("东西", "1 51"),
        ("后边", "4 51"),
        ("方面", "1 4"),
        ("桌子", "1 5"),
        ("妈妈", "1 5"),
    ],
)
def test_neutral_tones_are_optional_only_where_natives_differ(text, expected):
    assert tones(text) == expected


def test_only_a_third_tone_before_another_syllable_is_half():
    assert [s.sandhi for s in parse("老师好，我来").syllables] == ["half_third", "", "", "half_third", ""]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("你好", "nǐ comes before another third tone, hǎo, so it rises like a second tone: ní."),
        ("一天", "falls before a first, second or third tone: yì tiān."),
        ("不对", "rises before a fourth tone: bú duì."),
        ("bu4 dui4", "If this is 不"),
        ("yi1 ge4", "it changes to yí before gè."),
        ("我很好", "stays low and does not rise again. Natives also say wó here."),
    ],
)
def test_a_change_is_explained(text, said):
    assert said in explain(parse(text), 0)


def test_an_unchanged_tone_needs_no_explanation():
    assert explain(parse("你好"), 1) == explain(parse("pa4"), 0) == ""
