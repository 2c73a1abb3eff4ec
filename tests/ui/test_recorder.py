"""The recorder and the player against a real sound server, in health and in trouble."""

import ctypes
import time

import numpy as np
import pytest

from testbed.virtual_microphone import RATE
from tutor.acoustics.resynthesis import hum
from tutor.audio import microphone as messages
from tutor.audio.playback import NO_SPEAKER

VOICE = hum(np.linspace(220, 150, 40))


def voiced_s(samples, rate):
    loud = np.flatnonzero(np.abs(samples) > 0.1 * np.abs(samples).max())
    return (loud[-1] - loud[0]) / rate


@pytest.fixture
def takes(microphone, context, until):
    """The takes of a recorder that is listening."""
    found = []
    context.recorder.listen(lambda samples, rate: found.append((samples, rate)))
    until(lambda: context.recorder.state == "listening")
    return found


def test_a_short_take_ends_by_itself(microphone, context, takes, until):
    microphone.say(VOICE)
    until(lambda: takes)
    assert voiced_s(*takes[0]) == pytest.approx(0.4, abs=0.06)
    assert context.recorder.state == "ready"


def test_a_long_take_lasts_through_pauses_and_is_delivered_on_release(microphone, context, until):
    takes = []
    context.recorder.record(lambda *take: takes.append(take))
    until(lambda: context.recorder.state == "recording")
    speaker = microphone.say(np.concatenate([VOICE, np.zeros(16000), VOICE]))
    until(lambda: speaker.poll() is not None)
    assert not takes
    context.recorder.release()
    assert voiced_s(*takes[0]) == pytest.approx(1.8, abs=0.15)


def test_playback_is_whole(microphone, context, until):
    heard, over = microphone.overhear(), []
    context.player.play(0.1 * np.sin(np.arange(8000) * 0.2, dtype=np.float32), then=lambda: over.append(True))
    until(lambda: over)
    until(lambda: heard().any() and not heard()[-RATE // 4 :].any())
    assert np.sum(heard() ** 2) / RATE == pytest.approx(0.5 * 0.7**2 / 2, rel=0.02)


def test_its_own_playback_is_no_take(microphone, context, takes, until):
    context.player.play(np.zeros(16000 * 20, np.float32))
    speaker = microphone.say(VOICE)
    until(lambda: speaker.poll() is not None)
    context.player.stop()
    until(lambda: context.recorder.state == "listening")
    assert not takes


@pytest.mark.parametrize(
    ("fault", "repair", "problems"),
    [
        (lambda m: m.stop(), lambda m: m.start(), (messages.STALLED, messages.MISSING)),
        (lambda m: m.stall(), lambda m: m.stall(False), (messages.STALLED,)),
        (lambda m: m.mute(), lambda m: m.mute(False), (messages.SILENT,)),
        (lambda m: m.unplug(), lambda m: m.plug_in(), (messages.SILENT,)),
    ],
    ids=["server dies", "server stalls", "muted", "unplugged"],
)
def test_a_fault_is_named_and_recovered_from(
    microphone, context, takes, until, monkeypatch, fault, repair, problems
):
    monkeypatch.setattr(messages, "_FALLEN_SILENT_S", 0.5)
    fault(microphone)
    until(lambda: context.recorder.problem in problems)
    repair(microphone)
    until(lambda: not context.recorder.problem and context.recorder.state == "listening")
    microphone.say(VOICE)
    until(lambda: takes)
    assert voiced_s(*takes[0]) == pytest.approx(0.4, abs=0.06)


def test_a_gated_microphone_is_cued_and_its_first_word_is_whole(microphone, context, until, monkeypatch):
    monkeypatch.setattr(messages, "_SILENT_S", 1)
    microphone.stop()
    microphone.start(room_noise=False)
    takes = []
    context.recorder.listen(lambda *take: takes.append(take))
    until(lambda: context.recorder.problem == messages.SILENT and context.recorder.state == "listening")
    microphone.say(VOICE)
    until(lambda: takes)
    assert voiced_s(*takes[0]) == pytest.approx(0.4, abs=0.06)
    assert not takes[0][0][: takes[0][1] // 10].any()
    assert not context.recorder.problem


def test_its_own_playback_is_no_take_when_it_comes_back_late(microphone, context, takes, until):
    context.player.play(VOICE, then=lambda: microphone.say(VOICE * 0.3))
    until(lambda: context.recorder.state == "hearing")
    until(lambda: context.recorder.state == "listening")
    assert not takes
    microphone.say(hum(np.linspace(230, 140, 60)))  # An imitation.
    until(lambda: takes)
    assert voiced_s(*takes[0]) == pytest.approx(0.6, abs=0.06)


def test_an_overflow_never_gives_a_take_with_a_hole(microphone, context, takes, until):
    told = []
    context.message.connect(lambda text, _: told.append(text))
    microphone.say(np.tile(np.concatenate([VOICE, np.zeros(800)]), 5))
    until(lambda: context.recorder.state == "hearing")
    ctypes.PyDLL(None).usleep(1_000_000)  # Keeps the interpreter from the audio callback.
    speaker = microphone.say([0.0] * 24000)
    until(lambda: speaker.poll() is not None and context.recorder.state in ("ready", "listening"))
    if takes:  # The server may hold the sound back for us.
        assert voiced_s(*takes[0]) == pytest.approx(2.2, abs=0.06)
    else:
        assert "was lost" in told[0]


def test_a_long_take_survives_the_server(microphone, context, until):
    takes, told = [], []
    context.message.connect(lambda text, _: told.append(text))
    context.recorder.record(lambda *take: takes.append(take))
    until(lambda: context.recorder.elapsed_s > 0.5)
    microphone.stop()
    until(lambda: takes)
    assert len(takes[0][0]) > 0.5 * takes[0][1]
    assert "microphone stopped" in told[-1]


def test_closing_does_not_wait_for_a_stalled_server(microphone, context, takes):
    microphone.stall()
    context.player.play(VOICE)
    start = time.monotonic()
    context.close()
    assert time.monotonic() - start < 10  # The server's own time-out is 30 s.


def test_no_sound_system_gets_messages(context, until):
    told = []
    context.message.connect(lambda text, _: told.append(text))
    context.recorder.open()
    context.player.play(VOICE)
    until(lambda: told and context.recorder.problem)
    assert told[0] == NO_SPEAKER or "PortAudio" in told[0]
    assert context.recorder.problem == messages.MISSING or "PortAudio" in context.recorder.problem
