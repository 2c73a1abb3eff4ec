"""Processor time for moving and clearing a history of made-up takes, and clock time for a phone's recording."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.progress import made_up_takes
from tutor.audio.files import encode_flac, read_sound
from tutor.study import journal
from tutor.study.clearing import old_recordings
from tutor.study.export import export_history
from tutor.study.history import History, now
from tutor.study.importing import import_history
from tutor.study.records import LearnerChange

PHONE = Path(__file__).parents[1] / "tests/audio/sounds/phone.m4a"


def report(name: str, work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> None:
    start = clock()
    work()
    print(f"{name}: {clock() - start:.3f} s")


def measure(folder: Path, count: int) -> None:
    old, new, path = History(folder / "old"), History(folder / "new"), folder / "export.zip"
    flac = encode_flac(np.random.default_rng(0).normal(0, 0.01, 16000), 16000)
    takes = list(made_up_takes("ana", count, 365))
    for take in takes:
        old.recording_path(take).parent.mkdir(parents=True, exist_ok=True)
        old.recording_path(take).write_bytes(flac)
    records = [LearnerChange("ana", now(), {"id": "ana"}), *takes]
    (old.folder_of("ana") / journal.NAME).write_bytes(b"".join(map(journal.line, records)))
    print(f"{count:,} takes")
    report("  count again, as an upgrade does", partial(old.takes, "ana", last=1))
    report("  export", partial(export_history, old, "ana", path))
    report("  import", partial(import_history, new, path))
    report("  import again", partial(import_history, new, path))
    report("  clear old recordings", lambda: old_recordings(new, "ana").clear())
    assert len(new.takes("ana")) == count


def main() -> None:
    for name in ("The first m4a, of 1.2 s", "Each later one"):
        report(name, partial(read_sound, PHONE), time.perf_counter)
    for count in (1000, 20_000):
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder), count)


if __name__ == "__main__":
    main()
