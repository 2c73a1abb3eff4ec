"""`doctor`: whether this machine has all that the tutor needs, and what to do if not."""

import argparse
import uuid
from collections.abc import Callable
from importlib import import_module
from typing import Any

from tutor.errors import TutorError, cure_for
from tutor.resources import data_folder

_DEVICES_WAIT_S = 5


def add_commands(commands: Any) -> None:
    commands.add_parser(
        "doctor", help="check devices, libraries, fonts, models and the data folder"
    ).set_defaults(run=_run)


def _run(_: argparse.Namespace) -> int:
    checks: dict[str, Callable[[], str]] = {
        "Models": _models,
        "Window": _window,
        "Chinese font": _font,
        "Microphones": _microphones,
        "Phones' recordings": _decoder,
        "Data folder": _folder,
        "Native voice": _voice,
    }
    status = 0
    for name, check in checks.items():
        try:
            print(f"✓ {name}: {check()}", flush=True)
        except (TutorError, ImportError, OSError) as error:
            print(f"✗ {name}: {cure_for(error) if isinstance(error, ImportError) else error}", flush=True)
            status = 1
    return status


def _models() -> str:
    from tutor.resources import model_names, reading_model
    from tutor.scoring.analysis import warm_up

    for name in model_names():
        with reading_model(name):
            pass
    warm_up()
    return "whole, and they run"


def _window() -> str:
    from tutor.ui.shell.system import check_qt

    check_qt(window=True)
    import_module("PySide6.QtWidgets")
    return "its libraries and a display are there"


def _font() -> str:
    from tutor.ui.shell.system import FONT_PACKAGE, apt_line, has_hanzi_font

    found = has_hanzi_font()
    if found is False:
        raise TutorError(f"Characters would show as boxes. Run: {apt_line([FONT_PACKAGE])}")
    return "installed" if found else "not checked, as fontconfig's commands are missing"


def _microphones() -> str:
    from concurrent.futures import Future

    from tutor.audio.devices import Devices, microphones

    answer: Future[dict[str, int]] = Future()

    def ask() -> None:
        try:
            answer.set_result(microphones())
        except Exception as error:
            answer.set_exception(error)

    devices = Devices()
    devices.call(ask)
    try:
        names = answer.result(_DEVICES_WAIT_S)
    except TimeoutError:
        raise TutorError("The sound server does not answer. Restart it, or log out and in again.") from None
    finally:
        devices.close()
    if not names:
        raise TutorError("None was found. Plug one in; until then, the window can open sound files.")
    return ", ".join(names)


def _decoder() -> str:
    import numpy as np

    from tutor.acoustics.sound import RATE
    from tutor.audio import ffmpeg
    from tutor.audio.files import encode_flac

    if not ffmpeg.decode(encode_flac(np.sin(np.arange(RATE // 2) / 9), RATE), 1, RATE):
        raise TutorError(
            "Their decoder does not work. Install Mandarin Tutor again; your history will be kept."
        )
    return "their decoder runs"


def _folder() -> str:
    folder = data_folder()
    try:
        # Not `tempfile`, which on Windows tries billions of names in a folder that it may not write to.
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        (trial := nearest / f".{uuid.uuid4().hex}.part").touch()
        trial.unlink()
    except OSError as error:
        raise TutorError(
            f"{folder} cannot be written: {error.strerror}. MANDARIN_TUTOR_HOME moves it."
        ) from error
    return str(folder)


def _voice() -> str:
    from tutor.audio.voice import Voice

    return "installed" if Voice().installed else "not installed; it is optional, and the window can get it"
