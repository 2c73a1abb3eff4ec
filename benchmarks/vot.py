"""VOT in noise, echo and clicks: all 12 consonants against model-labelled marks on the clean dev syllables, and English
stops against people's marks. docs/accuracy.md says how the marks in vot_marks.tsv were made."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from benchmarks.dev import CORPUS, PAD, as_take, initial_of, limit, percent, print_table, sample
from training.corpus import Clip
from training.surroundings import Surroundings, click
from training.vot_marks import MS, Marks, mark_word
from tutor.acoustics.cochleagram import frame_power, speech_power
from tutor.acoustics.filters import fft_size
from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.sound import RATE, Floats
from tutor.mandarin.syllables import STOPS, TWINS
from tutor.scoring.vot import first_vot

NOISE_DB, QUIETER_DB, ECHO_DB = -20, -30, -10
DRAWS = 10
"""Each clip is spoiled this many times, since a figure moves by two points from one draw to the next."""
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


def vots_ms(marked: list[tuple[Floats, Marks]]) -> dict[str, Floats]:
    """For each way of spoiling, the tutor's VOTs as (clips, draws); NaN where it finds none."""
    surroundings, rng, found = Surroundings.load(CORPUS, "dev"), np.random.default_rng(0), defaultdict(list)
    for take, marks in marked:
        found["clean"] += [first_vot(take, RATE).vot_ms] * DRAWS
        for _ in range(DRAWS):
            for name, sound in spoiled(take, min(marks), surroundings, rng).items():
                found[name].append(first_vot(sound, RATE).vot_ms)
    return {name: np.array(vots, float).reshape(-1, DRAWS) for name, vots in found.items()}


def off_ms(measured_ms: Floats, marks: Iterable[Marks | None]) -> Floats:
    return np.abs(measured_ms - [[each.vot_ms if each else np.nan] for each in marks])


def main() -> None:
    count, labelled = limit(__doc__, 2000), labelled_marks()
    syllables = marked_syllables(count)
    words = sample("vot", count)
    mandarin = [(as_take(clip.load()), marks) for clip, marks in syllables]
    english = [(as_take(clip.load()), Marks.from_row(clip.row, PAD)) for clip in words]
    stop = np.isin([initial_of(clip) for clip, _ in syllables], STOPS)
    ruled = [by_rule(take) for take, _ in mandarin]

    rows, in_english = [], vots_ms(english)
    for name, measured_ms in vots_ms(mandarin).items():
        error_ms = off_ms(measured_ms, (marks for _, marks in mandarin))
        close, by_people = error_ms <= 10, off_ms(in_english[name], (marks for _, marks in english)) <= 10
        shares = close, error_ms <= 5, close[stop], close[~stop], off_ms(measured_ms, ruled) <= 10, by_people
        rows.append([name, *map(percent, shares)])
    header = ["Within 10 ms", f"All {len(stop)}", "All, within 5 ms", "Stops", "Affricates"]
    print_table([*header, "By the rule alone", f"{len(english)} English stops"], rows)
    others = [c for c in sample("syllables", count) if initial_of(c) not in TWINS]
    timed = percent([first_vot(as_take(clip.load()), RATE).vot_ms is not None for clip in others])
    print(f"{timed}% of {len(others)} clean syllables with no stop or affricate are given a VOT.")
    both = [(labelled[clip.key], Marks.from_row(clip.row, PAD)) for clip in words if clip.key in labelled]
    agreed = percent([abs(ours.vot_ms - theirs.vot_ms) <= 10 for ours, theirs in both])
    print(f"The model-labelled marks are within 10 ms of people's on {agreed}% of {len(both)} English stops.")


if __name__ == "__main__":
    main()
