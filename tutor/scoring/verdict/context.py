"""Features that all parts' models share."""

import math

from tutor.scoring.evidence.syllables import Evidence
from tutor.scoring.verdict.weights import Features


def noisiness(evidence: Evidence) -> float:
    """From 0 with the background 25 dB below the voice, to 1 at 17."""
    return min(max((evidence.noise_db + 25) / 8, 0.0), 1.0)


def squashed(log_odds: float) -> float:
    """A network's certainty means less and less as it grows, and one wild value must not outvote all others."""
    return 4 * math.asinh(log_odds / 4)


def contest(lead: float) -> float:
    """From 0 for a sound that leads its strongest rival by far, to 1 for one that trails it."""
    return 1 / (1 + math.exp(min(lead - 1, 30)))


def foreignness(log_odds: float) -> Features:
    """An accent raises the mark for a foreign sound a little, and a foreign sound a lot."""
    return {"accented": min(max(log_odds + 3, 0), 4), "foreign": min(max(log_odds - 1, 0), 4)}


def in_context(evidence: Evidence, **cues: float) -> Features:
    """The cues, with weights of their own in running speech, inside a word, and in noise."""
    context = {"running": evidence.running, "inside": float(evidence.inside), "noise": noisiness(evidence)}
    crossed = {
        f"{cue}, {name}": value * share
        for name, share in context.items()
        if share
        for cue, value in cues.items()
    }
    word = (evidence.inside or evidence.goes_on) * (1 - evidence.running)
    return cues | context | crossed | {"word": word}
