from dataclasses import dataclass

from tutor.study.history import History
from tutor.study.profiles import Profiles


@dataclass(frozen=True)
class Ticks:
    right: tuple[int, ...]
    place: int = 0


def test_values_outlast_a_restart_for_each_learner_and_topic():
    history = History()
    history.kept("ana", "ticks", Ticks).put("b/p", Ticks((0, 2), 3))
    history.kept("ana", "typed", str).put("../怕\n", "pa4")
    history.kept("bo", "typed", str).put("爸", "ba4")
    assert History().kept("ana", "ticks", Ticks).get("b/p") == Ticks((0, 2), 3)
    assert History().kept("ana", "typed", str).all() == {"../怕\n": "pa4"}
    assert History().kept("bo", "ticks", Ticks).get("b/p") is None


def test_two_copies_keep_each_other_s_entries_in_the_order_last_put():
    one, other = (History().kept("ana", "typed", int) for _ in range(2))
    for number, (kept, key) in enumerate([(one, "a"), (other, "b"), (one, "c"), (other, "a")]):
        kept.put(key, number)
    other.remove("c")
    assert list(one.all().items()) == [("b", 1), ("a", 3)]


def test_a_damaged_entry_costs_only_itself(home):
    kept = History().kept("ana", "typed", int)
    kept.put("a", 1)
    (path,) = home.rglob("*.json")
    path.write_bytes(path.read_bytes()[:-3])
    History().kept("ana", "typed", str).put("b", "not a number")
    kept.put("c", 3)
    assert kept.all() == {"c": 3}


def test_a_value_that_cannot_be_written_waits(home):
    messages = []
    history = History(notify=messages.append)
    learner = Profiles(history).current.id
    (obstacle := history.folder_of(learner) / "kept-1").touch()
    kept = history.kept(learner, "typed", int)
    kept.put("a", 1)
    assert kept.all() == {"a": 1} and not history.flush()
    assert "cannot be saved" in messages[0]
    obstacle.unlink()
    assert history.flush()
    assert History().kept(learner, "typed", int).all() == {"a": 1}
