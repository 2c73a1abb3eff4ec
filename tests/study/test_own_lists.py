import shutil
from datetime import date, timedelta
from pathlib import Path
from types import SimpleNamespace

from tutor.lists.items import Drill, Item
from tutor.study import bookmarks, own_lists
from tutor.study.exercise import Exercise, playing_part
from tutor.study.history import History
from tutor.study.profiles import Profiles
from tutor.study.schedule import TITLE


def drill(title, *words):
    return Drill(title, tuple(map(Item, words)))


def test_an_edited_list_replaces_itself_and_a_namesake_does_not(home):
    learner = Profiles(history := History()).current.id
    for words in (("ba1", "pa1", "ma1"), ("ba1", "pa1", "ma3"), ("ge1",), ("ge1", "ke1")):
        own_lists.keep(history, learner, drill("Week", *words))
    assert own_lists.own_drills(History(), learner) == [
        drill("Week (2)", "ge1", "ke1"),
        drill("Week", "ba1", "pa1", "ma3"),
    ]


def test_typed_words_keep_their_order_until_forgotten(home):
    learner = Profiles(history := History()).current.id
    for word in ("ba1", "pa1", "ba1"):
        own_lists.add_words(history, learner, [Item(word)])
    assert own_lists.own_drills(History(), learner) == [drill(own_lists.TYPED, "ba1", "pa1")]
    assert own_lists.own_drills(history, Profiles(history).add("Ola").id) == []
    own_lists.forget(history, learner, own_lists.TYPED)
    assert own_lists.own_drills(history, learner) == []


def test_what_the_first_version_kept_is_still_read(home, monkeypatch):
    learner = Profiles(history := History()).current.id
    shutil.copytree(Path(__file__).parent / "practice-kept-1", history.folder_of(learner) / "kept-1")
    monkeypatch.setattr(bookmarks, "date", SimpleNamespace(today=lambda: date(2027, 1, 5)))
    typed, week = own_lists.own_drills(history, learner)
    assert (typed.items, week.title) == ((Item("你好", meaning="hello"),), "Week 1")
    kept = bookmarks.Bookmarks(history, learner)
    assert kept.interrupted() == playing_part(week, "B")
    assert kept.begin(kept.interrupted()).marks == {0: True}
    assert history.kept(learner, "practice-settings", bool).get("hold to talk")


def test_ticks_follow_an_edited_list_and_todays_last_only_the_day(home, monkeypatch):
    kept = bookmarks.Bookmarks(history := History(), Profiles(history).current.id)
    for title in ("Week", TITLE):
        exercise = kept.begin(Exercise(drill(title, "ba1", "pa1"))).exercise
        kept.save(bookmarks.Place(exercise, 1, {0: True, 1: False}))
    assert kept.begin(Exercise(drill("Week", "ba1", "ma1", "pa1"))).marks == {0: True}
    assert kept.begin(Exercise(drill(TITLE, "ge1"))).exercise == exercise
    monkeypatch.setattr(bookmarks, "date", SimpleNamespace(today=lambda: date.today() + timedelta(days=1)))
    assert kept.begin(exercise).marks == {}
