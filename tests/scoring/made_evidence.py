"""Evidence made to order, so that the shipped verdict is tested with no recording."""

from dataclasses import replace

import numpy as np
from scipy.special import log_softmax

from tutor.mandarin.syllables import ASPIRATED, FINALS, INITIALS, SYLLABLES, TWINS
from tutor.scoring.evidence import classifier
from tutor.scoring.evidence.segments import Segment, Sounds
from tutor.scoring.evidence.syllables import Evidence
from tutor.scoring.evidence.vot import Release

LINES = {1: [4, 4], 2: [-2, -1, 5], 3: [-3, -6, -6, -2], 4: [6, 3, -4]}


def sure_of(index, count, lead=8.0):
    return log_softmax(lead * (np.arange(count) == index))


def evidence(pinyin, *, vot_ms=None, line=None, pitch_of=None, ranged=False, **changes):
    """A clear native syllable. `line` redraws its pitch, and the GMMs then hear the tone `pitch_of`."""
    (initial, final), tone = SYLLABLES[pinyin[:-1]], int(pinyin[-1])
    sounds = Sounds(
        sure_of(INITIALS.index(initial), 22), sure_of(FINALS.index(final), 38), sure_of(tone - 1, 6)
    )
    release = Release(1600, 1600, 0, 0, -10, -np.inf, None)
    if initial in TWINS:
        vot_ms = vot_ms or (95 if initial in ASPIRATED else 12)
        kind = (
            classifier.PREVOICED
            if vot_ms < 0
            else classifier.ASPIRATED
            if vot_ms > 41
            else classifier.UNASPIRATED
        )
        lead = min(abs(vot_ms - 41) / 5, 5)
        release = Release(
            4000, 4000 + 16 * vot_ms, 1, 1, 5 if vot_ms < 0 else -10, -10, sure_of(kind, 4, lead)
        )
    points = line or LINES[tone]
    semitones = np.interp(np.linspace(0, len(points) - 1, 24), range(len(points)), points)
    made = Evidence(
        Segment(10, 20, 55),
        sounds,
        foreign_initial=-6,
        foreign_final=-6,
        rhotic=-7,
        release=release,
        gmms=sure_of((pitch_of or tone) - 1, 5),
        line_hz=200 * 2 ** (semitones / 12),
        clarity=1,
        height=float(np.median(semitones)) if ranged else None,
        spread=float(semitones.std()),
        inside=False,
        goes_on=False,
        running=0,
        noise_db=-50,
    )
    return replace(made, **changes)
