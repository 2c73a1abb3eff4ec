import csv
import io
import shutil
import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from tests.study.made_takes import RETRY, SOUND, verdict
from tutor.errors import TutorError
from tutor.study import schema
from tutor.study.export import export_history
from tutor.study.history import History
from tutor.study.importing import import_history
from tutor.study.profiles import Profiles
from tutor.study.progress import results_by_day, summarise

FROZEN = Path(__file__).parent / "history-1"


def test_a_take_comes_back_whole_after_a_restart():
    take = History().save("ana", SOUND, 44100, verdict("怕 pà", initial="b"), assignment="week 1", item=3)
    history = History()
    assert history.takes("ana") == [take]
    samples, rate = history.sound(take)
    assert rate == 44100
    np.testing.assert_allclose(samples, SOUND, atol=1e-4)


def test_takes_are_narrowed_by_learner_prompt_assignment_and_number():
    history = History()
    a = history.save("ana", SOUND, 16000, verdict("pa4"))
    b = history.save("ana", SOUND, 16000, verdict("ba4"), assignment="x' OR '1'='1")
    c = history.save("ana", SOUND, 16000, verdict("pa4"))
    history.save("bo", SOUND, 16000, verdict("pa4"))
    assert history.takes("ana") == [a, b, c]
    assert history.takes("ana", say="pa4") == [a, c]
    assert history.takes("ana", assignment="x' OR '1'='1") == [b]
    assert history.takes("ana", last=2) == [b, c]


def test_a_retry_is_kept_and_counts_for_nothing():
    history = History()
    take = history.save("ana", SOUND, 16000, RETRY, assignment="week 1", item=0)
    assert history.recording_path(take).exists()
    assert history.takes("ana", assignment="week 1") == []
    assert results_by_day(history, "ana", "say") == {}
    assert (summarise(history, "ana").takes, summarise(history, "ana").days) == (0, 0)


def test_threads_can_save_at_once():
    history, take = History(), verdict("pa4")
    with ThreadPoolExecutor(4) as pool:
        saved = list(pool.map(lambda _: history.save("ana", SOUND, 16000, take).id, range(20)))
    assert sorted(take.id for take in history.takes("ana")) == sorted(saved)


def test_a_missing_recording_is_reported():
    history = History()
    take = history.save("ana", SOUND, 16000, verdict("pa4"))
    history.recording_path(take).unlink()
    with pytest.raises(TutorError, match="recording of this take is no longer kept"):
        history.sound(take)


def test_deleting_a_learner_leaves_no_trace_of_them_and_all_of_the_others(home):
    history = History()
    profiles = Profiles(history)
    kept = history.save(profiles.current.id, SOUND, 16000, verdict("ba4"))
    gone = profiles.add("Zbigniew")
    history.save(gone.id, SOUND, 16000, verdict("chuang1"))
    history.save_answer(gone.id, "b/p", "b", "p")
    assert 1000 < history.size_bytes(gone.id) < history.size_bytes()
    profiles.delete(gone.id)
    assert history.takes(profiles.current.id) == [kept]
    assert history.size_bytes(gone.id) == 0
    everything = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert not any(trace in everything for trace in (b"Zbigniew", b"chuang1", gone.id.encode()))


def test_deleting_everything_spares_what_is_not_history(home):
    history = History()
    profiles = Profiles(history)
    before = profiles.update(name="Ana", welcomed=True)
    history.save(before.id, SOUND, 16000, verdict("ba4"))
    (home / "history-damaged-2027.sqlite").write_text("Ana")
    (home / "notes.txt").write_text("mine")
    profiles.delete_everything()
    assert [(learner.name, learner.welcomed) for learner in Profiles(History()).learners()] == [("Me", False)]
    assert history.takes(before.id) == []
    left = sorted(path.name for path in home.rglob("*") if path.is_file())
    assert left == ["history.sqlite", "journal-1.jsonl", "notes.txt"]


def test_an_export_holds_one_learner_and_restores_them_elsewhere(tmp_path):
    history = History()
    profiles = Profiles(history)
    history.save(profiles.current.id, SOUND, 16000, verdict("ma1"))
    ana = profiles.add("Ana")
    take = history.save(ana.id, SOUND, 16000, verdict("pa4", initial="b"))
    export_history(history, ana.id, tmp_path / "ana.zip")
    with zipfile.ZipFile(tmp_path / "ana.zip") as archive:
        (row,) = csv.DictReader(io.StringIO(archive.read("takes.csv").decode()))
        assert (row["pinyin"], row["initial_heard"], row["vot_ms"]) == ("pa4", "b", "12.0")
        assert archive.read(row["recording"]) == history.recording(take)
        assert len(archive.namelist()) == 3
    elsewhere = History(tmp_path / "other")
    Profiles(elsewhere).update(name="Bo")
    import_history(elsewhere, tmp_path / "ana.zip")
    assert [learner.name for learner in Profiles(elsewhere).learners()] == ["Ana", "Bo"]
    assert elsewhere.takes(ana.id) == [take]


def test_a_cancelled_or_failed_export_spoils_nothing(tmp_path):
    history = History()
    history.save("ana", SOUND, 16000, verdict("pa4"))
    (tmp_path / "old.zip").write_text("last week's")

    def cancel(fraction):
        raise InterruptedByUser

    with pytest.raises(InterruptedByUser):
        export_history(history, "ana", tmp_path / "old.zip", cancel)
    assert [path.read_text() for path in tmp_path.glob("*.*")] == ["last week's"]
    with pytest.raises(TutorError, match="cannot be saved: No such file"):
        export_history(history, "ana", tmp_path / "absent" / "new.zip")


class InterruptedByUser(Exception):
    pass


@pytest.fixture
def version_1(home):
    """A data folder as version 1 left it. The sample is never regenerated."""
    home.mkdir()
    with closing(sqlite3.connect(home / "history.sqlite")) as db:
        db.executescript((FROZEN / "history.sql").read_text(encoding="utf-8"))
    (home / "learners" / "ana").mkdir(parents=True)
    shutil.copy(FROZEN / "journal-1.jsonl", home / "learners" / "ana")
    return home / "history.sqlite"


def check_version_1_is_whole():
    history = History(notify=pytest.fail)
    learner = Profiles(history).current
    assert (learner.name, learner.first_language, learner.spelling) == ("Ana", "pl", "zhuyin")
    first, second = history.takes("ana")
    assert (first.assessment.say, first.assessment.syllables[0].initial.vot_ms) == ("怕 pa4", 12.0)
    assert (second.assignment, second.item, second.assessment.ok) == ("week 1", 2, True)
    assert history.recording_path(first).parts[-3:] == ("recordings", "2027-01", "take1.flac")
    assert [day[1:] for day in results_by_day(history, "ana", "say")["b/p"]] == [(2, 1)]
    assert [day[1:] for day in results_by_day(history, "ana", "hear")["b/p"]] == [(1, 0)]


def test_version_1_opens_whole_from_its_database_and_from_its_journal(version_1):
    check_version_1_is_whole()
    version_1.unlink()
    check_version_1_is_whole()


def test_version_1_stops_counting_its_takes_from_sound_files(version_1):
    journal = version_1.parent / "learners/ana/journal-1.jsonl"
    journal.write_bytes(journal.read_bytes().replace(b'2,"from_file":false', b'2,"from_file":true'))
    with closing(sqlite3.connect(version_1)) as db, db:
        db.execute("UPDATE takes SET record = ? WHERE id = 'take3'", (journal.read_bytes().splitlines()[-2],))
    history = History(notify=pytest.fail)
    assert [take.from_file for take in history.takes("ana")] == [False, True]
    assert [day[1:] for day in results_by_day(history, "ana", "say")["b/p"]] == [(1, 0)]
    assert summarise(history, "ana").takes == 1
    assert history.rows("SELECT vot_ms FROM vots") == [(12.0,)]


@pytest.mark.parametrize("source", ["database", "export"])
def test_version_2_opens_whole(home, source):
    frozen, history = FROZEN.with_name("history-2"), History(notify=pytest.fail)
    if source == "export":
        import_history(history, frozen / "export.zip")
    else:
        shutil.unpack_archive(frozen / "export.zip", home / "learners")
        with closing(sqlite3.connect(home / "history.sqlite")) as db:
            db.executescript((frozen / "history.sql").read_text(encoding="utf-8"))
        assert history.is_deleted("gone")
    learner = Profiles(history).current
    assert (learner.name, learner.student_id) == ("Ana", "older")
    takes = [
        (take.assessment.ok, take.from_file, len(history.sound(take)[0])) for take in history.takes("ana")
    ]
    assert takes == [(False, False, 800), (True, True, 800)]
    assert [day[1:] for day in results_by_day(history, "ana", "say")["b/p"]] == [(1, 0)]
    assert [day[1:] for day in results_by_day(history, "ana", "hear")["b/p"]] == [(1, 0)]
    assert history.kept("ana", "typed", str).all() == {"怕": "pa4"}


def stored_version(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def test_a_migration_runs_once_and_keeps_everything(version_1, monkeypatch):
    monkeypatch.setattr(
        schema, "MIGRATIONS", [*schema.MIGRATIONS, ("ALTER TABLE takes ADD COLUMN note TEXT",)]
    )
    check_version_1_is_whole()
    assert stored_version(version_1) == len(schema.MIGRATIONS)
    assert History().rows("SELECT DISTINCT note FROM takes") == [(None,)]


def test_a_migration_that_fails_halfway_changes_nothing(version_1, monkeypatch):
    before = version_1.read_bytes()
    full_disk = ("DROP TABLE vots", "PRAGMA max_page_count = 1", "CREATE TABLE big AS SELECT zeroblob(99999)")
    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, full_disk])
        with pytest.raises(TutorError, match="disk is full"):
            History().takes("ana")
    assert version_1.read_bytes() == before
    check_version_1_is_whole()


def test_a_history_from_a_newer_version_is_left_alone(version_1):
    with closing(sqlite3.connect(version_1)) as db:
        db.execute("PRAGMA user_version = 99")
        db.execute(f"PRAGMA application_id = {schema.STAMP + 99}")
    before, messages = version_1.read_bytes(), []
    history = History(notify=messages.append)
    history.save(Profiles(history).current.id, SOUND, 16000, verdict("pa4"))
    assert messages and all("newer version" in message for message in messages)
    assert version_1.read_bytes() == before
