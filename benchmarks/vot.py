"""VOT in noise, echo and clicks: all 12 consonants against marks made by rule on the clean dev syllables, and English
stops against people's marks."""

from collections import defaultdict

import numpy as np

from benchmarks.dev import CORPUS, PAD, as_take, initial_of, limit, percent, print_table, sample
from training.surroundings import Surroundings, click
from training.vot_marks import MS, Marks, mark_word, plausible
from tutor.acoustics.cochleagram import frame_power, speech_power
from tutor.acoustics.filters import fft_size
from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.sound import RATE, Floats
from tutor.mandarin.syllables import STOPS, TWINS
from tutor.scoring.vot import first_vot

NOISE_DB, QUIETER_DB, ECHO_DB = -20, -30, -10
DRAWS = 3
"""Each clip is spoiled this many times."""
NOT_CLEAN = "davinfifield"
"""This voice's own background hides its bursts from the rule."""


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


def error_ms(take: Floats, marks: Marks) -> float:
    vot_ms = first_vot(take, RATE).vot_ms
    return np.inf if vot_ms is None else abs(vot_ms - marks.vot_ms)


def errors_ms(marked: list[tuple[Floats, Marks]]) -> dict[str, Floats]:
    """For each way of spoiling, the tutor's errors as (clips, draws)."""
    surroundings, rng, errors = Surroundings.load(CORPUS, "dev"), np.random.default_rng(0), defaultdict(list)
    for take, marks in marked:
        errors["clean"] += [error_ms(take, marks)] * DRAWS
        for _ in range(DRAWS):
            for name, sound in spoiled(take, min(marks), surroundings, rng).items():
                errors[name].append(error_ms(sound, marks))
    return {name: np.reshape(found, (-1, DRAWS)) for name, found in errors.items()}


def main() -> None:
    count, mandarin, english, stop = limit(__doc__, 2000), [], [], []
    for clip in sample("syllables", count, TWINS):
        take, initial = as_take(clip.load()), initial_of(clip)
        if clip.row["speaker"] != NOT_CLEAN and (marks := by_rule(take)) and plausible(initial, marks):
            mandarin.append((take, marks))
            stop.append(initial in STOPS)
    for clip in sample("vot", count):
        times = (PAD + round(float(clip.row[name]) * RATE) for name in ("burst_s", "voicing_s"))
        english.append((as_take(clip.load()), Marks(*times)))

    rows, against_people = [], errors_ms(english)
    for name, off_ms in errors_ms(mandarin).items():
        close = off_ms <= 10
        shares = close, off_ms <= 5, close[stop], close[np.logical_not(stop)]
        rows.append([name, *map(percent, shares), percent(against_people[name] <= 10)])
    header = ["Within 10 ms", f"All {len(stop)}", "All, within 5 ms", "Stops", "Affricates"]
    print_table([*header, f"{len(english)} English stops"], rows)
    ruled = ((by_rule(take), marks) for take, marks in english)
    agreed = percent([bool(found and abs(found.vot_ms - marks.vot_ms) <= 10) for found, marks in ruled])
    others = [c for c in sample("syllables", count) if initial_of(c) not in TWINS]
    timed = percent([first_vot(as_take(clip.load()), RATE).vot_ms is not None for clip in others])
    print(f"{timed}% of {len(others)} clean syllables with no stop or affricate are given a VOT.")
    print(f"The rule itself is within 10 ms of {agreed}% of the people's marks.")


if __name__ == "__main__":
    main()
