"""The Read aloud view with the longest reading: the GUI thread's longest stall in each step.

The reading is dev sentences from a corpus folder (default ../shared/corpus), joined up to ten minutes, of a
text of 3,000 syllables.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle
from pathlib import Path

import numpy as np
import soundfile

from training.corpus import clips
from tutor.acoustics.sound import MAX_DURATION_S, RATE
from tutor.mandarin.parse import MAX_SYLLABLES

TARGET_MS = 50


def write_reading(corpus: Path, path: Path) -> str:
    """Returns its text, which goes on after the recording has stopped."""
    text, syllables, sounds = "", 0, []
    for clip in cycle(clip for clip in clips(corpus, "dev", "sentences") if min(clip.row["hanzi"]) >= "一"):
        syllables += len(clip.row["pinyin"].split())
        if syllables > MAX_SYLLABLES:
            break
        text += clip.row["hanzi"] + "。"
        sounds.append(clip.load())
    soundfile.write(path, np.concatenate(sounds)[: MAX_DURATION_S * RATE], RATE)
    return text


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    from tests.virtual_microphone import VirtualMicrophone
    from tutor.ui.context import Context
    from tutor.ui.read.view import OWN
    from tutor.ui.window import MainWindow

    def step(name: str, *actions: Callable[[], object]) -> None:
        """Stalls are also given in the GUI thread's CPU time, which a busy machine does not inflate."""
        start, stalls = time.perf_counter(), []
        todo = list(actions)
        while todo or context.worker.busy:
            before = time.perf_counter(), time.thread_time()
            if todo:
                todo.pop(0)()
            app.processEvents()
            stalls.append((time.perf_counter() - before[0], time.thread_time() - before[1]))
            time.sleep(0.001)
        wall, cpu = 1000 * np.max(stalls, axis=0)
        print(f"{name}: {time.perf_counter() - start:.2f} s; longest stall {wall:.0f} ms ({cpu:.0f} of CPU)")

    microphone = VirtualMicrophone()  # Never started: it only keeps the window away from the real devices.
    with tempfile.TemporaryDirectory() as name:
        os.environ["MANDARIN_TUTOR_HOME"] = name
        recording = Path(name) / "reading.wav"
        text = write_reading(Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/corpus"), recording)
        app, context = QApplication([]), Context()
        context.profiles.update(welcomed=True)
        window = MainWindow(context)
        window.resize(1280, 720)
        print(f"Target: no stall over {TARGET_MS} ms once the window is up")
        step("Start", window.show)
        step("The Read aloud tab", lambda: window.show_tab("read"))
        view = window.views["read"]
        view.texts.setCurrentIndex(view.texts.findData(OWN))
        step("Pasting", lambda: view.texts.activated.emit(0), lambda: view.editor.box.setPlainText(text))
        step("Laying it out", view.editor.use.click)
        step("Scoring ten minutes", lambda: view.score_file(recording))
        assert view.sheet.take
        assert len(view.sheet.prompt.syllables) > 0.98 * MAX_SYLLABLES
        bar = view.page.verticalScrollBar()
        step("Scrolling 40 pages", *[lambda: bar.setValue(bar.value() + bar.pageStep())] * 40)
        step("Choosing 20 syllables", *(lambda i=i: view.page.select(50 * i) for i in range(20)))
        step("Resizing 10 times", *(lambda i=i: window.resize(1280 - 20 * i, 720) for i in range(1, 11)))
        context.close()
    microphone.close()


if __name__ == "__main__":
    main()
