"""Faults that need a process of their own: `python -m tests.study.fault_runs NAME`."""

import itertools
import json
import os
import random
import signal
import subprocess
import sys
import time

from tests.study.made_takes import SOUND, verdict
from tutor.resources import data_folder
from tutor.study.history import History
from tutor.study.profiles import Profiles
from tutor.study.progress import results_by_day

TAKE = verdict("pa4")


def save_until_killed(pipe):
    history = History()
    for _ in itertools.count():
        os.write(pipe, history.save("ana", SOUND, 16000, TAKE).id.encode() + b"\n")


def kills():
    messages, rng = [], random.Random(7)
    history = History(notify=messages.append)
    confirmed = {history.save("ana", SOUND, 16000, TAKE).id}
    inside_a_transaction = 0
    for _ in range(200):
        reader, writer = os.pipe()
        if not (child := os.fork()):
            try:
                save_until_killed(writer)
            finally:
                os._exit(1)
        os.close(writer)
        with os.fdopen(reader) as ids:
            confirmed.add(ids.readline().strip())
            start = time.perf_counter()
            confirmed.add(ids.readline().strip())
            time.sleep(rng.random() * min(time.perf_counter() - start, 0.05))  # Somewhere in the next save.
            os.kill(child, signal.SIGKILL)
            assert os.waitpid(child, 0)[1] == signal.SIGKILL
            confirmed.update(ids.read().split())
        inside_a_transaction += (data_folder() / "history.sqlite-journal").exists()
        assert confirmed <= {id for (id,) in history.rows("SELECT id FROM takes")}
    takes = history.takes("ana")
    assert history.rows("PRAGMA integrity_check") == [("ok",)]
    assert sum(day.tries for day in results_by_day(history, "ana", "say")["b/p"]) == len(takes)
    (data_folder() / "history.sqlite").unlink()
    rebuilt = history.takes("ana")
    assert {take.id for take in takes} <= {take.id for take in rebuilt}
    assert all(len(history.sound(take)[0]) == len(SOUND) for take in rebuilt)
    return {"messages": messages, "inside_a_transaction": inside_a_transaction}


def full_disk():
    """Run in a mount namespace of its own. The disk fills at each stage of a save in turn."""
    folder = data_folder()
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", folder], check=True)
    messages = []
    history = History(notify=messages.append)
    learner, saved = Profiles(history).current.id, []
    for free in range(0, 40_000, 4096):
        space = os.statvfs(folder)
        (folder / "filler").write_bytes(bytes(space.f_bavail * space.f_frsize - free))
        saved += [history.save(learner, SOUND, 16000, TAKE) for _ in range(2)]
        assert not history.flush()
        assert history.takes(learner) == saved
        assert all(len(history.sound(take)[0]) == len(SOUND) for take in saved)
        (folder / "filler").unlink()
        assert history.flush()
    assert History().takes(learner) == saved
    (folder / "history.sqlite").unlink()
    assert History().takes(learner) == saved
    assert all(len(History().sound(take)[0]) == len(SOUND) for take in saved)
    return {"messages": messages}


def one_of_two_copies():
    messages = []
    history = History(notify=messages.append)
    print("ready", flush=True)
    sys.stdin.readline()
    ids = [history.save("ana", SOUND, 16000, TAKE).id for _ in range(40)]
    return {"ids": ids, "flushed": history.flush(), "messages": messages}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]]()))
