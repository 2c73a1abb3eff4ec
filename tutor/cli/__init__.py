"""The `mandarin-tutor` command.

Each module in `COMMANDS` has `add_commands(subparsers)`, which sets `run` (options -> exit status) on each
parser that it adds. They import what they need inside `run`, so that one command never waits for another's
libraries.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from tutor.errors import TutorError, cure_for

COMMANDS = ("analyze", "vot", "teach", "rate", "doctor")


def main(arguments: Sequence[str] | None = None) -> int:
    # The matrices here are small: BLAS threads would only cost start-up time and fight the batch's workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return _dispatch(list(sys.argv[1:] if arguments is None else arguments))
    except TutorError as error:
        _complain(str(error))
    except ImportError as error:
        _complain(cure_for(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        _complain(f"{where}{error.strerror or error}")
    except KeyboardInterrupt:
        return 130
    return 1


def _complain(text: str) -> None:
    if sys.platform == "win32" and sys.stderr is None:  # Started from its icon, with no console.
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, text, "Mandarin Tutor", 0x10)
    else:
        print(f"mandarin-tutor: {text}", file=sys.stderr)


class _Version(argparse.Action):
    """Looks the version up only when asked, since that would slow every other command."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(parser.prog, version("mandarin-tutor"))
        parser.exit()


def _dispatch(arguments: list[str]) -> int:
    if arguments == ["--serve-decoder"]:  # How `tutor.audio.ffmpeg` starts its process; not for users.
        from tutor.cli.decoder import serve

        return serve()
    parser = argparse.ArgumentParser(
        prog="mandarin-tutor",
        usage="%(prog)s [FILE ...]\n       %(prog)s COMMAND ...",
        description="An offline Mandarin pronunciation tutor. With no command it opens the window; "
        "FILE is a drill list, an assignment, a hand-in, a sound or an exported history.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(prog=parser.prog, title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        import_module(f"tutor.cli.{name}").add_commands(commands)
    if arguments and (arguments[0] in commands.choices or any(each[:1] == "-" for each in arguments)):
        options = parser.parse_args(arguments)
        status: int = options.run(options)
        return status
    for name in arguments:
        if not Path(name).exists():
            raise TutorError(f"{name} is neither a file nor a command ({', '.join(commands.choices)}).")
    from tutor.ui.shell.launch import launch

    return launch([Path(name) for name in arguments])
