"""How clearly the tutor's own sound is told from a learner's imitation of it.

    python -m benchmarks.echo [CORPUS]

An echo is a dev clip through a small speaker's band (300 to 6,000 Hz) and a real room, 0.6 s late, with steady
noise 20 dB under it. An imitation is the same syllable by another voice, or the next clip by the same one, heard
with no room. "Half" has only the first half of the echo, as at a pause inside a word.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.signal import fftconvolve

from training.data.corpus import clips
from tutor.acoustics.echo import COHERENT, find_echo
from tutor.acoustics.filters import band_pass
from tutor.acoustics.resynthesis import hum
from tutor.acoustics.sound import RATE, Floats, resample


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", default=Path("../shared/corpus"))
    corpus = parser.parse_args().corpus
    syllables, words = clips(corpus, "dev", "syllables"), clips(corpus, "dev", "words")
    rooms = [clip.load() for split in ("train", "dev") for clip in clips(corpus, split, "rooms")]
    noises = [clip.load() for clip in clips(corpus, "dev", "noise") if clip.row["kind"] == "steady"]
    found: dict[str, list[float]] = {"echo": [], "half": [], "hum": [], "imitation": []}

    def hear(kind: str, played: Floats, sound: Floats, below: float, part: float = 1) -> None:
        heard = np.pad(sound[: round(part * len(played)) + RATE // 5], (round(0.6 * RATE), 0))
        noise = np.resize(noises[len(found[kind]) % len(noises)], len(heard))
        heard = (heard + noise * sound[: len(played)].std() / noise.std() / below).astype(np.float32)
        found[kind].append(find_echo(resample(played, RATE, 8000), resample(heard, RATE, 8000))[1])

    for group in (syllables, words):
        for number, clip in list(enumerate(group))[:: len(group) // 130]:
            same = (c for c in group if c.row["pinyin"] == clip.row["pinyin"] and c is not clip)
            played, room = clip.load(), rooms[len(found["echo"]) % len(rooms)]
            echo = fftconvolve(band_pass(played, 300, 6000), room[np.abs(room).argmax() :])
            hear("echo", played, echo, 10)
            if group is words:
                hear("half", played, echo, 10, 0.5)
            hear("imitation", played, next(same, group[number - 1]).load(), 100)
    for number, room in enumerate(rooms * 4):
        played = hum(np.linspace(260, 130 + 6 * number, 35))
        hear("hum", played, fftconvolve(band_pass(played, 300, 6000), room[np.abs(room).argmax() :]), 10)
    for kind, values in found.items():
        low, median, high = np.percentile(values, (0, 50, 100))
        caught = sum(value >= COHERENT for value in values)
        print(
            f"{kind:10} {caught:4} of {len(values)} taken for an echo; coherence {low:.3f}, {median:.3f}, {high:.3f}"
        )


if __name__ == "__main__":
    main()
