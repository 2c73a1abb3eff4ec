"""From Finish to the drawn report, after a long reading through a real sound server.

The reading is dev sentences, one after another, and it takes as long as it lasts. The result is then held against
that of `analyze` on the whole recording. It needs an idle machine.
"""

import argparse
import time
from pathlib import Path

import soundfile

from benchmarks.desk import StallWatch, desk, running, settle, wait
from benchmarks.read_aloud import write_reading
from testbed.dev import CORPUS
from tutor import analyze
from tutor.resources import data_folder
from tutor.ui.read.view import OWN


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=595, help="of reading (default %(default)s)")
    parser.add_argument("--picture", type=Path, help="save the window with the report")
    options = parser.parse_args()
    with desk() as microphone, running() as window:
        text = write_reading(CORPUS, recording := data_folder() / "reading.wav")
        view = window.show_tab("read")
        settle(window)
        view.texts.setCurrentIndex(view.texts.findData(OWN))
        view.texts.activated.emit(0)
        view.editor.box.setPlainText(text)
        view.editor.use.click()
        settle(window)
        microphone.say(*soundfile.read(recording))
        view.bar.record.click()
        watch, before = StallWatch(), time.process_time()
        wait(options.seconds)
        print(
            f"While reading: {100 * (time.process_time() - before) / options.seconds:.0f}% of a core; "
            f"longest stall {1000 * watch.longest[0]:.0f} ms ({1000 * watch.longest[1]:.0f} of CPU)"
        )

        watch.reset()
        clock, processor = time.perf_counter(), time.process_time()
        view.bar.record.click()
        if not wait(60, lambda: view.sheet.take):
            raise SystemExit("No report came.")
        wait(0)  # The turn of the event loop that paints it.
        print(
            f"Finish to the report: {time.perf_counter() - clock:.2f} s ({time.process_time() - processor:.2f} "
            f"of CPU); longest stall {1000 * watch.longest[0]:.0f} ms ({1000 * watch.longest[1]:.0f} of CPU)"
        )

        if options.picture:
            window.grab().save(str(options.picture))
        take = view.sheet.take
        said = sum(result.said for result in take.assessment.syllables)
        same = take.assessment == analyze(take.samples, take.rate, view.sheet.prompt)
        print(
            f"{len(take.samples) / take.rate:.0f} s, {said} syllables; the same as analysed afterwards: {same}"
        )


if __name__ == "__main__":
    main()
