"""Where a reading left its text: words skipped, repeated or added, restarts, long pauses, and stopping early."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from tutor.acoustics.cochleagram import FRAME, FRAME_S
from tutor.mandarin.prompt import Syllable
from tutor.scoring.alignment.viterbi import likeness
from tutor.scoring.assessment import ReadingEvent
from tutor.scoring.evidence.recording import Recording
from tutor.scoring.evidence.segments import Segment, Sounds

LONG_PAUSE_FRAMES, LONG_BREAK_FRAMES = 100, 250
"""Inside a phrase, and at its punctuation."""
MIN_ADDED_FRAMES = 10
"""A lone extra final that is shorter than this is a grunt or a breath."""
MAX_REPEATED = 3
"""Going over more syllables than this again is a restart."""


def reading_events(
    take: Recording,
    prompt: Sequence[Syllable],
    segments: Sequence[Segment | None],
    heard: Sequence[tuple[Segment, Sounds]],
) -> Iterator[ReadingEvent]:
    centres = [(segment.middle + segment.end) / 2 for segment, _ in heard]
    said = [(index, segment) for index, segment in enumerate(segments) if segment]
    frames = len(take.samples) // FRAME
    expected, since = 0, 0
    for index, (start, _, end) in [*said, (len(prompt), Segment(frames, frames, frames))]:
        from_s, to_s = take.time_s(since * FRAME), take.time_s(start * FRAME)
        extra = heard[bisect_left(centres, since + 1) : bisect_left(centres, start)]
        if len(extra) == 1 and extra[0][0].end - extra[0][0].middle < MIN_ADDED_FRAMES:
            extra = []
        longest_pause = LONG_BREAK_FRAMES if prompt[index - 1].after else LONG_PAUSE_FRAMES
        if index > expected:
            stopped = index == len(prompt)
            yield ReadingEvent(
                "stopped" if stopped else "skipped",
                expected,
                index - expected,
                from_s,
                from_s if stopped else to_s,
            )
        if extra:
            span = (
                take.time_s(max(since, extra[0][0].start) * FRAME),
                take.time_s(min(start, extra[-1][0].end) * FRAME),
            )
            yield ReadingEvent(
                _kind(prompt, index, [sounds for _, sounds in extra]), index, len(extra), *span
            )
        elif 0 < expected == index < len(prompt) and round((to_s - from_s) / FRAME_S) > longest_pause:
            yield ReadingEvent("paused", index, 0, from_s, to_s)
        expected, since = index + 1, end


def _kind(
    prompt: Sequence[Syllable], index: int, extra: Sequence[Sounds]
) -> Literal["repeated", "restarted", "added"]:
    """Extra speech that sounds like the text around it is that text said twice."""
    count = len(extra)
    initials, finals = (np.exp([sounds[part] for sounds in extra]) for part in (0, 1))
    nearby = prompt[max(0, index - count - 1) : index + count + 1]
    odds = np.array([likeness(syllable, initials, finals) for syllable in nearby])
    if odds.max(axis=0).mean() < 1.5:
        return "added"
    return "repeated" if count <= MAX_REPEATED else "restarted"
