# ruff: noqa: F811 (pytest passes the imported fixture by name)
import shutil
import time
import zipfile
from pathlib import Path

import pytest

from tests.audio.voice_server import mp3, server  # noqa: F401
from tutor.audio import voice as voice_module
from tutor.audio import voice_install
from tutor.audio.voice import SYLLABLE_NAMES, Voice, file_name
from tutor.audio.voice_install import Outcome, download, install_from, names_for
from tutor.errors import TutorError
from tutor.mandarin.parse import parse


class Cancelled(Exception):
    pass


def files(voice):
    return sorted(path.name for path in voice.folder.glob("*"))


def test_every_syllable_that_is_asked_for_exists_at_the_source(shared):
    listed = set((shared / "audio-cmn" / "files.txt").read_text(encoding="utf-8").split())
    assert {f"64k/syllabs/{file_name(name)}" for name in SYLLABLE_NAMES} <= listed


def test_the_learners_own_words_come_first():
    names = names_for([parse("汽車"), parse("怕 pa4"), parse("ni3 hao3")])
    assert names[:7] == ["qi4", "che1", "汽车", "pa4", "怕", "ni2", "hao3"]
    assert sorted(names) == sorted([*SYLLABLE_NAMES, "汽车", "怕"])


def test_only_whole_sound_files_are_kept_and_a_second_run_fetches_the_rest(server):
    server.faults = {
        "/64k/syllabs/cmn-ba1.mp3": "cut",
        "/64k/syllabs/cmn-ba2.mp3": "corrupt",
        "/64k/syllabs/cmn-ba3.mp3": "cut once",
        "/64k/hsk/cmn-机票.mp3": 404,
    }
    voice, names = Voice(), ["ba1", "ba2", "ba3", "ju4", "汽车", "机票"]
    assert not voice.installed
    assert download(voice, names) == Outcome(added=3, failed=2)
    assert files(voice) == ["cmn-ba3.mp3", "cmn-jv4.mp3", "cmn-机票.lacking", "cmn-汽车.mp3"]
    assert voice.installed and voice.find("ba3").read_bytes() == mp3()
    server.faults.clear()
    server.requests.clear()
    assert download(voice, names) == Outcome(added=2, failed=0)
    assert sorted(server.requests) == ["/64k/syllabs/cmn-ba1.mp3", "/64k/syllabs/cmn-ba2.mp3"]
    assert voice.missing(names) == []


def test_cancelling_does_not_wait_for_a_stalled_server_and_keeps_what_arrived(server):
    server.faults = {"/64k/syllabs/cmn-ba2.mp3": "stall"}
    voice, seen = Voice(), []

    def progress(fraction):
        seen.append(fraction)
        if seen.count(0.5) == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        download(voice, ["ba1", "ba2"], progress)
    assert files(voice) == ["cmn-ba1.mp3"]
    assert server.requests["/64k/syllabs/cmn-ba2.mp3"] <= 1


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("cut", "connection was cut"),
        ("corrupt", "not a sound file"),
        (429, "too many requests"),
        (404, "answered 404"),
    ],
)
def test_a_broken_network_stops_the_download_early_and_is_named(server, monkeypatch, fault, cause):
    monkeypatch.setattr(voice_install, "FIRST_PAUSE_S", 0.01)
    server.faults = {"*": fault}
    with pytest.raises(TutorError, match=cause):
        download(Voice(), SYLLABLE_NAMES)
    assert len(server.requests) < len(SYLLABLE_NAMES) / 4
    assert files(Voice()) == []


@pytest.mark.parametrize("form", ["seconds", "date"])
def test_retry_after_is_obeyed_and_the_download_carries_on(server, form):
    server.allowance = 10
    if form == "date":
        server.retry_after = lambda handler: handler.date_time_string(time.time() + 2)
    assert download(Voice(), SYLLABLE_NAMES[:40]) == Outcome(added=40, failed=0)
    # Only requests that were already on their way come during the rest.
    assert 1 <= server.refusals <= voice_install.CONNECTIONS


def test_a_very_long_pause_is_named_and_still_holds_for_the_next_try(server):
    server.allowance, server.retry_after = 0, lambda handler: "7200"
    for _ in range(2):
        with pytest.raises(TutorError, match=r"Try again in 12\d minutes"):
            download(Voice(), ["ba1"])
    assert server.requests.total() == 1


def test_a_whole_copy_of_the_source_leaves_no_word_to_ask_for(shared, tmp_path, monkeypatch):
    listed = (shared / "audio-cmn/files.txt").read_text(encoding="utf-8").splitlines()
    names = {Path(path).name for path in listed if path.startswith("64k/hsk/")}
    assert sum(map(bool, map(voice_install._RECORDING.fullmatch, names))) == voice_install.WORDS_AT_SOURCE
    monkeypatch.setattr(voice_install, "WORDS_AT_SOURCE", 2)
    for word, missing in (("怕", ["机票", "ba1"]), ("汽车", ["ba1"])):
        (tmp_path / file_name(word)).write_bytes(mp3())
        install_from(tmp_path, Voice().folder)
        assert Voice().missing(["机票", "ba1"]) == missing


def test_a_server_that_never_answers_is_named(server, monkeypatch):
    monkeypatch.setattr(voice_install, "TIMEOUT_S", 0.05)
    server.faults = {"*": "stall"}
    with pytest.raises(TutorError, match="cannot be reached"):
        download(Voice(), ["ba1"])


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(TutorError, match="voice cannot be saved"):
        download(Voice(tmp_path / "file" / "voice"), ["ba1"])


def test_a_zip_gives_up_only_its_good_recordings_and_writes_nowhere_else(tmp_path):
    with zipfile.ZipFile(tmp_path / "voice.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("audio-cmn/64k/syllabs/cmn-ba1.mp3", mp3())
        archive.writestr("audio-cmn/96k/syllabs/cmn-ba1.mp3", mp3() * 2)
        archive.writestr("audio-cmn/64k/hsk/cmn-汽车.mp3", mp3())
        archive.writestr("../cmn-ba2.mp3", mp3())
        archive.writestr("cmn-ba3.mp3", b"not sound")
        archive.writestr("cmn-ba4.mp3", mp3() + bytes(5_000_000))
        archive.writestr("cmn-ba5.mp3", mp3())
        archive.writestr("__MACOSX/._cmn-pa1.mp3", b"")
    voice = Voice(tmp_path / "a" / "voice")
    assert install_from(tmp_path / "voice.zip", voice.folder) == Outcome(added=3, failed=2)
    assert files(voice) == ["cmn-ba1.mp3", "cmn-ba2.mp3", "cmn-汽车.mp3"]
    assert voice.find("ba1").read_bytes() == mp3()
    assert list((tmp_path / "a").iterdir()) == [voice.folder]


@pytest.mark.parametrize("carrier", ["folder", "zip"])
def test_a_copy_of_a_download_has_all_of_it_and_nothing_left_to_fetch(tmp_path, server, carrier):
    server.faults = {"/64k/hsk/cmn-机票.mp3": 404}
    first, names = Voice(tmp_path / "first"), ["pa4", "ju4", "zhuang1", "怕", "〇", "汽车", "机票"]
    download(first, names)
    source = Path(shutil.make_archive(tmp_path / "voice", "zip", first.folder))
    assert install_from(source if carrier == "zip" else first.folder, Voice().folder) == Outcome(6, 0)
    assert files(Voice()) == files(first)
    assert Voice().missing(names) == []


def test_a_zip_with_the_backslashes_of_windows_powershell_is_read(tmp_path):
    with zipfile.ZipFile(tmp_path / "voice.zip", "w") as archive:
        archive.writestr("audio-cmn\\64k\\syllabs\\cmn-ba1.mp3", mp3())
        archive.writestr("audio-cmn\\96k\\syllabs\\cmn-ba1.mp3", mp3() * 2)
    assert install_from(tmp_path / "voice.zip", Voice().folder) == Outcome(1, 0)
    assert Voice().find("ba1").read_bytes() == mp3()


@pytest.mark.parametrize(
    ("name", "cause"),
    [("empty", "holds no recordings"), ("text.zip", "not a zip"), ("absent", "cannot be opened")],
)
def test_the_wrong_folder_or_file_is_named(tmp_path, name, cause):
    (tmp_path / "empty").mkdir()
    (tmp_path / "text.zip").write_text("hello")
    with pytest.raises(TutorError, match=cause):
        install_from(tmp_path / name, Voice().folder)


def test_a_voice_built_into_a_bundle_is_used_and_not_fetched_again(tmp_path, monkeypatch, server):
    server.faults = {"/64k/hsk/cmn-机票.mp3": 404}
    download(Voice(tmp_path / "other computer"), ["ba1", "机票"])
    monkeypatch.setattr(voice_module, "BUILT_IN", tmp_path / "bundle")
    install_from(tmp_path / "other computer", tmp_path / "bundle")
    assert Voice().installed and Voice().say(parse("bā")).source == "recorded"
    assert download(Voice(), ["ba1", "机票"]) == Outcome(0, 0)
    assert server.requests.total() == 2
