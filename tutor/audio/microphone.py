"""The microphone as a source of samples that never blocks, says what is wrong, and reconnects by itself."""

import math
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
# Bluetooth headsets open with up to 2 s of zeros. Longer zeros may be a noise gate that waits for a voice.
_WAKING_S = 2.0
_SILENT_S = 10.0
_FALLEN_SILENT_S = 20.0
# A stream can carry on with zeros from another source when its own is removed; a new one finds it again.
# Seldom, since reopening could swallow the start of a take.
_SILENT_REOPEN_S = 30.0
# A gate gives itself away by short sounds between long zeros. An open microphone always hears its room.
_GATE_ZEROS_S, _GATE_SOUND_S = 0.5, 10.0
_GATED_SILENT_S = 300.0
_BACKLOG_S = 10.0

MISSING = "No microphone was found. Plug one in, or open a sound file instead."
STALLED = "The microphone has stopped answering. The tutor carries on as soon as it is back."
SILENT = (
    "No sound has come from the microphone. If you have been speaking, check that it is plugged in, "
    "not muted, and allowed for this app."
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
        self._heard = False
        self._zeros_s = 0.0
        self._burst_s = math.inf
        self._gated: set[str | None] = set()
        devices.reopen_input = self._reopen
        self.rate = 48000
        self.names: tuple[str, ...] = ()
        """The microphones there were when one was last opened."""
        self.flowing = False
        """Whether it is awake, so that what is said now will be heard. A noise gate may still give zeros."""
        self.problem = ""
        """Why no sound is coming, for the user."""

    def open(self, name: str = "") -> None:
        """Start the microphone of this name, or the system's own if there is none such."""
        self._wanted, self._failure, self.problem, self.flowing = name, "", "", False
        self._sound_at, self._heard, self._zeros_s, self._burst_s = time.monotonic(), False, 0.0, math.inf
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
        if self._wanted is not None:
            if blocks:
                self._listen_for_gate(samples, now)
            self._watch(now)
        return samples, lost or any(block[2] for block in blocks)

    def _listen_for_gate(self, samples: Floats, now: float) -> None:
        length_s = len(samples) / self.rate
        if samples.any():
            self._burst_s = length_s + (0 if self._zeros_s >= _GATE_ZEROS_S else self._burst_s)
            self._sound_at, self._heard, self._zeros_s = now, True, 0.0
        else:
            self._zeros_s += length_s
            if self._zeros_s >= _GATE_ZEROS_S and self._burst_s < _GATE_SOUND_S:
                self._gated.add(self._wanted)
        self.flowing |= not 0 < self._zeros_s < _WAKING_S

    def _watch(self, now: float) -> None:
        stalled, gated = now > self._deadline, self._wanted in self._gated
        if stalled:
            self._failure, self.flowing = self._failure or STALLED, False
        patience_s = _GATED_SILENT_S if gated else _FALLEN_SILENT_S if self._heard else _SILENT_S
        self.problem = self._failure or (SILENT if now - self._sound_at > patience_s else "")
        stale = now - max(self._sound_at, self._opened_at) > max(patience_s, _SILENT_REOPEN_S)
        if (stalled or stale) and not self._connecting:
            self._reconnect()

    def _reopen(self) -> None:
        """In the devices' thread."""
        self._deadline, self.flowing, self._zeros_s = time.monotonic() + _OPENING_S, False, 0.0
        self._connect()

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
