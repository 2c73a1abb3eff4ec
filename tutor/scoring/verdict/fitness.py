"""Whether a take can be judged fairly. When it cannot, the learner is told why and asked again."""

import math

import numpy as np

from tutor.acoustics.cochleagram import FRAME, FRAME_S
from tutor.acoustics.pitch import pulsedness
from tutor.scoring.evidence.features import SILENCE
from tutor.scoring.evidence.segments import MIN_FINAL_FRAMES
from tutor.scoring.evidence.speech import Speech
from tutor.scoring.evidence.tone_gmms import MOST_IN_WORD
from tutor.scoring.verdict.context import squashed
from tutor.scoring.verdict.weights import Calibration, Features

MAX_NOISE_DB, MAX_NOISE_IN_TEXT_DB = -6, -2
"""Against the voice. A text is allowed more, since its few short gaps hold breaths and echo too."""
CLEAR_NCCF = 0.68
"""A take with no two frames this periodic has no pitch to go by."""
ABRUPT_DB = -22
"""A recording that opens this close to the voice's level, and well over the noise, began inside a word."""


def speech_features(speech: Speech) -> Features:
    """Of the syllable that is most surely one. A sneeze or a whisper has no pitch, and a bark no clear vowel."""
    posteriors = speech.posteriors
    sureness = [
        -np.sort(posteriors.part[each.middle : each.end, SILENCE])[MIN_FINAL_FRAMES - 1]
        for each, _ in speech.heard
    ]
    (_, middle, end), sounds = speech.heard[int(np.argmax(sureness))]
    periodicity = float(np.sort(posteriors.pitch.nccf[middle:end])[-2])
    # A voice that is too deep or creaky to track still comes in separate pulses.
    pulses = pulsedness(speech.recording.samples[middle * FRAME : end * FRAME]) if periodicity < 0.8 else 3.0
    return {
        "sureness": squashed(float(max(sureness))),
        "clearness": float(sum(part.max() for part in sounds)),
        "aperiodic": max(0.85 - periodicity, 0) * 10,
        "pulsed": math.log(min(max(pulses, 3), 6) / 3) * 5,
        "length": math.log(min(end - middle, 25) / 25),
        "syllables": math.log(min(len(speech.heard), 8)),
    }


def why_unfit(speech: Speech, calibration: Calibration) -> str | None:
    """A key of the retry texts, or None for a take that can be judged."""
    if not speech.heard or calibration.odds("speech", speech_features(speech)) < 0:
        return "no_speech"
    recording, is_word = speech.recording, len(speech.heard) <= MOST_IN_WORD
    if recording.clipped:
        return "clipped"
    if speech.noise_db > (MAX_NOISE_DB if is_word else MAX_NOISE_IN_TEXT_DB):
        return "noisy"
    # A text that lacks its first moment is still worth judging; a word is not.
    abrupt = recording.opening_db > max(ABRUPT_DB, speech.noise_db + 10)
    if is_word and abrupt and recording.time_s(speech.heard[0][0].start * FRAME) <= 2 * FRAME_S:
        return "cut_off"
    return None


def has_pitch(speech: Speech) -> bool:
    nccf = speech.posteriors.pitch.nccf
    return any(np.count_nonzero(nccf[each.middle : each.end] > CLEAR_NCCF) > 1 for each, _ in speech.heard)
