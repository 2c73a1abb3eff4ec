"""What the network hears in a take. It is never told the prompt."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np
from scipy.special import log_softmax

from tutor.acoustics.cochleagram import FRAME, STEPS_PER_FRAME, cochleagram, frame_power
from tutor.acoustics.mel import mel_power
from tutor.acoustics.pitch import Pitch
from tutor.acoustics.sound import Floats
from tutor.resources import reading_model
from tutor.scoring.evidence.features import HEADS, levels_db, mel_db, pitch_features, semitones

FILE = "network.onnx"
WINDOW_FRAMES, CONTEXT_FRAMES = 420, 30
"""A long take is heard in windows, with this much more on each side: together, the longest that it was trained on."""
THREADS = 2


@dataclass(frozen=True)
class Posteriors:
    """The first four are log posteriors for each 10 ms frame; `tutor.scoring.evidence.features` names their columns."""

    part: Floats
    initial: Floats
    final: Floats
    tone: Floats
    boundary: Floats
    """Log odds for each frame."""
    events: Floats
    """Log odds for each 2 ms step."""
    pitch: Pitch
    power: Floats
    """Of each frame, against the voice's level."""

    def __len__(self) -> int:
        return len(self.part)


def listen(
    samples: Floats, pitch: Pitch, mid_f0_hz: float | None, progress: Callable[[float], object] | None = None
) -> Posteriors:
    """Run the network over a take's samples."""
    network, frames = session(FILE), len(samples) // FRAME
    pitch_inputs = pitch_features(pitch)
    speaker = np.array([[semitones(mid_f0_hz), 1] if mid_f0_hz else [0, 0]], np.float32)
    logits = np.empty((frames, sum(HEADS.values())), np.float32)
    events = np.empty((frames, STEPS_PER_FRAME, 5), np.float32)

    def hear(start: int, end: int) -> int:
        low, high = max(0, start - CONTEXT_FRAMES), min(frames, end + CONTEXT_FRAMES)
        piece = samples[low * FRAME : high * FRAME]
        inputs = {"levels_db": levels_db(cochleagram(piece))[None], "mel_db": mel_db(mel_power(piece))[None]}
        by_frame, by_step = network.run(
            None, inputs | {"pitch": pitch_inputs[None, low:high], "speaker": speaker}
        )
        logits[start:end] = by_frame[0, start - low : end - low]
        events[start:end] = by_step.reshape(high - low, STEPS_PER_FRAME, -1)[start - low : end - low]
        return end

    if frames <= WINDOW_FRAMES + 2 * CONTEXT_FRAMES:
        hear(0, frames)
    else:
        windows = -(-frames // WINDOW_FRAMES)
        edges = [2 * (frames // 2 * k // windows) for k in range(windows + 1)]
        with ThreadPoolExecutor(THREADS) as pool, closing(pool.map(hear, edges[:-1], edges[1:])) as ends:  # type: ignore[type-var]
            for end in ends:
                if progress:
                    progress(end / frames)
    *classes, boundary = np.split(logits, list(accumulate(HEADS.values()))[:-1], axis=1)
    part, initial, final, tone = (log_softmax(each, -1) for each in classes)
    return Posteriors(
        part, initial, final, tone, boundary, events.reshape(-1, 5), pitch, frame_power(samples)
    )


@cache
def session(file: str) -> Any:
    # Its telemetry is on by default, and this is read when it is first imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # It would keep a plan for every length of take.
    options.log_severity_level = 4
    with reading_model(file) as contents:
        return onnxruntime.InferenceSession(contents, options, providers=["CPUExecutionProvider"])
