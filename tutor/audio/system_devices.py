"""Noticing that a sound device has come or gone. PortAudio cannot tell: it lists devices only as it starts."""

import ctypes
import os
import sys
from contextlib import suppress
from pathlib import Path


def fingerprint() -> object:
    """A value that changes with the system's devices or its choice of speaker. It takes microseconds."""
    if sys.platform == "win32":
        winmm = ctypes.WinDLL("winmm")
        mapper, preferred_get = ctypes.c_void_p(0xFFFFFFFF), 0x2015
        speaker, flags, name = ctypes.c_uint32(), ctypes.c_uint32(), ctypes.create_string_buffer(84)
        winmm.waveOutMessage(mapper, preferred_get, ctypes.byref(speaker), ctypes.byref(flags))
        # Windows renumbers its devices, so that the number alone may stay the same.
        winmm.waveOutGetDevCapsW(ctypes.c_size_t(speaker.value), name, len(name))
        return winmm.waveOutGetNumDevs(), winmm.waveInGetNumDevs(), speaker.value, name.raw
    elif sys.platform == "darwin":  # noqa: RET505 (mypy skips other systems' branches only in this form)
        return _core_audio_device(b"dOut"), _core_audio_device(b"dIn ")
    else:
        # PulseAudio and PipeWire move a stream by themselves. This is for bare ALSA.
        settings = os.environ.get("ALSA_CONFIG_PATH", "").split(":")
        return [
            _contents(name) for name in ("/proc/asound/cards", "/etc/asound.conf", "~/.asoundrc", *settings)
        ]


def _core_audio_device(selector: bytes) -> int:
    """The id of macOS's default output or input."""
    core_audio = ctypes.CDLL("/System/Library/Frameworks/CoreAudio.framework/CoreAudio")
    address = (ctypes.c_uint32 * 3)(int.from_bytes(selector), int.from_bytes(b"glob"), 0)
    system, device, size = 1, ctypes.c_uint32(), ctypes.c_uint32(4)
    core_audio.AudioObjectGetPropertyData(system, address, 0, None, ctypes.byref(size), ctypes.byref(device))
    return device.value


def _contents(name: str) -> bytes:
    with suppress(OSError, RuntimeError):
        return Path(name).expanduser().read_bytes()
    return b""
