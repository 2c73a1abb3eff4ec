"""A voice memo of a whole list, made into a hand-in with a take for each attempt."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from tutor.acoustics.sound import RATE, Floats, resample
from tutor.audio.files import encode_flac, read_sound
from tutor.classroom import archive
from tutor.classroom.assignments import MEMO_NAME, Assignment, HandedTake, HandIn, take_name
from tutor.classroom.memo_search import search
from tutor.errors import TutorError
from tutor.scoring.transcription import transcribe
from tutor.study.history import now

MAX_SYLLABLES = 3000
"""More cannot be read within the limit on a recording's length."""
LEAST_ODDS = 0.5
"""Below this a memo is of something else. Readings of another list come to about 0, and of this one to 2 or more."""
MARGIN_S = 0.3

Span = tuple[int, float, float]
"""An item's index, and the start and end in seconds of one attempt at it."""


def find_items(samples: Floats, rate: int, candidates: Sequence[Assignment]) -> tuple[Assignment, list[Span]]:
    """Which of the assignments was read, and where. Of two with the same list, the first is taken."""
    heard = transcribe(samples, rate)
    if not heard:
        raise TutorError("No speech was heard in it.")
    prompts = {each: [line.prompt for _, line in each.lines()] for each in candidates}
    searches = {
        each: search(heard, lines)
        for each, lines in prompts.items()
        if sum(len(line.syllables) for line in lines) <= MAX_SYLLABLES
    }
    if not searches:
        raise TutorError(f"A memo cannot be graded for a list of more than {MAX_SYLLABLES:,} syllables.")
    assignment, found = max(searches.items(), key=lambda pair: pair[1].odds)
    if found.odds < LEAST_ODDS:
        what = f"“{assignment.title}”" if len(searches) == 1 else "any of the assignments"
        raise TutorError(f"It does not sound like a reading of {what}. Listen to it.")
    # A take reaches into the quiet around it, at most halfway to the next speech.
    middles = [(a.end_s + b.start_s) / 2 for a, b in pairwise(heard)]
    limits, lines = [0.0, *middles, len(samples) / rate], assignment.lines()
    return assignment, [
        (
            item,
            max(heard[each.first].start_s - MARGIN_S, limits[each.first]),
            min(heard[each.last].end_s + MARGIN_S, limits[each.last + 1]),
        )
        for each in found.readings
        if (item := lines[each.line][0]) is not None
    ]


def write_hand_in(memo: Path, target: Path, student: str, candidates: Sequence[Assignment]) -> HandIn:
    """`student` is an id to keep the teacher's marks under. The whole memo goes in too, to be listened to."""
    samples, rate = read_sound(memo)
    assignment, spans = find_items(samples, rate, candidates)
    takes = tuple(HandedTake(item, now(), mid_f0_hz=None) for item, _, _ in spans)
    hand_in = HandIn(assignment=assignment, student=student, name="memo", at=now(), takes=takes)
    sounds = [
        (take_name(number), encode_flac(samples[round(start_s * rate) : round(end_s * rate)], rate))
        for number, (_, start_s, end_s) in enumerate(spans)
    ]
    archive.write(
        target, "hand-in", hand_in, [*sounds, (MEMO_NAME, encode_flac(resample(samples, rate), RATE))]
    )
    return hand_in
