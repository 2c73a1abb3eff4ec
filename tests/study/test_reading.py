import random

import pytest

from tests.scoring.made_readings import reading
from tests.study.made_takes import RETRY
from tutor.mandarin.parse import parse
from tutor.mandarin.syllables import ASPIRATED, SYLLABLES, TWINS
from tutor.scoring.assessment import ReadingEvent
from tutor.study.drills import drill_for
from tutor.study.reading import passages, report, self_test


def test_the_passages_read_as_they_were_meant():
    spoken = " ".join(parse(passage.text).marked(spoken=True).replace(" ", "") for passage in passages())
    for phrase in (
        "níhǎo",
        "tātiāole",
        "zhòngzhe",
        "ānjìngdekàn",
        "chūchāi",
        "chàdiǎnr",
        "zháojí",
        "shuìjiào",
    ):
        assert phrase in spoken.replace("'", "")


@pytest.mark.parametrize("seed", range(10))
def test_the_self_test_covers_the_twelve_consonants_and_changes_no_tone_in_its_list(seed):
    syllables, words, passage = (parse(part.text).syllables for part in self_test(random.Random(seed)))
    assert len({s.pinyin for s in syllables}) == 20
    assert {s.initial for s in syllables} >= set(TWINS)
    assert all(s.after and s.spoken_tone == s.tone and not s.sandhi for s in syllables)
    assert [bool(s.after) for s in words] == [False, True] * 12
    assert len(passage) > 40


@pytest.mark.parametrize(
    ("text", "heard", "title", "drill"),
    [
        ("中国", {(0, "initial"): "z"}, "The initial zh", "z/zh/j"),
        ("他来", {(0, "initial"): "d"}, "The initial t", "d/t"),
        ("明天", {(1, "initial"): "d"}, "The initial t, inside words", "second place"),
        ("绿色", {(0, "final"): "u"}, "The final ü", "u/ü"),
        ("你好", {(0, "tone"): 3}, "Tone 2, where it replaces another", "sandhi"),
        ("妈妈", {(1, "tone"): 1}, "The neutral tone", "neutral"),
        ("学校", {(1, "tone"): 2}, "Tone 4", "tone pairs"),
        ("大，妈。", {(0, "tone"): 2}, "Tone 4", "tones"),
    ],
)
def test_a_mistake_leads_to_its_drill(text, heard, title, drill):
    (point,) = report([reading(text, heard=heard)]).points
    assert (point.title, point.drill) == (title, drill_for(drill))


def test_there_are_at_most_three_points_each_with_a_drill_of_its_own():
    text = passages()[0].text
    heard = {(i, part): wrong for i in range(40) for part, wrong in (("tone", 2), ("initial", "l"))}
    points = report([reading(text, heard=heard)]).points
    assert len({point.drill for point in points}) == len(points) == 3


def test_any_wrong_sound_has_words_to_practise():
    for final in {final for _, final in SYLLABLES.values()} - {"ueng"}:
        base = next(base for base, sounds in SYLLABLES.items() if sounds[1] == final)
        assert report([reading(f"{base}1", heard={(0, "final"): "ueng"})]).points[0].drill.items


def test_departures_are_told_in_one_sentence():
    events = [
        ReadingEvent(*event, 0, 0) for event in (("skipped", 1, 1), ("skipped", 3, 2), ("restarted", 5, 6))
    ]
    found = report([reading("我们明天去北京", unsaid=(1, 3, 4), events=events)])
    assert found.departures == "You skipped 3 syllables and started again once."
    assert report([reading("我们")]).departures == ""
    assert report([(RETRY, parse("pa4"))]) is None


def test_the_parts_of_a_test_are_scored_together_with_the_pace_of_the_last():
    slow_list = reading(
        "八，怕，大，他。", heard={(1, "initial"): "b"}, pauses_s=dict.fromkeys(range(4), 1.0)
    )
    found = report([slow_list, reading("我们明天下午去北京看朋友。")])
    assert (found.proficiency.said, found.proficiency.right, found.proficiency.fluency.pauses) == (16, 15, 0)
    assert found.points[0].examples == ("怕",)


def test_a_self_test_with_no_aspiration_names_it_first():
    parts = []
    for part in self_test(random.Random(0)):
        initials = [each.initial for each in parse(part.text).syllables]
        heard = {(i, "initial"): TWINS[each] for i, each in enumerate(initials) if each in ASPIRATED}
        parts.append(reading(part.text, heard=heard))
    found = report(parts)
    assert found.proficiency.standing == "below"
    assert [point.title for point in found.points] == ["No puff of air in p, t, k, c, ch and q"]
