"""How soon the endpointer ends a take, and how often it cuts one short.

    python -m benchmarks.endpointing [CORPUS]

Each dev syllable and word is streamed in 20 ms blocks with two seconds of background on each side. The voice
is taken to span all stretches of the clean clip that stay within 30 dB of its peak for 50 ms or more.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.signal import fftconvolve

from training.corpus import Clip, clips
from tutor.acoustics.cochleagram import FRAME, frame_power
from tutor.acoustics.endpointer import Endpointer
from tutor.acoustics.filters import band_pass, runs
from tutor.acoustics.sound import RATE, Floats
from tutor.audio.devices import BLOCK_S

LEAD = 2 * RATE
# The steady noise's level under the voice in dB, and whether the room echoes.
CONDITIONS = {"quiet": (50, False), "noise": (25, False), "echo": (35, True)}


def voice_span(samples: Floats) -> tuple[int, int]:
    power = frame_power(band_pass(samples, 120))
    lasting = [(start, end) for start, end in runs(power > power.max() / 1000) if end - start >= 5]
    return lasting[0][0] * FRAME, lasting[-1][1] * FRAME


def stream_of(samples: Floats, noise: Floats, below_db: float, room: Floats | None) -> Floats:
    start, end = voice_span(samples)
    sound = np.pad(samples, LEAD)
    if room is not None:
        sound = fftconvolve(sound, room[np.abs(room).argmax() :])[: len(sound)]
    sound = sound * 0.05 / sound[LEAD + start : LEAD + end].std()
    return (sound + np.resize(noise, len(sound)) * 0.05 / noise.std() / 10 ** (below_db / 20)).astype(
        np.float32
    )


def first_take(stream: Floats, syllables: int) -> tuple[int, int] | None:
    """Where in the stream it starts, and how much had been fed when it was delivered."""
    endpointer, block = Endpointer(RATE, syllables), round(BLOCK_S * RATE)
    for start in range(0, len(stream), block):
        if (take := endpointer.feed(stream[start : start + block])) is not None:
            return start + block - len(take), start + block
    return None


def measure(chosen: list[Clip], noises: list[Floats], below_db: float, room: Floats | None) -> str:
    waits_ms, cut, missed = [], 0, 0
    for number, clip in enumerate(chosen):
        samples = clip.load()
        start, end = (LEAD + edge for edge in voice_span(samples))
        stream = stream_of(samples, noises[number % len(noises)], below_db, room)
        take = first_take(stream, len(clip.row["pinyin"].split()))
        if take is None:
            missed += 1
        elif take[0] > start or take[1] < end:
            cut += 1
        else:
            waits_ms.append(1000 * (take[1] - end) / RATE)
    median, slow = np.percentile(waits_ms, (50, 95))
    return f"{len(chosen):5} {cut:4} {missed:7} {median:10.0f} {slow:8.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", default=Path("../shared/corpus"))
    corpus = parser.parse_args().corpus
    syllables = clips(corpus, "dev", "syllables")
    groups = {
        "third tones": [clip for clip in syllables if clip.row["pinyin"].endswith("3")],
        "other tones": [clip for clip in syllables if not clip.row["pinyin"].endswith("3")][::3],
        "words": clips(corpus, "dev", "words"),
    }
    noises = [clip.load() for clip in clips(corpus, "dev", "noise") if clip.row["kind"] == "steady"]
    room = clips(corpus, "dev", "rooms")[0].load()
    print(f"{'':20} takes  cut  missed  wait (ms)  95th pc")
    for condition, (below_db, echo) in CONDITIONS.items():
        for name, chosen in groups.items():
            print(f"{name + ', ' + condition:20}", measure(chosen, noises, below_db, room if echo else None))


if __name__ == "__main__":
    main()
