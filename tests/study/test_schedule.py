from datetime import date, datetime, time, timedelta

import pytest

from tests.study.made_takes import SOUND, verdict
from tutor.study.drills import contrasts
from tutor.study.history import History
from tutor.study.progress import first_and_latest, summarise
from tutor.study.schedule import todays_practice
from tutor.study.schema import NO_TONE

TODAY = date(2027, 3, 10)


def practise(history, days_ago, *takes):
    at = datetime.combine(TODAY - timedelta(days_ago), time(23, 30)).astimezone()
    return [history.save("ana", SOUND, 16000, take, at=at) for take in takes]


def keys(history, day=TODAY):
    return [standing.key for standing in todays_practice(history, "ana", day).chosen]


def test_a_beginner_starts_with_whole_pairs_that_change_from_day_to_day():
    history = History()
    assert keys(history) == ["b/p", "tones", "d/t"]
    items = todays_practice(history, "ana", TODAY).drill.items
    assert 15 <= len(items) <= 20
    assert items[:2] in contrasts()["b/p"].sets
    assert items != todays_practice(history, "ana", TODAY + timedelta(1)).drill.items


def test_the_weakest_contrasts_come_first():
    history = History()
    practise(history, 1, *[verdict("pa4")] * 4, *[verdict("ke4", initial="g")] * 4)
    practise(history, 0, *[verdict("qi1", initial="j"), verdict("qi1")] * 2)
    assert keys(history) == ["g/k", "j/q", "d/t"]


def test_success_spaces_reviews_out_and_a_lapse_brings_them_back():
    history = History()

    def interval(days_ago, take):
        practise(history, days_ago, *[take] * 5)
        due = todays_practice(history, "ana", TODAY).standings[0].due
        return (due - TODAY).days + days_ago

    first, second = interval(40, verdict("pa4")), interval(30, verdict("pa4"))
    assert 1 < first < second
    assert "b/p" not in keys(history, TODAY - timedelta(29))
    assert "b/p" in keys(history)
    assert interval(0, verdict("pa4", initial="b")) < first
    assert keys(history)[0] == "b/p"


def test_the_summary_adds_up():
    history = History()
    first, *_ = practise(history, 5, verdict("pa4", initial="b", vot_ms=10), verdict("ma3", tone=2))
    practise(history, 2, verdict("ma3", tone=3), verdict("da4 pi2", vot_ms=15))
    _, latest = practise(history, 1, verdict("pa4", vot_ms=50), verdict("pa4", vot_ms=80))
    summary = summarise(history, "ana", TODAY)
    assert (summary.takes, summary.days, summary.streak) == (6, 3, 2)
    assert summarise(history, "ana", TODAY + timedelta(1)).streak == 0
    assert summary.vots["p"].vot_ms.tolist() == [10, 50, 80]
    assert (summary.vots["p"].days - TODAY.toordinal()).tolist() == [-4.5, -0.75, -0.25]
    assert summary.tones == {(4, 4): 4, (2, 2): 1, (3, 2): 1, (3, NO_TONE): 1}
    assert [prompt.text for prompt in summary.repeated] == ["pa4", "ma3"]
    assert first_and_latest(history, "ana", "pa4") == [first, latest]


def test_many_takes_become_medians_that_a_stray_does_not_move():
    history = History()
    practise(history, 0, *(verdict("ba4", vot_ms=-150 if n % 3 == 1 else 10) for n in range(180)))
    trend = summarise(history, "ana", TODAY).vots["b"]
    assert (trend.takes, trend.vot_ms.tolist()) == (180, pytest.approx([10] * 60))
