"""Playing samples through the system's speaker without ever blocking the caller."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from tutor.acoustics.sound import Floats, resample
from tutor.audio.devices import BLOCK_S, BUFFER_S, Devices, portaudio
from tutor.errors import TutorError

# Takes and reference clips come at any level; they are played at one, so that they can be compared.
_PEAK = 0.7
_MAX_GAIN = 20.0
_BUFFER_S = min(0.1, BUFFER_S)
_PATIENCE_S = 3.0

NO_SPEAKER = "The sound could not be played. Check that a speaker or headphones are connected."


@dataclass
class _Sound:
    deadline: float
    over: bool = False
    problem: str = ""


class Playback:
    """One sound at a time."""

    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self._sound: _Sound | None = None

    def play(self, samples: Floats, rate: float) -> None:
        self.stop()
        sound = self._sound = _Sound(time.monotonic() + len(samples) / rate + _PATIENCE_S)
        self._devices.call(lambda: self._start(sound, samples, rate))

    def stop(self) -> None:
        if self._sound:
            self._sound.over, self._sound = True, None
            self._devices.call(lambda: self._devices.stop("output"))

    def still_playing(self) -> bool:
        """Raises TutorError, once, if the sound could not be played."""
        if not (sound := self._sound):
            return False
        if not sound.over and time.monotonic() < sound.deadline:
            return True
        problem = sound.problem if sound.over else NO_SPEAKER
        self.stop()
        if problem:
            raise TutorError(problem)
        return False

    def _start(self, sound: _Sound, samples: Floats, rate: float) -> None:
        for second_try in (False, True):
            if sound.over:
                return
            try:
                if second_try or self._devices.changed:  # Headphones may have been plugged in or out.
                    self._devices.restart()
                self._devices.start("output", _stream(sound, samples, rate))
                return
            except Exception as error:
                problem = str(error) if isinstance(error, TutorError) else NO_SPEAKER
        sound.problem, sound.over = problem, True


def _stream(sound: _Sound, samples: Floats, rate: float) -> Any:
    sounddevice = portaudio()
    device_rate = int(sounddevice.query_devices(kind="output")["default_samplerate"])
    gain = _PEAK / max(float(np.abs(samples).max(initial=0)), _PEAK / _MAX_GAIN)
    samples, position = resample(samples, rate, device_rate), 0

    def supply(block: Floats, frames: int, times: Any, status: Any) -> None:
        nonlocal position
        part = samples[position : position + frames]
        block[: len(part), 0], block[len(part) :] = part * gain, 0
        position += frames
        # Silence follows until the buffer has emptied; ending with the sound would drop the last of it.
        if position > len(samples) + (stream.latency + BLOCK_S) * device_rate:
            sound.over = True

    stream = sounddevice.OutputStream(
        samplerate=device_rate,
        channels=1,
        dtype="float32",
        blocksize=round(BLOCK_S * device_rate),
        latency=_BUFFER_S,
        callback=supply,
    )
    return stream
