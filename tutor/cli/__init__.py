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

from tutor.errors import TutorError

COMMANDS = ("analyze", "vot", "teach", "rate", "doctor")


def main(arguments: Sequence[str] | None = None) -> int:
    # The matrices here are small: BLAS threads would only cost start-up time and fight the batch's workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return _dispatch(list(sys.argv[1:] if arguments is None else arguments))
    except TutorError as error:
        print(f"mandarin-tutor: {error}", file=sys.stderr)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        print(f"mandarin-tutor: {where}{error.strerror or error}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1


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
        usage="%(prog)s [FILE]\n       %(prog)s COMMAND ...",
        description="An offline Mandarin pronunciation tutor. With no command it opens the window; "
        "FILE is a drill list, an assignment or a hand-in.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(prog=parser.prog, title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        import_module(f"tutor.cli.{name}").add_commands(commands)
    names_file = len(arguments) == 1 and arguments[0] not in commands.choices and arguments[0][:1] != "-"
    if arguments and not names_file:
        options = parser.parse_args(arguments)
        status: int = options.run(options)
        return status
    if names_file and not Path(arguments[0]).exists():
        raise TutorError(f"{arguments[0]} is neither a file nor a command ({', '.join(commands.choices)}).")
    from tutor.ui.shell.launch import launch

    return launch(Path(arguments[0]) if arguments else None)
