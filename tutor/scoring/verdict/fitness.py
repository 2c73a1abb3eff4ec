"""Whether a take can be judged fairly. When it cannot, the learner is told why and asked again."""

from collections.abc import Sequence

import numpy as np

from tutor.acoustics.cochleagram import FRAME, FRAME_S
from tutor.acoustics.pitch import pulsedness
from tutor.scoring.evidence.features import FINAL, SILENCE
from tutor.scoring.evidence.network import Posteriors
from tutor.scoring.evidence.recording import Recording
from tutor.scoring.evidence.segments import Segment, Sounds
from tutor.scoring.verdict.situation import MAX_DRILL_SYLLABLES

SURE_SPEECH, SURE_FRAMES = 3.5, 4
"""Some syllable must have this many frames that are a final with these log odds."""
VAGUENESS = 0.4
"""More is asked where no one initial, final and tone is likely, as in a cry or a bark: this much per nat."""
VOICED_NCCF, VOICED_FRAMES = 0.72, 2
"""And it must have some pitch: a sneeze or a whisper has no tone to judge."""
PULSED, PULSED_FRAMES = 4.0, 12
"""Or else this `pulsedness` in a final this long, as a voice has that is too deep or creaky to track."""
MAX_NOISE_DB, MAX_NOISE_IN_TEXT_DB = -6, -2
"""Against the voice. A text is allowed more, since its few short gaps hold breaths and echo too."""
ABRUPT_DB = -22
"""A recording that opens this close to the voice's level, and well over the noise, began inside a word."""
NO_NOISE_DB = -60.0
NEAR_FRAMES, LEAST_FRAMES = 25, 12


def noise_db(take: Recording, posteriors: Posteriors) -> float:
    """The background close to the speech, against the speech."""
    part = posteriors.part.argmax(axis=1)
    time_s = np.arange(len(posteriors)) * FRAME_S + take.offset_s
    near = np.convolve(part != SILENCE, np.ones(2 * NEAR_FRAMES + 1))[NEAR_FRAMES:-NEAR_FRAMES] > 0
    background = posteriors.power[near & (part == SILENCE) & (time_s >= 0) & (time_s < take.duration_s)]
    if len(background) < LEAST_FRAMES or not (part == FINAL).any():
        return NO_NOISE_DB
    ratio = np.sort(background)[len(background) // 3] / posteriors.power[part == FINAL].mean()
    return max(float(10 * np.log10(ratio + 1e-9)), NO_NOISE_DB)


def why_unfit(
    take: Recording,
    posteriors: Posteriors,
    heard: Sequence[tuple[Segment, Sounds]],
    noise_db: float,
    syllables: int,
) -> str | None:
    """A key of the retry texts, or None for a take that can be judged against a prompt of this many syllables."""
    if not any(_is_a_syllable(take, posteriors, segment, opinions) for segment, opinions in heard):
        return "no_speech"
    if take.clipped:
        return "clipped"
    is_drill = syllables <= MAX_DRILL_SYLLABLES
    if noise_db > (MAX_NOISE_DB if is_drill else MAX_NOISE_IN_TEXT_DB):
        return "noisy"
    # A text that lacks its first moment is still worth judging; a drill is not.
    if (
        is_drill
        and take.opening_db > max(ABRUPT_DB, noise_db + 10)
        and take.time_s(heard[0][0].start * FRAME) <= 2 * FRAME_S
    ):
        return "cut_off"
    # Among enough other speech, any syllable would be found.
    return "too_much" if len(heard) > 3 * syllables + 2 else None


def has_pitch(posteriors: Posteriors, segment: Segment) -> bool:
    return bool(
        np.count_nonzero(posteriors.pitch.nccf[segment.middle : segment.end] > VOICED_NCCF) >= VOICED_FRAMES
    )


def _is_a_syllable(take: Recording, posteriors: Posteriors, segment: Segment, sounds: Sounds) -> bool:
    final = slice(segment.middle, segment.end)
    least_odds = SURE_SPEECH - VAGUENESS * sum(part.max() for part in sounds)
    if np.count_nonzero(posteriors.part[final, FINAL] > -np.logaddexp(0, -least_odds)) < SURE_FRAMES:
        return False
    if has_pitch(posteriors, segment):
        return True
    voice = take.samples[segment.middle * FRAME : segment.end * FRAME]
    return len(voice) >= PULSED_FRAMES * FRAME and pulsedness(voice) > PULSED
