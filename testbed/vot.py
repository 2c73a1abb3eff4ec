"""Dev syllables with model-labelled VOT marks, clean and spoiled."""

import csv
from pathlib import Path

import numpy as np

from testbed.dev import PAD, sample
from training.data.corpus import Clip
from training.data.vot_marks import MS, Marks, mark_word
from training.edits.surroundings import Surroundings, click
from tutor.acoustics.cochleagram import frame_power, speech_power
from tutor.acoustics.filters import fft_size
from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.sound import RATE, Floats
from tutor.mandarin.syllables import TWINS

NOISE_DB, QUIETER_DB, ECHO_DB = -20, -30, -10

MARKS = Path(__file__).with_name("vot_marks.tsv")


def spoiled(
    take: Floats, burst: int, surroundings: Surroundings, rng: np.random.Generator
) -> dict[str, Floats]:
    """With the dev noises, the dev room, and a click as loud as the voice 30 to 200 ms before the burst."""
    level = speech_power(frame_power(take)) ** 0.5
    source = surroundings.steady[rng.integers(len(surroundings.steady))]
    noise = np.resize(np.roll(source, rng.integers(len(source))), len(take))
    noise *= level / noise.std() * 10 ** (NOISE_DB / 20)
    size, room = fft_size(len(take) + RATE), np.r_[np.zeros(40), surroundings.rooms[0][40:]]
    echo = np.fft.irfft(np.fft.rfft(take, size) * np.fft.rfft(room, size))[: len(take)]
    echo *= take.std() / echo.std() * 10 ** (ECHO_DB / 20)
    tick, sound = np.zeros(len(take)), click(rng)
    tick[burst - int(rng.uniform(30, 200) * MS) :][: len(sound)] = sound * level
    extras = {"noise": noise, "echo": echo, "click": tick, "all three": noise + echo + tick}
    extras["all three, quieter noise"] = noise * 10 ** ((QUIETER_DB - NOISE_DB) / 20) + echo + tick
    return {name: take + extra for name, extra in extras.items()}


def by_rule(take: Floats) -> Marks | None:
    return mark_word(take, track_pitch(take).clear_f0_hz())


def labelled_marks() -> dict[str, Marks]:
    """By each clip's key, in samples of its take."""
    with MARKS.open(encoding="utf-8") as file:
        return {row["clip"]: Marks.from_row(row, PAD) for row in csv.DictReader(file, delimiter="\t")}


def marked_syllables(count: int) -> list[tuple[Clip, Marks]]:
    labelled = labelled_marks()
    return [(clip, labelled[clip.key]) for clip in sample("syllables", count, TWINS) if clip.key in labelled]
