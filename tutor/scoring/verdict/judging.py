"""From an aligned take to one result for each syllable of the prompt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tutor.acoustics.cochleagram import FRAME
from tutor.acoustics.sound import Floats
from tutor.mandarin.prompt import Prompt, Syllable
from tutor.mandarin.syllables import INITIALS, TWINS
from tutor.scoring.assessment import Final, Initial, SyllableResult, Tone
from tutor.scoring.evidence.contour import on_scale, voiced_line
from tutor.scoring.evidence.network import Posteriors
from tutor.scoring.evidence.recording import Recording
from tutor.scoring.evidence.segments import Segment, sounds
from tutor.scoring.evidence.tone_gmms import Spans, tone_evidence
from tutor.scoring.evidence.voiced import voiced_parts
from tutor.scoring.evidence.vot import find_release, timed_chance
from tutor.scoring.norms import tone_band
from tutor.scoring.settings import Speaker
from tutor.scoring.verdict import gop
from tutor.scoring.verdict.feedback import feedback
from tutor.scoring.verdict.finals import judge_final
from tutor.scoring.verdict.initials import judge_initial
from tutor.scoring.verdict.situation import Situation, score
from tutor.scoring.verdict.tones import judge_tone


@dataclass(frozen=True)
class Judge:
    take: Recording
    posteriors: Posteriors
    prompt: Prompt
    speaker: Speaker
    noise_db: float

    def results(self, segments: Sequence[Segment | None]) -> Iterator[SyllableResult]:
        spans = Spans.from_frames(*np.array([segment for segment in segments if segment]).T)
        gmms = tone_evidence(
            self.posteriors.pitch, self.posteriors.power, spans, self.speaker.mid_f0_hz
        ).combined
        voiced = voiced_parts(self.posteriors.pitch, self.posteriors.power, spans.final_start, spans.end)
        evidence = zip(gmms, spans.joined.tolist(), strict=True)
        before: tuple[Syllable, Segment] | None = None
        for index, (syllable, segment) in enumerate(zip(self.prompt.syllables, segments, strict=True)):
            since = before[1].end if before else 0
            if segment is None:
                yield self._unsaid(index, self.take.time_s(since * FRAME))
                continue
            tones, joined = next(evidence)
            line_hz = voiced_line(voiced, self.posteriors.power, segment.middle, segment.end)
            yield self._said(index, segment, since, before[0] if before and joined else None, tones, line_hz)
            before = syllable, segment

    def _said(
        self,
        index: int,
        segment: Segment,
        since: int,
        previous: Syllable | None,
        gmms: Floats,
        line_hz: Floats,
    ) -> SyllableResult:
        posteriors, time_s, syllable = self.posteriors, self.take.time_s, self.prompt.syllables[index]
        situation = Situation(len(self.prompt.syllables), previous is None, self.speaker, self.noise_db)
        heard = sounds(posteriors, segment)
        timed = syllable.initial in TWINS or timed_chance(heard) > 1 / len(INITIALS)
        release = find_release(self.take, posteriors, segment, since, timed and situation.after_pause)
        of_initial = judge_initial(syllable.initial, heard.initial, release, situation)
        of_final = judge_final(syllable, heard.final, of_initial.heard, situation)
        of_tone = judge_tone(syllable, heard.tone, gmms, 12 * np.log2(line_hz), situation)
        goodness = gop.goodness(posteriors, syllable, segment, previous, since)

        initial = Initial(
            syllable.initial,
            of_initial.heard,
            of_initial.odds >= 0,
            score(of_initial.odds),
            gop=goodness.initial,
        )
        if of_initial.has_vot:
            burst_s, voicing_s = time_s(release.burst), time_s(release.voicing)
            initial = replace(initial, vot_ms=release.vot_ms, burst_s=burst_s, voicing_s=voicing_s)
        final = Final(
            syllable.final,
            of_final.heard,
            of_final.odds >= 0,
            score(of_final.odds),
            time_s(segment.middle * FRAME),
            goodness.final,
        )
        shape, levels = self._drawn(index, of_tone.heard, line_hz)
        tracked = line_hz[np.isfinite(line_hz)]
        tone = Tone(
            syllable.spoken_tone,
            of_tone.heard,
            of_tone.odds >= 0,
            score(of_tone.odds),
            round(of_tone.gop, 3),
            round(float(np.sort(tracked)[len(tracked) // 2]), 1) if len(tracked) else None,
            tuple(level if level == level else None for level in levels.round(2).tolist())
            if len(tracked)
            else (),
            shape,
        )
        points = feedback((*of_initial.codes, *of_final.codes, *of_tone.codes), syllable, initial, final)
        span = time_s(segment.start * FRAME), time_s(segment.end * FRAME)
        return SyllableResult(
            syllable.pinyin, *span, initial, final, tone, points, True, goodness.within, goodness.across
        )

    def _drawn(self, index: int, heard: int, line_hz: Floats) -> tuple[str, Floats]:
        """The target to draw, and the contour. Both forms of the third tone are right, so the nearer is drawn."""
        shape, tracked = self.prompt.shape(index), line_hz[np.isfinite(line_hz)]
        rises = len(tracked) > 0 and tracked[-1] > tracked.min() * 1.07
        like = {3: "3" if rises else "3low", 5: shape if shape[0] == "5" else "5low"}.get(heard, str(heard))
        if heard == 3 and shape[0] == "3":
            shape = like
        return shape, on_scale(line_hz, self.speaker.mid_f0_hz, tone_band(like)[1])

    def _unsaid(self, index: int, time_s: float) -> SyllableResult:
        syllable = self.prompt.syllables[index]
        initial, final = Initial(syllable.initial, "", False, 0), Final(syllable.final, "", False, 0, time_s)
        tone = Tone(syllable.spoken_tone, 0, False, 0, shape=self.prompt.shape(index))
        points = feedback(["skipped"], syllable, initial, final)
        return SyllableResult(syllable.pinyin, time_s, time_s, initial, final, tone, points, said=False)
