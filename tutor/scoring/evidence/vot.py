"""Voice onset time, from the networks' 2 ms outputs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tutor.acoustics.cochleagram import FRAME, STEP, STEP_S, STEPS_PER_FRAME
from tutor.acoustics.sound import Floats
from tutor.mandarin.syllables import INITIALS, TWINS
from tutor.scoring.evidence.classifier import classify
from tutor.scoring.evidence.features import BURST, IN_PREVOICING, IN_RELEASE, PREVOICING, VOICING
from tutor.scoring.evidence.network import Posteriors
from tutor.scoring.evidence.segments import Segment, Sounds
from tutor.scoring.evidence.speech import Speech, listen
from tutor.scoring.evidence.tone_gmms import MAX_GAP_FRAMES
from tutor.scoring.probability import expit, log_softmax

CLASSIFIER_SHARE = 0.6
"""The classifier's say on the instants, against the main network's."""
STOP_POSSIBLE = 0.01
"""The classifier is asked wherever the main network gives a stop or an affricate this chance."""
STRETCH_WEIGHT = 0.03
"""Of each step between the two instants, against the instants themselves."""
LATER_VOICE, PUFF_STEPS = 0.2, 25
"""Log odds for each step that voicing comes later, past a puff of this length. After one the vowel starts breathily,
and people mark the later place."""
NEAR_STEPS, SOFT_STEPS = 5.5, 0.7
"""Two lengths this close are the same answer."""
PRESENCE_STEPS, WHOLE_BUMP = 3, 2.6
"""An instant's chances, summed over this many steps on each side, come to this when it is certain."""
FRAMES_BEFORE, FRAMES_AFTER = 12, 6
"""How far outside the aligned initial its instants may lie."""
LONGEST_FRAMES = 80
"""Before the vowel. No puff or murmur is longer, and the search takes the square of its length."""
MIN_PREVOICING_STEPS = 10
"""A shorter murmur is heard as no voicing at all, and natives have it too."""
MURMUR_PRIOR = 1.5
"""Added to the network's log odds of pre-voicing, which it shares out between that and a nasal."""
LEFTOVER_STEPS, LEFTOVER_DB = 28, -18
"""A murmur that is both shorter and fainter than this is the word before dying away, which people do not mark."""
SURE_ENOUGH = 0.2
STOP_ENOUGH = 0.4
"""With no prompt: the chance that a release is seen, plus the chance that a stop or an affricate is heard."""

_NO_MURMUR = -10.0
_VOICE_BARS = [INITIALS.index(initial) for initial in "mnl"]
"""What the main network may take a pre-voiced stop for."""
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
    murmur_db: float
    """The level of any pre-voicing, against the voice."""
    kinds: Floats | None
    """The classifier's log posteriors; None where it was not asked."""

    @property
    def is_timed(self) -> bool:
        """Whether the VOT is worth showing."""
        return self.certainty > SURE_ENOUGH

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
    speech, since = listen(samples, rate), 0
    if speech is None:
        return Vot()
    for segment, heard in speech.heard:
        release, time_s = find_release(speech, segment, heard, since), speech.recording.time_s
        # Noise may hide the burst of what is clearly a stop, and the likeliest place for it is then given.
        if release.certainty + timed_chance(heard) > STOP_ENOUGH:
            return Vot(time_s(release.burst), time_s(release.voicing), release.vot_ms)
        since = segment.end
    return Vot()


def timed_chance(heard: Sounds) -> float:
    """That a syllable starts with a stop or an affricate."""
    return float(np.exp(heard.initial[_TIMED]).sum())


def find_release(speech: Speech, segment: Segment, heard: Sounds, since: int) -> Release:
    """The burst and voicing onset of a syllable's initial, after the frame `since`."""
    if (segment, since) not in speech.releases:
        speech.releases[segment, since] = _measured(speech, segment, heard, since)
    release: Release = speech.releases[segment, since]
    return release


def _measured(speech: Speech, segment: Segment, heard: Sounds, since: int) -> Release:
    posteriors, kinds = speech.posteriors, None
    start = max(segment.start - FRAMES_BEFORE, min(since, segment.start), segment.middle - LONGEST_FRAMES, 0)
    end = min(segment.middle + FRAMES_AFTER, segment.end)
    first, events = (
        start * STEPS_PER_FRAME,
        posteriors.events[start * STEPS_PER_FRAME : end * STEPS_PER_FRAME],
    )
    after_pause = not since or segment.start - since > MAX_GAP_FRAMES
    if timed_chance(heard) > STOP_POSSIBLE or (after_pause and heard.initial[_VOICE_BARS].max() > -1):
        kinds, closer = classify(speech.recording.samples, start, segment.middle, end)
        events = events + CLASSIFIER_SHARE * (closer - events)
    elif events[:, BURST].max() < -3:
        return Release(segment.middle * FRAME, segment.middle * FRAME, 0, 0, _NO_MURMUR, -np.inf, None)
    return _release(events, posteriors, first, kinds)


def _release(events: Floats, posteriors: Posteriors, first: int, kinds: Floats | None) -> Release:
    chances = expit(events)
    odds, murmur_db = _NO_MURMUR, -np.inf
    if chances[:, IN_PREVOICING].max() > 0.02 and len(events) > MIN_PREVOICING_STEPS:
        murmur = np.convolve(events[:, IN_PREVOICING], np.ones(MIN_PREVOICING_STEPS), "valid")
        odds = float(murmur.max()) / MIN_PREVOICING_STEPS + MURMUR_PRIOR
    if odds > 0:
        voicing, burst = _span(events[:, [PREVOICING, IN_PREVOICING, BURST]], MIN_PREVOICING_STEPS)
        murmur_db = _level_db(posteriors, first + int(voicing), first + int(burst))
        if burst - voicing < LEFTOVER_STEPS and murmur_db < LEFTOVER_DB:
            odds = 0.0
    if odds <= 0:
        burst, voicing = _span(events[:, [BURST, IN_RELEASE, VOICING]], 1, LATER_VOICE)
    opening, inside = (PREVOICING, IN_PREVOICING) if odds > 0 else (VOICING, IN_RELEASE)
    precision = min(_presence(chances[:, BURST], burst), _presence(chances[:, opening], voicing), 1.0)
    stretch = chances[int(min(burst, voicing)) : int(max(burst, voicing)) + 1, inside]
    certainty = max(precision, float(stretch.mean()))
    return Release(
        (first + burst) * STEP, (first + voicing) * STEP, certainty, precision, odds, murmur_db, kinds
    )


def _level_db(posteriors: Posteriors, start: int, end: int) -> float:
    """Of a murmur between these steps, less the background."""
    frame = start // STEPS_PER_FRAME
    before = np.sort(posteriors.power[max(frame - FRAMES_BEFORE, 0) : frame + 1])
    power = max(
        posteriors.power[frame : max(end // STEPS_PER_FRAME - 1, frame + 1)].mean()
        - before[len(before) // 2],
        0,
    )
    return float(10 * np.log10(power + 1e-9))


def _span(events: Floats, least: int, later: float = 0) -> tuple[float, float]:
    """Where a stretch of at least `least` steps opens and closes.

    `events` has the log odds of opening, of lying inside, and of closing. Noise leaves several places possible for
    a faint burst, so the length chosen is the one with most of their weight near it, and not that of the best pair.
    """
    opening, inside, closing = events.astype(np.float64).T
    steps = np.arange(len(events), dtype=np.float64)
    totals = np.cumsum(STRETCH_WEIGHT * inside.clip(-4, 3))
    opens = np.exp(log_softmax(-np.logaddexp(0, -opening) - totals, -1))
    past_puff = (steps - opens.argmax() - PUFF_STEPS).clip(0)
    closes = np.exp(log_softmax(-np.logaddexp(0, -closing) + totals + later * past_puff, -1))

    def ahead(weights: Floats) -> Floats:
        """For each number of steps, the weights moved on by it, times the chances of closing there."""
        return np.correlate(closes, weights, "full")[len(steps) - 1 :]

    def near(distances: Floats) -> Floats:
        return expit((NEAR_STEPS - np.abs(distances)) / SOFT_STEPS)

    lengths = ahead(opens) * (steps >= least)
    best = np.convolve(near(np.r_[-steps[:0:-1], steps]), lengths, "valid").argmax()
    kept = near(steps - best) * (steps >= least)
    start = float(np.average(steps, weights=opens * ahead(kept))) + 0.5
    return start, start + float(np.average(steps, weights=lengths * kept))


def _presence(chances: Floats, at: float) -> float:
    """The size of the bump around an instant, against a whole one."""
    return float(chances[max(0, int(at) - PRESENCE_STEPS) : int(at) + PRESENCE_STEPS + 1].sum()) / WHOLE_BUMP
