"""How soon the endpointer ends a take, and how often it cuts one short.

    python -m benchmarks.endpointing [CORPUS]

Each dev syllable and word is streamed in blocks, with two seconds of background on each side. The voice
is taken to span all stretches of the clean clip that stay within 30 dB of its peak for 50 ms or more
(20 dB, where the clip has noise of its own). The wait runs from there to the moment the take is handed on.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.signal import fftconvolve

import tutor
from training.data.corpus import Clip, clips
from tutor.acoustics.cochleagram import FRAME, frame_power
from tutor.acoustics.endpointer import Endpointer
from tutor.acoustics.filters import band_pass, runs
from tutor.acoustics.sound import RATE, Floats
from tutor.audio.devices import BLOCK_S
from tutor.study.takes import sounds_finished

LEAD = 2 * RATE
HESITATION_S = 0.5
# The steady noise's level under the voice in dB, and whether the room echoes.
CONDITIONS = {"quiet": (50, False), "noise": (25, False), "echo": (35, True)}


def voice_span(samples: Floats) -> tuple[int, int]:
    power = frame_power(band_pass(samples, 120))
    least = np.clip(6 * np.percentile(power, 10), power.max() / 1000, power.max() / 100)
    lasting = [(start, end) for start, end in runs(power > least) if end - start >= 5]
    return lasting[0][0] * FRAME, lasting[-1][1] * FRAME


def stream_of(samples: Floats, noise: Floats, below_db: float, room: Floats | None) -> Floats:
    start, end = voice_span(samples)
    # A clip's own background runs on through the stream, as it would in the room.
    own = samples[end + RATE // 20 :]
    level = np.sqrt(np.median(frame_power(band_pass(own, 120)))) if len(own) >= RATE // 10 else 0
    lead = band_pass(np.resize(noise, LEAD), 120)
    sound = np.concatenate([lead * level / lead.std(), samples, lead * level / lead.std()])
    if room is not None:
        sound = fftconvolve(sound, room[np.abs(room).argmax() :])[: len(sound)]
    sound = sound * 0.05 / sound[LEAD + start : LEAD + end].std()
    return (sound + np.resize(noise, len(sound)) * 0.05 / noise.std() / 10 ** (below_db / 20)).astype(
        np.float32
    )


def first_take(stream: Floats, say: str) -> tuple[int, int] | None:
    """Where in the stream it starts, and how much had been fed when it was accepted."""
    endpointer, block = Endpointer(RATE, len(say.split())), round(BLOCK_S * RATE)
    for start in range(0, len(stream), block):
        ending = endpointer.feed(stream[start : start + block])
        if ending and (ending.final or sounds_finished(tutor.analyze(ending.samples, RATE, say))):
            return start + block - len(ending.samples), start + block
    return None


def spoken(*parts: Clip) -> tuple[Floats, str]:
    """One clip, or two syllables with a beginner's pause between them, and the prompt."""
    sounds = [clip.load() for clip in parts]
    if len(parts) == 2:
        first, second = (sound[slice(*voice_span(sound))] for sound in sounds)
        sounds = [first / first.std(), np.zeros(round(HESITATION_S * RATE)), second / second.std()]
    return np.concatenate(sounds), " ".join(clip.row["pinyin"] for clip in parts)


def measure(
    chosen: list[tuple[Floats, str]], noises: list[Floats], below_db: float, room: Floats | None
) -> str:
    waits_ms, cut, missed = [], 0, 0
    for number, (samples, say) in enumerate(chosen):
        start, end = (LEAD + edge for edge in voice_span(samples))
        stream = stream_of(samples, noises[number % len(noises)], below_db, room)
        take = first_take(stream, say)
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
    thirds = [clip for clip in syllables if clip.row["pinyin"].endswith("3")]
    others = [clip for clip in syllables if not clip.row["pinyin"].endswith("3")]
    groups = {
        "third tones": [spoken(clip) for clip in thirds],
        "other tones": [spoken(clip) for clip in others[::3]],
        "words": [spoken(clip) for clip in clips(corpus, "dev", "words")],
        "hesitant": [spoken(*pair) for pair in zip(thirds[::5], others[::15], strict=False)],
    }
    noises = [clip.load() for clip in clips(corpus, "dev", "noise") if clip.row["kind"] == "steady"]
    room = clips(corpus, "dev", "rooms")[0].load()
    print(f"{'':20} takes  cut  missed  wait (ms)  95th pc")
    for condition, (below_db, echo) in CONDITIONS.items():
        for name, chosen in groups.items():
            print(f"{name + ', ' + condition:20}", measure(chosen, noises, below_db, room if echo else None))


if __name__ == "__main__":
    main()
