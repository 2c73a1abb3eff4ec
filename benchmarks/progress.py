"""The course's map and Progress with 50,000 takes: from the click on the tab until all of it is drawn.

The takes are made up: two years of a learner who improves, on the course's words and sentences and HSK 1 to 3.
"""

import multiprocessing
import os
import random
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import timedelta
from importlib import import_module
from itertools import chain
from pathlib import Path

from benchmarks.desk import StallWatch, settle, wait
from testbed.virtual_microphone import VirtualMicrophone
from tutor.mandarin.syllables import ASPIRATED, TWINS
from tutor.scoring.assessment import Assessment, Final, Initial, SyllableResult, Tone
from tutor.study import schema
from tutor.study.course.hsk import hsk_list
from tutor.study.course.standing import choose
from tutor.study.course.units import course_items
from tutor.study.database import Database
from tutor.study.history import History, now
from tutor.study.profiles import Profiles
from tutor.study.records import Take

RUNS = 5
SETTLING_TURNS = 30
"""Of the event loop, for the Practice view to finish loading, as it has by the time anyone leaves it."""
TARGET_MS = 300
LEVELS = (1, 2, 3)
VIEWS = {
    "The map": ("course", ""),
    "Progress": ("progress", "sounds"),
    "Progress, aspiration and tones": ("progress", "charts"),
}
_CONTOURS = {1: (4.8, 4.8), 2: (2.8, 4.8), 3: (2.2, 1.2), 4: (5.0, 1.4), 5: (2.5, 2.0)}


def made_up_takes(learner: str, count: int, days: int) -> Iterator[Take]:
    rng, end = random.Random(1), now()
    prompts = [item.prompt for item in chain(course_items(), *(hsk_list(level).items for level in LEVELS))]
    for number in range(count):
        skill, prompt, results = number / count, rng.choice(prompts), []
        for syllable in prompt.syllables:
            initial, tone = syllable.initial, syllable.spoken_tone
            mean_ms = 20 + 75 * skill**0.7 if initial in ASPIRATED else 15 - 80 * (1 - skill) ** 3
            vot_ms = rng.gauss(mean_ms, 9) if initial in TWINS else None
            good = vot_ms is None or vot_ms > (45 if initial in ASPIRATED else -20)
            heard = (
                tone
                if rng.random() < 0.65 + 0.3 * skill
                else rng.choice(((4, 2), (3, 3, 1), (2, 2, 4), (1,), (4,))[tone - 1])
            )
            start, stop = _CONTOURS[heard]
            contour = tuple(start + (stop - start) * (step / 19) ** 1.6 for step in range(20))
            results.append(
                SyllableResult(
                    syllable.pinyin,
                    0.3,
                    0.7,
                    Initial(initial, initial if good else TWINS[initial], good, 90 if good else 20, vot_ms),
                    Final(syllable.final, syllable.final, True, 95),
                    Tone(
                        tone,
                        heard,
                        heard == tone,
                        90 if heard == tone else 15,
                        0.0,
                        200.0,
                        contour,
                        str(tone),
                    ),
                )
            )
        ok, score = all(result.ok for result in results), min(result.score for result in results)
        assessment = Assessment(prompt.text, "scored", "", ok, score, tuple(results))
        yield Take(f"{number:032x}", learner, end - timedelta(days * (1 - skill)), assessment)


def fill(folder: Path, count: int, days: int) -> None:
    """In one transaction, and with an empty file for each recording, so that it takes seconds."""
    history = History(folder)
    learner = Profiles(history).update(welcomed=True).id
    choose(history, learner, hsk_levels=LEVELS)

    def insert(db: sqlite3.Connection) -> None:
        for take in made_up_takes(learner, count, days):
            schema.insert(db, take)
            path = history.recording_path(take)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()

    Database(history.folder, print).run(insert, write=True)


def open_tab(tab: str, section: str) -> tuple[float, float, float]:
    """The wall-clock time, the CPU time and the GUI thread's longest stall in CPU time, in milliseconds."""
    from PySide6.QtWidgets import QApplication

    from tutor.ui.services.context import Context
    from tutor.ui.shell.window import TABS, MainWindow

    import_module(TABS[tab].module)  # The app does so in the background, as it starts.
    context = Context()
    window = MainWindow(context)
    window.resize(1280, 720)
    window.show()
    window.show_tab("practice")
    for _ in range(SETTLING_TURNS):
        while context.worker.busy:
            time.sleep(0.001)
            QApplication.processEvents()
        time.sleep(0.01)
        QApplication.processEvents()
    start, cpu_start = time.perf_counter(), time.process_time()
    watch, view = StallWatch(), window.show_tab(tab)
    if tab == "course":
        wait(60, lambda: view.plan)
    else:
        view.sections.choose(section)
        wait(60, lambda: view.loaded and (section != "charts" or view.charts.comparison.takes))
    QApplication.processEvents()
    drawn = time.perf_counter() - start, time.process_time() - cpu_start
    settle(window)
    assert view.plan.standing.cards if tab == "course" else view.loaded.summary.takes == 50_000
    window.close()
    context.close()
    return 1000 * drawn[0], 1000 * drawn[1], 1000 * watch.longest[1]


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    app = QApplication([])
    microphone = VirtualMicrophone()  # Never started: it only keeps Practice away from the real devices.
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MANDARIN_TUTOR_HOME"] = folder
        # In another process, so that no cache here is warm.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            pool.submit(fill, Path(folder), 50_000, 730).result()
        for name, where in VIEWS.items():
            first, *later = (open_tab(*where) for _ in range(RUNS))
            medians = map(statistics.median, zip(*later, strict=True))
            for when, (wall, cpu, stall) in (("first", first), ("later", medians)):
                print(f"{name} with 50,000 takes, {when} opening: {wall:.0f} ms (target {TARGET_MS})")
                print(f"  {cpu:.0f} ms of CPU; the GUI thread's longest stall {stall:.0f} ms")
    microphone.close()
    app.shutdown()


if __name__ == "__main__":
    main()
