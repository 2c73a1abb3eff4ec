"""The app's resident memory over 1,000 takes, each scored, drawn and saved, with the microphone open.

python -m benchmarks.memory [SHARED]
"""

import psutil

from benchmarks.desk import desk, dev_drill, running, settle, shared_folder
from tutor.acoustics.sound import RATE, resample

TAKES, TAKES_AN_ITEM, ITEMS = 1000, 5, 40


def main() -> None:
    drill, chosen = dev_drill(shared_folder(__doc__), "syllables", ITEMS)
    with desk(), running() as window:
        view = window.show_tab("practice")
        view.start(drill)
        for number in range(1, TAKES + 1):
            view.score(resample(chosen[view.session.index].load(), RATE, 48000), 48000)
            settle(window)
            if number % TAKES_AN_ITEM == 0:
                view.go(number // TAKES_AN_ITEM % ITEMS)
            if number in (1, 200, 400, 600, 800, TAKES):
                print(f"after {number:4} takes: {psutil.Process().memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
