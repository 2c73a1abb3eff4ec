"""The words that a learner has typed, and the lists that they have opened."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from tutor.lists.items import Drill, Item
from tutor.study.history import History
from tutor.study.kept import Kept

TYPED = "Your own words"


def own_drills(history: History, learner: str) -> list[Drill]:
    """The typed words, if there are any, and then the lists, the newest first."""
    typed = typed_words(history, learner)
    return [typed] * bool(typed.items) + list(_lists(history, learner).all().values())[::-1]


def typed_words(history: History, learner: str) -> Drill:
    return Drill(TYPED, tuple(_words(history, learner).all().values()))


def add_words(history: History, learner: str, items: Iterable[Item]) -> Drill:
    """Returns all the typed words. One that is already among them keeps its place."""
    words = _words(history, learner)
    for item in items:
        if words.get(item.say) is None:
            words.put(item.say, item)
    return typed_words(history, learner)


def keep(history: History, learner: str, drill: Drill) -> Drill:
    """Returns the list as it is kept.

    It replaces an earlier version of itself: one with its title, most of whose items it has. Beside any other
    list of that title, it gets a number.
    """
    if drill.title == TYPED:
        return add_words(history, learner, drill.items)
    lists, name, says = _lists(history, learner), drill.title or "Untitled list", {i.say for i in drill.items}

    def is_free(title: str) -> bool:
        old = lists.get(title)
        return old is None or 2 * sum(item.say in says for item in old.items) > len(old.items)

    titles = (name if number == 1 else f"{name} ({number})" for number in count(1))
    drill = replace(drill, title=next(filter(is_free, titles)))
    lists.put(drill.title, drill)
    return drill


def forget(history: History, learner: str, title: str) -> None:
    """Remove a list, or all the typed words. The takes of them stay."""
    if title == TYPED:
        for say in (words := _words(history, learner)).all():
            words.remove(say)
    else:
        _lists(history, learner).remove(title)


def _words(history: History, learner: str) -> Kept[Item]:
    return history.kept(learner, "typed-words", Item)


def _lists(history: History, learner: str) -> Kept[Drill]:
    return history.kept(learner, "lists", Drill)
