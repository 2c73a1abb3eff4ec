"""Whether speech is an attempt at the prompt, however poor, or something else: a remark, or another text."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from tutor.acoustics.sound import Floats
from tutor.mandarin.prompt import Syllable
from tutor.mandarin.syllables import FINALS, INITIALS, SPELLED_I, TWINS
from tutor.scoring.evidence.segments import Segment, sounds
from tutor.scoring.evidence.speech import Speech
from tutor.scoring.evidence.tone_gmms import MAX_GAP_FRAMES
from tutor.scoring.verdict.weights import Features

# What a learner's sound may come out as. A pair is the nearer the more of these groups hold both.
_NEAR_INITIALS = (
    "b p m f, d t n l, g k h, b d g p t k, m n l r, z c s, zh ch sh r, j q x, z zh j c ch q, s sh x f h, "
    "z c s zh ch sh j q x, d t z c j q, - h r l, b p m, d t n l"
)
_VOWELS = {"a": (0.5, 1.0), "o": (1.0, 0.5), "e": (0.55, 0.5), "E": (0.15, 0.5), "i": (0.0, 0.0)}
_VOWELS |= {"I": (0.4, 0.15), "u": (1.0, 0.0), "v": (0.3, 0.0)}
"""How far back and how open each is. E is the vowel of ie and ei, and I that of zi and zhi."""
_SPOKEN = {
    "ii": "I",
    "iii": "I",
    "ei": "Ei",
    "uei": "uEi",
    "ie": "iE",
    "ve": "vE",
    "ian": "iEn",
    "van": "vEn",
}
_SPOKEN |= {"ong": "ung", "iong": "iung", "ao": "au", "iao": "iau", "er": "ae"}


@cache
def likeness() -> tuple[Floats, Floats]:
    """From 0 to 1, for each pair of initials and each pair of finals."""
    groups = [group.replace("-", "").split(" ") for group in _NEAR_INITIALS.split(", ")]
    shared = np.array([[sum(a in g and b in g for g in groups) for b in INITIALS] for a in INITIALS])
    same = np.array([[b in (a, TWINS.get(a)) for b in INITIALS] for a in INITIALS])
    paths = []
    for final in FINALS:
        points = np.array([_VOWELS[letter] for letter in _SPOKEN.get(final, final).rstrip("ng")])
        glide = [np.interp(np.linspace(0, len(points) - 1, 4), range(len(points)), axis) for axis in points.T]
        paths.append(np.append(glide, 0.7 * ("n" in final)))
    distances = np.linalg.norm(np.array(paths)[:, None] - paths, axis=2)
    return np.where(same, 1, np.minimum(0.01 + 0.15 * shared, 0.4)), 0.01 + np.exp(-2.5 * distances)


@cache
def spelled_alike(final: str) -> list[int]:
    """The finals that pinyin can spell as this one, such as those of ji and zi, or of ju and zu."""
    spelled = ["i" if each in SPELLED_I else each.replace("vn", "uen").replace("v", "u") for each in FINALS]
    return [index for index, each in enumerate(spelled) if each == spelled[FINALS.index(final)]]


def attempt_features(
    speech: Speech, prompt: Sequence[Syllable], segments: Sequence[Segment | None]
) -> Features:
    """`segments` are where the alignment put each syllable. Tones are left out: a beginner's say nothing."""
    said = [(syllable, segment) for syllable, segment in zip(prompt, segments, strict=True) if segment]
    known, claimed = dict(speech.heard), np.zeros(len(speech.posteriors), bool)
    initials, finals, rhymes, clarities = [], [], [], []
    for syllable, segment in said:
        heard = known.get(segment) or sounds(speech.posteriors, segment)
        initials.append(math.log(np.exp(heard.initial) @ likeness()[0][INITIALS.index(syllable.initial)]))
        finals.append(math.log(np.exp(heard.final) @ likeness()[1][FINALS.index(syllable.final)]))
        rhymes.append(float(np.exp(heard.final[spelled_alike(syllable.final)]).sum()))
        clarities.append(math.exp(heard.initial.max() + heard.final.max()))
        claimed[segment.start : segment.end] = True
    extra = [each for each in known if claimed[each.middle : each.end].mean() < 0.5]
    # A filler or a false start stands apart from the attempt. The rest of a remark runs on with it.
    joined = sum(
        claimed[max(each.start - MAX_GAP_FRAMES, 0) : each.end + MAX_GAP_FRAMES].any() for each in extra
    )
    each_syllable, read = np.add(initials, finals), max(i for i, s in enumerate(segments) if s) + 1
    foreign = np.exp(-np.logaddexp(0, -speech.posteriors.marks[speech.posteriors.part[:, 0] < -1, :2]))
    return {
        "initials": float(np.mean(initials)),
        "finals": float(np.mean(finals)),
        "better part": float(np.maximum(initials, finals).mean()),
        "rhymes": float(np.mean(rhymes)) * (not joined and len(said) == len(prompt)),
        "clarity": float(np.mean(clarities)),
        "all syllables": min(math.asinh(float((each_syllable + 3.5).sum()) / 3), 2.5),
        "said": math.log(min(len(said), 12)),
        "extra": math.log1p(len(extra) / len(said)),
        "joined extra": min(joined / len(said), 2),
        "skipped": 1 - len(said) / read,
        "unread": 1 - read / len(prompt),
        "foreign": float(foreign.mean()) if len(foreign) else 0.0,
    }
