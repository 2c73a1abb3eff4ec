"""The one kind of failure that is shown to users."""

import sys


class TutorError(Exception):
    """Bad input or a fault of the machine. The message is one line that names the cause."""


def cure_for(error: ImportError) -> str:
    """What to tell the user when a library does not load."""
    cause = (str(error).strip().splitlines() or [""])[-1].rstrip(".")
    if sys.platform == "win32" and "DLL load failed" in str(error):
        return (
            f"A library does not load ({cause}). Install Microsoft's Visual C++ runtime from "
            "https://aka.ms/vs/17/release/vc_redist.x64.exe, and try again."
        )
    return f"A library does not load ({cause}). Install Mandarin Tutor again; your history will be kept."
