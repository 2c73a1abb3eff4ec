"""Decoding with the LGPL FFmpeg that comes with Qt, for the files that libsndfile cannot read whole.

It runs in a process of its own, started at the first such file and then kept. Qt's decoder needs an application
object and an event loop, which a command or a batch lacks, and a damaged file that crashes it ends nothing else.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tutor.errors import TutorError

COMMAND = "--serve-decoder"
"""The argument that makes the program the decoding process."""
# What Qt's decoder needs on Linux, with the Debian package that has it.
LIBRARIES = {
    "libpulse.so.0": "libpulse0",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libbrotlidec.so.1": "libbrotli1",
    "libXrandr.so.2": "libxrandr2",
    "libva.so.2": "libva2",
    "libva-drm.so.2": "libva-drm2",
    "libdrm.so.2": "libdrm2",
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_ONE_AT_A_TIME = threading.Lock()


def decode(source: Path | bytes, most_s: float, most_values: int) -> tuple[NDArray[Any], int] | None:
    """Samples as (frames, channels), and their rate; None if it holds no sound that can be decoded.

    Decoding stops just past either limit.
    """
    request = (source if isinstance(source, bytes) else str(source.absolute()), most_s, most_values)
    with _ONE_AT_A_TIME:
        if _process().poll() is not None:
            _stop()
        process = _process()
        assert process.stdin and process.stdout
        try:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except BaseException as error:
            _stop()  # Or its late answer would be taken for the next file's.
            if isinstance(error, OSError | EOFError | pickle.UnpicklingError):
                return None
            raise
    if isinstance(answer, str):
        packages = " ".join(LIBRARIES.values())
        cure = f"Run: sudo apt install {packages}" if sys.platform == "linux" else "Install the tutor again."
        raise TutorError(f"The decoder for this kind of file could not be started ({answer}). {cure}")
    if answer is None:
        return None
    data, dtype, channels, rate = answer
    return np.frombuffer(data, dtype).reshape(-1, channels), rate


@cache
def _process() -> subprocess.Popen[bytes]:
    program = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-P", "-m", "tutor"]
    return subprocess.Popen(
        [*program, COMMAND],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"QT_MEDIA_BACKEND": "ffmpeg"},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


@atexit.register
def _stop() -> None:
    if _process.cache_info().currsize:
        with suppress(OSError), _process() as process:
            process.kill()
        _process.cache_clear()
