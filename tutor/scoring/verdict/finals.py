"""The verdict on a final."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from tutor.acoustics.sound import Floats
from tutor.mandarin.prompt import Syllable
from tutor.mandarin.syllables import FINALS, NEUTRAL
from tutor.scoring.alignment.targets import right_finals
from tutor.scoring.verdict.situation import Calibration, Situation

CALIBRATIONS = {
    "wrong_final": Calibration(slope=0.9, margin=4.3, margin_running=4.8, margin_in_noise=0.8),
    "umlaut": Calibration(slope=0.9, margin=1.4, margin_running=4.0, margin_in_noise=1.0),
    "nasal": Calibration(slope=0.9, margin=2.5, margin_running=4.2, margin_in_noise=1.0),
}
REDUCED_DOUBT = 1.5
"""More for a neutral syllable, whose vowel drifts to the middle, and for erhua, which colours it."""

FADED_DOUBT = 1.5
"""More in a tone whose end sinks into creak, which hides a final's ending and is as muffled as a nasal."""

_FADED = {"ai": "a", "an": "a", "ao": "a", "ian": "ie", "iao": "ia", "uai": "ua", "uan": "ua", "in": "i"}
_AFTER_INITIAL = ("i", "ii", "iii")


@dataclass(frozen=True)
class FinalVerdict:
    heard: str
    odds: float
    codes: tuple[str, ...]


def judge_final(
    syllable: Syllable, posteriors: Floats, heard_initial: str, situation: Situation
) -> FinalVerdict:
    right, expected = right_finals(syllable), syllable.final
    if expected in _AFTER_INITIAL and heard_initial != syllable.initial:
        # The vowel of zi, zhi and ji follows from the consonant, so a slip there is one mistake and not two.
        right = [FINALS.index(final) for final in _AFTER_INITIAL]
    rivals = posteriors.copy()
    rivals[right] = -np.inf
    rival = FINALS[int(rivals.argmax())]
    lead = float(logsumexp(posteriors[right]) - rivals.max())
    margin = REDUCED_DOUBT * ((syllable.spoken_tone == NEUTRAL) + syllable.erhua)
    muffled = expected.endswith(("a", "ai", "ao")) and rival.startswith(expected.rstrip("io") + "n")
    if syllable.spoken_tone in (3, 4) and (muffled or _FADED.get(expected) == rival):
        margin += FADED_DOUBT
    code = _mistake(expected, rival)
    odds = situation.odds(lead + margin, CALIBRATIONS[code])
    return FinalVerdict(expected if lead >= 0 else rival, odds, (code,) if odds < 0 else ())


def _mistake(expected: str, heard: str) -> str:
    if expected + "g" == heard or heard + "g" == expected:
        return "nasal"
    rounded = [final[0] == "v" for final in (expected, heard)]
    return "umlaut" if rounded[0] != rounded[1] and {expected[0], heard[0]} <= set("uvi") else "wrong_final"
