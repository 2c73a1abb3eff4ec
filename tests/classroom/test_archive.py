import json
import random
import struct
import subprocess
import sys
import zipfile
from datetime import date
from pathlib import Path

import pytest
from msgspec import structs

from tutor.classroom import archive
from tutor.classroom.assignments import (
    Assignment,
    file_name,
    read_assignment,
    read_hand_in,
    read_reply,
    write_assignment,
)
from tutor.errors import TutorError
from tutor.lists.items import Item

FROZEN = Path(__file__).parent / "classroom-1"
MANIFEST = "mandarin-tutor.json"


def frozen(folder, kind, change=lambda manifest: None, entries=()):
    """A file as version 1 wrote it."""
    manifest = json.loads((FROZEN / f"{kind}.json").read_text(encoding="utf-8"))
    change(manifest)
    with zipfile.ZipFile(path := folder / "work.zip", "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr(MANIFEST, json.dumps(manifest))
        for name, data in entries:
            file.writestr(name, data)
    return path


def test_files_of_version_1_open_whole(tmp_path):
    expected = Assignment(
        id="0123456789abcdef" * 2,
        title="Week 3",
        items=(Item("pa4", "怕", "to fear"), Item("ba4")),
        instructions="Slowly.",
        due=date(2027, 1, 15),
        attempts=3,
        pass_mark=50,
        models=(0,),
    )
    assert read_assignment(frozen(tmp_path, "assignment")) == expected
    hand_in = read_hand_in(frozen(tmp_path, "hand-in"))
    assert (hand_in.assignment, hand_in.name, hand_in.mid_f0_hz, hand_in.at.hour) == (
        expected,
        "Ana",
        210.5,
        9,
    )
    assert [(take.item, take.at.day, take.from_file) for take in hand_in.takes] == [(1, 14, True)]
    spoken = structs.replace(hand_in.takes[0], from_file=False)
    assert [hand_in.mid_f0_hz_of(take) for take in (hand_in.takes[0], spoken)] == [None, 210.5]
    reply = read_reply(frozen(tmp_path, "reply"))
    assert (reply.assignment, reply.percent, reply.comment) == (expected, 50, "Do the first one too.")
    assert (reply.items[1].overruled, reply.items[1].comment) == (True, "Good enough.")


def test_the_optional_fields_of_version_1_keep_their_meaning(tmp_path):
    reply = read_reply(frozen(tmp_path, "reply-with-optional-fields"))
    assert ([item.credit for item in reply.items], reply.percent) == ([42, 0], 71)
    assignment = reply.assignment
    assert (assignment.corrects, assignment.role) == (("0123456789abcdef" * 2,), "B")
    assert [(index, line.speaker) for index, line in assignment.lines()] == [(None, "A"), (0, "B"), (1, "B")]
    first = assignment.items[0]
    assert (first.lesson, first.guessed, first.given) == ("Lesson 2", True, (1,))


def test_a_file_is_known_by_its_content_and_a_damaged_one_by_its_name(tmp_path):
    assert archive.kind_of(frozen(tmp_path, "hand-in")) == "hand-in"
    for name, kind in (("a.handin", "hand-in"), ("a.csv", None)):
        (tmp_path / name).write_text("pa4")
        assert archive.kind_of(tmp_path / name) == kind
    with pytest.raises(TutorError, match="is a reply, not a hand-in"):
        read_hand_in(frozen(tmp_path, "reply"))


@pytest.mark.parametrize("newer", [{"version": 2, "content": []}, {"kind": "exam"}])
def test_a_file_from_a_newer_version_says_so(tmp_path, newer):
    with pytest.raises(TutorError, match="newer Mandarin Tutor"):
        read_assignment(frozen(tmp_path, "assignment", lambda manifest: manifest.update(newer)))


@pytest.mark.parametrize(
    "wrong", [{"id": "../../outside"}, {"id": "0" * 32 + "\n"}, {"items": []}, {"attempts": -1}]
)
def test_a_manifest_with_impossible_values_is_damaged(tmp_path, wrong):
    with pytest.raises(TutorError, match="damaged"):
        read_assignment(frozen(tmp_path, "assignment", lambda manifest: manifest["content"].update(wrong)))


def test_any_damage_gives_the_same_content_or_a_message(tmp_path):
    assignment, path = Assignment(title="Week 3", items=(Item("pa4"),)), tmp_path / "a.assignment"
    write_assignment(path, assignment, {0: b"sound"})
    whole, rng = path.read_bytes(), random.Random(0)
    damaged = [whole[:end] for end in range(0, len(whole), 7)]
    damaged += [whole[:i] + bytes([rng.randrange(256)]) + whole[i + 1 :] for i in range(len(whole))]
    refused = 0
    for data in damaged:
        path.write_bytes(data)
        try:
            with archive.opened(path) as file:
                found = file.content("assignment", Assignment).items, file.read("models/0.flac")
        except TutorError as error:
            refused += path.name in str(error)
        else:
            assert found == (assignment.items, b"sound")
    assert refused > len(damaged) / 2


def test_a_save_that_fails_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "a.assignment"
    write_assignment(path, first := Assignment(title="One", items=(Item("pa4"),)))
    with pytest.raises(TutorError, match="20,000 entries"):
        write_assignment(path, first, dict.fromkeys(range(archive.MAX_ENTRIES), b""))
    with pytest.raises(TutorError, match="cannot be saved"):
        write_assignment(tmp_path / "missing" / "a.assignment", first)
    assert read_assignment(path) == first
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("parts", "name"),
    [
        (("Week 3", "../../Ana"), "Week 3 - Ana.reply"),
        (("<b>", "李 Żak"), "b - 李 Żak.reply"),
        (("CON", "?"), "CON_.reply"),
    ],
)
def test_names_become_file_names_that_stay_in_their_folder(parts, name):
    assert file_name("reply", *parts) == name


def oversized(folder, how):
    path = folder / "big"
    lists = {
        "list bytes": lambda: b"pa4\n" * 5_000_001,
        "list items": lambda: b"pa4\n" * 4_999_999,
        "list line": lambda: b"pa4" + b"," * 19_000_000,
    }
    if how in lists:
        path.write_bytes(lists[how]())
        return path
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        for number in range({"entries": 20_001, "directory": 90_000}.get(how, 0)):
            file.writestr(str(number), b"", zipfile.ZIP_STORED)
        with file.open("xl/sharedStrings.xml" if how == "list workbook" else MANIFEST, "w") as entry:
            for _ in range({"unpacked": 501, "lying": 501, "manifest": 31, "list workbook": 61}.get(how, 0)):
                entry.write(bytes(1_000_000))
    if how == "lying":
        path.write_bytes(path.read_bytes().replace(struct.pack("<I", 501_000_000), struct.pack("<I", 100)))
    return path


CAPPED = """
import resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_AS, (300 << 20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from tutor.errors import TutorError
from tutor.classroom.assignments import read_hand_in
from tutor.lists.reader import read_list
try:
    (read_list if sys.argv[2].startswith("list") else read_hand_in)(Path(sys.argv[1]))
except TutorError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with setrlimit")
@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ("list bytes", "limit is 20 MB"),
        ("list items", "limit is 20,000 items"),
        ("list line", "Row 1 is too long"),
        ("list workbook", "limit is 20 MB"),
        ("entries", "limit of 20,000 entries"),
        ("directory", "limit of 20,000 entries"),
        ("unpacked", "limit of 500 MB"),
        ("manifest", "limit of 30 MB"),
        ("lying", "damaged"),
    ],
)
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(tmp_path, how, cause):
    command = [sys.executable, "-c", CAPPED, oversized(tmp_path, how), how]
    assert cause in subprocess.check_output(command, text=True)
