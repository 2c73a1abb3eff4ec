"""The verdict on a tone. Three models must pass it: on all the evidence, on the pitch's shape, and on its height.

The network also goes by a syllable's length, loudness and creak, and by the word. A learner can have all of those right
and the pitch wrong.
"""

import math
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

import numpy as np

from tutor.mandarin.prompt import Syllable
from tutor.mandarin.syllables import NEUTRAL
from tutor.scoring.evidence.features import NO_TONE
from tutor.scoring.evidence.syllables import Evidence
from tutor.scoring.verdict.context import contest, in_context, squashed
from tutor.scoring.verdict.scores import Verdict, nearness_by_odds
from tutor.scoring.verdict.weights import Calibration, Features

MOVED_SEMITONES = 1.5
"""In advice, less than this is called level."""
FALL_PRIOR = 1.5
"""With no range to go by, a low third tone looks much like a fourth, and is the rarer in training."""
FAR_SEMITONES = 9
"""From the middle of the known range. Further off, the advice says that the range may be someone else's."""


class Movement(NamedTuple):
    """Of a contour, in semitones."""

    fall: float
    rise: float
    """Down to its lowest point, and up from it."""
    start: float
    end: float
    """Against its median."""
    turn: float
    """How far through it the lowest point comes, from 0 to 1."""

    @property
    def largest(self) -> float:
        return max(self.fall, self.rise)


def _movement(evidence: Evidence) -> Movement | None:
    line = [12 * math.log2(hz) for hz in evidence.line_hz.tolist() if hz == hz]
    if len(line) < 3:
        return None
    line, middle = line[1:], median(line)  # The consonant jolts the first cycles.
    lowest = line.index(low := min(line))
    fall, rise = max(line[: lowest + 1]) - low, max(line[lowest:]) - low
    return Movement(fall, rise, max(line[:4]) - middle, max(line[-4:]) - middle, lowest / len(line))


def _trust(evidence: Evidence) -> float:
    """Pitch counts as far as it could be tracked, so that creak is held against no tone."""
    return min(evidence.clarity / 0.55, 1) ** 2


def _past(value: float, limit: float) -> float:
    return min(max(value - limit, 0), 4)


def pitch_features(evidence: Evidence, tone: int) -> Features:
    """The GMMs' opinion of the contour, and how far it goes in each way that this tone must not."""
    moved, trust = _movement(evidence), _trust(evidence)
    if moved is None:
        return in_context(evidence) | {"unclear": 1.0}
    fall, rise, _, _, turn = moved
    faults = {
        1: {"falls": _past(fall, 2), "rises": _past(rise, 2)},
        2: {"flat": _past(-rise, -3), "dips": _past(fall, 1.5) * turn},
        3: {"only rises": _past(rise - 2 * fall, 0), "flat": _past(-moved.largest, -2)},
        4: {"flat": _past(-fall, -4), "turns back": _past(rise, 2) * (1 - turn)},
    }.get(tone, {})
    features = in_context(evidence, gmms=squashed(float(evidence.gmms[tone - 1])) * trust)
    if tone in (2, 3, 4) and evidence.spread is not None:
        features |= in_context(evidence, monotone=trust * math.log(min(evidence.spread + 0.15, 1.2) / 1.2))
    for name, size in faults.items():
        features[f"{tone} {name}"] = trust * size
        features[f"{tone} {name}, joined"] = trust * size * (evidence.inside or evidence.goes_on)
        features[f"{tone} {name}, running"] = trust * size * evidence.running
    return features | {"unclear": 1 - trust, f"tone {tone}": 1.0}


def height_features(evidence: Evidence, tone: int) -> Features | None:
    """Where the contour lies in the voice. None if that is not known, or does not matter."""
    moved, height = _movement(evidence), evidence.height
    if moved is None or height is None or tone == NEUTRAL:
        return None
    start, end = height + moved.start, height + moved.end
    faults = {
        1: {"low": _past(-height, -1)},
        2: {"ends low": _past(-end, 0), "sinks": _past(-height, 3.5)},
        3: {
            "high": _past(height, -2.5),
            "not low": min(_past(height, -1.7), 1) * 2,
            "starts high": _past(start, 0) * min(_past(height, -2), 1),
        },
        4: {"starts low": _past(-start, -2)},
    }[tone] | {"gmms": -squashed(float(evidence.gmms[tone - 1]))}
    trust, joined = _trust(evidence), float(evidence.inside or evidence.goes_on)
    features = {f"{tone} {name}": trust**0.5 * size for name, size in faults.items()}
    features |= {f"{name}, joined": size * joined for name, size in features.items()}
    return features | in_context(evidence) | {f"tone {tone}": 1.0}


def tone_features(evidence: Evidence, tone: int) -> Features:
    rivals = evidence.sounds.tone.tolist()
    if not evidence.inside:  # The neutral tone exists only after another syllable.
        rivals[NEUTRAL - 1] -= 10 * (tone != NEUTRAL)
    own, rivals[tone - 1] = rivals[tone - 1], -math.inf
    lead, rival = own - max(rivals), rivals.index(max(rivals)) + 1
    contested, trust = contest(lead), _trust(evidence)
    gmms = squashed(float(evidence.gmms[tone - 1])) * trust
    features = in_context(evidence, behind=squashed(min(lead, 0)), ahead=squashed(max(lead, 0)), gmms=gmms)
    in_a_word = features["word"]
    pair = f"{tone} against {rival if rival <= NO_TONE else 'none'}"
    if evidence.height is not None:
        alone = not (evidence.inside or evidence.goes_on)
        height = trust * min(max(evidence.height, -6), 6) / 2
        features[f"height, tone {tone}{', alone' * alone}"] = height
        if {tone, rival} in ({2, 3}, {3, 4}):  # The network cannot know the range, which is what parts these.
            features |= {
                f"{pair}, ranged": contested * alone,
                f"{pair}, by height": contested * height * alone,
            }
        features |= {"behind, ranged": features["behind"] * alone, "gmms, ranged alone": gmms * alone}
        features[f"ranged, tone {tone}{', alone' * alone}"] = 1.0
    return features | {
        "own": squashed(own),
        f"own, tone {tone}": squashed(own),
        "gmms, in a word": gmms * in_a_word,
        "own, in a word": squashed(own) * in_a_word,
        "blurred": contested * squashed(float(evidence.sounds.initial.max() + evidence.sounds.final.max())),
        "unclear": 1 - trust,
        "gmms, ranged": gmms * (evidence.height is not None),
        pair: contested,
        f"{pair}, in a word": contested * in_a_word,
        f"{pair}, running": contested * evidence.running,
    }


def _odds(evidence: Evidence, tone: int, calibration: Calibration) -> float:
    return min(calibration.odds(*each) for each in tone_questions(evidence, tone))


def tone_questions(evidence: Evidence, tone: int) -> Iterator[tuple[str, Features]]:
    yield "tone", tone_features(evidence, tone)
    yield "pitch", pitch_features(evidence, tone)
    if features := height_features(evidence, tone):
        yield "height", features


def heard_tone(evidence: Evidence, calibration: Calibration) -> int:
    """The network's best guess if it is sure and the GMMs share it; otherwise the tone nearest to passing."""
    tones = NEUTRAL if evidence.inside else 4
    best = int(evidence.sounds.tone[:tones].argmax()) + 1
    is_plain = (
        evidence.sounds.tone[best - 1] > math.log(0.97) and best == int(evidence.gmms[:tones].argmax()) + 1
    )
    if best == NEUTRAL or is_plain:
        return best
    odds = {
        tone: [calibration.odds(*each) for each in tone_questions(evidence, tone)] for tone in range(1, 5)
    }
    if evidence.height is None and not (evidence.inside or evidence.goes_on):
        odds[4][0] -= FALL_PRIOR
    return max(odds, key=lambda tone: odds[tone][0] + min(*odds[tone][1:], 0))


def judge_tone(
    syllable: Syllable, evidence: Evidence, calibration: Calibration, demand: float
) -> Verdict[int]:
    right = syllable.spoken_tone, *syllable.other_tones
    odds = max(_odds(evidence, tone, calibration) for tone in right) - demand
    if NEUTRAL in right and not evidence.inside:  # With no syllable to lean on, it has no pitch to get wrong.
        odds = max(odds, 2.0)
    heard = heard_tone(evidence, calibration)
    return Verdict(
        heard, odds, nearness_by_odds(odds), (_what_it_did(syllable, heard, evidence),) * (odds < 0)
    )


def tone_gop(syllable: Syllable, evidence: Evidence) -> float:
    right = [tone - 1 for tone in (syllable.spoken_tone, *syllable.other_tones)]
    return round(min(float(np.logaddexp.reduce(evidence.sounds.tone[right])), 0.0), 3)


def _what_it_did(syllable: Syllable, heard: int, evidence: Evidence) -> str:
    expected, moved, height = syllable.spoken_tone, _movement(evidence), evidence.height
    if heard == syllable.tone != expected != NEUTRAL and syllable.sandhi:
        return "tone_sandhi"
    if NEUTRAL in (expected, heard):
        return "tone_stressed" if expected == NEUTRAL else "tone_light"
    if height is not None and abs(height) > FAR_SEMITONES and (height > 0) == (expected == 3):
        return "tone_far"
    if int(evidence.sounds.tone.argmax()) == NO_TONE and moved and moved.largest > 2 * MOVED_SEMITONES:
        return "tone_shapeless"
    if moved is None:
        return "tone_low" if heard == 3 else "tone_unclear"
    if heard == expected:  # It is still the nearest tone, so the line itself must say what is wrong.
        fell, rose = (each > max(MOVED_SEMITONES, moved.largest / 3) for each in moved[:2])
    else:
        fell, rose = heard == 4 or (heard == 3 and moved.largest > MOVED_SEMITONES), heard == 2
        rose = rose or (heard == 3 and moved.rise > MOVED_SEMITONES)
    is_low = heard == 3 if height is None else height < 0
    if fell and rose:
        return {2: "tone_dipped_first", 3: "tone_rose_early" if heard == 2 else "tone_high_start"}.get(
            expected, "tone_dipped"
        )
    if fell:
        return {3: "tone_high_start", 4: "tone_low_start" if is_low else "tone_small"}.get(
            expected, "tone_fell"
        )
    if rose:
        return {2: "tone_small", 3: "tone_rose_early"}.get(expected, "tone_rose")
    return {1: "tone_low", 3: "tone_level" if is_low else "tone_high"}.get(expected, "tone_level")
