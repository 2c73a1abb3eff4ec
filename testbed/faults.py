"""The faults of a home recording, one at a time."""

from collections import defaultdict

import numpy as np
from numpy.random import Generator

from testbed.dev import CORPUS, as_take, twin_of
from testbed.vot import NOISE_DB, marked_syllables
from training.data.vot_marks import MS, Marks
from training.edits.surroundings import Surroundings, at_level, click, gust, inhalation, pop, suppress_noise
from tutor import analyze
from tutor.acoustics.cochleagram import FRAME, frame_power, speech_power
from tutor.acoustics.resynthesis import hum
from tutor.acoustics.sound import RATE, Floats
from tutor.mandarin.syllables import SYLLABLES


def faulty(take: Floats, marks: Marks, surroundings: Surroundings, rng: Generator) -> dict[str, Floats]:
    """The take's voice is at unit power."""

    def after(sound: Floats, gap_ms: float) -> Floats:
        end, spoiled = marks.burst - int(gap_ms * MS), take.copy()
        spoiled[max(0, end - len(sound)) : end] += sound[-end:]
        return spoiled

    popped, source = take.copy(), surroundings.steady[rng.integers(len(surroundings.steady))]
    (gust if rng.random() < 0.5 else pop)(popped, *marks, rng)
    mains = hum(np.full(len(take) // FRAME + 1, rng.choice([50, 60])), rolloff=1)[: len(take)]
    noisy = take + at_level(NOISE_DB, np.resize(np.roll(source, rng.integers(len(source))), len(take)))
    return {
        "None": take,
        "A breath before": after(at_level(-20, inhalation(rng)), rng.uniform(20, 150)),
        "A lip smack before": after(click(rng), rng.uniform(0, 110)),
        "A pop on the microphone": popped,
        "Mains hum": take + at_level(NOISE_DB, mains),
        "Noise": noisy,
        "The same noise, suppressed": suppress_noise(noisy, rng),
    }


def trials(count: int) -> dict[str, tuple[list[bool], list[bool], list[bool]]]:
    """For each fault: whether the VOT was within 10 ms, the initial passed, and its twin was caught."""
    surroundings, rng = Surroundings.load(CORPUS, "dev"), np.random.default_rng(0)
    outcomes = defaultdict(lambda: ([], [], []))
    for clip, marks in marked_syllables(count):
        take, say = as_take(clip.load()), clip.row["pinyin"]
        twin = twin_of(say)
        take /= speech_power(frame_power(take)) ** 0.5
        for name, sound in faulty(take, marks, surroundings, rng).items():
            sound = sound / np.abs(sound).max() / 2
            timed, passed, caught = outcomes[name]
            initial = next((s.initial for s in analyze(sound, RATE, say).syllables), None)
            timed.append(bool(initial and abs((initial.vot_ms or np.nan) - marks.vot_ms) <= 10))
            passed.append(bool(initial and initial.ok))
            if twin[:-1] in SYLLABLES:
                caught.append(any(not s.initial.ok for s in analyze(sound, RATE, twin).syllables))
    return outcomes
