"""The verdict on an initial. Place, aspiration and voicing are judged apart, so that each gets its own advice."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tutor.acoustics.sound import Floats
from tutor.mandarin.syllables import ASPIRATED, INITIALS, STOPS, TWINS, UNASPIRATED
from tutor.scoring.evidence import classifier
from tutor.scoring.evidence.syllables import Evidence
from tutor.scoring.norms import CROSSOVER_MS, vot_range_ms
from tutor.scoring.verdict.context import contest, foreignness, in_context, squashed
from tutor.scoring.verdict.scores import Verdict, nearness_by_odds, nearness_by_vot
from tutor.scoring.verdict.weights import Calibration, Features

TOO_SHORT, TOO_LONG = 0.8, 1.5
"""Times the ends of the native range, which teachers' own exaggeration already stretches. They give advice only."""

_ASPIRATED, _UNASPIRATED = ([INITIALS.index(i) for i in group] for group in (ASPIRATED, UNASPIRATED))
_FRICATIVES = {"z": "s", "c": "s", "zh": "sh", "ch": "sh", "j": "x", "q": "x"}
_MANNERS = {"stop": STOPS, "affricate": tuple(_FRICATIVES), "fricative": ("s", "sh", "x", "f", "h")}
_MANNERS |= {"sonorant": ("m", "n", "l", "r"), "none": ("",)}
MANNER = {initial: manner for manner, initials in _MANNERS.items() for initial in initials}
_VOICED_THROUGH = {"b": ("m",), "d": ("n", "l")}
"""What a stop with a strong voice bar is heard as."""


class Place(NamedTuple):
    """One initial against the others, with twins counted as one."""

    own: float
    rival: str
    lead: float


def places(posteriors: Floats) -> Floats:
    """Log posteriors in which each twin has the sum of both."""
    pooled = posteriors.copy()
    pooled[_ASPIRATED] = pooled[_UNASPIRATED] = np.logaddexp(posteriors[_ASPIRATED], posteriors[_UNASPIRATED])
    return pooled


def _place(evidence: Evidence, initial: str) -> Place:
    pooled = places(evidence.sounds.initial)
    own = float(pooled[INITIALS.index(initial)])
    pooled[[INITIALS.index(initial), INITIALS.index(TWINS.get(initial, initial))]] = -np.inf
    return Place(own, INITIALS[int(pooled.argmax())], own - float(pooled.max()))


def place_features(evidence: Evidence, expected: str) -> Features:
    own, rival, lead = _place(evidence, expected)
    features = in_context(evidence, behind=squashed(min(lead, 0)), ahead=squashed(max(lead, 0)))
    features |= {"own": squashed(own)} | foreignness(evidence.foreign_initial)
    # Some pairs are confused by the network, or by natives, far more than others.
    contested = contest(lead)
    features[f"{MANNER[expected]} against {MANNER[rival]}"] = contested
    if expected in ("zh", "ch", "sh") and rival in ("z", "c", "s"):
        features |= {"flattened": contested, "flattened, running": contested * evidence.running}
    if (
        _FRICATIVES.get(rival) == expected
    ):  # A soft burst is easily missed, but seldom heard where there is none.
        features["stopped"] = contest(lead - 2)
    if {expected, rival} == {"m", "n"}:
        features["other nasal"] = contest(lead - 2)
    if not expected and evidence.inside:
        features["run on"] = contested
    if (kinds := evidence.release.kinds) is not None:
        stopped = math.log(max(1 - math.exp(kinds[classifier.OTHER]), 1e-4)) - float(kinds[classifier.OTHER])
        features["manner"] = squashed(stopped) * (1 if expected in TWINS else -1) * contested
    return features


def aspiration_questions(evidence: Evidence, *, aspirated: bool) -> Iterator[tuple[str, Features]]:
    """The second, "puff", leaves out the main network, which may have guessed the puff from the word.

    Each cue counts for the twin that is asked about. A VOT is held against the crossover of the place that was heard.
    """
    posteriors, release, sign = evidence.sounds.initial, evidence.release, 1 if aspirated else -1
    heard = ASPIRATED[int(np.logaddexp(posteriors[_ASPIRATED], posteriors[_UNASPIRATED]).argmax())]
    cues = {"aspirated": float(sign)}
    if (kinds := release.kinds) is not None:
        plain = np.logaddexp(kinds[classifier.UNASPIRATED], kinds[classifier.PREVOICED])
        cues["classifier"] = sign * squashed(float(kinds[classifier.ASPIRATED] - plain))
    if heard in STOPS:
        past_ms = min(max(release.vot_ms - CROSSOVER_MS[heard], -40), 40)
        cues["vot"] = sign * min(2 * release.precision, 1) * math.asinh(past_ms / 4)
    network = np.logaddexp.reduce(posteriors[_ASPIRATED]) - np.logaddexp.reduce(posteriors[_UNASPIRATED])
    opinion = {"network" if heard in STOPS else "affricate's network": sign * squashed(float(network))}
    yield "aspiration", in_context(evidence, **cues, **opinion)
    yield (
        "puff",
        in_context(evidence, **cues) | {"untimed": float(heard not in STOPS or not release.is_timed)},
    )


def _aspiration_odds(evidence: Evidence, calibration: Calibration, *, aspirated: bool) -> float:
    return min(calibration.odds(*each) for each in aspiration_questions(evidence, aspirated=aspirated))


def voicing_features(evidence: Evidence) -> Features:
    """Of a consonant that follows a pause, and that a murmur leads into."""
    release = evidence.release
    return {
        "murmur": squashed(release.prevoicing_odds),
        "length": math.log(min(max(-release.vot_ms, 20), 120) / 50),
        "level": (max(release.murmur_db, -35) + 17) / 6,
        "running": evidence.running,
    }


def heard_initial(evidence: Evidence, calibration: Calibration) -> str:
    return _with_heard_aspiration(
        INITIALS[int(places(evidence.sounds.initial).argmax())], evidence, calibration
    )


def _with_heard_aspiration(initial: str, evidence: Evidence, calibration: Calibration) -> str:
    if initial not in TWINS:
        return initial
    puffed, plain = (_aspiration_odds(evidence, calibration, aspirated=each) for each in (True, False))
    return initial if (initial in ASPIRATED) == (puffed > plain) else TWINS[initial]


def judge_initial(expected: str, evidence: Evidence, calibration: Calibration, demand: float) -> Verdict[str]:
    """`demand` is the log odds that it takes to pass."""
    heard, release = heard_initial(evidence, calibration), evidence.release
    odds = {"place": calibration.odds("place", place_features(evidence, expected)) - demand}
    if expected in TWINS:
        fault = "unaspirated" if expected in ASPIRATED else "aspirated"
        odds[fault] = _aspiration_odds(evidence, calibration, aspirated=expected in ASPIRATED) - demand
    if (
        expected in UNASPIRATED and not evidence.inside and release.vot_ms < 0
    ):  # Between vowels natives voice these.
        odds["prevoiced"] = calibration.odds("voicing", voicing_features(evidence)) - demand
    faults = [code for code in ("prevoiced", "unaspirated", "aspirated") if odds.get(code, 0) < 0]
    nearness = [nearness_by_odds(odds["place"])]
    for code in faults:
        timed = code == "prevoiced" or (expected in STOPS and release.is_timed)
        nearness.append(nearness_by_vot(expected, release.vot_ms) if timed else nearness_by_odds(odds[code]))
    if odds["place"] < 0:
        # What is no stop at all has no aspiration to speak of.
        faults = [*(faults if heard in TWINS or release.is_timed else []), _substitution(expected, heard)]
        if not evidence.inside and heard in _VOICED_THROUGH.get(expected, ()) and "prevoiced" not in faults:
            faults.insert(0, "prevoiced")  # A strong voice bar is all but a nasal, and has the same cure.
    elif (
        not faults
        and expected in ASPIRATED
        and release.is_timed
        and not (evidence.running or evidence.inside)
    ):
        faults = _length_advice(expected, release.vot_ms, odds["unaspirated"])
    return Verdict(heard, min(odds.values()), math.prod(nearness), tuple(faults))


def _substitution(expected: str, heard: str) -> str:
    if heard in (expected, TWINS.get(expected)):
        return "foreign_initial" if expected else "unclear_start"
    if not heard or not expected:
        return "added_initial" if heard else "missing_initial"
    if expected in _FRICATIVES and heard in _FRICATIVES.values():
        return "fricative"
    if heard in _FRICATIVES and expected in _FRICATIVES.values():
        return "affricate"
    return "wrong_place" if MANNER[expected] == MANNER[heard] != "sonorant" else "wrong_initial"


def _length_advice(expected: str, vot_ms: float, odds: float) -> list[str]:
    low_ms, high_ms = vot_range_ms(expected)
    if vot_ms > TOO_LONG * high_ms:
        return ["long_aspiration"]
    # Short but strong aspiration is heard as right, so both its length and its sound must be wanting.
    return ["weak_aspiration"] if vot_ms < TOO_SHORT * low_ms and odds < 4 else []
