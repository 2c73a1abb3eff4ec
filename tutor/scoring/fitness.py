"""Whether a take can be judged fairly. When it cannot, the learner is told why and asked again."""

from collections.abc import Sequence

import numpy as np

from tutor.acoustics.cochleagram import FRAME, FRAME_S
from tutor.scoring.features import FINAL, SILENCE
from tutor.scoring.network import Hearing
from tutor.scoring.segments import Segment
from tutor.scoring.take import Take

SURE_SPEECH, SURE_FRAMES = 0.7, 6
"""Some syllable must have this many frames that are a final with this probability."""
VOICED_NCCF, VOICED_FRAMES = 0.65, 3
"""And it must have some pitch: a sneeze or a whisper has no tone to judge."""
MAX_NOISE_DB = -6
"""Against the voice. The network has not learnt to hear through more."""
NO_NOISE_DB = -60.0
NEAR_FRAMES, LEAST_FRAMES = 25, 12


def noise_db(take: Take, hearing: Hearing) -> float:
    """The background close to the speech, against the speech."""
    part = hearing.part.argmax(axis=1)
    time_s = np.arange(len(hearing)) * FRAME_S + take.offset_s
    near = np.convolve(part != SILENCE, np.ones(2 * NEAR_FRAMES + 1))[NEAR_FRAMES:-NEAR_FRAMES] > 0
    background = hearing.power[near & (part == SILENCE) & (time_s >= 0) & (time_s < take.duration_s)]
    if len(background) < LEAST_FRAMES or not (part == FINAL).any():
        return NO_NOISE_DB
    ratio = np.sort(background)[len(background) // 3] / hearing.power[part == FINAL].mean()
    return max(float(10 * np.log10(ratio + 1e-9)), NO_NOISE_DB)


def why_unfit(
    take: Take, hearing: Hearing, heard: Sequence[Segment], noise_db: float, syllables: int
) -> str | None:
    """A key of the retry texts, or None for a take that can be judged against a prompt of this many syllables."""
    sure, voiced = hearing.part[:, FINAL] > np.log(SURE_SPEECH), hearing.pitch.nccf > VOICED_NCCF
    finals = (slice(segment.middle, segment.end) for segment in heard)
    if not any(sure[f].sum() >= SURE_FRAMES and (sure[f] & voiced[f]).sum() >= VOICED_FRAMES for f in finals):
        return "no_speech"
    if take.clipped:
        return "clipped"
    if noise_db > MAX_NOISE_DB:
        return "noisy"
    if take.starts_abruptly and take.time_s(heard[0].start * FRAME) <= 2 * FRAME_S:
        return "cut_off"
    # Among enough other speech, any syllable would be found.
    return "too_much" if len(heard) > 3 * syllables + 2 else None
