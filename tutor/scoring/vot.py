"""Voice onset time, from the network's 2 ms outputs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tutor.acoustics.cochleagram import STEP, STEP_S, STEPS_PER_FRAME
from tutor.acoustics.pitch import track_pitch
from tutor.acoustics.sound import Floats
from tutor.scoring.features import BURST, IN_PREVOICING, IN_RELEASE, PREVOICING, VOICING
from tutor.scoring.logs import probability
from tutor.scoring.network import Hearing, listen
from tutor.scoring.segments import Segment, free_segments
from tutor.scoring.take import Take

STRETCH_WEIGHT = 0.25
"""Of each step between the two instants, against the instants themselves."""
FRAMES_BEFORE, FRAMES_AFTER = 12, 6
"""How far outside the aligned initial its instants may lie."""
MIN_PREVOICING_STEPS = 10
"""A shorter murmur is heard as no voicing at all, and natives have it too."""
SURE_ENOUGH = 0.2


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
        if release.certainty > SURE_ENOUGH:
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
        odds = float(murmur.max()) / MIN_PREVOICING_STEPS
    if odds > 0:
        voicing, burst = _best_pair(
            events[:, PREVOICING], events[:, IN_PREVOICING], events[:, BURST], MIN_PREVOICING_STEPS
        )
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
