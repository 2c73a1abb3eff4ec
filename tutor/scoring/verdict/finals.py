"""The verdict on a final, and on the r of erhua."""

import math

import numpy as np

from tutor.mandarin.prompt import Syllable
from tutor.mandarin.syllables import FINALS, NEUTRAL, SPELLED_I
from tutor.scoring.alignment.targets import right_finals
from tutor.scoring.evidence.syllables import Evidence
from tutor.scoring.verdict.context import contest, foreignness, in_context, squashed
from tutor.scoring.verdict.scores import Verdict, nearness_by_odds
from tutor.scoring.verdict.weights import Calibration, Features


def final_features(evidence: Evidence, syllable: Syllable, *, same_initial: bool = True) -> Features:
    right, rivals = right_finals(syllable), evidence.sounds.final.copy()
    if syllable.final in SPELLED_I[1:] or (syllable.final == "i" and not same_initial):
        # The vowel of zi, zhi and ji follows from the consonant, so a slip there is one mistake and not two.
        right = [*{*right, *map(FINALS.index, SPELLED_I[same_initial:])}]
    own = float(np.logaddexp.reduce(rivals[right]))
    rivals[right] = -np.inf
    lead, rival = own - float(rivals.max()), FINALS[int(rivals.argmax())]
    features = in_context(evidence, behind=squashed(min(lead, 0)), ahead=squashed(max(lead, 0)))
    contested = contest(lead)
    kind = _mistake(syllable.final, rival)
    if kind == "wrong_final":  # An ending is faint, and a room or a fading voice hides it or adds one.
        kind = (
            "clipped"
            if syllable.final.startswith(rival)
            else "same start"
            if _opens_alike(syllable.final, rival)
            else kind
        )
    frames = evidence.segment.end - evidence.segment.middle
    return features | {
        "own": squashed(own),
        **foreignness(evidence.foreign_final),
        "added r": max(evidence.rhotic + 2, 0) * (not syllable.erhua and syllable.final != "er"),
        kind: contested,
        f"{kind}, running": contested * evidence.running,
        "reduced": contested * (syllable.spoken_tone == NEUTRAL or syllable.erhua),
        "sinking": contested * math.exp(np.logaddexp(*evidence.sounds.tone[2:4])),
        "length": contested * math.log(frames / 25),
    }


def erhua_features(evidence: Evidence) -> Features:
    return {"rhotic": squashed(evidence.rhotic), "running": evidence.running}


def judge_final(
    syllable: Syllable, evidence: Evidence, calibration: Calibration, demand: float, *, same_initial: bool
) -> Verdict[str]:
    heard = FINALS[int(evidence.sounds.final.argmax())]
    vowel = calibration.odds("final", final_features(evidence, syllable, same_initial=same_initial)) - demand
    curls = syllable.erhua or syllable.final == "er"
    curl = calibration.odds("erhua", erhua_features(evidence)) - demand if curls else math.inf
    codes = ["erhua"] * (curl < 0)
    if FINALS.index(heard) in right_finals(syllable):
        heard = syllable.final if not syllable.erhua or heard != "er" else heard
        codes += ["added_r" if evidence.rhotic > 0 and not curls else "foreign_final"] * (vowel < 0)
    else:
        codes += [_mistake(syllable.final, heard)] * (vowel < 0)
    return Verdict(heard, min(vowel, curl), nearness_by_odds(vowel) * nearness_by_odds(curl), tuple(codes))


def _opens_alike(final: str, other: str) -> bool:
    return final.rstrip("ng")[:2] == other.rstrip("ng")[:2] or final[0] == other[0] == "a"


def _mistake(expected: str, heard: str) -> str:
    if expected + "g" == heard or heard + "g" == expected:
        return "nasal"
    rounded = [final[0] == "v" for final in (expected, heard)]
    return "umlaut" if rounded[0] != rounded[1] and {expected[0], heard[0]} <= set("uvi") else "wrong_final"
