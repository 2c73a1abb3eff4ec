"""Voice onset time, from the network's 2 ms outputs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tutor.acoustics.cochleagram import STEP, STEP_S, STEPS_PER_FRAME
from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.sound import Floats
from tutor.mandarin.syllables import INITIALS, TWINS
from tutor.scoring.features import BURST, IN_PREVOICING, IN_RELEASE, PREVOICING, VOICING
from tutor.scoring.logs import log_sum, probability
from tutor.scoring.network import Hearing, listen
from tutor.scoring.segments import Segment, free_segments, sounds
from tutor.scoring.take import Take

STRETCH_WEIGHT = 0.1
"""Of each step between the two instants, against the instants themselves."""
FRAMES_BEFORE, FRAMES_AFTER = 12, 6
"""How far outside the aligned initial its instants may lie."""
MIN_PREVOICING_STEPS = 10
"""A shorter murmur is heard as no voicing at all, and natives have it too."""
MURMUR_LEAN = 1.5
"""Added to the network's log odds of pre-voicing, which it shares out between that and a nasal."""
AUDIBLE_MS, MS_PER_ODDS, AUDIBLE_DB, DB_PER_ODDS = 55, 7, -17, 2.5
"""A murmur of this length is heard at this level against the voice, and a longer one when fainter. What is both
short and faint is left over from the word before."""
SURE_ENOUGH = 0.2

_TIMED = [INITIALS.index(initial) for initial in TWINS]


@dataclass(frozen=True)
class Release:
    """Positions are samples of the take."""

    burst: float
    voicing: float
    certainty: float
    """From 0 to 1: that there is a stop or an affricate here at all."""
    precision: float
    """From 0 to 1: how sharply both instants stand out."""
    prevoicing_odds: float

    @property
    def vot_ms(self) -> float:
        return round((self.voicing - self.burst) / STEP * STEP_S * 1000, 1)


@dataclass(frozen=True)
class Vot:
    """All None when there is no stop or affricate."""

    burst_s: float | None = None
    voicing_s: float | None = None
    vot_ms: float | None = None


def first_vot(samples: ArrayLike, rate: float) -> Vot:
    """The VOT of the first stop or affricate that opens a syllable, in any language."""
    take = Take.from_samples(samples, rate)
    if len(take.samples) == 0:
        return Vot()
    hearing, since = listen(take.samples, track_pitch(take.samples), None), 0
    for segment in free_segments(hearing):
        release = find_release(hearing, segment, since)
        # Noise may hide the burst of what is clearly a stop, and the likeliest place for it is then given.
        if release.certainty > SURE_ENOUGH or log_sum(sounds(hearing, segment).initial[_TIMED]) > np.log(0.5):
            return Vot(take.time_s(release.burst), take.time_s(release.voicing), release.vot_ms)
        since = segment.end
    return Vot()


def find_release(hearing: Hearing, segment: Segment, since: int) -> Release:
    """The likeliest burst and voicing onset of a syllable's initial, after the frame `since`."""
    first = max(segment.start - FRAMES_BEFORE, min(since, segment.start), 0) * STEPS_PER_FRAME
    events = hearing.events[first : min(segment.middle + FRAMES_AFTER, segment.end) * STEPS_PER_FRAME]
    chances = probability(events)
    burst, voicing = _best_pair(events[:, BURST], events[:, IN_RELEASE], events[:, VOICING], 1)
    odds = -10.0
    if chances[:, IN_PREVOICING].max() > 0.02 and len(events) > MIN_PREVOICING_STEPS:
        murmur = np.convolve(events[:, IN_PREVOICING], np.ones(MIN_PREVOICING_STEPS), "valid")
        odds = float(murmur.max()) / MIN_PREVOICING_STEPS + MURMUR_LEAN
    if odds > 0:
        start, end = _best_pair(
            events[:, PREVOICING], events[:, IN_PREVOICING], events[:, BURST], MIN_PREVOICING_STEPS
        )
        odds = min(odds, _audibility(hearing, first + start, first + end))
        if odds > 0:
            voicing, burst = start, end
    (burst_at, burst_mass), (voicing_at, voicing_mass) = (
        _centre(chances[:, BURST], burst),
        _centre(chances[:, PREVOICING if odds > 0 else VOICING], voicing),
    )
    inside = chances[min(burst, voicing) : max(burst, voicing) + 1, IN_PREVOICING if odds > 0 else IN_RELEASE]
    precision = min(burst_mass, voicing_mass, 1.0)
    certainty = max(precision, float(inside.mean()))
    if odds <= 0:
        voicing_at = max(voicing_at, burst_at)
    return Release((first + burst_at) * STEP, (first + voicing_at) * STEP, certainty, precision, odds)


def _audibility(hearing: Hearing, start: int, end: int) -> float:
    """Log odds that a murmur between these steps is heard, over the background, as a voiced stop."""
    frame = start // STEPS_PER_FRAME
    before = np.sort(hearing.power[max(frame - FRAMES_BEFORE, 0) : frame + 1])
    power = max(hearing.power[frame : end // STEPS_PER_FRAME - 1].mean() - before[len(before) // 2], 0)
    length_ms, level_db = (end - start) * STEP_S * 1000, float(10 * np.log10(power + 1e-9))
    return (length_ms - AUDIBLE_MS) / MS_PER_ODDS + (level_db - AUDIBLE_DB) / DB_PER_ODDS


def _best_pair(opening: Floats, inside: Floats, closing: Floats, least: int) -> tuple[int, int]:
    totals = np.cumsum(STRETCH_WEIGHT * inside.clip(-4, 3))
    opened = (opening - totals)[:-least]
    last = int((np.maximum.accumulate(opened) + (closing + totals)[least:]).argmax())
    return int(opened[: last + 1].argmax()), last + least


def _centre(chances: Floats, peak: int) -> tuple[float, float]:
    """The middle of the bump around a step, in steps, and its size against a whole one."""
    low = max(0, peak - 3)
    bump = chances[low : peak + 4] + 1e-9
    return low + 0.5 + float(bump @ np.arange(len(bump)) / bump.sum()), float(bump.sum()) / 2.6
