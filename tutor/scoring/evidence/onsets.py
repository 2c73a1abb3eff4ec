"""The onset network: a closer look at the waveform of a consonant that follows a pause."""

import numpy as np

from tutor.acoustics.cochleagram import FRAME, STEPS_PER_FRAME
from tutor.acoustics.sound import Floats
from tutor.scoring.evidence.network import session

FILE = "onsets.onnx"
UNIT_FRAMES = 4
"""It takes a whole number of these."""
FRAMES_BEFORE, FRAMES_AFTER = 4, 6
"""What it is shown on each side of the stretch in question."""


def onset_events(samples: Floats, start: int, end: int) -> Floats:
    """Log odds like `Posteriors.events`, for each step from the frame `start` to the frame `end`."""
    first = max(0, start - FRAMES_BEFORE)
    frames = -(-(min(end + FRAMES_AFTER, len(samples) // FRAME) - first) // UNIT_FRAMES) * UNIT_FRAMES
    piece = samples[first * FRAME :][: frames * FRAME]
    piece = np.pad(piece, (0, frames * FRAME - len(piece)), "reflect")
    events: Floats = session(FILE).run(None, {"samples": piece[None]})[0][0]
    return events[(start - first) * STEPS_PER_FRAME : (end - first) * STEPS_PER_FRAME]
