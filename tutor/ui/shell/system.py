"""What the window needs from a Linux system, checked without Qt, which aborts with a misleading error."""

import ctypes
import os
import shutil
import subprocess
import sys

from tutor.errors import TutorError

# Each library, with the Debian package that has it.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libzstd.so.1": "libzstd1",
}
X11_LIBRARIES = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
SOUND_LIBRARIES = {"libportaudio.so.2": "libportaudio2"}
FONT_PACKAGE = "fonts-noto-cjk"


def apt_line(packages: list[str]) -> str:
    return "sudo apt install " + " ".join(packages)


def missing_packages(libraries: dict[str, str]) -> list[str]:
    """Those whose library cannot be loaded. None on other systems, where the wheels bring their own."""
    missing = []
    for library, package in libraries.items() if sys.platform == "linux" else ():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    return missing


def has_hanzi_font() -> bool | None:
    """None where there is no fontconfig command to ask."""
    if sys.platform != "linux":
        return True
    if not shutil.which("fc-list"):
        return None
    return bool(subprocess.run(["fc-list", ":charset=6015"], capture_output=True, check=False).stdout)


def check_qt(*, window: bool) -> None:
    """Raise TutorError if Qt could not start, either to draw a picture or to open a window."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    wayland = not platform and bool(os.environ.get("WAYLAND_DISPLAY"))
    x11 = window and sys.platform == "linux" and platform in ("", "xcb")
    if missing := missing_packages(QT_LIBRARIES | (X11_LIBRARIES if x11 else {})):
        # One line, so that the user is not sent back for the sound and the font afterwards.
        missing += missing_packages(SOUND_LIBRARIES) * window + [FONT_PACKAGE] * (not has_hanzi_font())
        raise TutorError(f"Some system libraries are missing. Run: {apt_line(missing)}")
    if x11 and not wayland and not _display_answers():
        raise TutorError(
            "There is no display to open a window on. For the commands, see mandarin-tutor --help."
        )


def _display_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return not failed
