"""The longest stall of the GUI thread during each step of a tour of the app.

    python -m benchmarks.stalls [SHARED]

A stall is the gap between two ticks of a 2 ms timer. "Own" is the GUI thread's processor time within a gap,
which other programs on the machine do not inflate.
"""

from collections.abc import Callable
from functools import partial

from benchmarks.desk import StallWatch, desk, dev_drill, settle, shared_folder, wait
from tutor.acoustics.sound import RATE
from tutor.audio.voice_install import install_from
from tutor.lists.items import Drill
from tutor.ui.shell.launch import start, stop


def main() -> None:
    shared = shared_folder(__doc__)
    (syllables, clips), (words, word_clips) = (dev_drill(shared, name, 10) for name in ("syllables", "words"))
    with desk(welcomed=False) as microphone:
        window = start()
        context, watch = window.context, StallWatch()

        def step(name: str, action: Callable[[], object], seconds: float = 0.3) -> None:
            watch.reset()
            action()
            wait(seconds)
            settle(window)
            wait(0.1)
            print(f"{name:32} {watch.longest[0] * 1000:5.0f} {watch.longest[1] * 1000:6.0f}")

        print(f"{'Longest stall (ms)':32}  wall    own")
        step("loading the models", lambda: None, 1.5)
        step("leaving the welcome", window.welcome.skip_all.click, 2)
        step("opening practice", window.tabs["practice"].click, 1)
        view = window.views["practice"]
        install_from(shared / "audio-cmn", context.voice.folder)
        step("choosing a drill", partial(view.start, syllables))
        step("a take by microphone", partial(microphone.say, clips[0].load()), 2.5)
        step("the next item", view.move_on)
        step("playing the model", view.stage.sounds.native.click, 1)
        step("a list of 20,000 items", partial(view.start, Drill("Long", words.items * 2000)))
        step("a wrong word", partial(view.score, word_clips[1].load(), RATE))
        step("playing it corrected", view.stage.sounds.corrected.click, 1)
        for again in ("", " again"):
            for name in (*list(window.tabs)[2:], "course", "practice"):
                step(f"opening {name}{again}", window.tabs[name].click, 1)
        step("changing to zhuyin", partial(context.update_learner, spelling="zhuyin"))
        step("changing to traditional", partial(context.update_learner, characters="traditional"))
        step("changing the theme", partial(context.update_learner, theme="dark"), 1.5)
        step("adding a learner", partial(context.change_profiles, lambda profiles: profiles.add("Ola")))
        stop(window)


if __name__ == "__main__":
    main()
