"""PortAudio, kept on a thread of its own: any call to it can hang while the sound server stalls."""

import atexit
import os
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tutor.audio.system_devices import fingerprint
from tutor.errors import TutorError

# Room for the callbacks to be late while the interpreter is busy. A block arrives without waiting for it,
# except on macOS: there it becomes the size of the device's buffer, and so delays every block.
BUFFER_S = 0.05 if sys.platform == "darwin" else 0.2
BLOCK_S = 0.01
_CLOSING_WAIT_S = 1.0
# PortAudio has one state for the whole process, and is not thread-safe.
_IN_USE = threading.Lock()


@contextmanager
def _hushed(starting: bool = True) -> Iterator[None]:
    """As PortAudio starts, ALSA and JACK print a complaint for every device that this computer lacks."""
    if not starting or sys.platform != "linux":
        yield
        return
    terminal = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(terminal, 2)
        os.close(terminal)


def portaudio() -> Any:
    """The `sounddevice` module, or a TutorError that says what to install."""
    try:
        with _hushed("sounddevice" not in sys.modules):
            import sounddevice
    except Exception as error:  # OSError without the library; its own class when PortAudio cannot start.
        if isinstance(error, OSError) and sys.platform == "linux":
            raise TutorError(
                "Recording and playback need PortAudio. Run: sudo apt install libportaudio2"
            ) from error
        raise TutorError(f"The sound system could not be started ({error}).") from error
    return sounddevice


def microphones() -> dict[str, int]:
    """The input devices by name, with their indices, which change when devices come and go."""
    sounddevice = portaudio()
    return {
        device["name"]: device["index"]
        for device in sounddevice.query_devices()
        # Windows lists every device once for each of its sound interfaces.
        if device["max_input_channels"] > 0
        and (sys.platform != "win32" or device["hostapi"] == sounddevice.default.hostapi)
    }


class Devices:
    """Runs calls to PortAudio in order. All but `call` and `close` are for use inside such a call."""

    def __init__(self) -> None:
        self._calls: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._streams: dict[str, Any] = {}
        self._listed: object = None
        self.reopen_input: Callable[[], None] = lambda: None
        """Opens the microphone again, after `restart` has closed it."""
        self._thread = threading.Thread(target=self._serve, name="devices", daemon=True)
        self._thread.start()

    def call(self, function: Callable[[], None]) -> None:
        self._calls.put(function)

    def start(self, role: str, stream: Any) -> None:
        self._streams[role] = stream
        stream.start()

    def stop(self, role: str) -> None:
        if stream := self._streams.pop(role, None):
            stream.abort(ignore_errors=True)  # Unlike `stop`, this returns when the server has stalled.
            stream.close(ignore_errors=True)

    def rescan(self) -> None:
        """Look for devices again, unless a stream is open: PortAudio lists them only when it starts."""
        if self._streams:
            return
        self._listed = fingerprint()
        if "sounddevice" in sys.modules:
            sounddevice = portaudio()
            with suppress(sounddevice.PortAudioError):
                sounddevice._terminate()
            with _hushed():
                sounddevice._initialize()

    @property
    def changed(self) -> bool:
        """Whether a device has come or gone, or another has become the default, since the last `rescan`."""
        return self._listed != fingerprint()

    def restart(self) -> None:
        """Stop playing and `rescan`, though that means a gap in what the microphone hears."""
        self.stop("output")
        if "input" in self._streams:
            self.reopen_input()
        else:
            self.rescan()

    def close(self) -> None:
        self._calls.put(None)
        self._thread.join(_CLOSING_WAIT_S)
        if self._thread.is_alive() and (
            handler := getattr(sys.modules.get("sounddevice"), "_exit_handler", None)
        ):
            atexit.unregister(handler)  # It would wait for the same stalled server.

    def _serve(self) -> None:
        while function := self._calls.get():
            with _IN_USE:
                function()
        with _IN_USE:
            for role in list(self._streams):
                self.stop(role)
