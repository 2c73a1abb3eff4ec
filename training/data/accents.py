"""Which contrasts each reader makes. Many say z for zh, or in for ing, and their text then mislabels the sound."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import roc_auc_score

from tutor.acoustics.mel import mel_power
from tutor.acoustics.sound import Floats
from tutor.scoring.evidence.features import mel_db

CONTRASTS = {
    "retroflex": {"z": "zh", "c": "ch", "s": "sh"},
    "in": {"in": "ing"},
    "en": {"en": "eng"},
}
LEAST_SEPARATION = 0.82
"""The chance that a reader's zh sounds more like zh than their z does. Under this, they merge the two."""

_SIDES = {
    sound: (contrast, side)
    for contrast, pairs in CONTRASTS.items()
    for pair in pairs.items()
    for side, sound in enumerate(pair)
}


def merged_contrasts(sounds: Iterable[tuple[str, str | None, Floats]]) -> dict[str, frozenset[str]]:
    """For each speaker, from (speaker, initial or final, its samples), by one linear discriminant per contrast."""
    tokens = defaultdict(list)
    for speaker, name, samples in sounds:
        if name in _SIDES and len(samples) >= 640:
            thirds = np.array_split(mel_db(mel_power(samples)), 3)
            contrast, side = _SIDES[name]
            tokens[contrast].append((speaker, side, np.concatenate([third.mean(0) for third in thirds])))
    merged = defaultdict(frozenset)
    for contrast, found in tokens.items():
        speakers, sides, spectra = map(np.array, zip(*found, strict=True))
        owners = {str(speaker): speakers == speaker for speaker in np.unique(speakers)}
        for own in owners.values():
            spectra[own] -= spectra[own].mean(0)
        if len(set(sides)) == 2:
            leaning = LinearDiscriminantAnalysis("lsqr", 0.02).fit(spectra, sides).decision_function(spectra)
            for speaker, own in owners.items():
                if len(set(sides[own])) == 2 and roc_auc_score(sides[own], leaning[own]) < LEAST_SEPARATION:
                    merged[speaker] |= {contrast}
    return merged
