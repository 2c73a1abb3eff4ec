import shutil
from datetime import date
from itertools import chain
from pathlib import Path

import pytest

from tests.study.simulated_learner import SimulatedLearner
from tutor.errors import TutorError
from tutor.lists.items import Item
from tutor.mandarin.syllables import ASPIRATED, TWINS
from tutor.study.course.exercises import sound_exercise, step_exercise
from tutor.study.course.outcome import finish
from tutor.study.course.placement import placement_test
from tutor.study.course.standing import Choices, choose
from tutor.study.course.units import CHECK, units
from tutor.study.course.word_lists import begin_list, list_standings, read_own, review_level
from tutor.study.own_lists import add_words, keep
from tutor.study.schedule import PATIENCE_DAYS
from tutor.study.sounds import sounds_in

NO_PUFF = {("initial", initial): TWINS[initial] for initial in ASPIRATED}


def parts(plan, label):
    return [part for part in plan.parts if part.label == label]


def words(plan, label):
    return [item for part in parts(plan, label) for item, _ in part.words]


def test_in_thirty_days_the_course_finds_a_fault_drills_it_and_moves_on_when_it_is_mended():
    ana, unit = SimulatedLearner({("initial", "k"): "g"}, slips=0.02), units()["g-k"]
    plans, drilled = [], 0
    for _ in range(30):
        plans.append(plan := ana.live_a_day())
        drilled += any("waits" in part.reason for part in plan.parts)
        if drilled == 3:  # She gets it at last.
            ana.faults.clear()
    held = [day for day, plan in enumerate(plans) if any("waits" in part.reason for part in plan.parts)]
    assert len(held) >= 3 and held[0] <= 9
    for plan in (plans[day] for day in held):
        (mending,) = [part for part in parts(plan, "Mend") if "Your k" in part.reason]
        assert "heard as g" in mending.reason and not parts(plan, "New")
        assert sum(item.pinyin.startswith("k") or " k" in item.pinyin for item, _ in mending.words) >= 3
        assert plan.standing.states[unit.key] == "checking"
    first = parts(plans[held[0]], "Mend")[0].words
    assert tuple(item for item, _ in first[:2]) in unit.contrast.sets and "easier" in first[0][1].note
    assert plans[held[-1] + 1].unread is units()["z-c"]
    assert plans[held[-1] + 4].standing.states[unit.key] == "mastered"
    assert not any("Your k" in part.reason for plan in plans[held[-1] + 1 :] for part in plan.parts)
    assert ana.standing.count("mastered") >= 10
    assert all(15 <= len(plan.drill.items) <= 40 and plan.exercise.why for plan in plans)


def test_a_good_learner_masters_the_course_in_about_twelve_weeks_and_says_every_item():
    ana, said, days = SimulatedLearner(slips=0.02), set(), 0
    while ana.standing.current:
        said.update(ana.live_a_day().drill.items)
        days += 1
    assert 77 <= days <= 98
    assert len(said) >= 1200
    for _ in range(7):
        assert ana.live_a_day().drill.items
    assert ana.standing.count("mastered") == len(units())


def test_a_fault_that_stays_is_drilled_but_holds_the_course_only_for_some_days():
    ana = SimulatedLearner({("initial", "p"): "b"})
    plans = [ana.live_a_day() for _ in range(12)]
    assert 0 < sum(not parts(plan, "New") for plan in plans) <= PATIENCE_DAYS
    assert all("Your p" in parts(plan, "Mend")[0].reason for plan in plans[2:])
    assert [ana.standing.states[key] for key in ("b-p", "d-t")] == ["checking", "mastered"]


def test_mastery_needs_new_words_and_a_second_day_and_survives_a_lapse():
    ana, unit = SimulatedLearner(), units()["b-p"]
    for step in unit.steps:
        outcome = ana.do(step_exercise(ana.standing, unit, step))
    assert "another day" in outcome.lines[0] and not parts(ana.plan, "Check")
    ana.wait(1)
    ana.say(unit.items)
    assert ana.standing.states[unit.key] == "checking", "yesterday's words prove nothing"
    check = step_exercise(ana.standing, unit, CHECK)
    assert check.test and not {item.pinyin for item in check.drill.items} & set(ana.standing.cards)
    assert ana.do(check).lines == ("You have mastered unit 1, b and p.",)
    ana.wait(1)
    ana.faults = NO_PUFF
    ana.say(unit.items)
    assert ana.standing.states[unit.key] == "mastered" and not ana.standing.mastered("initial p")
    assert "Your p" in parts(ana.plan, "Mend")[0].reason


@pytest.mark.parametrize(
    ("faults", "start", "habits"),
    [
        ({}, "erhua", ["no habit"]),
        (NO_PUFF, "b-p", ["puff of air is missing"]),
        ({("initial", initial): TWINS[initial] for initial in ("c", "ch", "q")}, "z-c", ["puff of air is"]),
        ({("tone", 3): 2}, "tones-2-3", ["Tone 3 does not go low"]),
        ({("initial", a): b for a, b in (("zh", "z"), ("ch", "c"), ("sh", "s"))}, "s-sh-x", ["up and back"]),
        ({("final", "v"): "u", ("final", "ve"): "uo"}, "u-v", ["ü is heard"]),
        ({("final", "eng"): "en", ("final", "ong"): "uen"}, "n-ng", ["-n and -ng"]),
    ],
)
def test_placement_names_the_habits_and_starts_at_the_first(faults, start, habits):
    ana = SimulatedLearner(faults)
    outcome = ana.do(placement_test())
    assert len(outcome.lines) == len(habits)
    assert all(habit in line for habit, line in zip(habits, outcome.lines, strict=True))
    assert ana.plan.unread is units()[start] and units()[start].title in outcome.title


def test_a_second_placement_takes_no_progress_away():
    ana = SimulatedLearner()
    for _ in range(4):
        ana.live_a_day()
    ana.faults = NO_PUFF
    outcome = ana.do(placement_test())
    assert outcome.title == "Go on with unit 3, g and k"
    assert outcome.lines[-1] == "Unit 1, b and p, is worth doing again."


def test_a_placement_test_that_was_mostly_skipped_places_nobody():
    ana, test = SimulatedLearner(), placement_test()
    outcome = finish(ana.history, ana.id, test, ana.say(test.drill.items[:9]), ana.today)
    assert "Too few" in outcome.title and ana.standing.current.number == 1


def test_success_spaces_a_word_out_and_a_lapse_brings_it_back():
    ana, word = SimulatedLearner(), Item("pao4", "炮")
    add_words(ana.history, ana.id, [word])
    intervals = []
    for faults in ({}, {}, NO_PUFF):
        ana.faults = faults
        ana.say([word])
        intervals.append(ana.standing.cards["pao4"].due - ana.today.toordinal())
        ana.wait(intervals[-1] - 1)
        assert word not in words(ana.plan, "Review")
        ana.wait(1)
        assert word in words(ana.plan, "Review")
    assert intervals[2] < intervals[0] < intervals[1]
    assert "it was wrong" in parts(ana.plan, "Review")[0].words[0][1].note


def test_hsk_words_and_own_texts_come_back_on_the_same_schedule():
    ana = SimulatedLearner()
    keep(ana.history, ana.id, read_own("Diary", "今天下雨了。我没有出去！\n你呢？"))
    own, *_, hsk6 = list_standings(ana.history, ana.id, ana.today)
    assert [item.hanzi for item in own.drill.items] == ["今天下雨了。", "我没有出去！", "你呢？"]
    first = begin_list(ana.history, ana.id, hsk6, ana.today)
    ana.say(first.drill.items[:3] + own.drill.items[:2])
    assert begin_list(ana.history, ana.id, hsk6, ana.today).drill.items[0] == first.drill.items[3]
    ana.wait(30)
    choose(ana.history, ana.id, goal_minutes=20)
    assert set(words(ana.plan, "Review")) == {*first.drill.items[:3], *own.drill.items[:2]}
    own = list_standings(ana.history, ana.id, ana.today)[0]
    assert (own.right, own.due) == (2, 2)
    review_level(ana.history, ana.id, 6, False)
    assert set(words(ana.plan, "Review")) == set(own.drill.items[:2])


@pytest.mark.parametrize(
    ("text", "hanzi"),
    [
        ("猫\n狗", ["猫", "狗"]),
        ("猫\tmāo\tcat", ["猫"]),
        ("他说：“你好。”我也说。", ["他说：“你好。”", "我也说。"]),
        ("我们今天一起去公园看花，" * 3 + "好。再见。", ["我们今天一起去公园看花"] * 3 + ["好。", "再见。"]),
    ],
)
def test_what_is_pasted_becomes_words_or_sentences(text, hanzi):
    assert [item.hanzi for item in read_own("Mine", text).items] == hanzi


@pytest.mark.parametrize("text", ["", "。。", "hello there", "好" * 31])
def test_what_cannot_be_practised_is_refused_in_words(text):
    with pytest.raises(TutorError):
        read_own("Mine", text)


def test_the_daily_goal_sets_the_length_of_the_day():
    ana = SimulatedLearner()
    for _ in range(6):
        ana.live_a_day()
    ana.wait(20)
    lengths = []
    for minutes in (5, 10, 20):
        choose(ana.history, ana.id, goal_minutes=minutes)
        lengths.append(len(ana.plan.drill.items))
    assert lengths[0] < lengths[1] < lengths[2] <= 60


def test_a_drill_opens_on_its_own_syllable_and_a_dialogue_gives_the_other_part():
    standing = SimulatedLearner().standing

    def guides(unit, step):
        exercise = step_exercise(standing, units()[unit], step)
        return {item.hanzi: guide for item, guide in zip(exercise.drill.items, exercise.guides, strict=True)}

    assert guides("inner-puff", "words")["白菜"].syllable == 1
    assert "The u of qù is ü" in guides("j-q", "syllables")["去"].note
    lines = guides("greetings", "dialogue")
    assert next(iter(lines.values())).cue.hanzi == "你好，你叫什么名字？"
    assert lines["你好，你叫什么名字？"].cue is None and len(lines) == 6


@pytest.mark.parametrize("sound", ["final ueng", "initial r", "pair 3-5", "erhua", "tone 2"])
def test_any_sound_has_words_to_practise(sound):
    items = sound_exercise(SimulatedLearner().standing, sound).drill.items
    assert items and all(sound in chain(*sounds_in(item.prompt)) for item in items)


def test_what_the_first_version_kept_still_gives_the_same_standing():
    ana = SimulatedLearner()
    shutil.copytree(Path(__file__).parent / "course-1", ana.history.folder_of(ana.id))
    standing = ana.standing
    assert standing.choices == Choices("g-k", date(2027, 3, 3), 20, (2,))
    assert [standing.states[key] for key in ("b-p", "d-t")] == ["mastered", "skipped"]
    assert standing.done(units()["b-p"], "explanation") and standing.current.key == "g-k"
