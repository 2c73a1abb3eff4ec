"""Reopening a graded term of 40 students and 14 weeks in the window, with 40 takes in each hand-in.

One hand-in of recorded syllables is graded, and its results stand for all 560. Processor time is that of all threads.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from msgspec import structs

from benchmarks.grading import TAKES, write_class
from benchmarks.lists import fresh
from tutor.classroom.assignments import new_id
from tutor.classroom.classes import new_class
from tutor.classroom.marks import Marks
from tutor.classroom.records import Assigned, Member
from tutor.classroom.term import term_of
from tutor.study.history import History
from tutor.study.profiles import Profiles

STUDENTS, WEEKS, TARGET_S = 40, 14, 1


def write_term(corpus: Path, folder: Path) -> None:
    from tutor.classroom.grading import add_files

    write_class(corpus, folder, ["Model"], TAKES)
    school_class = new_class("A term", Marks())
    (assignment,) = add_files([folder / "Model.handin"], school_class).assignments
    with school_class.changing() as record:
        model = record.submissions.pop()
        graded = school_class.results(model.digest)
        record.members = [Member(new_id(), f"Student {number}") for number in range(STUDENTS)]
        weeks = [structs.replace(assignment, id=new_id(), title=f"Week {n + 1}") for n in range(WEEKS)]
        record.assigned = list(map(Assigned, weeks))
        for week in weeks:
            for member in record.members:
                own = structs.replace(
                    model, digest=new_id(), assignment=week.id, member=member.id, learner=member.id
                )
                record.submissions.append(own)
                takes = tuple(structs.replace(take, digest=new_id()[:16]) for take in graded.takes)
                school_class.keep_results(own.digest, structs.replace(graded, takes=takes))
    start = time.process_time()
    term_of(school_class)
    print(
        f"Every week's figures, were their cache lost: {time.process_time() - start:.2f} s of processor time"
    )


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from benchmarks.desk import settle, timed
    from tutor.ui.shell import launch

    def measure(name: str, action: Callable[[], object]) -> None:
        start = time.process_time()
        timed(window, name, action)
        print(f"  which took {time.process_time() - start:.2f} s of processor time")

    with tempfile.TemporaryDirectory() as name:
        os.environ["MANDARIN_TUTOR_HOME"] = str(Path(name, "home"))
        fresh(write_term, Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/corpus"), Path(name))
        Profiles(History()).update(welcomed=True)
        window = launch.start()
        settle(window)
        measure(f"Teach, up to the gradebook (target {TARGET_S} s)", lambda: window.show_tab("teach"))
        page = window.views["teach"].grader.page
        assert sum(map(len, page.term.figures.values())) == STUDENTS * WEEKS
        measure("One week's results", page.results.click)
        launch.stop(window)


if __name__ == "__main__":
    main()
