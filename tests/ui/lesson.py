"""A learner at the real app, for `test_launch` to run in a process of its own. It prints what they saw.

It asks for a sound to be spoken into the microphone by printing "say NAME".
"""

import json
import sys
import traceback

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLabel

from tutor.ui.shell import launch


def first_day(window):
    welcome, recorder = window.welcome, window.context.recorder

    def say(name):
        yield lambda: recorder.state == "listening"
        print("say", name, flush=True)

    welcome.name.setText("Ola")
    welcome.language.setCurrentText("Polish")
    welcome.onward.click()
    yield from say("ma1")
    yield welcome.onward.isEnabled
    welcome.onward.click()
    for tone in (1, 2, 3, 4):
        yield from say(f"ma{tone}")
        yield lambda tone=tone: welcome.tiles.done == tone
    welcome.onward.click()
    welcome.skip.click()  # The native voice.
    yield lambda: not welcome.isVisible()
    stage, seen = window.show_tab("practice").stage, []
    for name in ("ba4", "pa4"):
        before = stage.take
        yield from say(name)
        yield lambda before=before: stage.take is not before
        seen.append([stage.verdict.chips[0].accessibleName(), stage.verdict.tip.text()])
    stage.sounds.native.click()
    for tab in window.tabs:
        yield lambda: not window.context.worker.busy
        window.show_tab(tab)
    return {"verdicts": seen, "sockets": network_sockets()}


def next_day(window):
    context, practice = window.context, window.views["practice"]
    yield lambda: not context.worker.busy
    assert practice.session.marks == {1: True}, "the drill is where it was left"
    practice.sidebar.chooser.drills.activated.emit(0)
    progress = window.show_tab("progress")
    yield lambda: not context.worker.busy
    return {
        "learner": [context.learner.name, context.learner.mid_f0_hz],
        "drill": practice.session.drill.title,
        "takes": [take.assessment.ok for take in context.history.takes(context.learner.id)],
        "progress": [label.text() for label in progress.findChildren(QLabel) if label.isVisible()],
    }


def network_sockets():
    """Those that Python has made, and those that any library holds open now."""
    import psutil

    return MADE + [str(connection) for connection in psutil.Process().net_connections("inet")]


def start(path):
    window = real_start(path)
    script, waiting = globals()[sys.argv[1]](window), [lambda: True]

    def step():
        try:
            if waiting[0]():
                waiting[0] = next(script)
        except StopIteration as end:
            print(json.dumps(end.value | {"messages": list(window.messages.cards)}), flush=True)
            timer.stop()
            window.close()
        except Exception:
            traceback.print_exc()
            QApplication.exit(1)

    timer = QTimer(window, interval=10, timeout=step)
    timer.start()
    return window


if __name__ == "__main__":
    MADE = []
    sys.addaudithook(lambda event, _: MADE.append(event) if event.startswith("socket.") else None)
    real_start, launch.start = launch.start, start
    sys.exit(launch.launch(None))
