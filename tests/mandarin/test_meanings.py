import pytest

from tutor.mandarin.meanings import likely_words, meaning, meanings

WORDS = [
    ("銀行", "", "bank"),
    ("长", "", "long"),
    ("长", "zhang3", "to grow"),
    ("东西", "dong1 xi5", "thing"),
    ("东西", "dong1 xi1", "east and west"),
    ("哪儿", "nar3", "where"),
    ("白", "bai2", "white"),
    ("后", "hòu", "behind"),
    ("桌子儿", "", "table"),
]


def test_a_word_has_the_meaning_of_its_reading_alone_and_in_bulk():
    found = [meaning(hanzi, pinyin) for hanzi, pinyin, _ in WORDS]
    assert [word for word, text in zip(WORDS, found, strict=True) if word[2] not in text] == []
    assert meanings([word[:2] for word in WORDS]) == found
    assert not any("CL:" in text or "[" in text or "surname" in text for text in found)


@pytest.mark.parametrize("text", ["", "我不喝绿茶", "tea", "你好！", "(", "\U0002b81d"])
def test_what_is_no_word_has_no_meaning(text):
    assert meaning(text) == ""


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("nihao", "你好 ni3 hao3"),
        ("Ni Hao", "你好 ni3 hao3"),
        ("laoshi", "老师 lao3 shi1"),
        ("lao shi4", "老式 lao3 shi4"),
        ("nar", "哪儿 nar3"),
        ("nvren", "女人 nv3 ren2"),
        ("nihaoma", "你好吗 ni3 hao3 ma5"),
        ("wo ai ni", "我爱你 wo3 ai4 ni3"),
    ],
)
def test_toneless_pinyin_offers_the_likeliest_word_first(typed, first):
    word = likely_words(typed)[0]
    assert f"{word.hanzi} {word.pinyin}" == first


def test_each_way_to_say_it_is_offered_once():
    assert sorted(word.pinyin for word in likely_words("ma")) == ["ma1", "ma2", "ma3", "ma4", "ma5"]
    assert "西安" in [word.hanzi for word in likely_words("xian")]


@pytest.mark.parametrize("typed", ["", "hello", "ni3 hao3", "你好", "ma " * 40, "r"])
def test_other_text_offers_nothing(typed):
    assert likely_words(typed) == ()
