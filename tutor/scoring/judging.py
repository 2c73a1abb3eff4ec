"""From an aligned take to one result for each syllable of the prompt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tutor.acoustics.cochleagram import FRAME
from tutor.acoustics.sound import Floats
from tutor.mandarin.prompt import Prompt, Syllable
from tutor.mandarin.syllables import INITIALS, TWINS
from tutor.scoring import gop
from tutor.scoring.assessment import Final, Initial, SyllableResult, Tone
from tutor.scoring.contour import on_scale, voiced_line
from tutor.scoring.feedback import feedback
from tutor.scoring.finals import judge_final
from tutor.scoring.initials import judge_initial
from tutor.scoring.logs import score
from tutor.scoring.network import Hearing
from tutor.scoring.norms import tone_band
from tutor.scoring.segments import Segment, sounds
from tutor.scoring.settings import Speaker
from tutor.scoring.situation import Situation
from tutor.scoring.take import Take
from tutor.scoring.tone_gmms import Spans, tone_evidence
from tutor.scoring.tones import judge_tone
from tutor.scoring.voiced import voiced_parts
from tutor.scoring.vot import find_release, timed_chance


@dataclass(frozen=True)
class Judge:
    take: Take
    hearing: Hearing
    prompt: Prompt
    speaker: Speaker
    noise_db: float

    def results(self, segments: Sequence[Segment | None]) -> Iterator[SyllableResult]:
        spans = Spans.from_frames(*np.array([segment for segment in segments if segment]).T)
        gmms = tone_evidence(self.hearing.pitch, self.hearing.power, spans, self.speaker.mid_f0_hz).combined
        voiced = voiced_parts(self.hearing.pitch, self.hearing.power, spans.final_start, spans.end)
        evidence = zip(gmms, spans.joined.tolist(), strict=True)
        before: tuple[Syllable, Segment] | None = None
        for index, (syllable, segment) in enumerate(zip(self.prompt.syllables, segments, strict=True)):
            since = before[1].end if before else 0
            if segment is None:
                yield self._unsaid(index, self.take.time_s(since * FRAME))
                continue
            tones, joined = next(evidence)
            line_hz = voiced_line(voiced, self.hearing.power, segment.middle, segment.end)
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
        hearing, time_s, syllable = self.hearing, self.take.time_s, self.prompt.syllables[index]
        situation = Situation(len(self.prompt.syllables), previous is None, self.speaker, self.noise_db)
        heard = sounds(hearing, segment)
        timed = syllable.initial in TWINS or timed_chance(heard) > 1 / len(INITIALS)
        release = find_release(self.take, hearing, segment, since, timed and situation.after_pause)
        opening = judge_initial(syllable.initial, heard.initial, release, situation)
        rhyme = judge_final(syllable, heard.final, opening.heard, situation)
        melody = judge_tone(syllable, heard.tone, gmms, 12 * np.log2(line_hz), situation)
        goodness = gop.goodness(hearing, syllable, segment, previous, since)

        initial = Initial(
            syllable.initial, opening.heard, opening.odds >= 0, score(opening.odds), gop=goodness.initial
        )
        if opening.has_vot:
            burst_s, voicing_s = time_s(release.burst), time_s(release.voicing)
            initial = replace(initial, vot_ms=release.vot_ms, burst_s=burst_s, voicing_s=voicing_s)
        final = Final(
            syllable.final,
            rhyme.heard,
            rhyme.odds >= 0,
            score(rhyme.odds),
            time_s(segment.middle * FRAME),
            goodness.final,
        )
        shape, levels = self._drawn(index, melody.heard, line_hz)
        tracked = line_hz[np.isfinite(line_hz)]
        tone = Tone(
            syllable.spoken_tone,
            melody.heard,
            melody.odds >= 0,
            score(melody.odds),
            round(melody.gop, 3),
            round(float(np.sort(tracked)[len(tracked) // 2]), 1) if len(tracked) else None,
            tuple(level if level == level else None for level in levels.round(2).tolist())
            if len(tracked)
            else (),
            shape,
        )
        points = feedback((*opening.codes, *rhyme.codes, *melody.codes), syllable, initial, final)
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
