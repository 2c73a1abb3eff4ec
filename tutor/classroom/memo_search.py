"""Where each line of a list was said in one long recording, through repeats, skips and remarks.

A Viterbi search over the syllables that were heard with no prompt. Scores are log odds, in nats, against
speech that is not in the list. They only place the items: `analyze()` then judges each one alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tutor.acoustics.sound import Floats
from tutor.mandarin.prompt import Prompt
from tutor.mandarin.syllables import FINALS, INITIALS, NEUTRAL, TWINS
from tutor.scoring.transcription import HeardSyllable

Indexes = NDArray[np.integer[Any]]
Tokens = tuple[Floats, Indexes]
"""A score for each state, and a tag that says where its best path came from."""

WRONG_PART = 0.15
"""The chance that a learner says anything at all in place of an initial, a final or a tone."""
WRONG_ASPIRATION = 0.3
"""The chance that they say a consonant's twin."""
MOVE_COSTS = {1: 0.0, 0: 2.5, 2: 3.0, 3: 4.0, -1: 4.5}
"""By how far the reader moves in the list: on to the next line, the same again, over one or two, or back."""
JUMP_COST, STOP_COST = 6.0, 2.0
"""Of a move to anywhere else, and of ending on any line but the last."""
REMARK_COST, SYLLABLE_COST = 1.5, 3.0
"""Of a phrase that is not in the list; of a syllable that is missing from a line, or added to it."""
PAUSE_S, LONG_PAUSE_S, PAUSE_COST = 0.2, 1.0, 4.0
"""Lines have a pause between them, and no long one inside. The cost is that of breaking either rule in full."""
_NEVER = -1e9


@dataclass(frozen=True)
class Reading:
    """One attempt at a line."""

    line: int
    first: int
    last: int
    """The heard syllables that it covers; inclusive."""


@dataclass(frozen=True)
class Search:
    readings: tuple[Reading, ...]
    """In the order that they were said."""
    odds: float
    """That the recording is of this list, for each syllable heard."""


def search(heard: Sequence[HeardSyllable], lines: Sequence[Prompt]) -> Search:
    if not heard:
        return Search((), 0.0)
    lengths = np.array([len(line.syllables) for line in lines])
    odds = _likeness(heard, lines)
    gaps_s = np.array([LONG_PAUSE_S, *(b.start_s - a.end_s for a, b in pairwise(heard))])
    readings, total = _best_path(odds, gaps_s, lengths)
    return Search(_without_false_starts(readings, lengths), total / len(heard))


def _likeness(heard: Sequence[HeardSyllable], lines: Sequence[Prompt]) -> Floats:
    """Log odds that each heard syllable (rows) is an attempt at each syllable of the lines (columns)."""
    asked = [syllable for line in lines for syllable in line.syllables]
    initials, finals = np.array([each.initial for each in heard]), np.array([each.final for each in heard])
    tones = np.array([each.tone[:NEUTRAL] for each in heard])
    own = initials[:, [INITIALS.index(each.initial) for each in asked]]
    twin = initials[:, [INITIALS.index(TWINS.get(each.initial, each.initial)) for each in asked]]
    against_chance = (
        len(INITIALS) * ((1 - WRONG_ASPIRATION) * own + WRONG_ASPIRATION * twin),
        len(FINALS) * finals[:, [FINALS.index(each.final) for each in asked]],
        NEUTRAL * tones[:, [each.spoken_tone - 1 for each in asked]],
    )
    odds: Floats = np.sum([np.log((1 - WRONG_PART) * part + WRONG_PART) for part in against_chance], axis=0)
    return odds


def _best_path(odds: Floats, gaps_s: Floats, lengths: Indexes) -> tuple[list[Reading], float]:
    """Token passing. A state is a syllable of a line, or the gap after a line; gap 0 is before the first."""
    count, starts = len(lengths), np.cumsum(lengths) - lengths
    line = np.repeat(np.arange(count), lengths)
    place = np.arange(len(line)) - starts[line]
    unsaid = lengths[line] - 1 - place
    edge_costs = PAUSE_COST * np.clip(1 - gaps_s / PAUSE_S, 0, 1)
    inner_costs = PAUSE_COST * np.clip((gaps_s - PAUSE_S) / (LONG_PAUSE_S - PAUSE_S), 0, 1)

    # Each score has a tag beside it. Inside a line it is the heard syllable where the reading began; in a gap
    # it is the one where the last reading ended.
    inside: Tokens = np.full(len(line), _NEVER), np.zeros(len(line), int)
    ended: Tokens = np.append(0.0, np.full(count, _NEVER)), np.full(count + 1, -1)
    remark: Tokens = np.full(count + 1, _NEVER), ended[1]
    began, came_from = [], []
    for now, likeness in enumerate(odds):
        gap = _better(ended, remark)
        entering, source = _moves(gap[0] - edge_costs[now])
        came_from.append((source, gap[1][source]))
        remark = _better(
            (ended[0] - edge_costs[now] - REMARK_COST, ended[1]),
            (remark[0] - REMARK_COST * (gaps_s[now] >= PAUSE_S), remark[1]),
        )
        going_on = inside[0] - inner_costs[now]
        arrived: Tokens = entering[line] - SYLLABLE_COST * place, np.full(len(line), now)
        for step in (1, 2, 3):
            moved = np.where(place >= step, np.roll(going_on, step) - SYLLABLE_COST * (step - 1), _NEVER)
            arrived = _better(arrived, (moved, np.roll(inside[1], step)))
        inside = _better((arrived[0] + likeness, arrived[1]), (going_on - SYLLABLE_COST, inside[1]))
        leaving = inside[0] - SYLLABLE_COST * unsaid
        best = np.lexsort((-leaving, line))[starts]
        ended = np.append(_NEVER, leaving[best]), np.full(count + 1, now)
        began.append(inside[1][best])

    scores, lasts = _better(ended, remark)
    scores = scores - STOP_COST * (np.arange(count + 1) < count)
    after, readings = int(scores.argmax()), []
    last = int(lasts[after])
    while after:
        first = int(began[last][after - 1])
        readings.append(Reading(after - 1, first, last))
        after, last = (int(each[after - 1]) for each in came_from[first])
    return readings[::-1], float(scores.max())


def _better(one: Tokens, other: Tokens) -> Tokens:
    """The higher score in each state, with its tag."""
    return np.maximum(one[0], other[0]), np.where(one[0] >= other[0], one[1], other[1])


def _moves(gaps: Floats) -> Tokens:
    """For each line, the best score of starting on it, and the gap that this comes from."""
    own = np.arange(1, len(gaps))
    best: Tokens = np.full(len(own), gaps.max() - JUMP_COST), np.full(len(own), gaps.argmax())
    for move, cost in MOVE_COSTS.items():
        source = np.clip(own - move, 0, len(own))
        best = _better(best, (np.where(source == own - move, gaps[source] - cost, _NEVER), source))
    return best


def _without_false_starts(readings: list[Reading], lengths: Indexes) -> tuple[Reading, ...]:
    """Half a line that is then said whole is no attempt."""

    def covered(reading: Reading) -> int:
        return min(reading.last - reading.first + 1, int(lengths[reading.line]))

    return tuple(
        each
        for each, following in zip(readings, [*readings[1:], None], strict=False)
        if not (following and following.line == each.line and covered(following) > covered(each))
    )
