"""The aspiration classifier, an MRCG-RNN. It sees 0.4 s around one initial, and so knows no words."""

from typing import NamedTuple

import numpy as np

from tutor.acoustics.cochleagram import FRAME, STEPS_PER_FRAME
from tutor.acoustics.mrcg import mrcg
from tutor.acoustics.sound import Floats
from tutor.scoring.evidence.network import session
from tutor.scoring.probability import log_softmax

FILE = "aspiration.onnx"
OTHER, UNASPIRATED, ASPIRATED, PREVOICED = range(4)
"""The kinds of initial. The first is anything but a stop or an affricate."""
FRAMES, VOWEL_FRAMES = 40, 10
"""What it is shown, and how much of that follows the start of the final."""
AROUND_VOWEL = slice(-VOWEL_FRAMES - 3, -VOWEL_FRAMES + 3)
"""The frames at which it names the kind."""
UNIT_FRAMES = 4
"""It takes a whole number of these."""


class Classified(NamedTuple):
    kinds: Floats
    """Log posteriors."""
    events: Floats
    """Log odds like `Posteriors.events`, for each step of the frames that were asked for."""


def classify(samples: Floats, start: int, middle: int, end: int) -> Classified:
    """The initial before the frame `middle`, whose burst and voicing lie in the frames from `start` to `end`."""
    last = middle + VOWEL_FRAMES
    first = last - max(FRAMES, -((start - last) // UNIT_FRAMES) * UNIT_FRAMES)
    piece = samples[max(first, 0) * FRAME : last * FRAME]
    before, after = max(-first, 0) * FRAME, max(last * FRAME - len(samples), 0)
    # The recording's first moment is its background, and stands in for what came before it.
    piece = np.concatenate([np.resize(samples[: 4 * FRAME], before), piece, np.resize(piece[::-1], after)])
    kinds, events = session(FILE).run(None, {"samples": piece[None], "mrcg": mrcg(piece)[None]})
    steps = slice((start - first) * STEPS_PER_FRAME, (end - first) * STEPS_PER_FRAME)
    return Classified(log_softmax(kinds[0, AROUND_VOWEL].mean(0)), events[0, steps])
