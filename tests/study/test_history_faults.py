"""Each fault is real, and ends in a clear message with nothing lost."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from tests.study.made_takes import SOUND, verdict
from tutor.errors import TutorError
from tutor.study import database
from tutor.study.export import export_history
from tutor.study.history import History
from tutor.study.importing import import_history
from tutor.study.profiles import Profiles
from tutor.study.progress import results_by_day, summarise

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses fork and file modes")

NOBODY = 65534
OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]


def start(name, prefix=()):
    command = [*prefix, sys.executable, "-m", "tests.study.fault_runs", name]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen(command, cwd=Path(__file__).parents[2], text=True, **pipes)


def result(process):
    output, _ = process.communicate()
    assert process.returncode == 0
    return json.loads(output)


def test_200_kills_while_saving_lose_no_finished_take():
    outcome = result(start("kills"))
    assert outcome["messages"] == []
    assert outcome["inside_a_transaction"] > 0


def test_a_full_disk_is_named_and_takes_wait_for_room():
    if not shutil.which("unshare") or subprocess.run([*OWN_MOUNTS, "true"], check=False).returncode:
        pytest.skip("needs a mount namespace, for a small disk of its own")
    messages = result(start("full_disk", OWN_MOUNTS))["messages"]
    assert len(messages) == 20
    assert all("the disk is full" in message for message in messages[::2])
    assert all("everything that was waiting is saved" in message for message in messages[1::2])


@pytest.mark.parametrize("at_first", [None, b"not a database" * 100], ids=["new", "damaged"])
def test_two_copies_at_once_keep_every_take(home, at_first):
    if at_first:
        home.mkdir()
        (home / "history.sqlite").write_bytes(at_first)
    copies = [start("one_of_two_copies") for _ in range(2)]
    for copy in copies:
        assert copy.stdout.readline() == "ready\n"
    for copy in copies:
        copy.stdin.write("go\n")
        copy.stdin.flush()
    outcomes = [result(copy) for copy in copies]
    assert all(outcome["flushed"] for outcome in outcomes)
    assert sorted(take.id for take in History().takes("ana")) == sorted(
        outcomes[0]["ids"] + outcomes[1]["ids"]
    )


def test_a_locked_database_is_named_and_takes_wait(home, monkeypatch):
    monkeypatch.setattr(database, "BUSY_TIMEOUT_S", 0.05)
    messages = []
    history = History(notify=messages.append)
    takes = [history.save("ana", SOUND, 16000, verdict("pa4"))]
    with closing(sqlite3.connect(home / "history.sqlite")) as other:
        other.execute("BEGIN EXCLUSIVE")
        takes.append(history.save("ana", SOUND, 16000, verdict("ba4")))
        with pytest.raises(TutorError, match="another program is holding"):
            history.takes("ana")
    assert "another program is holding" in messages[0]
    assert history.flush()
    assert History().takes("ana") == takes


@pytest.fixture
def public():
    """Unlike pytest's own folders, one that another user can reach."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        (Path(name) / "data").mkdir()
        yield Path(name)


@contextmanager
def read_only(folder):
    """File modes do not bind root, so root becomes another user meanwhile."""
    paths, user = [folder, *folder.rglob("*")], os.geteuid()
    for path in paths:
        path.chmod(0o555)
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)
        for path in paths:
            path.chmod(0o755)


@pytest.mark.parametrize("used_before", [False, True])
def test_a_read_only_folder_is_named_and_the_lesson_goes_on(public, used_before):
    folder, messages, take = public / "data", [], verdict("pa4")
    History().save("anyone", SOUND, 16000, take)  # Loads what saving needs while it can still be read.
    takes = []
    if used_before:
        takes.append(History(folder).save(Profiles(History(folder)).current.id, SOUND, 16000, take))
    with read_only(folder):
        history = History(folder, messages.append)
        learner = Profiles(history).update(name="Ana")
        takes.append(history.save(learner.id, SOUND, 16000, take))
        assert history.takes(learner.id) == takes
        assert not history.flush()
        with pytest.raises(TutorError, match=r"could not be deleted: .*read-only"):
            history.delete()
        export_history(history, learner.id, public / "rescued.zip")
    (message,) = messages
    assert "read-only" in message and str(folder) in message
    import_history(rescued := History(public / "elsewhere"), public / "rescued.zip")
    assert (Profiles(rescued).current, rescued.takes(learner.id)) == (learner, takes)
    assert all(len(rescued.sound(take)[0]) == len(SOUND) for take in takes)
    assert history.flush()
    assert Profiles(History(folder)).current == learner
    assert History(folder).takes(learner.id) == takes


def scramble_pages(data, rng):
    """Every table and index loses its page header, as when a disk goes bad."""
    pages = [data[start : start + 4096] for start in range(0, len(data), 4096)]
    return pages[0] + b"".join(rng.randbytes(64) + page[64:] for page in pages[1:])


DAMAGE = {
    "header": lambda data, rng: rng.randbytes(100) + data[100:],
    "version": lambda data, rng: data[:60] + b"\x01" + rng.randbytes(3) + data[64:],
    "truncated": lambda data, rng: data[: len(data) // 2],
    "pages": scramble_pages,
    "schema": lambda data, rng: data.replace(b"record BLOB", b"recurd BLOB"),
    "a record": lambda data, rng: data.replace(b'"syllables":[', b'"syllables":\xff', 1),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_database_is_set_aside_untouched_and_rebuilt_whole(home, kind):
    history = History()
    learner = Profiles(history).update(name="Ana", first_language="pl")
    takes = [history.save(learner.id, SOUND, 16000, verdict("pa4", initial="b")) for _ in range(10)]
    history.save_answer(learner.id, "b/p", "b", "p")
    before = summarise(history, learner.id).tones, results_by_day(history, learner.id, "hear")
    path, versions = home / "history.sqlite", set()
    for seed in (1, 2):
        damaged, messages = DAMAGE[kind](path.read_bytes(), random.Random(seed)), []
        versions.add(damaged)
        path.write_bytes(damaged)
        history = History(notify=messages.append)
        assert Profiles(history).learners() == [learner]
        assert history.takes(learner.id) == takes
        assert (summarise(history, learner.id).tones, results_by_day(history, learner.id, "hear")) == before
        kept = list(home.glob("history-damaged-*"))
        assert len(kept) == seed and {file.read_bytes() for file in kept} == versions
        (message,) = messages
        assert "damaged" in message and any(str(file) in message for file in kept)


def test_a_check_finds_damage_that_only_hides_takes(home):
    history = History()
    takes = [history.save("ana", SOUND, 16000, verdict("pa4")) for _ in range(5)]
    ((page,),) = history.rows("SELECT rootpage FROM sqlite_schema WHERE name = 'takes_by_time'")
    with (home / "history.sqlite").open("r+b") as file:
        file.seek(4096 * (page - 1) + 4)
        file.write(b"\x02")  # The number of entries on that page of the index.
    assert len(history.takes("ana")) == 2
    history.check()
    assert history.takes("ana") == takes


def test_damage_that_a_rebuild_cannot_mend_is_reported_and_set_aside_once(home):
    Profiles(History()).update(theme="dark")
    for path in (home / "history.sqlite", *home.rglob("*.jsonl")):
        path.write_bytes(path.read_bytes().replace(b"dark", b"d4rk"))
    messages = []
    history = History(notify=messages.append)
    for _ in range(2):
        Profiles(history)
    assert all("cannot be read" in message for message in messages) and len(messages) == 2
    assert len(list(home.glob("history-damaged-*"))) == 1


def test_a_database_cut_to_nothing_and_a_torn_journal_line_lose_nothing(home):
    history = History()
    first = history.save("ana", SOUND, 16000, verdict("pa4"))
    with (history.folder_of("ana") / "journal-1.jsonl").open("ab") as journal:
        journal.write(b'\n{"type":"take","id":"\xe6\x80')
    second = history.save("ana", SOUND, 16000, verdict("ba4"))
    (home / "history.sqlite").write_bytes(b"")
    assert History().takes("ana") == [first, second]
