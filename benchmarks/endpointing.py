"""How soon the tutor ends a take, how often it cuts one short, and whether that changes the verdict.

    python -m benchmarks.endpointing [CORPUS] [--every N]

Each dev syllable and word is streamed in blocks, with background on each side. The voice
is taken to span all stretches of the clean clip that stay within 30 dB of its peak for 50 ms or more
(20 dB, where the clip has noise of its own). The wait runs from there to the moment the take is handed on.
A verdict is "changed" where the take passes and the same stream, heard to its end, does not, or the reverse.
"Third as fourth" asks for a fall and gets a dip, whose first half must not be praised. "Hesitant" has 1.1 s
between two syllables. In "after uh", a native's e comes half a second before the word.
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
from tutor.mandarin.parse import parse
from tutor.scoring.settings import Speaker
from tutor.study.attempts import Attempt, follow, is_an_attempt

LEAD = 2 * RATE
HESITATION_S, AFTER_UH_S = 1.1, 0.5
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
    lead *= level / lead.std()
    sound = np.concatenate([lead, samples, lead, lead])
    if room is not None:
        sound = fftconvolve(sound, room[np.abs(room).argmax() :])[: len(sound)]
    sound = sound * 0.05 / sound[LEAD + start : LEAD + end].std()
    return (sound + np.resize(noise, len(sound)) * 0.05 / noise.std() / 10 ** (below_db / 20)).astype(
        np.float32
    )


def first_take(stream: Floats, say: str) -> tuple[Attempt, int] | None:
    """The first that would count, and how much of the stream had been fed when it was accepted."""
    prompt, block = parse(say), round(BLOCK_S * RATE)
    endpointer = Endpointer(RATE, len(prompt.syllables), guided=True)
    for start in range(0, len(stream), block):
        if ending := endpointer.feed(stream[start : start + block]):
            attempt = follow(ending, RATE, prompt, Speaker())
            if attempt.wait_s is not None:
                if ending.kind == "pause":
                    endpointer.wait(attempt.wait_s, begun_again=attempt.begun_again)
            elif is_an_attempt(attempt.assessment):
                return attempt, start + block
            else:
                endpointer.reset()
    return None


def spoken(*parts: Clip, gap_s: float = 0, skip: int = 0) -> tuple[Floats, str]:
    """One clip, or two with a pause between them, and the prompt, which leaves out the first `skip` clips."""
    sounds = [clip.load() for clip in parts]
    if len(parts) == 2:
        first, second = (sound[slice(*voice_span(sound))] for sound in sounds)
        sounds = [first / first.std(), np.zeros(round(gap_s * RATE)), second / second.std()]
    return np.concatenate(sounds), " ".join(clip.row["pinyin"] for clip in parts[skip:])


def measure(
    chosen: list[tuple[Floats, str]], noises: list[Floats], below_db: float, room: Floats | None
) -> str:
    waits_ms, cut, missed, changed = [], 0, 0, 0
    for number, (samples, say) in enumerate(chosen):
        end = LEAD + voice_span(samples)[1]
        stream = stream_of(samples, noises[number % len(noises)], below_db, room)
        if not (found := first_take(stream, say)):
            missed += 1
            continue
        attempt, fed = found
        changed += attempt.assessment.ok != tutor.analyze(stream[LEAD // 2 : end + RATE // 2], RATE, say).ok
        if fed < end:
            cut += 1
        else:
            waits_ms.append(1000 * (fed - end) / RATE)
    median, slow = np.percentile(waits_ms, (50, 95))
    return f"{len(chosen):5} {cut:4} {missed:7} {changed:8} {median:10.0f} {slow:8.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", default=Path("../shared/corpus"))
    parser.add_argument("--every", type=int, default=1, help="use every Nth clip")
    arguments = parser.parse_args()
    corpus, every = arguments.corpus, arguments.every
    syllables, words = clips(corpus, "dev", "syllables"), clips(corpus, "dev", "words")[::every]
    thirds = [clip for clip in syllables if clip.row["pinyin"].endswith("3")][::every]
    others = [clip for clip in syllables if not clip.row["pinyin"].endswith("3")][:: 3 * every]
    uh = next(clip for clip in syllables if clip.row["pinyin"] == "e4")
    groups = {
        "third tones": [spoken(clip) for clip in thirds],
        "third as fourth": [(samples, say[:-1] + "4") for samples, say in map(spoken, thirds)],
        "other tones": [spoken(clip) for clip in others],
        "words": [spoken(clip) for clip in words],
        "hesitant": [
            spoken(*pair, gap_s=HESITATION_S) for pair in zip(thirds[::5], others[::5], strict=False)
        ],
        "after uh": [spoken(uh, clip, gap_s=AFTER_UH_S, skip=1) for clip in (*others[::8], *words[::5])],
    }
    noises = [clip.load() for clip in clips(corpus, "dev", "noise") if clip.row["kind"] == "steady"]
    room = clips(corpus, "dev", "rooms")[0].load()
    talk = clips(corpus, "dev", "other")[::every]
    prompts = [say for _, say in (*groups["other tones"][:10], *groups["words"][:10])]
    streams = (stream_of(clip.load(), noises[0], 35, None) for clip in talk)
    found = [first_take(stream, prompts[n % len(prompts)]) for n, stream in enumerate(streams)]
    counted = sum(bool(take and take[0].assessment.status == "scored") for take in found)
    print(f"French and English talk: {counted} of {len(talk)} clips counted as a take")
    print(f"{'':24} takes  cut  missed  changed  wait (ms)  95th pc")
    for condition, (below_db, echo) in CONDITIONS.items():
        for name, chosen in groups.items():
            print(f"{name + ', ' + condition:24}", measure(chosen, noises, below_db, room if echo else None))


if __name__ == "__main__":
    main()
