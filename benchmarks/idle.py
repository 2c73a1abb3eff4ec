"""The processor time that the app takes while it listens to a quiet room.

python -m benchmarks.idle
"""

import time

from benchmarks.desk import desk, running, wait

SECONDS = 15


def main() -> None:
    with desk(), running() as window:
        recorder = window.context.recorder
        wait(10, lambda: recorder.state == "listening")
        wait(1)
        before = time.process_time()
        wait(SECONDS)
        print(
            f"{recorder.state}: {(time.process_time() - before) / SECONDS:.1%} of one core, over all threads"
        )


if __name__ == "__main__":
    main()
