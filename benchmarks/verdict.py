"""From the end of the voice to the drawn verdict, through a real sound server.

    python -m benchmarks.verdict [SHARED]

A second client of the server notes when the end of the voice passes the microphone. The clock stops at the
first turn of the event loop after the verdict and plots have been painted. It needs an idle machine.
"""

import threading
import time
from typing import IO, Any

import numpy as np
from PySide6.QtCore import QEvent, QObject, QTimer

from benchmarks.desk import desk, dev_drill, running, settle, shared_folder, wait
from benchmarks.endpointing import voice_span
from testbed.virtual_microphone import RATE as SERVER_RATE
from tutor.acoustics.sound import RATE
from tutor.lists.items import Drill, Item

TAKES = 20
BLOCK = SERVER_RATE // 200
# The clip is cut at the end of its voice, so anything over the virtual room's hiss is voice.
VOICE = 1e-3


class Clocks(QObject):
    def __init__(self, stream: IO[bytes], stage: Any) -> None:
        super().__init__()
        self.voice_at = self.drawn_at = 0.0
        self._stage = stage
        stage.verdict.sentence.installEventFilter(self)
        threading.Thread(target=self._listen, args=(stream,), daemon=True).start()

    def _listen(self, stream: IO[bytes]) -> None:
        while len(block := stream.read(4 * BLOCK)) == 4 * BLOCK:
            if np.frombuffer(block, np.float32).std() > VOICE:
                self.voice_at = time.perf_counter()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and self._stage.take:
            QTimer.singleShot(0, self._stop)
        return False

    def _stop(self) -> None:
        self.drawn_at = self.drawn_at or time.perf_counter()


def in_another_tone(item: Item) -> Item:
    return Item(item.pinyin[:-1] + str(int(item.pinyin[-1]) % 4 + 1))


def main() -> None:
    shared = shared_folder(__doc__)
    with desk() as microphone, running() as window:
        view = window.show_tab("practice")
        clocks = Clocks(microphone.tap(), view.stage)
        for name in ("syllables", "words", "words in a wrong tone"):
            drill, chosen = dev_drill(shared, name.split()[0], TAKES)
            if "wrong" in name:
                drill = Drill(name, tuple(map(in_another_tone, drill.items)))
            view.start(drill)
            times_ms = []
            for index, clip in enumerate(chosen):
                view.go(index)
                settle(window)
                wait(10, lambda: window.context.recorder.state == "listening")
                samples, clocks.drawn_at = clip.load(), 0.0
                microphone.say(samples[: voice_span(samples)[1]] * 0.5 / np.abs(samples).max(), RATE)
                if wait(5, lambda: clocks.drawn_at):
                    times_ms.append(1000 * (clocks.drawn_at - clocks.voice_at))
            print(
                f"{name}: median {np.median(times_ms):.0f} ms, 95th percentile {np.percentile(times_ms, 95):.0f} ms; "
                f"{sum(ms <= 300 for ms in times_ms)} of {TAKES} within 300 ms"
            )


if __name__ == "__main__":
    main()
