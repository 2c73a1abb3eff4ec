"""Grading 30 students with 40 takes each in the window, and opening a list of 20,000 items there.

The takes are recorded syllables from a corpus folder (default ../shared/corpus), with silence around them,
at 48 kHz as a laptop records.
"""

import os
import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import soxr

from benchmarks.lists import fresh, write_lists
from testbed.dev import twin_of
from training.data.corpus import Clip, clips
from tutor.audio.files import encode_flac
from tutor.classroom import archive
from tutor.classroom.assignments import Assignment, HandedTake, HandIn, new_id, take_name
from tutor.lists.items import Item
from tutor.mandarin.syllables import SYLLABLES, TWINS
from tutor.study.history import History, now
from tutor.study.profiles import Profiles

STUDENTS, TAKES, TARGET_S = 30, 40, 8


def write_class(corpus: Path, folder: Path, names: list[str], count: int) -> None:
    """One take in five is of the wrong tone or the wrong aspiration."""
    rng, noise = random.Random(0), np.random.default_rng(0)
    recorded: dict[str, list[Clip]] = defaultdict(list)
    for clip in clips(corpus, "dev", "syllables"):
        recorded[clip.row["pinyin"]].append(clip)
    asked = rng.sample([pinyin for pinyin in recorded if SYLLABLES[pinyin[:-1]][0] in TWINS], count)
    assignment = Assignment(title="Week 3: aspiration", items=tuple(map(Item, asked)))

    def take(pinyin: str) -> bytes:
        near = [twin_of(pinyin), *(pinyin[:-1] + tone for tone in "1234")]
        said = rng.choice([each for each in near if each in recorded]) if rng.random() < 0.2 else pinyin
        samples = soxr.resample(np.pad(rng.choice(recorded[said]).load(), 4000), 16000, 48000)
        return encode_flac(samples + noise.normal(0, 3e-4, len(samples)), 48000)

    for name in names:
        takes = tuple(HandedTake(item, now()) for item in range(count))
        content = HandIn(assignment=assignment, student=new_id(), name=name, at=now(), takes=takes)
        sounds = ((take_name(number), take(pinyin)) for number, pinyin in enumerate(asked))
        archive.write(folder / f"{name}.handin", "hand-in", content, sounds)


def processor_s() -> float:
    """This process's, and that of its children that have ended."""
    return sum(os.times()[:4])


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from benchmarks.desk import settle, timed, wait
    from tutor.ui.shell import launch

    corpus = Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/corpus")
    with tempfile.TemporaryDirectory() as name:
        os.environ["MANDARIN_TUTOR_HOME"] = str((folder := Path(name)) / "home")
        (hand_ins := folder / "class").mkdir()
        fresh(write_class, corpus, hand_ins, [f"Student {n}" for n in range(STUDENTS)], TAKES)
        fresh(write_lists, folder, 20_000)
        Profiles(History()).update(welcomed=True)
        window = launch.start()
        settle(window)
        timed(window, "The Teach tab", lambda: window.show_tab("teach"))
        view, before_s = window.views["teach"], processor_s()
        timed(
            window,
            f"{STUDENTS} students with {TAKES} takes (target {TARGET_S} s)",
            lambda: view.open_files([hand_ins]),
            lambda: wait(600, lambda: not window.context.worker.busy),
        )
        print(f"  which took {processor_s() - before_s:.1f} s of processor time, in all processes")
        report = view.grader.report
        assert sum(len(student.attempts) for student in report.book.students) == STUDENTS * TAKES
        timed(
            window,
            "A take and its plots",
            lambda: report.table.setCurrentIndex(report.table.model().index(0, 1)),
        )
        timed(window, "Overruling it", report.take.verdict.buttons["right"].click)
        for suffix in (".xlsx", ".html"):
            timed(
                window, f"Export to {suffix}", lambda suffix=suffix: report.export(folder / f"report{suffix}")
            )
        timed(
            window,
            "A CSV list of 20,000 items (target 2 s)",
            lambda: view.open_files(list(folder.glob("*.csv"))),
        )
        assert len(view.editor.model.rows) == 20_000
        launch.stop(window)


if __name__ == "__main__":
    main()
