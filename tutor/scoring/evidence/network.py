"""What the main network hears in a recording. It is told neither the prompt nor the speaker's range."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from tutor.acoustics.cochleagram import FRAME, STEPS_PER_FRAME, cochleagram, frame_power, speech_power
from tutor.acoustics.filters import runs
from tutor.acoustics.mel import mel_power
from tutor.acoustics.pitch import Pitch, track_pitch
from tutor.acoustics.sound import Floats
from tutor.resources import reading_model
from tutor.scoring.evidence.features import HEADS, SILENCE, levels_db, mel_db, pitch_features
from tutor.scoring.evidence.pauses import BREAK_FRAMES, cut_in, is_quiet
from tutor.scoring.evidence.recording import AUDIBLE_DB, MARGIN_AFTER, MARGIN_BEFORE
from tutor.scoring.probability import log_softmax
from tutor.scoring.threads import Progress, in_threads

FILE = "network.onnx"
WINDOW_FRAMES, CONTEXT_FRAMES = 420, 30
"""A long phrase is heard in windows, with this much more on each side: together, the longest that it was trained on."""
MOST_GAIN = 3.0
"""What lies between breaks is brought to the voice's level, unless it is fainter than this can mend, as a breath is."""
_SURE = 10.0


@dataclass(frozen=True)
class Posteriors:
    """The first four are log posteriors for each 10 ms frame; `tutor.scoring.evidence.features` names the columns."""

    part: Floats
    initial: Floats
    final: Floats
    tone: Floats
    boundary: Floats
    marks: Floats
    """Both are log odds for each frame."""
    events: Floats
    """Log odds for each 2 ms step."""
    pitch: Pitch
    power: Floats
    """Of each frame, against the voice's level."""

    @classmethod
    def joined(cls, pieces: Sequence["Posteriors"]) -> "Posteriors":
        names = (name for name in vars(pieces[0]) if name != "pitch")
        arrays = {name: np.concatenate([getattr(piece, name) for piece in pieces]) for name in names}
        f0_hz = np.concatenate([piece.pitch.f0_hz for piece in pieces])
        return cls(**arrays, pitch=Pitch(f0_hz, np.concatenate([piece.pitch.nccf for piece in pieces])))

    def __len__(self) -> int:
        return len(self.part)

    def __getitem__(self, frames: slice) -> "Posteriors":
        steps = slice(frames.start * STEPS_PER_FRAME, frames.stop * STEPS_PER_FRAME)
        return Posteriors(
            **{name: values[steps if name == "events" else frames] for name, values in vars(self).items()}
        )


class _Window(NamedTuple):
    kept: slice
    heard: slice
    """Frames: those that it answers for, and those with their context."""
    gain: float


def frame_posteriors(samples: Floats, progress: Progress = None) -> Posteriors:
    """Run the network over the samples of a `Recording`."""
    network, power, pitch = session(FILE), frame_power(samples), track_pitch(samples)
    pitch_inputs, windows = pitch_features(pitch), list(_windows(power))
    logits = np.full((len(power), sum(HEADS.values())), -_SURE, np.float32)
    logits[:, SILENCE] = 0
    events = np.full((len(power), STEPS_PER_FRAME, 5), -_SURE, np.float32)

    def hear(window: _Window) -> None:
        kept, heard, gain = window
        piece = samples[heard.start * FRAME : heard.stop * FRAME] * np.float32(gain)
        inputs = {"levels_db": levels_db(cochleagram(piece))[None], "mel_db": mel_db(mel_power(piece))[None]}
        by_frame, by_step = network.run(None, inputs | {"pitch": pitch_inputs[None, heard]})
        inside = slice(kept.start - heard.start, kept.stop - heard.start)
        logits[kept], events[kept] = by_frame[0, inside], by_step.reshape(-1, *events.shape[1:])[inside]

    in_threads(hear, windows, progress)
    *classes, boundary, marks = np.split(logits, list(accumulate(HEADS.values()))[:-1], axis=1)
    part, initial, final, tone = (log_softmax(each, -1) for each in classes)
    return Posteriors(part, initial, final, tone, boundary, marks, events.reshape(-1, 5), pitch, power)


def _windows(power: Floats) -> Iterator[_Window]:
    """They start and end on even frames, and leave out only what is inaudible."""
    audible = 10 ** (AUDIBLE_DB / 10)
    pauses = (run for run in runs(is_quiet(power)) if run[0] > 0 and run[1] < len(power))
    cuts = [cut_in(start, end) for start, end in pauses if end - start >= BREAK_FRAMES]
    for start, end in pairwise([0, *cuts, len(power)]):
        gain = 1.0
        if cuts:
            sound = start + np.flatnonzero(power[start:end] >= audible)
            start = max(start, int(sound[0]) // 2 * 2 - MARGIN_BEFORE // FRAME)
            end = min(end, int(sound[-1]) // 2 * 2 + 2 + MARGIN_AFTER // FRAME)
            needed = max(speech_power(power[start:end]), audible) ** -0.5
            gain = needed if needed <= MOST_GAIN else 1.0
        count = 1 if end - start <= WINDOW_FRAMES + 2 * CONTEXT_FRAMES else -((start - end) // WINDOW_FRAMES)
        for low, high in pairwise(start + 2 * ((end - start) // 2 * k // count) for k in range(count + 1)):
            heard = slice(max(start, low - CONTEXT_FRAMES), min(end, high + CONTEXT_FRAMES))
            yield _Window(slice(low, high), heard, gain)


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
