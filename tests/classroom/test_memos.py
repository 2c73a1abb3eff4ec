import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from testbed.dev import sample
from testbed.memos import make_memo, spoken, trial, voices
from tutor.acoustics.sound import RATE
from tutor.classroom.assignments import Assignment, Cue
from tutor.classroom.memo_search import search
from tutor.classroom.memos import find_items
from tutor.errors import TutorError
from tutor.lists.items import Item
from tutor.mandarin.parse import parse
from tutor.mandarin.syllables import FINALS, INITIALS
from tutor.scoring.transcription import HeardSyllable

LIST = ("ba4", "pa4", "ping2 guo3", "ta1", "lao3 shi1", "ke4")


def found(said):
    """Phrases are set apart by commas. Gives each reading's line, and the syllables that it covers."""
    heard, time_s = [], 0.0
    for phrase in said.split(", "):
        for each in parse(phrase).syllables:
            parts = ((INITIALS, each.initial), (FINALS, each.final), (range(1, 7), each.spoken_tone))
            heard.append(
                HeardSyllable(time_s, time_s + 0.3, *(np.array(names) == own for names, own in parts))
            )
            time_s += 0.3
        time_s += 0.8
    names = said.replace(",", "").split()
    readings = search(heard, [parse(line) for line in LIST]).readings
    return [(each.line, " ".join(names[each.first : each.last + 1])) for each in readings]


@pytest.mark.parametrize(
    ("said", "lines"),
    [
        ("ba4, ba4, ping2 guo3, da1, lao3 shi1, ge4", [0, 1, 2, 3, 4, 5]),  # No puff of air is no repeat.
        ("ba4, pa4, pa4, ping2 guo3, lao3 shi1, ke4, ta1", [0, 1, 1, 2, 4, 5, 3]),
        ("hei1 nü3 yun2, ba4, pa4, ping2, ping2 guo3, xiu1 mie4, ta1", [0, 1, 2, 3]),
        ("ba4 pa4 ping2 guo3 ta1 lao3 shi1 ke4", [0, 1, 2, 3, 4, 5]),
        ("ba4, pa4, ping2, guo3, ta1", [0, 1, 2, 3]),
    ],
)
def test_repeats_skips_remarks_and_false_starts(said, lines):
    readings = found(said)
    assert [line for line, _ in readings] == lines
    assert [len(text.split()) for _, text in readings] == [len(LIST[line].split()) for line in lines]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([2, 4]), min_size=1, max_size=8))
def test_words_that_are_said_clearly_are_found_in_any_order(order):
    assert found(", ".join(LIST[line] for line in order)) == [(line, LIST[line]) for line in order]


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="writes m4a with the ffmpeg program")
def test_the_items_of_a_phone_memo_are_found_and_keep_their_verdicts(shared, tmp_path):
    memos = [make_memo(own, seed) for seed, own in enumerate(voices().values())]
    trials = [trial(memo, tmp_path / f"{number}.m4a") for number, memo in enumerate(memos)]
    found, agreed = (np.concatenate([each[part] for each in trials]) for part in (0, 1))
    assert len(found) > 120
    assert found.mean() >= 0.97
    assert agreed.mean() >= 0.97


def test_a_memo_of_a_dialogue_gives_the_students_lines_and_another_memo_is_refused(shared):
    clips = sample("sentences", 5)
    lines = [Item(clip.row["pinyin"]) for clip in clips]
    talk = Assignment(title="Talk", items=(lines[1], lines[3]), cues=(Cue(0, lines[0]), Cue(1, lines[2])))
    other = Assignment(title="Words", items=tuple(map(Item, LIST)))
    memo = spoken(talk, [(0, clips[1].load()), (None, clips[2].load()), (1, clips[3].load())])
    assignment, spans = find_items(memo.samples, RATE, [other, talk])
    assert (assignment, [item for item, _, _ in spans]) == (talk, [0, 1])
    assert all(
        start_s < at_s < end_s for (_, start_s, end_s), (_, at_s, _) in zip(spans, memo.said, strict=True)
    )
    with pytest.raises(TutorError, match="does not sound like a reading of “Talk”"):
        find_items(clips[4].load(), RATE, [talk])
