"""The Read aloud view with the longest reading: the GUI thread's longest stall in each step.

The reading is dev sentences joined up to ten minutes, of a text of 3,000 syllables.
"""

from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.desk import desk, running, shared_folder, timed, wait
from training.data.corpus import clips
from tutor.acoustics.sound import MAX_DURATION_S, RATE
from tutor.mandarin.parse import MAX_SYLLABLES
from tutor.resources import data_folder
from tutor.ui.read.view import OWN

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
    corpus = shared_folder(__doc__) / "corpus"
    with desk(), running() as window:
        text = write_reading(corpus, recording := data_folder() / "reading.wav")
        step = partial(timed, window)
        print(f"Target: no stall over {TARGET_MS} ms")
        step("The Read aloud tab", lambda: window.show_tab("read"))
        view = window.views["read"]
        view.texts.setCurrentIndex(view.texts.findData(OWN))
        step("Pasting", lambda: view.texts.activated.emit(0), lambda: view.editor.box.setPlainText(text))
        step("Laying it out", view.editor.use.click)
        step(
            "Listening, for 3 s",
            partial(view.listen.player.play, view.sheet.prompt),
            lambda: wait(3),
            view.listen.stop,
        )
        step("Scoring ten minutes", lambda: view.score_file(recording))
        assert len(view.sheet.take.assessment.syllables) > 0.98 * MAX_SYLLABLES
        bar = view.page.verticalScrollBar()
        step("Scrolling 40 pages", *[lambda: bar.setValue(bar.value() + bar.pageStep())] * 40)
        step("Choosing 20 syllables", *(partial(view.page.select, 50 * i) for i in range(20)))
        step("Resizing 10 times", *(partial(window.resize, 1280 - 20 * i, 720) for i in range(1, 11)))


if __name__ == "__main__":
    main()
