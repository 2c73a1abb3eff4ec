"""From starting the process to a window that is drawn and can be used.

    python -m benchmarks.launch

The clock stops at the first turn of the event loop after the welcome, or the first prompt, is painted.
"""

import statistics
import subprocess
import sys
import time

from benchmarks.desk import desk

RUNS = 5
APP = """
import time
from tutor.cli import main
from tutor.ui.shell import launch

def start(path, real_start=launch.start):
    from PySide6.QtCore import QEvent, QObject, QTimer
    window = real_start(path)

    class Watch(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                watched.removeEventFilter(self)
                QTimer.singleShot(0, lambda: (print(time.time(), flush=True), window.close()))
            return False

    (window.welcome or window.views["practice"].stage.line).installEventFilter(Watch(window))
    return window

launch.start = start
main([])
"""


def launch_s() -> float:
    started = time.time()
    return float(subprocess.check_output([sys.executable, "-c", APP])) - started


def main() -> None:
    for name, welcomed in (("first run", False), ("later runs", True)):
        with desk(welcomed=welcomed):
            times = [launch_s() for _ in range(RUNS)]
        print(f"{name}: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s of {RUNS}")


if __name__ == "__main__":
    main()
