import random
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.errors import TutorError
from tutor.mandarin.parse import MAX_SYLLABLES, parse
from tutor.mandarin.scripts import to_zhuyin
from tutor.mandarin.syllables import SYLLABLES, with_mark

EVERY_SYLLABLE = [
    (base, tone, erhua)
    for base in SYLLABLES
    for tone in (1, 2, 3, 4, 5)
    for erhua in (False, True)
    if not (erhua and base in ("e", "er"))
]


def read(text):
    return [(syllable.base, syllable.tone, syllable.erhua) for syllable in parse(text).syllables]


def spellings(base, tone, erhua):
    r = "r" * erhua
    numbered = [f"{base.replace('v', u)}{r}{tone}" for u in ("v", "ü", "u:")]
    yield from numbered
    yield from (text.upper() for text in numbered)
    yield f"{base}{tone}{r}"
    yield f"{base}{r}{'０１２３４５'[tone]}"
    yield f"{base}{r}{'⁰¹²³⁴⁵'[tone]}"
    yield to_zhuyin(base, tone, erhua=erhua)
    if tone == 5:
        yield f"{base}{r}0"
        yield to_zhuyin(base, 1) + "˙" + "ㄦ˙" * erhua
        return
    marked = with_mark(base, tone) + r
    apart = unicodedata.normalize("NFD", marked)
    yield from (marked, marked.upper(), marked.title(), apart, apart.replace("a", "ɑ").replace("g", "ɡ"))
    yield unicodedata.normalize("NFC", apart.replace("\u030c", "\u0306"))


def test_every_syllable_reads_the_same_in_every_spelling():
    for syllable in EVERY_SYLLABLE:
        for text in spellings(*syllable):
            assert read(text) == [syllable], text


@pytest.mark.parametrize("style", ["numbers", "spaced numbers", "marks", "zhuyin"])
def test_any_run_of_syllables_splits_back(style):
    rng = random.Random(0)
    # bú before a fourth tone is read as 不, and a bare ㄦ as erhua. Both have tests of their own.
    full = [(b, t, r) for b, t, r in EVERY_SYLLABLE if t < 5 and (b, t) not in (("bu", 2), ("er", 1))]
    for _ in range(2000):
        word = rng.choices(full, k=rng.randint(2, 4))
        if style == "marks":
            text = "".join("'" * (b[0] in "aeo") + with_mark(b, t) + "r" * r for b, t, r in word)
        elif style == "zhuyin":
            text = " ".join(to_zhuyin(b, t, erhua=r) for b, t, r in word)
        else:
            text = (" " if style == "spaced numbers" else "").join(f"{b}{'r' * r}{t}" for b, t, r in word)
        assert read(text) == word, text


@pytest.mark.parametrize(
    ("text", "pinyin"),
    [
        ("sànbù", "san4 bu4"),
        ("Xī'ān", "xi1 an1"),
        ("Xī’ān", "xi1 an1"),
        ("xīān", "xi1 an1"),
        ("xiān", "xian1"),
        ("Tiānānmén", "tian1 an1 men2"),
        ("fāngàn", "fan1 gan4"),
        ("fāng'àn", "fang1 an4"),
        ("suīrán", "sui1 ran2"),
        ("nǚér", "nv3 er2"),
        ("yìdiǎnr", "yi4 dianr3"),
        ("na3 r5", "nar3"),
        ("TÙZI", "tu4 zi5"),
        ("xie4xie", "xie4 xie5"),
        ("peng2 you", "peng2 you5"),
        ("dōng·xi", "dong1 xi5"),
        ("de shíhou", "de5 shi2 hou5"),
        ("lue4", "lve4"),
        ("jü4", "ju4"),
        ("ｐａ４", "pa4"),
        ("\ufeffpà\u200b", "pa4"),
        ("bú shì", "bu4 shi4"),
        ("ㄇㄚ˙ㄇㄚ", "ma1 ma5"),
        ("ㄊㄨˋㄗ˙", "tu4 zi5"),
        ("ㄋㄩˇㄦˊ", "nv3 er2"),
        ("ㄒㄧㄝˋㄒㄧㄝ˙ㄋㄧˇ", "xie4 xie5 ni3"),
    ],
)
def test_words_as_people_type_them(text, pinyin):
    assert parse(text).pinyin == pinyin


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "nothing to say"),
        (" ?! ", "nothing to say"),
        ("pa", "Which tone"),
        ("xi'an", "Which tone"),
        ("ni hao3", "Which tone is “ni”"),
        ("pa6", "no such tone"),
        ("pa44", "no such tone"),
        ("pà3", "different tone number"),
        ("pa 4", "stands alone"),
        ("bia1", "no such syllable"),
        ("hello", "no such syllable"),
        ("r5", "not a syllable"),
        ("ㄅㄩˋ", "not a Mandarin syllable"),
        ("папа", "not pinyin"),
        ("你好 nǐ hǎx", "no such syllable"),
        ("怕 bx4", "no such syllable"),
        ("你好 nǐ", "2 characters, but the pinyin beside it has 1 syllable"),
    ],
)
def test_bad_text_is_refused_with_its_cause(text, cause):
    with pytest.raises(TutorError, match=cause):
        parse(text)


@pytest.mark.parametrize("unit", ["ma1 ", "ma1", "mā", "妈", "花儿", "ㄇㄚ "])
def test_the_limit_on_syllables(unit):
    assert len(parse(unit * MAX_SYLLABLES).syllables) == MAX_SYLLABLES
    for count in (MAX_SYLLABLES + 1, 25_000, 1_000_000):
        with pytest.raises(TutorError, match="3,000 syllables"):
            parse(unit * count)


PIECES = [*"aeinrgv1350 ,'():-\n\u0301\u0308\x00àǚ·˙ˊㄅㄧㄚㄦ一不儿好长々〇（）。", "ni3", "hǎo", "zh", "r5"]


@settings(max_examples=1500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=8))
def test_any_text_is_a_prompt_or_a_one_line_refusal(text):
    try:
        prompt = parse(text)
    except TutorError as error:
        assert "\n" not in str(error)
        return
    assert prompt.syllables
    for syllable in prompt.syllables:
        assert syllable.base in SYLLABLES
        assert {syllable.tone, syllable.spoken_tone, *syllable.other_tones} <= {1, 2, 3, 4, 5}
        assert syllable.spoken_tone not in syllable.other_tones


def test_pinyin_needs_no_dictionary():
    code = (
        "import sys; from tutor.mandarin.parse import parse; parse('ni3 hao3 ma5'); parse('怕 pà');"
        "print([name for name in sys.modules if name.startswith(('opencc', 'pypinyin'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
