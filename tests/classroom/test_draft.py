from dataclasses import replace

import pytest

from tutor.classroom.draft import BLANK, rows_of_assignment, rows_of_list, save_draft
from tutor.classroom.homework import receive
from tutor.classroom.pairs import suggest_pairs
from tutor.errors import TutorError
from tutor.lists.items import Item
from tutor.lists.reader import read_text
from tutor.study.drills import contrasts
from tutor.study.history import History


def test_pinyin_follows_the_characters_unless_it_already_fits_them():
    row = BLANK.with_hanzi("銀行")
    assert (row.item, row.pinyin, row.error) == (Item("yin2 hang2", "銀行", guessed=True), "yínháng", "")
    assert row.with_hanzi("跑步").pinyin == "pǎobù"
    assert BLANK.with_pinyin("zhang3").with_hanzi("长").item == Item("zhang3", "长")
    assert "usually pà" in BLANK.with_pinyin("ba4").with_hanzi("怕").doubt


def test_a_guess_stays_a_guess_until_the_teacher_settles_that_character():
    row = BLANK.with_hanzi("长").with_hanzi("长，数")
    assert (row.item.say, list(row.choices())) == ("长，数", ["长 cháng", "长 zhǎng"])
    row = row.choices()["长 zhǎng"]
    assert (row.item.given, row.item.guessed, row.doubt[0]) == ((0,), True, "数")
    row = row.choices()["数 shǔ"]
    assert (row.item.pinyin, row.item.guessed, row.doubt) == ("zhang3 shu3", False, "")


def test_a_role_keeps_the_other_lines_and_their_recordings_as_cues(tmp_path):
    lines = zip(("你好。", "你好吗？", "我很好。", "再见。"), "ABAB", strict=True)
    rows = [replace(BLANK.with_hanzi(text).with_speaker(who), model=text.encode()) for text, who in lines]
    path = tmp_path / "talk.assignment"
    assignment = save_draft(path, rows, {"title": "Talk", "role": "A"})
    assert [item.hanzi for item in assignment.items] == ["你好。", "我很好。"]
    homework = receive(History(), "a" * 32, path)
    assert [homework.cue(0), homework.cue(1)] == [None, rows[1].item]
    assert [(row.item, row.model) for row in rows_of_assignment(path)[1]] == [
        (row.item, row.model) for row in rows
    ]
    with pytest.raises(TutorError, match="The speakers are A, B"):
        save_draft(path, rows, {"title": "Talk", "role": "C"})


def test_bad_rows_keep_their_places_and_can_be_put_right():
    rows = rows_of_list(read_text("怕,px4,to fear\n爸,bà,dad\n茶,chx,tea\n,xx,\n长,,long"))
    assert [(row.item.hanzi, bool(row.error), bool(row.doubt)) for row in rows] == [
        ("怕", True, False),
        ("爸", False, False),
        ("茶", True, False),
        ("", True, False),
        ("长", False, True),
    ]
    assert rows[0].with_pinyin("").item == Item("pa4", "怕", "to fear", guessed=True)


@pytest.mark.parametrize(
    ("key", "word", "expected"),
    [
        ("b/p", Item("bang4", "棒"), ["bang4", "pang4"]),
        ("z/zh/j", Item("zhi3", "纸"), ["zi3", "zhi3", "ji3"]),
        ("2/3", Item("hu2", "湖"), ["hu2", "hu3"]),
        ("n/ng", Item("wang3", "网"), ["wan3", "wang3"]),
        ("u/ü", Item("nu3", "努"), ["nu3", "nv3"]),
    ],
)
def test_partners_for_the_lists_own_words_come_first(key, word, expected):
    first = suggest_pairs(contrasts()[key], [Item("ni3 hao3"), Item("e4"), word])[0]
    assert [each.pinyin for each in first] == expected
    assert word in first
    assert all(each.hanzi for each in first)


def test_pairs_that_the_list_holds_are_not_suggested():
    contrast = contrasts()["b/p"]
    assert suggest_pairs(contrast, contrast.drill.items) == []
