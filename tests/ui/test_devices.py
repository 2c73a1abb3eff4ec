"""Devices as laptops have them, on a real sound server: noise gates, and headsets that come and go."""

import time

import numpy as np
import pytest

from tutor.acoustics.resynthesis import hum
from tutor.audio import microphone as module
from tutor.audio.devices import Devices
from tutor.audio.microphone import SILENT, Microphone

VOICE = hum(np.linspace(220, 150, 40))


@pytest.fixture
def gated(microphone):
    """An open `Microphone` that gives exact zeros between words, and a way to read it until a condition holds."""
    microphone.stop()
    microphone.start(room_noise=False)
    source = Microphone(devices := Devices())
    source.open()

    def read_until(condition):
        deadline, heard = time.monotonic() + 30, [np.zeros(0)]
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)
            heard.append(source.read()[0])
        return np.concatenate(heard)

    yield source, read_until
    devices.close()


def test_a_gated_microphone_is_ready_before_its_first_word_and_is_not_called_silent(
    microphone, gated, monkeypatch
):
    source, read_until = gated
    assert not read_until(lambda: source.flowing).any() and not source.problem
    monkeypatch.setattr(module, "_SILENT_S", 0.1)
    read_until(lambda: source.problem == SILENT)
    assert source.flowing
    speaker = microphone.say(np.pad(VOICE, (0, 16000)))
    heard = read_until(lambda: speaker.poll() is not None)
    assert np.sum(heard**2) / source.rate == pytest.approx(np.sum(VOICE**2) / 16000, rel=0.05)
    monkeypatch.setattr(module, "_FALLEN_SILENT_S", 0.1)
    later = time.monotonic() + 0.7
    read_until(lambda: time.monotonic() > later)
    assert source.flowing and not source.problem


def test_playback_moves_to_a_headset_while_the_microphone_is_open(microphone, context, until):
    takes, over = [], []
    context.recorder.listen(lambda *take: takes.append(take))
    until(lambda: context.recorder.state == "listening")
    microphone.plug_in_headset()
    speaker, headset = microphone.overhear(), microphone.overhear("headset")
    context.player.play(VOICE, then=lambda: over.append(True))
    until(lambda: over and headset().any())
    assert not speaker().any()
    assert "headset" in context.recorder.names
    until(lambda: context.recorder.state == "listening")
    microphone.say(hum(np.linspace(130, 260, 50)))
    until(lambda: takes)
