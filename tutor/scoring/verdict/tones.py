"""The verdict on a tone, from the network and the tone GMMs together."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, logsumexp

from tutor.acoustics.sound import Floats
from tutor.mandarin.prompt import Syllable
from tutor.mandarin.syllables import NEUTRAL
from tutor.scoring.evidence.features import NO_TONE
from tutor.scoring.verdict.situation import Calibration, Situation

TONE = Calibration(slope=1.0, margin=0.9, margin_running=2.05)
GMM_WEIGHT, GMM_FLOOR = 0.4, -7.0
NEUTRAL_DOUBT = 1.5
"""Natives differ on which syllables are light, so the neutral tone is given, and gives, this much more."""
FALL_DOUBT = 2.0
"""Until the voice's range is known, a low third tone looks much like a fourth, and is the rarer in training."""
DIPPING_DOUBT = 1.8
"""Among other syllables natives' third tone plunges, so a careful speaker's gentle dip looks like a second."""
SINKING_DOUBT = 1.3
"""After another syllable any tone may sink, and then looks like a low third."""
SHAPELESS_DOUBT = 1.0
MOVED_SEMITONES = 1.5
"""Less than this is heard as level."""

_SECOND, _THIRD, _FOURTH = 1, 2, 3  # Their places among the posteriors.


@dataclass(frozen=True)
class ToneVerdict:
    heard: int
    odds: float
    gop: float
    codes: tuple[str, ...]


def judge_tone(
    syllable: Syllable, network: Floats, gmms: Floats, semitones: Floats, situation: Situation
) -> ToneVerdict:
    """`network` and `gmms` are log posteriors, and `semitones` is the contour, with NaN where it is hidden."""
    gmms = gmms.clip(min=GMM_FLOOR)
    evidence: Floats = network + GMM_WEIGHT * np.append(gmms, gmms.max())
    right = [tone - 1 for tone in (syllable.spoken_tone, *syllable.other_tones)]
    if situation.syllables == 1 and NEUTRAL - 1 not in right:
        evidence[NEUTRAL - 1] = -30  # It only exists after another syllable.
    if situation.syllables == 1 and not situation.speaker.mid_f0_hz:
        evidence[_FOURTH] -= FALL_DOUBT
    evidence = log_softmax(evidence, -1)
    rivals = evidence.copy()
    rivals[right] = -np.inf
    rivals[NEUTRAL - 1] -= NEUTRAL_DOUBT
    if _THIRD in right and situation.syllables > 1:
        rivals[_SECOND] -= DIPPING_DOUBT
    if not situation.after_pause:
        rivals[_THIRD] -= SINKING_DOUBT
    rivals[NO_TONE] -= SHAPELESS_DOUBT
    lead = float(logsumexp(evidence[right]) - rivals.max())
    if syllable.spoken_tone == NEUTRAL:  # Alone, it has no pitch of its own to get wrong.
        lead = max(lead, 2.0) if situation.syllables == 1 else lead + NEUTRAL_DOUBT
    odds, heard = situation.odds(lead, TONE), int(evidence[:NO_TONE].argmax()) + 1
    codes = () if odds >= 0 else (_what_it_did(syllable.spoken_tone, int(rivals.argmax()) + 1, semitones),)
    return ToneVerdict(heard, odds, min(float(logsumexp(evidence[right])), 0.0), codes)


def _what_it_did(expected: int, heard: int, semitones: Floats) -> str:
    if heard > NEUTRAL:
        return "tone_shapeless"
    if NEUTRAL in (expected, heard):
        return "tone_stressed" if expected == NEUTRAL else "tone_light"
    line = semitones[np.isfinite(semitones)]
    fall, rise = (line[0] - line.min(), line[-1] - line.min()) if len(line) else (0, 0)
    if heard == 3:
        if rise > MOVED_SEMITONES:
            return "tone_dipped_first" if expected == 2 else "tone_dipped"
        return "tone_low_start" if expected == 4 and fall > MOVED_SEMITONES else "tone_low"
    special = {(3, 2): "tone_rose_early", (3, 4): "tone_high_start", (3, 1): "tone_high"}
    return special.get((expected, heard)) or {1: "tone_level", 2: "tone_rose", 4: "tone_fell"}[heard]
