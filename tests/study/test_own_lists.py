from tutor.lists.items import Drill, Item
from tutor.study import own_lists
from tutor.study.history import History
from tutor.study.profiles import Profiles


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
