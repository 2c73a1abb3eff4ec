"""A private PulseAudio server whose microphone plays what it is given, for tests and benchmarks.

Making one points this process's ALSA at it, so a developer's real devices are never opened. That must happen
before `sounddevice` is first imported.
"""

import ctypes.util
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO

import numpy as np
import soxr
from numpy.typing import ArrayLike

RATE = 48000
_FORMAT = ["--raw", "--format=float32le", "--channels=1", f"--rate={RATE}", "--latency-msec=200"]
_SINK = f"rate={RATE} channels=1 format=float32le norewinds=1"
_MICROPHONE = ["module-remap-source", "source_name=mic", "master=mic_in.monitor"]


def available() -> bool:
    plugin = any(Path("/usr/lib").glob("*/alsa-lib/libasound_module_pcm_pulse.so"))
    return (
        plugin and ctypes.util.find_library("portaudio") and all(map(shutil.which, ("pulseaudio", "pactl")))
    )


class VirtualMicrophone:
    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="mic"))  # Short: a socket's path has at most 107 bytes.
        socket = self.folder / "sock"
        (self.folder / "server.pa").write_text(
            f"load-module module-native-protocol-unix socket={socket} "
            "auth-anonymous=1 auth-cookie-enabled=0\n"
            f"load-module module-null-sink sink_name=mic_in {_SINK}\n"
            f"load-module module-null-sink sink_name=speaker {_SINK}\n"
            f"load-module {' '.join(_MICROPHONE)}\n"
            "set-default-source mic\nset-default-sink speaker\n"
        )
        self._name_devices()
        (self.folder / "client.conf").write_text("autospawn = no\n")
        os.environ.update(
            ALSA_CONFIG_PATH=str(self.folder / "alsa.conf"),
            PULSE_SERVER=f"unix:{socket}",
            PULSE_CLIENTCONFIG=str(self.folder / "client.conf"),
            PULSE_COOKIE=str(self.folder / "cookie"),
            JACK_NO_START_SERVER="1",
            JACK_DEFAULT_SERVER=self.folder.name,
        )
        self._server = None
        self._clients = []

    def start(self, room_noise: bool = True) -> None:
        """With `room_noise` the microphone hisses faintly, as a real one does; without, it gives zeros."""
        private = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"), str(self.folder))
        options = "--daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm=yes --realtime=no"
        self._server = subprocess.Popen(
            ["pulseaudio", "-n", "-F", self.folder / "server.pa", *options.split(), "--high-priority=no"],
            env=os.environ | private | {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.folder}/no-bus"},
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        deadline = time.monotonic() + 20
        while self._pactl("get-default-source", check=False) != "mic":
            assert time.monotonic() < deadline, "PulseAudio did not start"
            time.sleep(0.02)
        if room_noise:
            hiss = self._file(np.random.default_rng(0).normal(0, 2e-4, 5 * RATE))
            loop = f'while cat "$0"; do :; done | pacat -d mic_in {" ".join(_FORMAT)}'
            self._run(["sh", "-c", loop, hiss])

    def stop(self) -> None:
        """The server dies without a word to its clients."""
        if self._server:
            self._server.kill()
            self._server.wait()
        for client in self._clients:
            if client.poll() is None:
                os.killpg(client.pid, signal.SIGKILL)
                client.wait()
        self._server, self._clients = None, []
        self._name_devices()

    def close(self) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def say(self, samples: ArrayLike, rate: int = 16000) -> subprocess.Popen[bytes]:
        """Start playing mono samples into the microphone. Returns the playing process."""
        sound = np.pad(soxr.resample(np.asarray(samples, np.float32), rate, RATE), RATE // 5)
        return self._run(["pacat", "-d", "mic_in", *_FORMAT, self._file(sound)])

    def overhear(self, sink: str = "speaker") -> Callable[[], np.ndarray]:
        """Start recording the speaker. Returns a function that gives the samples so far, at `RATE`."""
        path = self._file([])
        self._run(["parec", "-d", f"{sink}.monitor", *_FORMAT, path])
        while not path.stat().st_size:
            time.sleep(0.02)
        return lambda: np.fromfile(path, np.float32)

    def tap(self) -> IO[bytes] | None:
        """The microphone's raw float32 samples as they arrive, for timing."""
        return self._run(["parec", "-d", "mic", *_FORMAT[:-1], "--latency-msec=5"], subprocess.PIPE).stdout

    def stall(self, stalled: bool = True) -> None:
        self._server.send_signal(signal.SIGSTOP if stalled else signal.SIGCONT)

    def mute(self, muted: bool = True) -> None:
        self._pactl("set-source-mute", "mic", str(int(muted)))

    def unplug(self) -> None:
        """Streams fall back to a silent source, as they do on a desktop."""
        self._pactl("set-default-source", "speaker.monitor")
        self._pactl("unload-module", _MICROPHONE[0])

    def plug_in(self) -> None:
        self._pactl("load-module", *_MICROPHONE)
        self._pactl("set-default-source", "mic")

    def plug_in_headset(self) -> None:
        """A new ALSA device, "headset", whose sink of that name becomes the default, as it does with no server."""
        self._pactl("load-module", "module-null-sink", "sink_name=headset", *_SINK.split())
        self._name_devices(headset=True)

    def _name_devices(self, headset: bool = False) -> None:
        pulse = f'type pulse server "unix:{self.folder / "sock"}"'
        text = f"pcm.!default {{ {pulse} }}\n"
        if headset:
            text = (
                f'pcm.!default {{ type asym playback.pcm {{ {pulse} device "headset" }} capture.pcm {{ {pulse} }} }}\n'
                f"pcm.headset {{ {pulse} }}\n"
            )
        (draft := self.folder / "alsa.new").write_text(text)
        draft.replace(self.folder / "alsa.conf")

    def _pactl(self, *arguments: str, check: bool = True) -> str:
        return subprocess.run(
            ["pactl", *arguments], capture_output=True, text=True, check=check
        ).stdout.strip()

    def _run(self, command: list[str | Path], stdout: int | None = None) -> subprocess.Popen[bytes]:
        self._clients.append(
            subprocess.Popen(command, stdout=stdout, stderr=subprocess.DEVNULL, start_new_session=True)
        )
        return self._clients[-1]

    def _file(self, samples: ArrayLike) -> Path:
        path = self.folder / f"{time.monotonic_ns()}.raw"
        np.asarray(samples, np.float32).tofile(path)
        return path
