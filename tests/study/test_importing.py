"""Moving a history between computers, and clearing old recordings."""

import random
import shutil
import zipfile
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.study.made_takes import RETRY, SOUND, verdict
from tutor.errors import TutorError
from tutor.study import schema
from tutor.study.clearing import old_recordings
from tutor.study.export import export_history
from tutor.study.history import History, now
from tutor.study.importing import import_history, is_export, namesakes
from tutor.study.profiles import Profiles


class Computer:
    def __init__(self, folder, name="Me"):
        self.history = History(folder, pytest.fail)
        self.profiles = Profiles(self.history)
        self.id = self.profiles.update(name=name).id

    def say(self, days_ago, result=None, **options):
        at = now() - timedelta(days_ago)
        return self.history.save(self.id, SOUND, 16000, result or verdict("pa4"), at=at, **options)

    def export(self):
        export_history(self.history, self.id, path := self.history.folder.with_suffix(".zip"))
        return path

    def receive(self, path, **options):
        (imported,) = import_history(self.history, path, **options)
        self.profiles.reload()
        self.id = self.profiles.switch(imported.learner).id
        return imported

    def take_ids(self):
        return [take.id for take in self.history.takes(self.id)]

    def totals(self):
        tables = ("results", "tones", "sounds", "cards", "days")
        return [self.history.rows(f"SELECT * FROM {table}") for table in tables]


@pytest.fixture
def laptop(tmp_path):
    return Computer(tmp_path / "laptop", "Ana")


@pytest.fixture
def school(tmp_path):
    return Computer(tmp_path / "school", "Bo")


def test_takes_from_both_sides_merge_in_time_order_and_only_once(laptop, school):
    takes = [laptop.say(40 - day) for day in range(7)]
    school.receive(laptop.export())
    takes += [(school if day % 3 else laptop).say(30 - day, verdict("pa4", initial="b")) for day in range(20)]
    school.history.save_answer(school.id, "b/p", "b", "p")
    school.profiles.update(spelling="zhuyin")
    assert laptop.receive(school.export()).new_takes == 13
    totals = laptop.totals()
    again = laptop.receive(school.export())
    assert (again.new_takes, again.known_takes) == (0, 20)
    assert laptop.take_ids() == [take.id for take in takes] and laptop.totals() == totals
    assert all(len(laptop.history.sound(take)[0]) == len(SOUND) for take in takes)
    assert laptop.profiles.current.spelling == "zhuyin"
    (laptop.history.folder / "history.sqlite").unlink()
    assert laptop.take_ids() == [take.id for take in takes] and laptop.totals() == totals
    assert [learner.name for learner in school.profiles.learners()] == ["Ana", "Bo"]


def test_an_old_export_takes_nothing_away(laptop):
    laptop.say(3)
    words = laptop.history.kept(laptop.id, "typed", int)
    words.put("怕", 1)
    old = shutil.copy(laptop.export(), laptop.history.folder.parent / "old.zip")
    laptop.say(2)
    words.put("怕", 2)
    laptop.profiles.update(name="Anna")
    laptop.receive(old)
    assert (len(laptop.take_ids()), words.all(), laptop.profiles.current.name) == (2, {"怕": 2}, "Anna")


def test_kept_values_and_assignments_come_along(laptop, school):
    laptop.history.kept(laptop.id, "typed", int).put("怕", 1)
    (laptop.history.folder_of(laptop.id) / "assignments").mkdir()
    (laptop.history.folder_of(laptop.id) / "assignments/a1.assignment").write_text("week 1")
    school.receive(laptop.export())
    school.history.kept(school.id, "typed", int).put("爸", 2)
    laptop.history.kept(laptop.id, "typed", int).put("怕", 3)
    school.receive(laptop.export())
    assert school.history.kept(school.id, "typed", int).all() == {"爸": 2, "怕": 3}
    assert (school.history.folder_of(school.id) / "assignments/a1.assignment").read_text() == "week 1"


def test_a_namesake_is_joined_only_when_asked_and_is_known_from_then_on(laptop, tmp_path):
    first, old_id = laptop.say(5), laptop.id
    apart, new = Computer(tmp_path / "apart", "ana"), Computer(tmp_path / "new", "Ana")
    second = new.say(1)
    assert namesakes(new.history, laptop.export()) == ["Ana"]
    for _ in range(2):
        assert apart.receive(laptop.export()).name == "Ana (2)"
    new.receive(laptop.export(), join_namesakes=True)
    assert namesakes(new.history, laptop.export()) == namesakes(laptop.history, new.export()) == []
    assert new.receive(laptop.export()).new_takes == 0
    assert laptop.receive(new.export()).new_takes == 1
    for computer in (new, laptop):
        (learner,) = computer.profiles.learners()
        assert computer.take_ids() == [first.id, second.id]
        assert learner.student_id == old_id and computer.history.ids_of(learner.id) == {old_id, new.id}


def test_takes_that_only_the_database_still_has_are_exported_and_kept(laptop, school):
    takes = [laptop.say(2).id]
    old = (laptop.history.folder_of(laptop.id) / "journal-1.jsonl").read_bytes()
    takes.append(laptop.say(1).id)
    (laptop.history.folder_of(laptop.id) / "journal-1.jsonl").write_bytes(old)
    school.receive(laptop.export())
    assert school.take_ids() == takes


def test_an_unzipped_export_and_a_copy_of_a_data_folder_are_imported(laptop, school, tmp_path):
    take = laptop.say(1)
    shutil.unpack_archive(laptop.export(), tmp_path / "unzipped")
    for source in (tmp_path / "unzipped", laptop.history.folder):
        assert is_export(source)
        assert school.receive(source).new_takes == 1 and school.history.has_recording(take)
        school.profiles.delete(school.id)
    assert not is_export(tmp_path / "unzipped/takes.csv")


def test_an_import_that_is_stopped_is_finished_by_the_next(laptop, school):
    takes = [laptop.say(day) for day in range(4)]

    def stop(fraction):
        if fraction >= 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        import_history(school.history, laptop.export(), stop)
    assert sum(map(school.history.has_recording, takes)) == 2
    school.receive(laptop.export())
    assert all(map(school.history.has_recording, takes))


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        entries = [change(name, archive.read(name)) for name in archive.namelist()]
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in entries:
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"name":"Ana"', b'"name":7'),
        (b'"take","id":"', b'"take","id":"../'),
        (b'"learner":"', b'"learner":"../'),
    ],
)
def test_a_journal_that_could_do_harm_is_refused(laptop, school, old, new):
    laptop.say(1)
    with pytest.raises(TutorError, match="is damaged"):
        school.receive(rewritten(laptop.export(), lambda name, data: (name, data.replace(old, new))))
    assert [path.name for path in (school.history.folder / "learners").iterdir()] == [school.id]


def test_no_entry_lands_outside_the_learner_s_folder(laptop, school):
    laptop.say(1)
    school.receive(rewritten(laptop.export(), lambda name, data: (name.replace("recordings", "../.."), data)))
    assert not list(school.history.folder.rglob("*.flac"))


def test_a_damaged_zip_gives_a_message_or_what_is_whole(laptop, school):
    laptop.say(1)
    path, rng = laptop.export(), random.Random(2)
    whole = path.read_bytes()
    for _ in range(60):
        data = bytearray(whole)
        data[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
        path.write_bytes(data)
        with suppress(TutorError):
            school.receive(path)
    assert school.take_ids() == laptop.take_ids()


def test_clearing_keeps_every_result_and_the_takes_worth_hearing_again(laptop):
    def scoring(score):
        return replace(verdict("pa4"), score=score)

    first, middling, best, other, latest = (laptop.say(90, scoring(n)) for n in (60, 70, 95, 80, 65))
    from_file = laptop.say(90, scoring(99), from_file=True)
    retry, homework = (
        laptop.say(90, RETRY),
        [laptop.say(90, verdict("ba4"), assignment="a") for _ in range(3)],
    )
    recent = [laptop.say(29, verdict("ma1")) for _ in range(3)]
    before, size = (laptop.take_ids(), laptop.totals()), laptop.history.size_bytes(laptop.id)
    old = old_recordings(laptop.history, laptop.id)
    old.clear()
    assert not any(map(laptop.history.has_recording, [middling, other, retry]))
    assert all(map(laptop.history.has_recording, [first, best, latest, from_file, *homework, *recent]))
    assert (laptop.take_ids(), laptop.totals()) == before
    assert size - laptop.history.size_bytes(laptop.id) == old.size_bytes > 0
    assert old_recordings(laptop.history, laptop.id).paths == ()


def test_a_take_from_a_file_is_kept_and_is_in_no_total(laptop):
    take = laptop.say(0, from_file=True, assignment="a")
    assert laptop.history.takes(laptop.id, assignment="a") == [take]
    assert laptop.history.takes(laptop.id, own=True) == []
    filled = [table for table in schema.TABLES if laptop.history.rows(f"SELECT * FROM {table}")]
    assert filled == ["learners", "takes"]


@pytest.mark.parametrize("everything", [False, True])
def test_a_second_copy_does_not_make_a_deleted_learner_again(laptop, everything):
    messages = []
    second = History(laptop.history.folder, messages.append)
    profiles = Profiles(second)
    laptop.profiles.delete_everything() if everything else laptop.profiles.delete(laptop.id)
    profiles.save_take(laptop.id, SOUND, 16000, verdict("pa4"))
    profiles.update(theme="dark")
    second.kept(laptop.id, "typed", int).put("怕", 1)
    assert second.flush() and not second.folder_of(laptop.id).exists()
    assert len(messages) == 1 and "deleted in another window" in messages[0]
    assert profiles.reload() and profiles.learners() == [laptop.profiles.current] == [profiles.current]
    assert not profiles.reload()
