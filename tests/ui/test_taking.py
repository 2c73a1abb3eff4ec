"""A pause that is reached while the worker is still judging the lull before it."""

import numpy as np
import pytest

from tutor.acoustics.endpointer import Ending
from tutor.scoring.assessment import Assessment
from tutor.study.attempts import Attempt, Extent
from tutor.ui.practice import taking
from tutor.ui.services.recorder import Recorder


@pytest.mark.parametrize(
    ("lull_wait_s", "spoke_again", "answer"),
    [(None, False, "lull"), (1.0, False, "pause"), (None, True, "pause")],
)
def test_the_lull_answers_if_it_is_enough_and_nothing_was_said_since(
    microphone, window, settle, monkeypatch, lull_wait_s, spoke_again, answer
):
    def follow(ending, *_):
        assessment = Assessment("pa4", "retry", ending.kind, reason="other_speech")
        return Attempt(
            ending.samples, assessment, Extent.WHOLE, lull_wait_s if ending.kind == "lull" else None
        )

    stage, sound = window.show_tab("practice").stage, np.zeros(160, np.float32)
    settle()
    monkeypatch.setattr(taking, "follow", follow)
    monkeypatch.setattr(Recorder, "quiet", True)
    stage.listening.ending.emit(Ending(sound, "lull", speech_steps=30), 16000)
    stage.listening.ending.emit(Ending(sound, "pause", speech_steps=30 + spoke_again), 16000)
    settle()
    assert stage.take.assessment.text == answer
