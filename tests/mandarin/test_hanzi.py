import csv
from importlib import import_module

import pytest

from tutor.mandarin import dictionary
from tutor.mandarin.parse import parse
from tutor.mandarin.scripts import simplified, traditional, zhuyin
from tutor.mandarin.syllables import with_mark
from tutor.resources import asset_table


@pytest.mark.parametrize(
    ("text", "pinyin"),
    [
        ("銀行", "yin2 hang2"),
        ("音樂", "yin1 yue4"),
        ("睡覺", "shui4 jiao4"),
        ("朋友", "peng2 you5"),
        ("衣服", "yi1 fu5"),
        ("便宜", "pian2 yi5"),
        ("不是", "bu4 shi4"),
        ("哪儿", "nar3"),
        ("一點兒", "yi1 dianr3"),
        ("小猫儿", "xiao3 maor1"),
        ("女儿", "nv3 er2"),
        ("我儿子", "wo3 er2 zi5"),
        ("他看著我", "ta1 kan4 zhe5 wo3"),
        ("著名", "zhu4 ming2"),
        ("我们都会", "wo3 men5 dou1 hui4"),
        ("书中的人", "shu1 zhong1 de5 ren2"),
        ("到了家", "dao4 le5 jia1"),
        ("取得了", "qu3 de2 le5"),
        ("我着凉了", "wo3 zhao2 liang2 le5"),
        ("他跑得很快", "ta1 pao3 de5 hen3 kuai4"),
        ("我得走了", "wo3 dei3 zou3 le5"),
        ("高兴地说", "gao1 xing4 de5 shuo1"),
        ("两只猫", "liang3 zhi1 mao1"),
        ("路很长", "lu4 hen3 chang2"),
        ("⼈们", "ren2 men5"),
    ],
)
def test_characters_are_read_in_their_words(text, pinyin):
    assert parse(text).pinyin == pinyin


@pytest.mark.parametrize(
    "text",
    [
        "长大 chángdà",
        "cháng dà 长大",
        "长大(chang2da4)",
        "长cháng大dà",
        "长（cháng）大",
        "長大\tㄔㄤˊ ㄉㄚˋ",
        "长大 - cháng dà",
    ],
)
def test_the_pinyin_beside_a_character_decides(text):
    prompt = parse(text)
    assert prompt.pinyin == "chang2 da4"
    assert simplified(prompt.hanzi) == "长大"
    assert not prompt.syllables[0].after


@pytest.mark.parametrize("text", ["哪儿 nǎr", "哪儿 na3 er5", "哪儿 na3 r5", "哪儿 nar"])
def test_erhua_is_one_syllable_with_two_characters(text):
    (syllable,) = parse(text).syllables
    assert (syllable.pinyin, syllable.hanzi, zhuyin(syllable)) == ("nar3", "哪儿", "ㄋㄚˇㄦ")


def test_characters_supply_the_tones_that_pinyin_lacks():
    assert parse("吗 ma").pinyin == "ma5"
    assert parse("长 zhang").pinyin == "zhang3"


def test_a_passage_keeps_its_punctuation_and_words():
    prompt = parse("你好，朋友！\r\n再见。")
    assert "".join(s.hanzi + s.after for s in prompt.syllables) == "你好，朋友！\n再见。"
    assert prompt.marked() == "nǐhǎo péngyou zàijiàn"


def test_an_unsettled_reading_names_the_others():
    assert parse("长").syllables[0].other_readings == ("zhang3",)
    assert parse("同行").syllables[1].other_readings == ("xing2",)
    assert not any(s.other_readings for text in ("长大", "长 cháng", "怕") for s in parse(text).syllables)


def test_scripts_convert_both_ways():
    assert traditional("头发干净，银行") == "頭髮乾淨，銀行"
    assert simplified("頭髮乾淨，銀行") == "头发干净，银行"


def test_searching_the_source_files_finds_what_importing_them_would():
    words = import_module("pypinyin_dict.phrase_pinyin_data.cc_cedict_1").phrases_dict
    everyday = set("".join(dictionary.characters_by_reading().values()))
    for word in [w for w in [*list(words)[::50], list(words)[-1]] if set(w) <= everyday]:
        found = dictionary.word_readings(dictionary.words_starting(word[:2])[word])
        assert [[with_mark(s.base, s.tone) for s in readings] for readings in found] == words[word]
    characters = import_module("pypinyin_dict.pinyin_data.pinyin").pinyin_dict
    for code in (min(characters), max(characters), *map(ord, "一怕绿龟")):
        first = dictionary.character_readings(chr(code))[0]
        assert with_mark(first.base, first.tone) == characters[code].split(",")[0]


def test_the_added_readings_are_pinyin_for_their_characters():
    table = asset_table("readings")
    listed = [entry.split(maxsplit=1) for entry in table["either_way"].split(",")]
    for word, pinyin in [
        *listed,
        *((word, way) for word, ways in table["words"].items() for way in ways.split(",")),
    ]:
        for character, syllable in zip(word, pinyin.split(), strict=True):
            assert syllable[:-1] in {each.base for each in dictionary.character_readings(character)}, word


def test_readings_agree_with_the_recorded_words(shared):
    with (shared / "corpus/words/manifest.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["hanzi"]]
    differ = [
        row["hanzi"]
        for row in rows
        for syllable, said in zip(parse(row["hanzi"]).syllables, row["pinyin"].split(), strict=False)
        if said not in {f"{syllable.base}{tone}" for tone in (syllable.tone, *syllable.other_tones)}
    ]
    assert len(differ) < len(rows) / 200, differ
