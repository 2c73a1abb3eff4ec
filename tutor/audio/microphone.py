"""The microphone as a source of samples that never blocks, says what is wrong, and reconnects by itself."""

import time
from collections import deque
from typing import Any

import numpy as np

from tutor.acoustics.sound import Floats
from tutor.audio.devices import BLOCK_S, BUFFER_S, Devices, microphones, portaudio
from tutor.errors import TutorError

# No block for this long: the sound server has died or stalled, which raises nothing.
_STALL_S = 1.5
_OPENING_S = 4.0
# Bluetooth headsets open with up to 2 s of zeros.
_SILENT_S = 3.0
# Once sound has come, zeros may just be noise suppression while the learner reads.
_FALLEN_SILENT_S = 15.0
# A stream can carry on with zeros from another source when its own is removed; a new one finds it again.
# Seldom, since reopening could swallow the start of a take.
_SILENT_REOPEN_S = 30.0
_BACKLOG_S = 10.0

MISSING = "No microphone was found. Plug one in, or open a sound file instead."
STALLED = "The microphone has stopped answering. The tutor carries on as soon as it is back."
SILENT = (
    "The microphone gives only silence. Check that it is plugged in, not muted, and allowed for this app."
)


class Microphone:
    """One thread calls `open`, `close` and, often, `read`."""

    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self._blocks: deque[tuple[Floats, int, bool]] = deque(maxlen=round(_BACKLOG_S / BLOCK_S))
        self._wanted: str | None = None
        self._connecting = False
        self._failure = ""
        self._deadline = self._sound_at = self._opened_at = 0.0
        self.rate = 48000
        self.names: tuple[str, ...] = ()
        """The microphones there were when one was last opened."""
        self.flowing = False
        """Whether anything but zeros has come since it was opened."""
        self.problem = ""
        """Why no sound is coming, for the user."""

    def open(self, name: str = "") -> None:
        """Start the microphone of this name, or the system's own if there is none such."""
        self._wanted, self._failure, self.problem, self.flowing = name, "", "", False
        self._sound_at = time.monotonic()
        self._reconnect()

    def close(self) -> None:
        self._wanted, self.problem, self.flowing = None, "", False
        self._devices.call(lambda: self._devices.stop("input"))

    def read(self) -> tuple[Floats, bool]:
        """The mono samples since the last call, at `rate`, and whether any were lost before or among them."""
        now, lost = time.monotonic(), len(self._blocks) == self._blocks.maxlen
        blocks = [self._blocks.popleft() for _ in range(len(self._blocks))]
        if blocks:
            self.rate, self._failure, self._deadline = blocks[-1][1], "", now + _STALL_S
        samples = np.concatenate([np.zeros(0, np.float32), *(block[0] for block in blocks)])
        if samples.any():
            self._sound_at, self.flowing = now, True
        if self._wanted is not None:
            self._watch(now)
        return samples, lost or any(block[2] for block in blocks)

    def _watch(self, now: float) -> None:
        stalled = now > self._deadline
        if stalled:
            self._failure, self.flowing = self._failure or STALLED, False
        silent = now - self._sound_at > (_FALLEN_SILENT_S if self.flowing else _SILENT_S)
        self.problem = self._failure or (SILENT if silent else "")
        if (
            stalled or now - max(self._sound_at, self._opened_at) > _SILENT_REOPEN_S
        ) and not self._connecting:
            self._reconnect()

    def _reconnect(self) -> None:
        self._connecting, self._opened_at = True, time.monotonic()
        self._deadline = self._opened_at + (_STALL_S if self._failure else _OPENING_S)
        self._devices.call(self._connect)

    def _connect(self) -> None:
        try:
            self._devices.stop("input")
            self._blocks.clear()
            self._devices.rescan()
            found = microphones()
            self.names = tuple(found)
            if not found:
                raise TutorError(MISSING)
            if (name := self._wanted) is not None:
                self._devices.start("input", self._stream(found.get(name)))
        except TutorError as error:
            self._failure = str(error)
        except Exception:  # PortAudio's own words ("Unanticipated host error") help nobody.
            self._failure = (
                "The microphone could not be opened. Another program may be using it; try another."
            )
        finally:
            self._connecting = False

    def _stream(self, index: int | None) -> Any:
        sounddevice = portaudio()
        device = sounddevice.query_devices(index, "input")
        rate, first = int(device["default_samplerate"]), True

        def receive(block: Floats, frames: int, times: Any, status: Any) -> None:
            nonlocal first
            self._blocks.append((block[:, 0].copy(), rate, first or bool(status.input_overflow)))
            first = False

        return sounddevice.InputStream(
            device=index,
            samplerate=rate,
            channels=1,
            dtype="float32",
            blocksize=round(BLOCK_S * rate),
            latency=BUFFER_S,
            callback=receive,
        )
