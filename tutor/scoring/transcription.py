"""What was said in a recording, with no prompt to go by."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tutor.acoustics.cochleagram import FRAME
from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.sound import Floats
from tutor.scoring.evidence.network import listen
from tutor.scoring.evidence.recording import Recording
from tutor.scoring.evidence.segments import free_segments, sounds


@dataclass(frozen=True)
class HeardSyllable:
    start_s: float
    end_s: float
    initial: Floats
    final: Floats
    tone: Floats
    """Probabilities of each of `INITIALS`, of `FINALS`, and of tones 1 to 5 and no tone at all."""


def transcribe(samples: ArrayLike, rate: float) -> list[HeardSyllable]:
    recording = Recording.from_samples(samples, rate)
    if len(recording.samples) == 0:
        return []
    posteriors = listen(recording.samples, track_pitch(recording.samples), None)
    return [
        HeardSyllable(
            recording.time_s(segment.start * FRAME),
            recording.time_s(segment.end * FRAME),
            *map(np.exp, sounds(posteriors, segment)),
        )
        for segment in free_segments(posteriors)
    ]
