"""The program as a process: how it is started and ended, and what `doctor` says of a broken machine."""

import os
import runpy
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from tutor import errors
from tutor.cli import main
from tutor.errors import TutorError
from tutor.saving import replacing
from tutor.study.history import History
from tutor.study.profiles import Profiles

# The real command, with `ready(window)` called once its window runs.
APP = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from tutor.cli import main
from tutor.ui.shell import launch, window

def start(paths, real_start=launch.start):
    started = real_start(paths)
    QTimer.singleShot(0, lambda: ready(started))
    return started

launch.start = start
{}
sys.exit(main())
"""


def app(code, *arguments):
    command = [sys.executable, "-c", APP.format(textwrap.dedent(code)), *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_several_files_reach_the_window_from_the_command_line_and_from_the_desktop(tmp_path):
    for name in ("a.handin", "b.handin"):
        (tmp_path / name).touch()
    code = """
    from PySide6.QtGui import QFileOpenEvent

    def opened(self, paths):
        print(*(path.name for path in paths))
        if paths[0].name == "c.handin":
            QApplication.exit()

    def ready(window):
        for name in ("c.handin", "d.handin"):
            QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(name))

    window.MainWindow.open_paths = opened
    """
    with app(code, tmp_path / "a.handin", tmp_path / "b.handin") as process:
        assert process.stdout.read().splitlines() == ["a.handin b.handin", "c.handin d.handin"]
    assert process.returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signal")
def test_work_is_saved_on_sigterm_even_behind_a_dialog():
    learner = Profiles(History()).update(welcomed=True).id
    code = """
    from tutor.ui.kit.widgets import confirm

    def ready(window):
        context, kept = window.context, window.context.kept("draft", str)
        context.closing.connect(lambda: context.worker.run(lambda: kept.put("text", "half done")))
        QTimer.singleShot(0, lambda: print("ready", flush=True))
        confirm(window, "Delete?", "", "Delete")
    """
    with app(code) as process:
        assert process.stdout.readline() == "ready\n"
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 0
    assert History().kept(learner, "draft", str).all() == {"text": "half done"}


def test_a_file_that_is_not_there_is_named(tmp_path, capsys):
    assert main([str(tmp_path), "absent.handin"]) == 1
    assert "absent.handin is neither a file nor a command" in capsys.readouterr().err


def test_doctor_names_a_library_that_does_not_load_and_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "onnxruntime.py").write_text(
        "raise ImportError('DLL load failed while importing onnxruntime')"
    )
    (tmp_path / "file").touch()
    broken = {"PYTHONPATH": str(tmp_path), "MANDARIN_TUTOR_HOME": str(tmp_path / "file/home")}
    command = [sys.executable, "-m", "tutor", "doctor"]
    run = subprocess.run(command, env=os.environ | broken, capture_output=True, encoding="utf-8")
    assert run.returncode == 1 and "Traceback" not in run.stderr
    assert "✗ Models: A library does not load (DLL load failed" in run.stdout
    assert "✗ Data folder" in run.stdout and "✓ Phones' recordings" in run.stdout


def test_on_windows_the_cure_for_a_missing_dll_is_the_runtime(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        cure = errors.cure_for(ImportError("DLL load failed while importing QtCore: not found."))
    assert "Visual C++ runtime" in cure


@pytest.mark.skipif(sys.platform != "win32", reason="other systems replace a file that is open")
def test_a_report_that_is_open_elsewhere_is_named_and_left_whole(tmp_path):
    (report := tmp_path / "report.xlsx").write_text("last week's")
    with report.open(), pytest.raises(TutorError, match="open in another program"), replacing(report) as file:
        file.write(b"this week's")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["last week's"]


def test_a_bundle_s_notices_have_the_texts_that_wheels_leave_out():
    notices = runpy.run_path(str(Path(__file__).parents[2] / "packaging/notices.py"))["notices"](
        with_voice=True
    )
    for section, text in [
        ("Whisper", "TERMS AND CONDITIONS FOR USE"),
        ("Qt", "GNU LESSER GENERAL PUBLIC LICENSE"),
        ("FFmpeg", "Version 2.1, February 1999"),
        ("PortAudio", "Ross Bencina"),
    ]:
        assert text in notices.split(f"\n{section}\n{'=' * len(section)}\n")[1][:3000]
