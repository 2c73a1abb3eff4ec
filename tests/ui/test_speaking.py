"""Hearing a whole text, through a real sound server."""

import numpy as np
import pytest

from tutor.mandarin.parse import parse
from tutor.study.clauses import clauses
from tutor.ui.services.speaking import ModelPlayer

TEXT = parse("mā, bà ba, tā")


@pytest.fixture
def speaker(microphone, context):
    speaker = ModelPlayer(context, context)
    speaker.heard = []
    speaker.reached.connect(lambda *span: speaker.heard.append(span))
    return speaker


def test_a_text_is_played_clause_by_clause(speaker, until):
    over = []
    speaker.play(TEXT, start=2, then=lambda: over.append(True))
    until(lambda: over)
    assert (speaker.heard, speaker.playing) == ([(1, 3), (3, 4)], False)


@pytest.mark.parametrize("other_sound", [False, True])
def test_it_gives_way_to_whoever_takes_the_player(speaker, context, until, other_sound):
    speaker.play(TEXT, then=lambda: speaker.heard.append("over"))
    until(lambda: context.player.playing)
    context.player.play(np.zeros(160, np.float32)) if other_sound else context.player.stop()
    until(lambda: not speaker.playing and not context.player.playing and not context.worker.busy)
    assert speaker.heard == [(0, 1)]


def test_text_without_punctuation_is_cut_between_words():
    parts = clauses(parse("māma " * 20))
    assert [(part.start, part.stop) for part in parts] == [(0, 16), (16, 32), (32, 40)]
