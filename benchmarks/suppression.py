"""Real speech through real noise suppressors and low-rate Opus: how often is it told that none was heard?

    uv run --with webrtc-noise-gain --with pyrnnoise python -m benchmarks.suppression

Each clip has recorded noise added 20 dB below the voice, which is what a suppressor is there for.
"""

from collections import defaultdict

import numpy as np
from pyrnnoise import rnnoise
from webrtc_noise_gain import AudioProcessor

from testbed.dev import CORPUS, as_take, limit, percent, print_table, sample
from training.edits.surroundings import Surroundings, through_opus
from tutor import analyze
from tutor.acoustics.cochleagram import FRAME, frame_power, speech_power
from tutor.acoustics.sound import RATE, Floats, resample

FULL_SCALE = 32767
LEAD = RATE
"""Of noise before the voice, from which a suppressor learns it."""


def by_webrtc(sound: Floats) -> Floats:
    """Its strongest suppression, with its gain control."""
    processor, frames = (
        AudioProcessor(3, 4),
        (sound * FULL_SCALE).astype(np.int16)[: len(sound) // FRAME * FRAME],
    )
    cleaned = b"".join(processor.Process10ms(frame.tobytes()).audio for frame in frames.reshape(-1, FRAME))
    return np.frombuffer(cleaned, np.int16) / FULL_SCALE


def by_rnnoise(sound: Floats) -> Floats:
    state, size = rnnoise.create(), rnnoise.FRAME_SIZE
    wide = (resample(sound, RATE, rnnoise.SAMPLE_RATE) * FULL_SCALE).astype(np.int16)
    frames = [
        rnnoise.process_mono_frame(state, frame)[0]
        for frame in wide[: len(wide) // size * size].reshape(-1, size)
    ]
    rnnoise.destroy(state)
    return resample(np.concatenate(frames).astype(np.float32) / FULL_SCALE, rnnoise.SAMPLE_RATE)


def main() -> None:
    count, rng, outcomes = limit(__doc__, 300), np.random.default_rng(0), defaultdict(list)
    noises = Surroundings.load(CORPUS, "dev").steady
    for clip in sample("syllables", count // 2) + sample("homes", count // 2):
        take = np.pad(as_take(clip.load()), (LEAD, 0))
        noise = np.resize(
            np.roll(source := noises[rng.integers(len(noises))], rng.integers(len(source))), len(take)
        )
        noisy = (take + noise / noise.std() * speech_power(frame_power(take)) ** 0.5 / 10).astype(np.float32)
        chains = {"Noise alone": noisy, "WebRTC": by_webrtc(noisy), "RNNoise": by_rnnoise(noisy)}
        chains["Opus at 8 kbit/s"] = through_opus(noisy, 8)
        for name, sound in chains.items():
            outcomes[name].append(analyze(sound[LEAD:], RATE, clip.row["pinyin"]))
    rows = (
        [
            name,
            percent([a.reason == "no_speech" for a in own]),
            percent([a.status == "retry" for a in own]),
            percent([a.ok for a in own]),
            len(own),
        ]
        for name, own in outcomes.items()
    )
    print_table(["Through (%)", "No speech heard", "Asked again", "Passed", "Takes"], rows)


if __name__ == "__main__":
    main()
