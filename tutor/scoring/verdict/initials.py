"""The verdict on an initial. Aspiration, place and voicing are judged apart, so that each gets its own advice."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, logsumexp

from tutor.acoustics.sound import Floats
from tutor.mandarin.syllables import ASPIRATED, INITIALS, STOPS, TWINS, UNASPIRATED
from tutor.scoring.evidence.vot import SURE_ENOUGH, Release
from tutor.scoring.norms import CROSSOVER_MS, vot_range_ms
from tutor.scoring.verdict.situation import Calibration, Situation

ASPIRATION = Calibration(slope=1.0, margin=0.0, margin_running=2.2)
PLACE = Calibration(slope=0.9, margin=2.9, margin_running=5.2, margin_in_noise=2.0)
RETROFLEX = Calibration(slope=0.9, margin=2.9, margin_running=0.2, margin_in_noise=2.0)
"""z, c or s for zh, ch or sh: the slip that examiners mind most, and one that haste does not cause."""
RETROFLEX_PRIOR = 0.9
"""Texts have 2.5 times as many zh, ch and sh as z, c and s. The network has learned that."""
STOPPED = Calibration(slope=0.9, margin=0.3, margin_running=3.0, margin_in_noise=0.5)
"""c, ch or q for a fricative. A soft burst is easily missed, but is seldom heard where there is none."""
FAR = Calibration(slope=0.9, margin=4.2, margin_running=5.8, margin_in_noise=2.0)
"""A consonant of another manner. Really said, it leads by far more than this."""
VOICE_BAR = Calibration(slope=0.9, margin=1.0, margin_running=5.8, margin_in_noise=2.0)
"""m for b, or n or l for d, after a pause: a strong voice bar is heard so."""
RUN_ON = Calibration(slope=0.9, margin=6.0, margin_running=6.5)
"""The n that ends one syllable runs on into the vowel of the next."""
VOICING = Calibration(slope=1.0, margin=0.0, margin_running=3.5, margin_in_noise=3.5)
VOT_SHARE, MS_PER_ODDS, MAX_VOT_ODDS = 0.85, 6.0, 5.0
"""A stop's measured VOT shares the decision with the network, which makes its score follow the length."""
HASTE, HASTY_MS_PER_ODDS = 0.55, 2.5
"""In a sentence natives' VOT shrinks, and only one under this share of the crossover overrules the network, which
may have guessed the puff from the word."""
PRECISE, PRECISE_IN_DRILL = 0.8, 0.3
"""A VOT is trusted fully from this precision. Less is asked at the start of a drill, where the onset network
has checked it."""
DISTRUST_IN_NOISE = 0.5
SETTLED_PLACE = 3.0
"""Once a stop's place passes, its score soon follows the aspiration alone, which is what is being practised."""
TOO_LONG = 1.5
"""Times the top of the native range, which teachers' own exaggeration already stretches."""
TOO_SHORT = 0.8

_ASPIRATED, _UNASPIRATED = ([INITIALS.index(i) for i in group] for group in (ASPIRATED, UNASPIRATED))
_RETROFLEXES = ("zh", "ch", "sh")
_IS_RETROFLEX = np.isin(INITIALS, _RETROFLEXES)
_FRICATIVES = {"z": "s", "c": "s", "zh": "sh", "ch": "sh", "j": "x", "q": "x"}
_SONORANTS = ("m", "n", "l", "r")
_VOICED_THROUGH = {"b": ("m",), "d": ("n", "l")}
_MANNERS = (STOPS, tuple(_FRICATIVES), ("s", "sh", "x", "f", "h"))


@dataclass(frozen=True)
class InitialVerdict:
    heard: str
    odds: float
    codes: tuple[str, ...]
    has_vot: bool


def without_prior(posteriors: Floats) -> Floats:
    """A text's log posteriors of initials, as if zh, ch and sh were no commoner than z, c and s."""
    return log_softmax(posteriors - np.float32(RETROFLEX_PRIOR) * _IS_RETROFLEX, -1)


def judge_initial(
    expected: str, posteriors: Floats, release: Release, situation: Situation
) -> InitialVerdict:
    # Twins are pooled to decide the place, and all places are pooled to decide the aspiration.
    places = posteriors.copy()
    places[_ASPIRATED] = places[_UNASPIRATED] = np.logaddexp(posteriors[_ASPIRATED], posteriors[_UNASPIRATED])
    heard = INITIALS[int(places.argmax())]
    breath = float(logsumexp(posteriors[_ASPIRATED]) - logsumexp(posteriors[_UNASPIRATED]))
    stop = expected if expected in STOPS else heard
    if stop in STOPS:
        breath = _with_length(breath, stop, release, situation)
    if heard in TWINS and (heard in ASPIRATED) != (breath > 0):
        heard = TWINS[heard]

    # A rival is judged as the twin that was heard, and each kind of rival must lead by its own margin.
    own = places[INITIALS.index(expected)]
    place_odds = min(
        situation.odds(float(own - place), _calibration(expected, other, situation))
        for other, place in zip(INITIALS, places, strict=True)
        if other not in (expected, TWINS.get(expected))
        and (other not in TWINS or (other in ASPIRATED) == (breath > 0))
    )
    odds = {"place": place_odds}
    if expected in STOPS and odds["place"] > 0:
        odds["place"] *= SETTLED_PLACE
    if expected in ASPIRATED:
        odds["unaspirated"] = situation.odds(breath, ASPIRATION)
    elif expected in UNASPIRATED:
        odds["aspirated"] = situation.odds(-breath, ASPIRATION)
        if situation.after_pause:  # Between vowels, natives voice these too.
            odds["prevoiced"] = situation.odds(-release.prevoicing_odds, VOICING)

    has_vot = release.certainty > SURE_ENOUGH and (heard in TWINS or expected in TWINS)
    faults = [code for code in ("prevoiced", "unaspirated", "aspirated") if odds.get(code, 0) < 0]
    if odds["place"] < 0:
        # What is no stop at all has no aspiration to speak of.
        faults = [*(faults if heard in TWINS or has_vot else []), _substitution(expected, heard)]
        if situation.after_pause and heard in _VOICED_THROUGH.get(expected, ()) and "prevoiced" not in faults:
            faults.insert(0, "prevoiced")  # A strong voice bar is all but a nasal, and has the same cure.
    elif not faults and expected in ASPIRATED and release.precision > SURE_ENOUGH and not situation.running:
        faults = _length_advice(expected, release.vot_ms, odds["unaspirated"], situation)
    return InitialVerdict(heard, min(odds.values()), tuple(faults), has_vot)


def _with_length(breath: float, stop: str, release: Release, situation: Situation) -> float:
    """The log odds of aspiration, from the network's and the measured VOT."""
    crossover_ms = CROSSOVER_MS[stop if stop in ASPIRATED else TWINS[stop]]
    precise = PRECISE_IN_DRILL if situation.after_pause and not situation.running else PRECISE
    trust = min(release.precision / precise, 1) * (1 - DISTRUST_IN_NOISE * situation.masked)
    if situation.running:
        most = (release.vot_ms - HASTE * crossover_ms) / HASTY_MS_PER_ODDS - ASPIRATION.margin_running
        return breath + trust * min(max(most, -MAX_VOT_ODDS) - breath, 0)
    by_length = min(max((release.vot_ms - crossover_ms) / MS_PER_ODDS, -MAX_VOT_ODDS), MAX_VOT_ODDS)
    return breath + VOT_SHARE * trust * (by_length - breath)


def _calibration(expected: str, rival: str, situation: Situation) -> Calibration:
    if not expected and rival in _SONORANTS and not situation.after_pause:
        return RUN_ON
    if rival in _VOICED_THROUGH.get(expected, ()) and situation.after_pause:
        return VOICE_BAR
    if expected in _RETROFLEXES and rival in ("z", "c", "s"):
        return RETROFLEX
    if rival in ASPIRATED and _FRICATIVES.get(rival) == expected:
        return STOPPED
    near = any(expected in group and rival in group for group in (*_MANNERS, ("n", "l")))
    return PLACE if near else FAR


def _substitution(expected: str, heard: str) -> str:
    if not heard or not expected:
        return "added_initial" if heard else "missing_initial"
    if expected in _FRICATIVES and heard in _FRICATIVES.values():
        return "fricative"
    if heard in _FRICATIVES and expected in _FRICATIVES.values():
        return "affricate"
    return (
        "wrong_place" if any(expected in group and heard in group for group in _MANNERS) else "wrong_initial"
    )


def _length_advice(expected: str, vot_ms: float, breath_odds: float, situation: Situation) -> list[str]:
    low_ms, high_ms = vot_range_ms(expected)
    if vot_ms > TOO_LONG * high_ms:
        return ["long_aspiration"]
    # Short but strong aspiration is heard as right, so both its length and its sound must be wanting.
    is_weak = situation.after_pause and vot_ms < TOO_SHORT * low_ms and breath_odds < 2
    return ["weak_aspiration"] if is_weak else []
