from datetime import date, datetime, time, timedelta

import pytest

from tests.study.made_takes import SOUND, verdict
from tutor.mandarin.parse import parse
from tutor.scoring.report.proficiency import proficiency
from tutor.study.history import History
from tutor.study.progress import first_and_latest, minutes_by_day, readings, summarise
from tutor.study.schema import NO_TONE

TODAY = date(2027, 3, 10)


def practise(history, days_ago, *takes):
    at = datetime.combine(TODAY - timedelta(days_ago), time(23, 30)).astimezone()
    return [history.save("ana", SOUND, 16000, take, at=at) for take in takes]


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


def test_time_between_takes_is_practice_but_a_long_break_is_not():
    history, start = History(), datetime.combine(TODAY, time(9)).astimezone()
    for seconds in (0, 20, 40, 60, 3600, 3630):
        history.save("ana", SOUND, 16000, verdict("pa4"), at=start + timedelta(seconds=seconds))
    history.save("ana", SOUND, 16000, verdict("pa4"), at=start + timedelta(seconds=3650), from_file=True)
    minutes = minutes_by_day(history, "ana", 2, TODAY)
    assert minutes == {TODAY - timedelta(1): 0, TODAY: pytest.approx(2, abs=0.02)}


def test_readings_keep_the_score_of_their_report_and_words_are_none():
    history, text = History(), "他们今天去公园看花，" * 3
    worse, better = verdict(text, tone=4, initial="f"), verdict(text)
    practise(history, 3, worse, verdict("pa4"))
    practise(history, 1, better)
    scores = [proficiency(take, parse(text)).overall.value for take in (worse, better)]
    assert [reading.score for reading in readings(history, "ana")] == scores
    assert scores[0] < scores[1]
