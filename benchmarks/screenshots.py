"""The screenshots in docs/images, and every view in light and dark in build/screenshots.

    python -m benchmarks.screenshots [SHARED]

Every verdict is a real analysis of a corpus recording. The learners are staged: a mistake is a native
recording of another syllable, such as bà for pà. QT_SCALE_FACTOR=2 gives the view on a dense screen.
"""

import shutil
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np

import tutor
from benchmarks.desk import desk, running, settle, shared_folder, wait
from benchmarks.staged_reading import staged_reading
from testbed.dev import twin_of
from training.data.corpus import Clip, clips
from tutor.acoustics.sound import RATE, Floats
from tutor.audio.files import encode_flac
from tutor.audio.voice_install import install_from
from tutor.classroom.assignments import Assignment, write_assignment
from tutor.classroom.homework import receive
from tutor.lists.items import Drill, Item
from tutor.resources import data_folder
from tutor.study.drills import drill_for
from tutor.study.history import now
from tutor.study.records import Learner
from tutor.ui.setup.welcome import NATIVE, VOICE

ALL, DOCS = Path("build/screenshots"), Path("docs/images")
FOR_DOCS = {
    "course": "light",
    "practice": "light",
    "read-aloud": "light",
}
DAYS = 8


class Voices:
    def __init__(self, corpus: Path) -> None:
        self._clips: dict[str, list[Clip]] = {}
        for clip in clips(corpus, "train", "syllables"):
            if clip.row["speaker"] != "chenwang":  # He is the reference voice.
                self._clips.setdefault(clip.row["pinyin"], []).append(clip)

    def has(self, pinyin: str) -> bool:
        return pinyin in self._clips

    def say(self, pinyin: str, number: int = 0) -> Floats:
        return np.pad(self._clips[pinyin][number % len(self._clips[pinyin])].load(), RATE // 4)

    def pairs(self, items: tuple[Item, ...]) -> list[tuple[Item, str]]:
        """The items that have been recorded, as has the same syllable with the twin consonant."""
        spelled = ((item, twin_of(item.pinyin)) for item in items)
        return [(item, twin) for item, twin in spelled if self.has(item.pinyin) and self.has(twin)]


def fill_history(context: Any, voices: Voices) -> None:
    items = tuple(
        item for key in ("b/p", "d/t", "g/k") for item in drill_for(key).items if item.pinyin != "pa4"
    )
    random = np.random.default_rng(1)
    for day in range(DAYS):
        for item, twin in voices.pairs(items):
            slips = item.pinyin[0] in "ptk" and random.random() > (day + 1) / DAYS
            samples = voices.say(twin if slips else item.pinyin, day)
            at = now() - timedelta(days=DAYS - day)
            context.history.save(
                context.learner.id, samples, RATE, tutor.analyze(samples, RATE, item.say), at=at
            )


def hand_ins(context: Any, voices: Voices) -> tuple[Path, Path]:
    """An assignment, and the folder of its hand-ins."""
    pairs, task = voices.pairs(drill_for("d/t").items)[:8], data_folder() / "week 3.assignment"
    terms = {
        "instructions": "Keep a strip of paper before your lips.",
        "due": now().date() + timedelta(days=3),
    }
    write_assignment(task, Assignment(title="Week 3", items=tuple(item for item, _ in pairs), **terms))
    (folder := data_folder() / "class").mkdir()
    for number, name in enumerate(("Ana", "Bartek", "Chloé", "Davide")):
        student = Learner(str(number) * 32)
        homework = receive(context.history, student.id, task)
        for index, (item, twin) in enumerate(pairs):
            samples = voices.say(twin if index % 2 and index < 2 * number else item.pinyin, number)
            verdict = tutor.analyze(samples, RATE, item.say)
            context.history.save(student.id, samples, RATE, verdict, assignment=homework.id, item=index)
        homework.hand_in(folder / f"{name}.handin", student, name, homework.standing())
    return task, folder


def scenes(window: Any, shared: Path) -> Iterator[str]:
    """Set each scene, and give its name."""
    context, voices = window.context, Voices(shared / "corpus")

    def say(*takes: Floats) -> None:
        for samples in takes:
            settle(window)
            practice.score(samples, RATE)
        settle(window)

    yield "welcome"
    window.welcome.begin(VOICE)
    yield "voice-range"
    window.welcome.begin(NATIVE)
    yield "native-voice"
    context.update_learner(name="Ola", first_language="pl", welcomed=True)
    practice = window.show_tab("practice")
    yield "practice-empty"
    window.show_tab("progress")
    yield "progress-empty"
    install_from(shared / "audio-cmn", context.voice.folder)
    context.practise(drill_for("b/p"))
    for index in (0, 2, 3):
        practice.go(index)
        say(voices.say(practice.session.item.pinyin))
    practice.go(1)
    say(voices.say("pa4"), voices.say("ba4", 1))
    yield "practice"
    context.practise(Drill("z / zh / j", (Item("zhi1", "知", "to know"), Item("zi1", "资", "funds"))))
    say(voices.say("zi1"))
    yield "tongue"
    word = clips(shared / "corpus", "dev", "words")[20]
    context.practise(Drill("Words", (Item(word.row["pinyin"], word.row["hanzi"]),)))
    say(word.load())
    yield "word"
    sentence = next(
        c for c in clips(shared / "corpus", "dev", "sentences") if len(c.row["pinyin"].split()) == 10
    )
    *start, last = sentence.row["pinyin"].split()  # Asked for in another tone, so that there is a slip.
    slipped = " ".join([*start, last[:-1] + ("2" if last[-1] == "4" else "4")])
    context.practise(Drill("Sentences", (Item(slipped, sentence.row["hanzi"]),)))
    say(sentence.load())
    yield "sentence"
    task, folder = hand_ins(context, voices)
    window.open_paths([task])
    yield "assignment"
    fill_history(context, voices)
    window.show_tab("listen").quiz.choose("g/k")  # The sample voice has no sound pair for b and p.
    for tab in ("course", "listen", "read", "settings", "teach"):
        window.show_tab(tab)
        yield tab
    progress = window.show_tab("progress")
    yield "progress-sounds"
    progress.sections.buttons["charts"].click()
    yield "progress"
    reader = window.show_tab("read")
    reader.texts.setCurrentIndex(1)
    reader.texts.activated.emit(1)
    settle(window)
    reading = staged_reading(shared / "corpus", reader.sheet.prompt.text)
    (path := data_folder() / "reading.flac").write_bytes(encode_flac(reading, RATE))
    reader.score_file(path)
    yield "read-aloud"
    window.show_tab("teach").open_files([task])
    yield "teach-editor"
    window.open_paths([folder])
    yield "teach-report"


def main() -> None:
    shared = shared_folder(__doc__)
    for folder in (ALL, DOCS):
        folder.mkdir(parents=True, exist_ok=True)
    with desk(welcomed=False), running() as window:
        for name in scenes(window, shared):
            for appearance in ("light", "dark"):
                settle(window)
                window.context.update_learner(theme=appearance)
                wait(0.4)
                wait(30, window.updatesEnabled)
                settle(window)
                window.grab().save(str(path := ALL / f"{name}-{appearance}.png"), quality=0)
                if FOR_DOCS.get(name) == appearance:
                    shutil.copyfile(path, DOCS / f"{name}.png")
                print(path)


if __name__ == "__main__":
    main()
