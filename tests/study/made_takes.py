"""Assessments made to order, for tests of what is done with a verdict once there is one."""

import numpy as np

from tutor.mandarin.parse import parse
from tutor.mandarin.syllables import ASPIRATED, TWINS
from tutor.scoring.assessment import Assessment, Feedback, Final, Initial, SyllableResult, Tone

SOUND = (0.3 * np.sin(np.arange(4000) / 9)).astype(np.float32)
RETRY = Assessment("pa4", "retry", "I heard nothing.", reason="no_speech")


def verdict(say, *, initial=None, final=None, tone=None, vot_ms=None, f0_hz=200.0, code=None):
    """`initial`, `final` and `tone` are what was heard in the last syllable, where that was wrong."""
    results = []
    syllables = parse(say).syllables
    for s in syllables:
        last = s is syllables[-1]
        parts = [
            (expected, expected, True, 90) if heard is None or not last else (expected, heard, False, 10)
            for expected, heard in ((s.initial, initial), (s.final, final), (s.spoken_tone, tone))
        ]
        usual_ms = None if parts[0][1] not in TWINS else 90.0 if parts[0][1] in ASPIRATED else 12.0
        results.append(
            SyllableResult(
                s.pinyin,
                0.0,
                0.25,
                Initial(*parts[0], vot_ms=usual_ms if vot_ms is None else vot_ms),
                Final(*parts[1]),
                Tone(*parts[2], f0_hz=f0_hz, contour=(5.0, 4.2, None, 1.5), shape=str(s.spoken_tone)),
                (Feedback(code, "Advice."),) if code and last else (),
            )
        )
    ok, score = all(r.ok for r in results), min(r.score for r in results)
    return Assessment(say, "scored", "Advice.", ok, score, tuple(results))
