"""From the evidence on an aligned take to one result for each syllable of the prompt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tutor.acoustics.cochleagram import FRAME
from tutor.acoustics.sound import Floats
from tutor.mandarin.prompt import Prompt, Syllable
from tutor.mandarin.syllables import TWINS
from tutor.scoring.assessment import Final, Initial, SyllableResult, Tone
from tutor.scoring.evidence.contour import on_scale
from tutor.scoring.evidence.speech import Speech
from tutor.scoring.evidence.syllables import Evidence
from tutor.scoring.evidence.tone_gmms import MOST_IN_WORD
from tutor.scoring.norms import tone_band
from tutor.scoring.settings import Speaker, Strictness
from tutor.scoring.verdict import gop
from tutor.scoring.verdict.feedback import feedback
from tutor.scoring.verdict.finals import judge_final
from tutor.scoring.verdict.initials import judge_initial
from tutor.scoring.verdict.scores import Verdict
from tutor.scoring.verdict.tones import judge_tone, tone_gop
from tutor.scoring.verdict.weights import Calibration

DEMANDS: dict[Strictness, float] = {"lenient": -1.0, "normal": 0.0, "strict": 1.0}
"""The log odds that a part needs to pass."""


def judge_parts(
    syllable: Syllable, evidence: Evidence, calibration: Calibration, strictness: Strictness = "normal"
) -> tuple[Verdict[str], Verdict[str], Verdict[int]]:
    """The initial, the final and the tone."""
    demand = DEMANDS[strictness]
    initial = judge_initial(syllable.initial, evidence, calibration, demand)
    same_initial = initial.heard in (syllable.initial, TWINS.get(syllable.initial))
    final = judge_final(syllable, evidence, calibration, demand, same_initial=same_initial)
    return initial, final, judge_tone(syllable, evidence, calibration, demand)


@dataclass(frozen=True)
class Judge:
    speech: Speech
    prompt: Prompt
    speaker: Speaker
    calibration: Calibration

    def results(self, found: Sequence[Evidence | None]) -> Iterator[SyllableResult]:
        """`found` has the evidence on each syllable of the prompt, and None for one that was not said."""
        mid_f0_hz = self._middle_hz([each for each in found if each])
        since, previous = 0, None
        for index, evidence in enumerate(found):
            if evidence is None:
                yield self._unsaid(index, self.speech.recording.time_s(since * FRAME))
            else:
                yield self._said(index, evidence, since, previous if evidence.inside else None, mid_f0_hz)
                since, previous = evidence.segment.end, self.prompt.syllables[index]

    def _middle_hz(self, said: Sequence[Evidence]) -> float | None:
        """What the lines are drawn against. A sentence shows the register that it was read in."""
        lines = [each.line_hz for each in said if each.height is None and (each.inside or each.goes_on)]
        tracked = np.concatenate([[], *lines])
        tracked = tracked[np.isfinite(tracked)]
        return (
            float(np.median(tracked))
            if len(lines) > MOST_IN_WORD and len(tracked)
            else self.speaker.mid_f0_hz
        )

    def _said(
        self, index: int, evidence: Evidence, since: int, previous: Syllable | None, mid_f0_hz: float | None
    ) -> SyllableResult:
        syllable, segment, time_s = (
            self.prompt.syllables[index],
            evidence.segment,
            self.speech.recording.time_s,
        )
        of_initial, of_final, of_tone = judge_parts(
            syllable, evidence, self.calibration, self.speaker.strictness
        )
        goodness = gop.goodness(self.speech.posteriors, syllable, segment, previous, since)
        initial = Initial(
            syllable.initial, of_initial.heard, of_initial.ok, of_initial.score, gop=goodness.initial
        )
        release = evidence.release
        if release.is_timed and (initial.heard in TWINS or initial.expected in TWINS):
            burst_s, voicing_s = time_s(release.burst), time_s(release.voicing)
            initial = replace(initial, vot_ms=release.vot_ms, burst_s=burst_s, voicing_s=voicing_s)
        final_s = time_s(segment.middle * FRAME)
        final = Final(syllable.final, of_final.heard, of_final.ok, of_final.score, final_s, goodness.final)
        against_hz = mid_f0_hz if evidence.height is None else self.speaker.mid_f0_hz
        shape, levels = self._drawn(index, of_tone.heard, evidence.line_hz, against_hz)
        tracked = np.sort(evidence.line_hz[np.isfinite(evidence.line_hz)])
        tone = Tone(
            syllable.spoken_tone,
            of_tone.heard,
            of_tone.ok,
            of_tone.score,
            tone_gop(syllable, evidence),
            round(float(tracked[len(tracked) // 2]), 1) if len(tracked) else None,
            tuple(level if level == level else None for level in levels.round(2).tolist() if len(tracked)),
            shape,
        )
        points = feedback((*of_initial.codes, *of_final.codes, *of_tone.codes), syllable, initial, final)
        span = time_s(segment.start * FRAME), time_s(segment.end * FRAME)
        return SyllableResult(
            syllable.pinyin, *span, initial, final, tone, points, True, goodness.within, goodness.across
        )

    def _drawn(self, index: int, heard: int, line_hz: Floats, mid_f0_hz: float | None) -> tuple[str, Floats]:
        """The target to draw, and the contour. Both forms of the third tone are right, so the nearer is drawn."""
        shape, tracked = self.prompt.shape(index), line_hz[np.isfinite(line_hz)]
        rises = len(tracked) > 0 and tracked[-1] > tracked.min() * 1.07
        like = {3: "3" if rises else "3low", 5: shape if shape[0] == "5" else "5low"}.get(heard, str(heard))
        if heard == 3 and shape[0] == "3":
            shape = like
        return shape, on_scale(line_hz, mid_f0_hz, tone_band(like)[1])

    def _unsaid(self, index: int, time_s: float) -> SyllableResult:
        syllable = self.prompt.syllables[index]
        initial, final = Initial(syllable.initial, "", False, 0), Final(syllable.final, "", False, 0, time_s)
        tone = Tone(syllable.spoken_tone, 0, False, 0, shape=self.prompt.shape(index))
        points = feedback(["skipped"], syllable, initial, final)
        return SyllableResult(syllable.pinyin, time_s, time_s, initial, final, tone, points, said=False)
