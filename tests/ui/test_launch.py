"""The app as a process: a first day and a second, a broken installation, and pictures with no display."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtGui import QImage

import tutor
from tutor.audio.files import read_sound
from tutor.errors import TutorError
from tutor.resources import MODELS
from tutor.ui.plots.picture import save_picture
from tutor.ui.shell import system

ROOT = Path(__file__).parents[2]
linux = pytest.mark.skipif(sys.platform != "linux", reason="about Linux's libraries")


def lesson(day, say=None):
    with subprocess.Popen(
        [sys.executable, "-m", "tests.ui.lesson", day], cwd=ROOT, stdout=subprocess.PIPE, text=True
    ) as app:
        try:
            while (line := app.stdout.readline()).startswith("say "):
                say(line.split()[1])
            assert app.wait(60) == 0
        finally:
            app.kill()
    return json.loads(line)


def without_display():
    return {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}


def test_first_run_a_drill_and_the_next_day(shared, microphone):
    voice = shared / "corpus/syllables/ndla"
    first = lesson("first_day", lambda name: microphone.say(*read_sound(voice / f"{name}.opus")))
    (wrong, tip), (right, _) = first["verdicts"]
    assert (wrong, right) == ("p: wrong", "p: right")
    assert "Polish" in tip
    assert first["sockets"] == first["messages"] == []

    second = lesson("next_day")
    name, mid_f0_hz = second["learner"]
    assert name == "Ola"
    assert 100 < mid_f0_hz < 350
    assert (second["drill"], second["takes"]) == ("Today's practice", [False, True])
    assert "2" in " ".join(second["progress"]).split()


@pytest.mark.parametrize("harm", ["missing", "damaged"])
def test_a_broken_model_is_named_in_the_window(tmp_path, harm):
    models = shutil.copytree(MODELS, tmp_path / "models")
    network = models / "network.onnx"
    network.unlink() if harm == "missing" else network.write_bytes(network.read_bytes()[:-100])
    code = f"""
import pathlib, time, numpy, tutor.resources
tutor.resources.MODELS = pathlib.Path({str(models)!r})
from tutor.acoustics.resynthesis import hum
from tutor.ui.shell.launch import start, stop
from PySide6.QtWidgets import QApplication
window = start()
view = window.show_tab("practice")
for step in (lambda: None, lambda: view.score(hum(numpy.full(40, 200.0)), 16000)):
    step()
    while window.context.worker.busy:
        QApplication.processEvents()
        time.sleep(0.01)
print(list(window.messages.cards), view.stage.verdict.tip.text(), sep="\\n")
stop(window)
"""
    run = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True)
    assert [f"network.onnx is {harm}" in line for line in run.stdout.splitlines()] == [True, True]
    assert "Traceback" not in run.stderr


@linux
@pytest.mark.parametrize("display", [{}, {"DISPLAY": ":nothing"}])
def test_no_display_gets_one_line(display):
    run = subprocess.run(
        [sys.executable, "-m", "tutor"],
        cwd=ROOT,
        env=without_display() | display,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 1
    [line] = run.stderr.splitlines()
    assert "no display" in line or "sudo apt install" in line


@linux
def test_a_missing_library_gets_the_apt_line(monkeypatch):
    monkeypatch.setitem(system.QT_LIBRARIES, "libabsent.so.7", "libabsent7")
    with pytest.raises(TutorError, match="Run: sudo apt install libabsent7"):
        system.check_qt(window=True)


@linux
def test_without_portaudio_or_a_chinese_font_the_window_opens_and_says_what_to_install(tmp_path):
    (fonts := tmp_path / "fonts.conf").write_text(
        "<fontconfig><dir>/usr/share/fonts/truetype/dejavu</dir></fontconfig>"
    )
    code = """
import ctypes.util, time
ctypes.util.find_library = lambda name: None
from tutor.ui.shell.launch import start, stop
from PySide6.QtWidgets import QApplication
window = start()
window.show_tab("practice")
while not window.context.recorder.problem:
    QApplication.processEvents()
    time.sleep(0.01)
print(*window.messages.cards)
stop(window)
"""
    environment = os.environ | {"FONTCONFIG_FILE": str(fonts), "XDG_CACHE_HOME": str(tmp_path)}
    said = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=environment, text=True)
    assert "sudo apt install libportaudio2" in said
    assert "sudo apt install fonts-noto-cjk" in said


def test_a_picture_needs_no_display(shared, tmp_path):
    sound, picture = shared / "audio-cmn/64k/hsk/cmn-跑步.mp3", tmp_path / "take.png"
    command = [sys.executable, "-m", "tutor", "analyze", sound, "--say", "跑步", "--plot", picture]
    subprocess.run(command, cwd=ROOT, env=without_display(), check=True, capture_output=True)
    image = QImage(str(picture))
    assert image.height() > image.width() == 1000
    assert len({image.pixel(x, 430) for x in range(100, 500)}) > 50  # Through the first cochleagram.


def test_a_picture_of_a_retry_and_one_that_cannot_be_written(context, tmp_path):
    silence = np.zeros(16000, np.float32)
    retry = tutor.analyze(silence, 16000, "pa4")
    save_picture(silence, 16000, retry, tmp_path / "retry.png")
    assert 100 < QImage(str(tmp_path / "retry.png")).height() < 300
    with pytest.raises(TutorError, match="cannot be written"):
        save_picture(silence, 16000, retry, tmp_path / "no folder" / "retry.png")
