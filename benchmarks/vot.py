"""VOT of all 12 consonants in spoiled dev syllables, against marks made by rule on the clean ones."""

from collections import defaultdict

import numpy as np

from benchmarks.dev import CORPUS, as_take, initial_of, limit, percent, print_table, sample
from training.surroundings import Surroundings, click
from training.vot_marks import MS, mark_word, plausible
from tutor.acoustics.cochleagram import frame_power, speech_power
from tutor.acoustics.filters import fft_size
from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.sound import RATE, Floats
from tutor.mandarin.syllables import STOPS, TWINS
from tutor.scoring.vot import first_vot

NOISE_DB, QUIETER_DB, ECHO_DB = -20, -30, -10
CONFIRMED_MS = 5
"""The rule errs too. A mark is confirmed if the tutor comes this close to it on the clean clip."""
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
    extras = {"clean": 0, "noise": noise, "echo": echo, "click": tick, "all three": noise + echo + tick}
    extras["all three, quieter noise"] = noise * 10 ** ((QUIETER_DB - NOISE_DB) / 20) + echo + tick
    return {name: take + extra for name, extra in extras.items()}


def main() -> None:
    surroundings, rng, errors = Surroundings.load(CORPUS, "dev"), np.random.default_rng(0), defaultdict(list)
    for clip in sample("syllables", limit(__doc__, 2000), TWINS):
        take, initial = as_take(clip.load()), initial_of(clip)
        marks = mark_word(take, track_pitch(take).clear_f0_hz())
        if clip.row["speaker"] == NOT_CLEAN or not marks or not plausible(initial, marks):
            continue
        truth_ms = (marks.voicing - marks.burst) / MS
        measured = {
            name: first_vot(sound, RATE).vot_ms
            for name, sound in spoiled(take, marks.burst, surroundings, rng).items()
        }
        off_ms = {
            name: np.inf if vot_ms is None else abs(vot_ms - truth_ms) for name, vot_ms in measured.items()
        }
        for name, error_ms in off_ms.items():
            errors[name].append((error_ms, initial in STOPS, off_ms["clean"] <= CONFIRMED_MS))
    rows = []
    for name, found in errors.items():
        error_ms, stop, confirmed = map(np.array, zip(*found, strict=True))
        close = error_ms <= 10
        shares = close, error_ms <= 5, close[stop], close[~stop], close[confirmed] if name != "clean" else []
        rows.append([name, *map(percent, shares)])
    header = [f"{len(stop)} clips", "Within 10 ms", "Within 5 ms", "Stops within 10", "Affricates within 10"]
    print_table([*header, f"The {confirmed.sum()} confirmed marks, within 10"], rows)


if __name__ == "__main__":
    main()
