import csv
import io
import json
import re
import zipfile
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tutor.errors import TutorError
from tutor.lists.items import Item
from tutor.lists.reader import read_list, read_text
from tutor.lists.tables import MAX_BYTES, MAX_ITEMS

ROWS = [["怕", "pà", "to fear"], ["肚子", "dùzi", 'belly, "tummy"; gut'], ["长", "zhǎng", "to grow"]]
ITEMS = (Item("pa4", "怕", "to fear"), Item("du4 zi5", "肚子", ROWS[1][2]), Item("zhang3", "长", "to grow"))


def as_text(rows, separator=",", line_end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(rows)
    return text.getvalue()


def items_of(text):
    found = read_text(text)
    assert not found.problems
    return [f"{item.hanzi}|{item.pinyin}|{item.meaning}" for item in found.drill.items]


@pytest.fixture
def saved(tmp_path):
    def save(data, name="list.csv"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


def test_the_teachers_samples_read_as_expected_however_they_are_saved(shared, saved):
    for name, expected in json.loads((shared / "drills/expected.json").read_text()).items():
        data = (shared / "drills" / name).read_bytes()
        text = data.decode("gb18030" if "chinese" in name else "utf-8-sig").replace("\r\n", "\n")
        forms = [
            data,
            *(text.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "gb18030")),
        ]
        forms += [
            changed.encode()
            for changed in (
                text.upper(),
                text.replace("\n", "\r"),
                text.replace("\n", "\n\n"),
                f"My words\n\n{text}",
            )
        ]
        for i, form in enumerate(forms):
            found = read_list(saved(form))
            assert ([item.pinyin for item in found.drill.items], found.problems) == (expected, ()), (name, i)


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
@pytest.mark.parametrize(
    "header",
    [None, ["Hanzi", "Pinyin", "Meaning"], ["汉字", "拼音", "意思"], ["Merkki", "Ääntämys", "Merkitys"]],
)
@pytest.mark.parametrize("title", [[], [["Week 3 vocabulary"], []], [["第三课", "", ""], ["", "", ""]]])
def test_separators_column_order_headers_and_titles_change_nothing(separator, order, header, title):
    rows = [[row[i] for i in order] for row in [*[header] * bool(header), *ROWS]]
    found = read_text(as_text([*title, *rows], separator, "\r\n"))
    assert (found.drill.items, found.problems) == (ITEMS, ())
    assert found.drill.title == (title[0][0] if title else "")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("跑步\n银行\n", "gb18030"),
        ("怕\n爸\n", "gb18030"),
        ("pà\nbà\n", "gb18030"),
        ("怕,pà,to fear\n", "gb18030"),
        ("跑步\n銀行\n朋友\n老師\n學生\n", "big5"),
        ("銀行,yin2hang2,bank\n老師,lao3shi1,teacher\n", "big5"),
        ("pà;craindre\nbà;père\nchá;thé\n", "cp1252"),
        ("pà\nbà\n", "cp1252"),
        ("pa4;bać się\nsui1ran2;chociaż\nlv4;żółty\n", "cp1250"),
        ("pa4;бояться\nba4;папа\ncha2;чай\n", "cp1251"),
        ("怕\n", "utf-8"),
        ("pà", "utf-8"),
        ("怕\n爸\n", "utf-16"),
        ("學校,학교\n朋友,친구\n茶,차\n", "cp949"),
        ("中國\n朋友\n", "cp949"),
        ("pa4,두려워하다\nba4,아빠\n", "cp949"),
        ("学校,がっこう\n朋友,友だち\n", "cp932"),
    ],
)
def test_short_lists_in_the_encodings_that_spreadsheets_use(saved, text, encoding):
    assert read_list(saved(text.encode(encoding))).drill.items == read_text(text).drill.items


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("怕 pà to fear, be afraid\n爸 bà dad, father", ["怕|pa4|to fear, be afraid", "爸|ba4|dad, father"]),
        ("1. 怕 (pà) - to fear\n2) chá = tea", ["怕|pa4|to fear", "|cha2|tea"]),
        (
            "茶 tea\nchá tea\n茶 chá (tea)\ntea: 茶",
            ["茶|cha2|tea", "|cha2|tea", "茶|cha2|tea", "茶|cha2|tea"],
        ),
        ("怕，pà，to fear\n爸，bà，dad", ["怕|pa4|to fear", "爸|ba4|dad"]),
        ("你好，老师\n谢谢，再见", ["你好，老师|ni3 hao3 lao3 shi1|", "谢谢，再见|xie4 xie5 zai4 jian4|"]),
        ("写法,念法,外语\n怕,pà,to fear\n爸,bà,dad", ["怕|pa4|to fear", "爸|ba4|dad"]),
        ("1,怕,pà\n2,爸,bà\n3,,", ["怕|pa4|", "爸|ba4|"]),
        ("peng2 you\nhǎo ma", ["|peng2 you5|", "|hao3 ma5|"]),
        ("ㄆㄚˋ\t怕\nㄊㄨˋ˙ㄗ\t兔子", ["怕|pa4|", "兔子|tu4 zi5|"]),
        (
            "你好，朋友！\nnǐ, hǎo\npà\nbà",
            ["你好，朋友！|ni3 hao3 peng2 you5|", "|ni3, hao3|", "|pa4|", "|ba4|"],
        ),
        ("bà,pà\ndù,tù", ["|ba4|", "|pa4|", "|du4|", "|tu4|"]),
        ("爸,bà,怕,pà\n肚,dù,兔,tù", ["爸|ba4|", "怕|pa4|", "肚|du4|", "兔|tu4|"]),
        ("银行,銀行,yínháng,bank\n汽车,汽車,qìchē,car", ["银行|yin2 hang2|bank", "汽车|qi4 che1|car"]),
        ("1,怕,pà,v.,to fear,L1\n2,爸,bà,n.,dad,L1", ["怕|pa4|to fear", "爸|ba4|dad"]),
        ("#,Word,Pinyin\n1,怕,pà\n2,爸,", ["怕|pa4|", "爸|ba4|"]),
        ("怕,pa,to fear\n吗,ma,question", ["怕|pa4|to fear", "吗|ma5|question"]),
        ("茶,chá,té\n你,nǐ,tú\n是,shì,sí", ["茶|cha2|té", "你|ni3|tú", "是|shi4|sí"]),
        ("茶,té\n你,tú\n是,sí\n水,agua", ["茶|cha2|té", "你|ni3|tú", "是|shi4|sí", "水|shui3|agua"]),
        ("汉字,hànzì,character\n怕,pà,to fear", ["汉字|han4 zi4|character", "怕|pa4|to fear"]),
        ("中文\n意思", ["中文|zhong1 wen2|", "意思|yi4 si5|"]),
        ("生词,意思\n怕,害怕\n爸,父亲", ["怕|pa4|害怕", "爸|ba4|父亲"]),
        ("Lesson 1\npà\nLesson 2\nbà\n第三课\ntù", ["|pa4|", "|ba4|", "|tu4|"]),
        (
            '睡觉[-覺]\tshui4//jiao4\t"sleep\n怕\tpa4\t"to" fear',
            ['睡觉|shui4 jiao4|"sleep', '怕|pa4|"to" fear'],
        ),
        ("sep=;\n怕;=SUM(A1)\n爸;<b>Ana</b>", ["怕|pa4|=SUM(A1)", "爸|ba4|<b>Ana</b>"]),
        ("不是,bú shì\n,bú shì", ["不是|bu4 shi4|", "|bu2 shi4|"]),
    ],
)
def test_lists_as_people_write_them(text, expected):
    assert items_of(text) == expected


def test_a_bad_row_is_reported_with_its_number_and_the_rest_is_read():
    found = read_text(
        'hanzi,pinyin,meaning\n怕,pà,"to\nfear"\n\n爸,bx4,dad\n,,nothing\n你好,nǐ,hello\n茶,chá,tea'
    )
    assert [item.hanzi for item in found.drill.items] == ["怕", "茶"]
    assert [problem.row for problem in found.problems] == [5, 6, 7]
    assert str(found.problems[0]) == "Row 5: “bx4” is not pinyin: Mandarin has no such syllable."
    assert found.problems[0].written == Item("bx4", "爸", "dad")


@pytest.mark.parametrize("bad", ["pa", "pq4", "ni hao", "rén man", "nǐ hxo3"])
@pytest.mark.parametrize("row", [1, 2])
def test_a_mistyped_item_is_never_taken_for_a_title_or_a_meaning(bad, row):
    lines = ["bà", "tù"]
    lines.insert(row - 1, bad)
    assert [problem.row for problem in read_text("\n".join(lines)).problems] == [row]


def test_a_column_of_mistyped_pinyin_is_not_taken_for_the_meaning():
    assert [problem.row for problem in read_text("怕,,to fear\n爸,bx4,dad").problems] == [2]
    assert items_of("怕,hsk2,to fear\n爸,hsk1,dad") == ["怕|pa4|to fear", "爸|ba4|dad"]


def test_doubtful_readings_and_unused_columns_are_pointed_out():
    text = "长,,路很长\n怕,bà,我不怕你\n茶,chá,我们喝茶"
    assert [str(note) for note in read_text(text).notes] == [
        "Row 1: Column 3 is left out, here and below: each row gives one item.",
        "Row 1: 长 is taken as cháng, but can also be zhǎng.",
        "Row 2: 怕 is given as bà, but is usually pà.",
    ]


def test_every_visible_sheet_of_a_workbook_is_read(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["Week 3"],
        [],
        [None, "No.", "Hanzi", "Pinyin", "English"],
        *([None, 1, *row] for row in ROWS),
    ]:
        book.active.append(row)
    for row in (["tù"], ["xx1"]):
        (book["More"] if "More" in book else book.create_sheet("More")).append(row)
    book.create_sheet("Read me").append(["Exported on Monday"])
    book.create_sheet("Old").append(["bà"])
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "list.xlsx")
    found = read_list(tmp_path / "list.xlsx")
    assert found.drill.items == (
        *(replace(item, lesson="Week 3") for item in ITEMS),
        Item("tu4", lesson="More"),
    )
    assert str(found.problems[0]).startswith("Sheet More, row 2:")
    assert len(found.problems) == 1
    assert str(found.notes[-1]) == "Sheet Read me, row 1: It holds no Mandarin, and is left out."


def zipped(name, data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no items"),
        (b"hanzi,pinyin\n", "no items"),
        (b"%PDF-1.4\n", "not a list"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "not a list"),
        (b"PK\x03\x04 cut short", "damaged"),
        (zipped("word/document.xml", "<a/>"), "not a list"),
    ],
    ids=range(6),
)
def test_what_is_no_list_is_refused(saved, data, cause):
    with pytest.raises(TutorError, match=cause):
        read_list(saved(data))


def test_the_limits_are_exact(saved):
    assert len(read_text("Pinyin\n" + "pà\n" * MAX_ITEMS).drill.items) == MAX_ITEMS
    with pytest.raises(TutorError, match="20,000 items"):
        read_text("pà\n" * (MAX_ITEMS + 1))
    with pytest.raises(TutorError, match="20 MB"):
        read_list(saved(b"pa4" + b"\n" * (MAX_BYTES - 2)))


PIECES = [
    *',;\t"\n\n\n #/[]()=-<>&1:',
    "pà",
    "ba4",
    "怕",
    "儿",
    "ma",
    "（名）",
    "A：",
    "20",
    "Anna",
    "tea",
    "Pinyin",
    "ㄅㄚ",
    "sep=",
    "#tags column:",
]


@settings(max_examples=600, derandomize=True, deadline=None)
@example("<b>")
@example("鹅儿")
@example("búrshi4")
@example("ㄦ\u0308")
@example("一儿々（")
@example("著\ud800;不\n\t;")
@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
def test_any_text_gives_items_that_can_be_practised_or_a_refusal(text):
    try:
        found = read_text(text)
    except TutorError:
        return
    for item in found.drill.items:
        assert item.prompt.pinyin == " ".join(re.findall("[a-z]+\\d", item.pinyin)).replace("bu2", "bu4")


@pytest.mark.parametrize(
    ("text", "encoding", "told"),
    [
        ("學校,학교\n朋友,친구\n", "cp949", "Korean"),
        ("茶\n", "cp949", "does not name its encoding"),
        ("跑步\n银行\n朋友\n", "gb18030", ""),
        ("怕,pà,to fear\n爸,bà,dad\n", "gb18030", ""),
        ("銀行\n朋友\n老師\n", "big5", ""),
        ("pa4;bać się\nlv4;żółty\n", "cp1250", ""),
        ("茶\n", "utf-8", ""),
    ],
)
def test_an_encoding_in_doubt_is_told_and_a_clear_one_is_not(saved, text, encoding, told):
    notes = " ".join(map(str, read_list(saved(text.encode(encoding))).notes))
    assert told in notes if told else not notes


def test_characters_that_an_encoding_could_not_save_are_not_dropped(saved):
    found = read_list(
        saved("朋友,친구\n学校,학교\n银行,은행\n大学,대학\n中午,정오\n".encode("cp949", "replace"))
    )
    assert [item.hanzi for item in found.drill.items] == ["朋友", "中午"]
    assert [problem.row for problem in found.problems if "lost a character" in problem.cause] == [2, 3, 4]
