"""The verdict on a final."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from tutor.acoustics.sound import Floats
from tutor.mandarin.prompt import Syllable
from tutor.mandarin.syllables import FINALS, NEUTRAL
from tutor.scoring.logs import log_sum
from tutor.scoring.situation import Calibration, Situation

CALIBRATIONS = {
    "wrong_final": Calibration(slope=0.9, doubt=4.3, doubt_running=4.8, doubt_in_noise=0.8),
    "umlaut": Calibration(slope=0.9, doubt=1.4, doubt_running=4.0, doubt_in_noise=1.0),
    "nasal": Calibration(slope=0.9, doubt=2.5, doubt_running=4.2, doubt_in_noise=1.0),
}
REDUCED_DOUBT = 1.5
"""More for a neutral syllable, whose vowel drifts to the middle, and for erhua, which colours it."""

FADED_DOUBT = 1.5
"""More in a tone whose end sinks into creak, which hides a final's ending and is as muffled as a nasal."""

_FADED = {"ai": "a", "an": "a", "ao": "a", "ian": "ie", "iao": "ia", "uai": "ua", "uan": "ua", "in": "i"}
# Spellings of one sound: o after b, p, m and f is uo, and weng is the form that ong takes alone.
_SAME = ({"o", "uo"}, {"ong", "ueng"})
_AFTER_INITIAL = ("i", "ii", "iii")
# Erhua drops a final i or n, and puts a vowel after i and ü.
_BEFORE_R = {
    "ai": "a",
    "an": "a",
    "ei": "e",
    "en": "e",
    "ii": "e",
    "iii": "e",
    "i": "ie",
    "in": "ie",
    "ian": "ia",
}
_BEFORE_R |= {"uai": "ua", "uan": "ua", "uei": "uo", "uen": "uo", "v": "ve", "vn": "ve", "van": "ve"}


@dataclass(frozen=True)
class FinalVerdict:
    heard: str
    odds: float
    codes: tuple[str, ...]


def right_finals(syllable: Syllable) -> list[int]:
    """The network's outputs that agree with a syllable."""
    return _right(syllable.final, syllable.erhua)


@cache
def _right(final: str, erhua: bool) -> list[int]:
    names = next((group for group in _SAME if final in group), {final})
    if erhua:
        names = names | {"er", _BEFORE_R.get(final, final)}
    return sorted(map(FINALS.index, names))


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
    margin = float(log_sum(posteriors[right]) - rivals.max())
    doubt = REDUCED_DOUBT * ((syllable.spoken_tone == NEUTRAL) + syllable.erhua)
    muffled = expected.endswith(("a", "ai", "ao")) and rival.startswith(expected.rstrip("io") + "n")
    if syllable.spoken_tone in (3, 4) and (muffled or _FADED.get(expected) == rival):
        doubt += FADED_DOUBT
    code = _mistake(expected, rival)
    odds = situation.odds(margin + doubt, CALIBRATIONS[code])
    return FinalVerdict(expected if margin >= 0 else rival, odds, (code,) if odds < 0 else ())


def _mistake(expected: str, heard: str) -> str:
    if expected + "g" == heard or heard + "g" == expected:
        return "nasal"
    rounded = [final[0] == "v" for final in (expected, heard)]
    return "umlaut" if rounded[0] != rounded[1] and {expected[0], heard[0]} <= set("uvi") else "wrong_final"
