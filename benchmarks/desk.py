"""The real app with a data folder and a sound server of its own, for the benchmarks of the window.

It draws offscreen, unless QT_QPA_PLATFORM says otherwise (under xvfb-run, "xcb").
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, Qt, QTimer

from testbed.virtual_microphone import VirtualMicrophone
from training.data.corpus import Clip, clips
from tutor.lists.items import Drill, Item
from tutor.study.history import History
from tutor.study.profiles import Profiles
from tutor.ui.shell.launch import start, stop


def shared_folder(description: str | None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "shared", type=Path, nargs="?", default=Path("../shared"), help="has corpus/ and audio-cmn/"
    )
    return parser.parse_args().shared


def dev_drill(shared: Path, folder: str, count: int) -> tuple[Drill, list[Clip]]:
    """Dev clips, evenly spread, and the drill that asks for them."""
    found = clips(shared / "corpus", "dev", folder)
    chosen = found[:: len(found) // count][:count]
    return Drill(folder, tuple(Item(clip.row["pinyin"], clip.row["hanzi"]) for clip in chosen)), chosen


@contextmanager
def desk(*, welcomed: bool = True) -> Iterator[VirtualMicrophone]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    microphone = VirtualMicrophone()
    try:
        with tempfile.TemporaryDirectory() as os.environ["MANDARIN_TUTOR_HOME"]:
            Profiles(History()).update(welcomed=welcomed)
            microphone.start()
            yield microphone
    finally:
        microphone.close()


@contextmanager
def running() -> Iterator[Any]:
    """The window, once its models are loaded."""
    window = start()
    window.resize(1280, 720)
    try:
        settle(window)
        yield window
    finally:
        stop(window)


def wait(seconds: float, until: Callable[[], object] | None = None) -> bool:
    """Run the event loop for this long, or until the condition holds. Returns whether it did."""
    loop, limit, poll = QEventLoop(), QTimer(singleShot=True), QTimer(interval=3)
    limit.timeout.connect(lambda: loop.exit(0))
    limit.start(round(seconds * 1000))
    if until:
        poll.timeout.connect(lambda: loop.exit(1) if until() else None)
        poll.start()
    met = loop.exec()
    for timer in (limit, poll):
        timer.stop()
        timer.deleteLater()
    return bool(met)


def settle(window: Any) -> None:
    if not wait(60, lambda: not window.context.worker.busy):
        raise TimeoutError("The worker is still busy.")


class StallWatch:
    """The longest gap between two ticks of a 2 ms timer, in seconds: by the clock, and of this thread's processor
    time, which a busy machine does not inflate."""

    def __init__(self) -> None:
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        self.reset()

    def reset(self) -> None:
        self._last, self.longest = (time.perf_counter(), time.thread_time()), (0.0, 0.0)

    def _tick(self) -> None:
        now = time.perf_counter(), time.thread_time()
        self.longest = (
            max(self.longest[0], now[0] - self._last[0]),
            max(self.longest[1], now[1] - self._last[1]),
        )
        self._last = now


def timed(window: Any, name: str, *actions: Callable[[], object]) -> None:
    """Print how long these actions and the work that they start take, and the GUI thread's longest stall."""
    start, watch = time.perf_counter(), StallWatch()
    for action in actions:
        action()
        wait(0.005)
    settle(window)
    wall, cpu = (1000 * each for each in watch.longest)
    print(f"{name}: {time.perf_counter() - start:.2f} s; longest stall {wall:.0f} ms ({cpu:.0f} of CPU)")
