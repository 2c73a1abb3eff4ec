"""What was said in a recording, with no prompt to go by."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tutor.acoustics.cochleagram import FRAME
from tutor.acoustics.sound import Floats
from tutor.scoring.evidence.speech import listen


@dataclass(frozen=True)
class HeardSyllable:
    start_s: float
    end_s: float
    initial: Floats
    final: Floats
    tone: Floats
    """Probabilities of each of `INITIALS`, of `FINALS`, and of tones 1 to 5 and no tone at all."""


def transcribe(samples: ArrayLike, rate: float) -> list[HeardSyllable]:
    speech = listen(samples, rate)
    if speech is None:
        return []
    time_s = speech.recording.time_s
    return [
        HeardSyllable(time_s(segment.start * FRAME), time_s(segment.end * FRAME), *map(np.exp, sounds))
        for segment, sounds in speech.heard
    ]
