"""What is taught, what else passes, and what must not. The sentences are model-written."""

import csv
import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from testbed.readings import passes
from tutor.errors import TutorError
from tutor.lists.reader import read_item, read_text
from tutor.mandarin.dictionary import character_readings
from tutor.mandarin.parse import parse
from tutor.mandarin.scan import plain_characters
from tutor.resources import asset_table


def pairs(text):
    return [tuple(line.strip().split(maxsplit=1)) for line in text.replace(";", "\n").strip().splitlines()]


# The character in brackets has the reading beside it.
TAUGHT = """
他不停[地]说 de5; 认真[地]上课 de5; 雨不停[地]下 de5; 这块[地]很大 di4; 农民在[地]里干活 di4; [地]下有水 di4
明天[得]上班 dei3; 买票[得]排队 dei3; 坐车[得]两个小时 dei3; 她唱[得]很好 de5; 他[得]了第一名 de2; 哪里买[得]到 de5
我没买[着] zhao2; 钥匙找[着]了 zhao2; 门开[着] zhe5; 他看[著]我 zhe5; 你帮得[了]我 liao3; 我记得[了] le5
[还]给你 huan2; 钱还没[还] huan2; 他[还]给我买了花 hai2; 我在北京[待]了三天 dai1; 她在[教]汉语 jiao1
孩子[长]高了 zhang3; 这里[长]着很多草 zhang3; 这条河很[长] chang2; 睡个好[觉] jiao4; 出趟[差] chai1; 一[幢]楼 zhuang4
他[种]了很多花 zhong4; 这[种]花很漂亮 zhong3; 他[背]着书包 bei1; 我请了三天[假] jia4; [系]好安全带 ji4
我姓[曾] zeng1; [肖]老师 xiao1; 老[单] shan4; 他[曾]去过中国 ceng2; [区]先生 ou1; [都]先生来了吗 dou1
[佛]罗里达 fo2; [塞]尔维亚 sai4; [掺]杂 chan1; [挣] zheng4; [佛] fo2; [掺] chan1; [萎] wei3; [脊] ji3; [甸] dian4
理个[发] fa4; 越[长]越高 zhang3; 他曾[任]律师 ren4
[髮] fa4; 這[隻]是我的 zhi1; 衣服[乾]了 gan1; 有[儿]有女 er2; 一[儿]一女 er2; 在[那]里 na4
"""


@pytest.mark.parametrize(("text", "reading"), pairs(TAUGHT))
def test_the_reading_that_is_taught(text, reading):
    assert parse(re.sub(r"[][]", "", text)).pinyin.split()[text.index("[")] == reading


PASS = """
谁 shui2; 熟 shou2; 流血了 liu2 xie3 le5; 那个 nei4 ge5; 这本书 zhei4 ben3 shu1; 好啊 hao3 wa5
好好休息 hao2 hao1 xiu1 xi5
慢慢来 man4 man1 lai2; 漂漂亮亮 piao4 piao5 liang4 liang4; 刚刚 gang1 gang1; 老婆 lao3 po5; 小朋友 xiao3 peng2 you5
看门 kan1 men2; 衣服干了 yi1 fu5 gan1 le5; 长 zhang3; 好 hao4; 一点（儿） yi4 dian3; 小猫儿 xiao3 mao1 er2
老李买好酒 lao2 li3 mai3 hao2 jiu3; 老李买好酒 lao2 li2 mai2 hao2 jiu3; 我买好酒 wo2 mai3 hao2 jiu3
我得走 wo2 dei2 zou3
一比四 yi1 bi3 si4; 中央一台 zhong1 yang1 yi1 tai2; 一路车 yi1 lu4 che1; 高一的时候 gao1 yi1 de5 shi2 hou5
两万一千 liang3 wan4 yi4 qian1; 上星期一直下雨 shang4 xing1 qi1 yi4 zhi2 xia4 yu3; 张三一个人 zhang1 san1 yi2 ge4 ren2
一一九 yao1 yao1 jiu3; 2个 er4 ge5; 200块 liang2 bai3 kuai4; 2000年 liang3 qian1 nian2; 150 yi4 bai2 wu3
8:30 ba1 dian3 ban4
14:15 liang2 dian3 yi2 ke4; 3.5元 san1 kuai4 wu3; 100% bai3 fen1 zhi1 bai3; 电话110 dian4 hua4 yi1 yi1 ling2
"""
FAIL = """
妈妈 ma1 ma1; 桌子 zhuo1 zi3; 朋友 peng2 you3; 银行 yin2 xing2; 路很长 lu4 hen2 zhang3
她唱得很好 ta1 chang4 dei3 hen2 hao3
我还没吃 wo3 huan2 mei2 chi1; 我很好 wo3 hen3 hao4; 你好 ni3 hao3; 展览馆 zhan3 lan2 guan3; 打发 da2 fa5; 那里 nei4 li3
第一次 di4 yi2 ci4; 一本书 yi1 ben3 shu1; 一起 yi1 qi3; 第2课 di4 liang3 ke4; 大 dai4; 长(cháng) zhang3
谁(shéi) shui2
"""


@pytest.mark.parametrize(("text", "said"), pairs(PASS))
def test_a_right_reading_passes_typed_or_in_a_list(text, said):
    assert passes(parse(text), said, spoken=True)
    if not text[0].isdigit():
        assert passes(read_text(text).drill.items[0].prompt, said, spoken=True)


@pytest.mark.parametrize(("text", "said"), pairs(FAIL))
def test_a_wrong_reading_does_not(text, said):
    assert not passes(parse(text), said, spoken=True)


NUMBERS = """
今年4月15日 今年四月十五日; 1998年 一九九八年; 5000年 五千年; 2024-05-01 二零二四年五月一日
1990-1995年 一九九零到一九九五年
2个人 两个人; 第2个 第二个; 2月2日 二月二日; 12个 十二个; 2万 两万; 1,500元 一千五百元; ２０岁 二十岁; 3-5天 三到五天
55% 百分之五十五; 0.5 零点五; 1/3 三分之一; -5℃ 零下五摄氏度; 5km 五公里; ¥25 二十五元; $9.99 九点九九美元
2:00 两点; 8:05 八点零五分; 比分3:2 比分三比二; 302房间 三零二房间; 电话13800000000 电话幺三八零零零零零零零零
"""


@pytest.mark.parametrize(("text", "read"), pairs(NUMBERS))
def test_numbers_are_read_and_their_digits_kept(text, read):
    assert (parse(text).hanzi, parse(text).written()) == (read, text)


@pytest.mark.parametrize(
    ("text", "hanzi", "skipped"),
    [
        ("我叫Anna。", "我叫", ("Anna",)),
        ("Tom Lee和José用iPhone15。", "和用", ("Tom Lee", "José", "iPhone15")),
        ("Wǒ jiào Anna. 我叫Anna。", "我叫", ("Anna",)),
        ("iPhone 15很贵", "十五很贵", ("iPhone",)),
        ("1. 我❤你", "我你", ("1", "❤")),
        ("他说привет", "他说", ("привет",)),
        ("好\U00030000", "好", ("\U00030000",)),
        ("⻓城很⻓", "长城很长", ()),
        ("二○二四年，一九九O年", "二〇二四年一九九〇年", ()),
    ],
)
def test_what_cannot_be_read_is_skipped_and_look_alikes_are_not(text, hanzi, skipped):
    assert (parse(text).hanzi, parse(text).skipped) == (hanzi, skipped)


PIECES = [
    *"我长儿一个年元々〇○⻓⼈髮\U00030000，。（）：“”-/%$℃❤+→ \n①½ヨж",
    "2",
    "15",
    "0",
    "3.5",
    "1998",
    "Tom",
    "MP3",
    "km",
]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.characters(min_codepoint=0x2000), max_size=10).map("".join))
def test_every_character_is_spoken_or_reported_as_skipped(rest):
    text = "好" + rest
    try:
        prompt = parse(text)
    except TutorError:
        assert re.search("[ㄅ-ㄩＡ-Ｚａ-ｚ]", text)  # Zhuyin or pinyin that does not fit.
        return
    if any(syllable.given for syllable in prompt.syllables):
        return

    def letters(text):
        return sorted(
            c for c in text if (unicodedata.category(c)[0] in "LNS" and c not in "~～｜") or c == "%"
        )

    spoken = "".join(s.hanzi if s.source is None else s.source for s in prompt.syllables)
    told = letters(spoken + "".join(prompt.skipped))
    wanted = letters(plain_characters(text))
    assert len(told) == len(wanted)
    assert "々" in text or told == wanted
    spans = {(variant.start, variant.end) for variant in prompt.variants}
    assert all(a == b or a[1] <= b[0] or b[1] <= a[0] for a in spans for b in spans)
    assert parse(prompt.written()).pinyin == prompt.pinyin


def test_the_tables_give_only_readings_that_their_characters_have():
    table = asset_table("readings")
    entries = [
        e
        for name in ("alone", "surnames", "rare_surnames", "either_sound", "in_names")
        for e in table[name].items()
    ]
    entries += [(character, rule["read"]) for character, rules in table["rules"].items() for rule in rules]
    for character, text in entries:
        known = {each.base for each in character_readings(character)} | {"en", "ei", "ou", "ni"}
        assert set(re.findall("[a-z]+", text)) <= known, character


def test_the_shared_cases(shared):
    with (shared / "cases/readings.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            spoken = row["kind"] == "sandhi"
            for prompt in (parse(row["text"]), read_text(row["text"]).drill.items[0].prompt):
                shown = (
                    " ".join(f"{s.base}{s.spoken_tone}" for s in prompt.syllables)
                    if spoken
                    else prompt.pinyin
                )
                assert passes(prompt, row["pinyin"], spoken=spoken) or shown == row["pinyin"], row
                assert row["must"] == "passes" or shown == row["pinyin"], row


def test_no_reading_of_the_hsk_standard_is_refused(shared):
    with (shared / "hsk/hsk30.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["simplified"].isalpha()]
    refused = [
        row["simplified"] + pinyin
        for row in rows
        for pinyin in row["pinyin"].split("/")
        if not passes(parse(row["simplified"]), read_item(row["simplified"], pinyin).pinyin)
    ]
    assert not refused


def test_few_of_learners_sentences_have_a_doubt(shared):
    with (shared / "corpus/learners/manifest.tsv").open(encoding="utf-8") as file:
        sentences = {row["hanzi"] for row in csv.DictReader(file, delimiter="\t")}
    doubtful = [text for text in sentences if any(s.other_readings for s in parse(text).syllables)]
    assert len(doubtful) < len(sentences) / 10, doubtful
