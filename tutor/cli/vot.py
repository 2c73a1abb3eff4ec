"""`vot`: the voice onset time of each file's first stop."""

import argparse
from dataclasses import asdict
from typing import Any

from tutor.cli.results import Line, print_results


def add_commands(commands: Any) -> None:
    parser = commands.add_parser("vot", help="measure the voice onset time of a word in any language")
    parser.add_argument("audio", nargs="+", metavar="AUDIO")
    parser.add_argument("--json", action="store_true", help="one JSON line for each recording")
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> int:
    return print_results(_measure, [{"path": path} for path in options.audio], _text, options.json)


def _measure(row: Line) -> Line:
    from tutor.audio.files import read_sound
    from tutor.scoring.evidence.vot import first_vot

    return asdict(first_vot(*read_sound(row["path"])))


def _text(line: Line) -> str:
    if line["vot_ms"] is None:
        return f"{line['path']}: no stop or affricate was heard"
    return "{path}: {vot_ms:.0f} ms (burst at {burst_s:.3f} s, voicing at {voicing_s:.3f} s)".format_map(line)
