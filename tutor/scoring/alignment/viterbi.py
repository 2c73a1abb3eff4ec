"""Forced alignment that survives what readers do.

Each syllable is a chain of states: an optional pause, optional speech that is not in the text, a one-frame
boundary, the initial, another boundary, and the final. Any syllable may be skipped, and the reading may stop
anywhere. A wrong sound costs about as much as speech that is not in the text, so it stays where it is and leaves
its neighbours alone. Viterbi runs one state at a time over all frames, which makes it a few array operations.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tutor.acoustics.sound import Floats
from tutor.mandarin.prompt import Syllable
from tutor.mandarin.syllables import INITIALS
from tutor.scoring.alignment.targets import right_finals
from tutor.scoring.evidence.features import ACROSS, FINAL, INITIAL, SILENCE, WITHIN
from tutor.scoring.evidence.network import Posteriors
from tutor.scoring.evidence.segments import MIN_FINAL_FRAMES, Segment, Sounds
from tutor.scoring.evidence.speech import Speech
from tutor.scoring.probability import expit

# Costs are log odds, chosen on dev sentences with words put into and taken out of the text.
WRONG_SOUND = 0.04
"""The chance given to a phone that is not heard."""
PHONE_WEIGHT = 0.5
BOUNDARY_WEIGHT = 2.2
EXTRA_ONSET_WEIGHT = 2.0
EXTRA_COST, FIRST_SKIP_COST, SKIP_COST, STOP_COST = 18.0, 5.0, 2.0, 12.0
ADDED_INITIAL_COST, MISSING_INITIAL_COST = 3.0, 3.0
GLIDE_COST = 2.0
"""The most for a boundary that is not heard before a syllable with no initial: yǔyīn is one long glide."""
MIN_INITIAL_FRAMES, MIN_EXTRA_FRAMES = 2, 8
BAND_FRAMES = 250
"""In a long take, a syllable is looked for this far on each side of where a rough match puts it."""
LOOK_AHEAD = 8
"""Syllables still tried after the last one that the rough match found."""
GAP_COST = 1.5
"""In the rough match, for each syllable that is skipped or added."""
SAME_OVERLAP = 0.6
"""Two finals that share this much of their frames are the same syllable."""
_NEVER = -1e9


class _State(NamedTuple):
    """Scores at the edges between frames."""

    left: Floats
    """Of the best path that leaves the state there."""
    entered: Floats
    """Of entering there, less the state's own scores up to there; the best path entered at its maximum."""
    least_frames: int

    def entry(self, edge: int) -> int:
        return int(self.entered[: max(edge - self.least_frames, 0) + 1].argmax())


def _state(entering: Floats, totals: Floats, least_frames: int) -> _State:
    entered = entering - totals
    left = np.full(len(totals), _NEVER)
    left[least_frames:] = totals[least_frames:] + np.maximum.accumulate(entered)[: len(totals) - least_frames]
    return _State(left, entered, least_frames)


@dataclass(frozen=True)
class _Chain:
    """One syllable's states, from the gap before it. Edge 0 is the take's frame `first`."""

    first: int
    pause: _State
    extra: _State
    skipped_to: Floats
    """Of paths that skip the syllable before."""
    initial: _State
    bare: Floats
    """Of paths that start the final with no initial."""
    final: _State


def align(
    speech: Speech, prompt: Sequence[Syllable], *, boundaries: bool = True, may_stop: bool = True
) -> list[Segment | None]:
    """Where each syllable of the prompt lies; None if it was not said.

    Without `may_stop`, the reading is known to go on past this text, so any of it that is missing was skipped.
    """
    _, segments = best_path(speech.posteriors, prompt, speech.heard, boundaries=boundaries, may_stop=may_stop)
    settled = iter(_settled([segment for segment in segments if segment], speech))
    return [segment and next(settled) for segment in segments]


def _settled(aligned: Sequence[Segment], speech: Speech) -> list[Segment]:
    """Each aligned syllable as the free loop found it, if it did, so that the prompt cannot move its edges."""
    free, found = [segment for segment, _ in speech.heard], []
    middles, since = [segment.middle for segment in free], 0
    for segment, following in zip(aligned, [*aligned[1:], None], strict=False):
        near = bisect_left(middles, segment.middle)
        for other in free[max(near - 1, 0) : near + 1]:
            shared = min(segment.end, other.end) - max(segment.middle, other.middle)
            whole = max(segment.end, other.end) - min(segment.middle, other.middle)
            fits = other.middle >= since and (following is None or other.end <= following.middle)
            if fits and shared >= SAME_OVERLAP * whole:
                segment = other
                break
        found.append(segment._replace(start=max(segment.start, since)))
        since = segment.end
    return found


def best_path(
    posteriors: Posteriors,
    prompt: Sequence[Syllable],
    heard: Sequence[tuple[Segment, Sounds]],
    *,
    boundaries: bool = True,
    may_stop: bool = True,
) -> tuple[float, list[Segment | None]]:
    """Its score, and its segments. `heard` is the free loop's reading, if there is one to narrow the search."""
    scores = _FrameScores(posteriors, BOUNDARY_WEIGHT * boundaries)
    chains: list[_Chain] = []
    arrived: Floats = np.zeros(1)
    skipped: Floats = np.full(1, _NEVER)
    origin = 0
    endings, stop_cost = [], STOP_COST if may_stop else np.inf
    bands = _bands(len(posteriors), prompt, heard, may_stop)
    for index, (first, last) in enumerate(bands):
        arrived, skipped = (_moved(values, first - origin, last - first + 1) for values in (arrived, skipped))
        origin, span = first, slice(first, last + 1)
        pause = _state(arrived, scores.pause[span], 0)
        # A false start is likeliest where a phrase begins, which also makes the second attempt the one judged.
        opens_phrase = index == 0 or prompt[index - 1].after
        extra = _state(
            pause.left - EXTRA_COST * (0.7 if opens_phrase else 1), scores.extra[span], MIN_EXTRA_FRAMES
        )
        ready = np.maximum(pause.left, extra.left)
        if last == len(posteriors) and index > 0:
            unread = min(stop_cost, FIRST_SKIP_COST + SKIP_COST * (len(prompt) - index)) * (
                index < len(prompt)
            )
            endings.append((ready[-1] - unread, index, pause, extra, first))
        if index == len(prompt):
            break
        syllable = prompt[index]
        across = scores.across[span] if syllable.initial else scores.across[span].clip(min=-GLIDE_COST)
        started = np.maximum(ready, skipped) + across
        initial_scores, final_scores = scores.phones(syllable, first, last)
        initial = _state(
            started - ADDED_INITIAL_COST * (not syllable.initial), initial_scores, MIN_INITIAL_FRAMES
        )
        bare = started - MISSING_INITIAL_COST * bool(syllable.initial)
        final = _state(np.maximum(initial.left + scores.within[span], bare), final_scores, MIN_FINAL_FRAMES)
        chains.append(_Chain(first, pause, extra, skipped, initial, bare, final))
        arrived, skipped = final.left, np.maximum(ready - FIRST_SKIP_COST, skipped) - SKIP_COST

    segments: list[Segment | None] = [None] * len(prompt)
    score, index, pause, extra, first = max(endings, key=lambda ending: ending[0])
    frame, skipping = first + _before_gap(pause, extra, len(posteriors) - first), False
    for index in range(index - 1, -1, -1):  # noqa: B020
        chain = chains[index]
        edge = min(frame - chain.first, len(chain.bare) - 1)
        if not skipping:
            middle = chain.final.entry(edge)
            has_initial = (
                chain.initial.left[middle] + scores.within[chain.first + middle] > chain.bare[middle]
            )
            start = chain.initial.entry(middle) if has_initial else middle
            segments[index] = Segment(chain.first + start, chain.first + middle, chain.first + edge)
            edge = start
        ready = max(chain.pause.left[edge], chain.extra.left[edge]) - FIRST_SKIP_COST * skipping
        skipping = bool(chain.skipped_to[edge] > ready)
        frame = chain.first + (edge if skipping else _before_gap(chain.pause, chain.extra, edge))
    return float(score), segments


def _before_gap(pause: _State, extra: _State, edge: int) -> int:
    return pause.entry(extra.entry(edge) if extra.left[edge] > pause.left[edge] else edge)


def _moved(values: Floats, shift: int, length: int) -> Floats:
    moved = np.full(length, _NEVER)
    kept = values[shift:][:length]
    moved[: len(kept)] = kept
    return moved


def _totals(values: Floats) -> Floats:
    totals = np.zeros(len(values) + 1)
    np.cumsum(values, dtype=np.float64, out=totals[1:])
    return totals


class _FrameScores:
    """Running totals of each state's log scores, and the boundary states' own, at the edges between frames."""

    def __init__(self, posteriors: Posteriors, boundary_weight: float) -> None:
        self._posteriors = posteriors
        speech = np.maximum(posteriors.part[:, INITIAL], posteriors.part[:, FINAL]) + PHONE_WEIGHT * np.log(
            WRONG_SOUND
        )
        self.pause = _totals(posteriors.part[:, SILENCE])
        # Speech that is not in the text has boundaries too. Without them a final would swallow it as cheaply.
        onsets = EXTRA_ONSET_WEIGHT * boundary_weight * expit(posteriors.boundary).sum(axis=1)
        self.extra = _totals(np.maximum(posteriors.part[:, SILENCE], speech + 0.1 + onsets))
        odds = np.zeros((len(posteriors) + 1, 2))
        odds[:-1] = boundary_weight * (posteriors.boundary.clip(-7, 2) + 2)
        self.within, self.across = odds[:, WITHIN], odds[:, ACROSS]

    def phones(self, syllable: Syllable, first: int, last: int) -> tuple[Floats, Floats]:
        posteriors, frames = self._posteriors, slice(first, last)
        initial = np.exp(posteriors.initial[frames, INITIALS.index(syllable.initial)])
        final = np.exp(posteriors.final[frames, right_finals(syllable)]).sum(axis=1)
        return (
            _totals(posteriors.part[frames, INITIAL] + PHONE_WEIGHT * np.log(initial + WRONG_SOUND)),
            _totals(posteriors.part[frames, FINAL] + PHONE_WEIGHT * np.log(final + WRONG_SOUND)),
        )


def likeness(syllable: Syllable, initials: Floats, finals: Floats) -> Floats:
    """Log odds that each heard syllable, given as rows of probabilities, is this one."""
    initial, final = (
        initials[:, INITIALS.index(syllable.initial)],
        finals[:, right_finals(syllable)].sum(axis=1),
    )
    odds: Floats = np.log((initial + WRONG_SOUND) * (final + WRONG_SOUND)) + 4
    return odds


class RoughMatch(NamedTuple):
    """For each syllable of the prompt, up to where the reading seems to stop."""

    places: list[int]
    """The heard syllable that it was matched with, or else the last one before it; -1 if there is none."""
    matched: list[bool]
    odds: list[float]
    """The `likeness` of the two."""


def rough_match(
    prompt: Sequence[Syllable], heard: Sequence[tuple[Segment, Sounds]], may_stop: bool = True
) -> RoughMatch:
    """Whole heard syllables against the text, by edit distance."""
    initials, finals = (np.exp([sounds[part] for _, sounds in heard]) for part in (0, 1))
    kinds = {(syllable.base, syllable.erhua): syllable for syllable in prompt}
    odds = {kind: likeness(syllable, initials, finals) for kind, syllable in kinds.items()}
    rows = [odds[syllable.base, syllable.erhua] for syllable in prompt]
    ramp, paired = np.arange(len(heard) + 1) * GAP_COST, np.full(len(heard) + 1, _NEVER)
    score, added, fitted, ends = -ramp, [], [], []
    for row in rows:
        np.add(score[:-1], row, out=paired[1:])
        reached = np.maximum(paired, score - GAP_COST)
        score = np.maximum.accumulate(reached + ramp) - ramp
        added.append(score > reached + 1e-6)
        fitted.append(reached == paired)
        ends.append(score[-1])
    match, count = RoughMatch([], [], []), len(heard)
    for index in range(int(np.argmax(ends)) if may_stop else len(rows) - 1, -1, -1):
        while added[index][count]:
            count -= 1
        match.places.append(count - 1)
        match.matched.append(bool(fitted[index][count]))
        match.odds.append(float(rows[index][count - 1]))
        count -= match.matched[-1]
    return RoughMatch(match.places[::-1], match.matched[::-1], match.odds[::-1])


def _bands(
    frames: int, prompt: Sequence[Syllable], heard: Sequence[tuple[Segment, Sounds]], may_stop: bool
) -> list[tuple[int, int]]:
    """The frames to search for each syllable and the gap before it, and last for the gap at the end.

    They come from the rough match, which keeps the cost of a long take linear.
    """
    if frames <= 4 * BAND_FRAMES or not heard:
        return [(0, frames)] * (min(len(prompt), frames) + 1)
    places = rough_match(prompt, heard, may_stop).places
    reaches = [heard[place][0].end if place >= 0 else 0 for place in places]
    count = min(len(reaches) + LOOK_AHEAD, len(prompt)) + 1
    starts = [0, *reaches] + reaches[-1:] * LOOK_AHEAD
    limits = reaches[:-LOOK_AHEAD] + [frames] * count
    pairs = zip(starts[:count], limits, strict=False)
    return [(max(0, start - BAND_FRAMES), min(frames, limit + BAND_FRAMES)) for start, limit in pairs]
