"""Lists as textbooks print them: other forms, word classes, dialogues and lessons."""

import csv
import json
import random

import pytest

from tutor.lists import quick
from tutor.lists.cells import item_of
from tutor.lists.doubts import doubt_about, doubts
from tutor.lists.items import Item
from tutor.lists.reader import read_list, read_text
from tutor.mandarin.dictionary import characters_by_reading, words_starting
from tutor.mandarin.parse import parse
from tutor.mandarin.scripts import traditional


def read(text, *fields):
    found = read_text(text)
    assert not found.problems
    return ["|".join(getattr(item, field) for field in fields) for item in found.drill.items]


def test_the_shared_lists_read_as_expected(shared):
    folder = shared / "cases/lists"
    further = {"alternatives.tsv": ["爸 ba4"], "two-readings.tsv": ["长 zhang3", "妳 ni3"]}
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        found = read_list(folder / name)
        first = [item.pinyin for item in found.drill.items if item.say not in further.get(name, ())]
        assert (first, found.problems) == (expected, ()), name


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("爸爸|爸\tbàba|bà\n猫\tmāo", ["爸爸|ba4 ba5|", "爸|ba4|", "猫|mao1|"]),
        (
            "有时候/有时\tyǒushíhou\tsometimes",
            ["有时候|you3 shi2 hou5|sometimes", "有时|you3 shi2|sometimes"],
        ),
        ("哥哥｜哥\n猫\n狗", ["哥哥|ge1 ge5|", "哥|ge1|", "猫|mao1|", "狗|gou3|"]),
        ("妈妈（妈）\tmāma (mā)", ["妈妈|ma1 ma5|", "妈|ma1|"]),
        ("得\tde; dé\n茶\tchá", ["得|de5|", "得|de2|", "茶|cha2|"]),
        ("3个\tsān ge\n20\tèrshí", ["3个|san1 ge5|", "20|er4 shi2|"]),
        ("银行/銀行\tyínháng", ["银行|yin2 hang2|"]),
        ("第（第二）\tdì (dì-èr)\n们（朋友们）\tmen (péngyoumen)", ["第|di4|", "们|men5|"]),
        ("子（桌子）\n家(科学家)", ["子|zi5|", "家|jia1|"]),
        ("有（一）些\tyǒu(yī)xiē", ["有一些|you3 yi1 xie1|", "有些|you3 xie1|"]),
        ("打（电话）\tdǎ\tto make", ["打|da3|to make"]),
        ("面1\tmiàn\n称²\tchēng", ["面|mian4|", "称|cheng1|"]),
        ("白（形）\n本 (量词)\n花【名、动】\n茶 (n.)", ["白|bai2|", "本|ben3|", "花|hua1|", "茶|cha2|"]),
        ("白（形）bái white\n跑 (v) pǎo to run", ["白|bai2|white", "跑|pao3|to run"]),
        ("茶\tchá (n)\ttea\n跑\tpǎo (v.)\tto run", ["茶|cha2|tea", "跑|pao3|to run"]),
        (
            "茶\tchá\tn\ttea\n跑\tpǎo\tv\tto run\n快\tkuài\tadj\tfast",
            ["茶|cha2|tea", "跑|pao3|to run", "快|kuai4|fast"],
        ),
        ("茶\t名\tchá\ttea\n跑\t（动）\tpǎo\tto run", ["茶|cha2|tea", "跑|pao3|to run"]),
        ("茶\t名\n跑\t动\n快\t形", ["茶|cha2|", "跑|pao3|", "快|kuai4|"]),
        ("名\tmíng\n动\tdòng", ["名|ming2|", "动|dong4|"]),
        ("一点（儿）\tyìdiǎn(r)\n玩(儿)\twán", ["一点（儿）|yi1 dianr3|", "玩（儿）|wanr2|"]),
        ("长\tcháng, zhǎng\tlong; to grow", ["长|chang2|long", "长|zhang3|to grow"]),
        ("长 cháng, zhǎng long; to grow\n猫 māo cat", ["长|chang2|long", "长|zhang3|to grow", "猫|mao1|cat"]),
        ("谁\tshéi/shuí\twho\n谁\tshéi (shuí)\twho", ["谁|shei2|who", "谁|shei2|who"]),
        (
            "长\t(zhǎng) to grow\n还\tto return [huan2]\n行\tháng: row",
            ["长|zhang3|to grow", "还|huan2|to return", "行|hang2|row"],
        ),
        ("长 (zhǎng) to grow", ["长|zhang3|to grow"]),
        (
            "我今年20岁。\twǒ jīnnián 20 suì.\n我叫Anna。\tWǒ jiào Anna.",
            ["我今年20岁。|wo3 jin1 nian2 er4 shi2 sui4|", "我叫Anna。|wo3 jiao4|"],
        ),
        (
            "我叫Anna。 I am Anna.\nT恤 T-shirt\n茶tea",
            ["我叫Anna。|wo3 jiao4|I am Anna.", "T恤|xu4|T-shirt", "茶|cha2|tea"],
        ),
        ("⻓城\tChángchéng\n二○二四年\t", ["长城|chang2 cheng2|", "二〇二四年|er4 ling2 er4 si4 nian2|"]),
    ],
)
def test_entries_as_textbooks_print_them(text, expected):
    assert read(text, "hanzi", "pinyin", "meaning") == expected


def test_every_row_of_the_hsk_list_is_read(shared, tmp_path):
    with (shared / "hsk/hsk30.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    found = read_list(shared / "hsk/hsk30.tsv")
    assert not found.problems
    assert len(rows) < len(found.drill.items) < len(rows) + 30
    assert not any(item.meaning for item in found.drill.items)
    assert [item.hanzi for item in found.drill.lesson("level 1").items[:2]] == ["爱", "爱好"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "小林：你喝茶吗？\n安娜：我喝水。\n小林：好。",
            ["小林|你喝茶吗？|", "安娜|我喝水。|", "小林|好。|"],
        ),
        ("小林（笑）：你好。\n【安娜】好。", ["小林|你好。|", "安娜|好。|"]),
        ("A：你好\nB: 你好", ["A|你好|", "B|你好|"]),
        ("A：\n你好\nB：\n再见", ["A|你好|", "B|再见|"]),
        ("王 朋：你好\n李 友：你好", ["王朋|你好|", "李友|你好|"]),
        ("Anna: 你好，老师！\nMr. Li: 你好！", ["Anna|你好，老师！|", "Mr. Li|你好！|"]),
        ("A: nǐ hǎo\nB: zàijiàn", ["A||", "B||"]),
        (
            "老师：你好！\tLǎoshī: Nǐ hǎo!\tTeacher: Hello!\n学生：再见！\tXuésheng: Zàijiàn!\tPupil: Bye!",
            ["老师|你好！|Hello!", "学生|再见！|Bye!"],
        ),
        ("A\t你好！\tHello!\nB\t再见！\tBye!", ["A|你好！|Hello!", "B|再见！|Bye!"]),
        ("小林\t你好吗？\n安娜\t很好。\n小林\t再见。", ["小林|你好吗？|", "安娜|很好。|", "小林|再见。|"]),
        ("Speaker,Chinese\n小林,你好\n安娜,再见", ["小林|你好|", "安娜|再见|"]),
        ("他说：你好。\n她问：你是谁？", ["|他说：你好。|", "|她问：你是谁？|"]),
        ("Tea: 茶\nWater: 水", ["|茶|Tea", "|水|Water"]),
        ("你好：nǐ hǎo\n再见：zàijiàn", ["|你好：|", "|再见：|"]),
    ],
)
def test_a_dialogue_keeps_its_speakers(text, expected):
    assert read(text, "speaker", "hanzi", "meaning") == expected


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("//Book/Lesson 1\n茶\tcha2\n水\tshui3\n//Book/Lesson 2\n猫\tmao1", "Book/Lesson 1", "Book/Lesson 2"),
        ("Lesson 1\n茶\n水\n第二课 动物\n猫", "Lesson 1", "第二课 动物"),
        ("Drinks,,\n茶,chá,tea\n水,shuǐ,water\nPets,,\n猫,māo,cat", "Drinks", "Pets"),
        ("Lesson,Hanzi\n1,茶\n,水\n2,猫", "Lesson 1", "Lesson 2"),
        ("课,生词\n1,茶\n1,水\n2,猫", "第1课", "第2课"),
        ("Book,Unit,Word\nIC,Food,茶\nIC,Food,水\nIC,Pets,猫", "IC/Food", "IC/Pets"),
        ("第一课,茶,tea\n第一课,水,water\n第二课,猫,cat", "第一课", "第二课"),
        ("茶,tea,L1\n水,water,L1\n猫,cat,L2", "L1", "L2"),
        ("#separator:tab\n#deck column:1\nA::One\t茶\nA::One\t水\nA::Two\t猫", "A/One", "A/Two"),
        ("#separator:tab\n#tags column:2\n茶\tHSK1 noun L1\n水\tL1 HSK1\n猫\tHSK1 L2 leech", "L1", "L2"),
    ],
)
def test_a_book_keeps_its_lessons(text, first, second):
    assert read(text, "hanzi", "lesson") == [f"茶|{first}", f"水|{first}", f"猫|{second}"]


def test_a_lesson_is_picked_or_searched_for():
    drill = read_text("//Book/Lesson 1\n茶\n//Book/Lesson 12\n水\n猫").drill
    assert drill.find_lessons("lesson 1") == ("Book/Lesson 1",)
    assert drill.find_lessons("book") == drill.lessons
    assert [item.hanzi for item in drill.lesson("Book/Lesson 12").items] == ["水", "猫"]


def test_only_pinyin_that_a_person_gave_decides():
    guessed, given, partly = read_text("数\n数 shù\n他数(shǔ)过长").drill.items
    assert (guessed.pinyin, guessed.prompt.syllables[0].other_tones) == ("shu4", (3,))
    assert (given.pinyin, given.prompt.syllables[0].other_tones) == ("shu4", ())
    assert (partly.given, partly.prompt.syllables[1].other_tones) == ((1,), ())
    assert [variant.start for variant in partly.prompt.variants] == [3]


def test_the_note_names_every_doubt_and_a_choice_settles_one():
    item = read_text("长，干，茶").drill.items[0]
    assert [(doubt.syllable, doubt.readings) for doubt in doubts(item.prompt)] == [
        (0, ("chang2", "zhang3")),
        (1, ("gan4", "gan1")),
    ]
    chosen = item.with_reading(0, "zhang3")
    assert chosen.prompt.pinyin == chosen.pinyin == "zhang3 gan4 cha2"
    assert doubt_about(chosen.prompt) == "干 is taken as gàn, but can also be gān."


def test_a_word_has_the_dictionarys_meaning_unless_it_has_its_own():
    assert Item("zhang3", "长").gloss.startswith("chief")
    assert Item("zhang3", "长", "rosnąć").gloss == "rosnąć"


def test_the_quick_way_gives_what_parsing_would():
    rng = random.Random(0)
    starts = rng.sample(sorted("".join(characters_by_reading().values())), 300)
    words = [word for start in [*starts, "一", "不"] for word in list(words_starting(start))[::7][:40]]
    used = 0
    for word in filter(str.isalpha, words):
        prompt = parse(word)
        for hanzi, pinyin in [
            (word, ""),
            (traditional(word), ""),
            (word, prompt.marked(spoken=True)),
            (word, prompt.pinyin),
            ("", prompt.marked()),
        ]:
            if known := quick.numbered(hanzi, pinyin):
                slow = parse(f"{hanzi} {pinyin}".strip())
                assert (Item(known, hanzi, guessed=not pinyin), doubt_about(slow)) == (item_of(slow), "")
                used += 1
    assert used > 3 * len(words)
