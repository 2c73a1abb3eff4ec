"""`analyze`: judge one recording, or a list of them."""

import argparse
import csv
import io
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tutor.cli.results import Line, print_results
from tutor.errors import TutorError

if TYPE_CHECKING:
    from tutor.acoustics.sound import Floats
    from tutor.scoring.evidence.speech import Speech

_ENCODINGS = ["utf_8", "utf_16", "gb18030"]


def add_commands(commands: Any) -> None:
    parser = commands.add_parser("analyze", help="judge a recording against a prompt")
    parser.add_argument("audio", nargs="?", metavar="AUDIO", help="a sound file, such as WAV, MP3 or m4a")
    parser.add_argument(
        "--say", metavar="TEXT", help="the prompt: pinyin, zhuyin, hanzi, or hanzi and pinyin"
    )
    parser.add_argument("--mid-f0-hz", metavar="HZ", help="the middle of the voice's range, if it is known")
    parser.add_argument(
        "--batch", type=Path, metavar="LIST.tsv", help="columns path, say and, if known, mid_f0_hz"
    )
    parser.add_argument("--json", action="store_true", help="one JSON line for each recording")
    parser.add_argument("--plot", type=Path, metavar="OUT.png", help="draw the cochleagram, VOT and contour")
    parser.add_argument("--textgrid", type=Path, metavar="OUT", help="write the alignment for Praat")
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> int:
    _listened.cache_clear()
    if options.batch:
        if options.audio or options.say or options.plot or options.textgrid or options.mid_f0_hz:
            raise TutorError("--batch takes no AUDIO, --say, --mid-f0-hz, --plot or --textgrid.")
        return print_results(
            partial(_judge, folder=options.batch.parent), _rows(options.batch), _text, options.json
        )
    if not options.audio or options.say is None:
        raise TutorError("Give a recording and its prompt (AUDIO --say TEXT), or --batch LIST.tsv.")
    judge = partial(_judge, folder=Path(), plot=options.plot, textgrid=options.textgrid)
    row = {"path": options.audio, "say": options.say, "mid_f0_hz": options.mid_f0_hz}
    return print_results(judge, [row], _text, options.json)


def _rows(path: Path) -> list[Line]:
    from charset_normalizer import from_bytes

    text = str(from_bytes(path.read_bytes(), threshold=2, cp_isolation=_ENCODINGS).best() or "")
    try:
        table = list(csv.reader(io.StringIO(text, newline=""), "excel-tab", strict=True))
    except csv.Error as error:
        raise TutorError(
            f"{path} is not a tab-separated list ({error}); is a quotation mark unpaired?"
        ) from error
    rows = [[cell.strip() for cell in row] for row in table if "".join(row).strip()]
    for number, row in enumerate(rows):
        header = [cell.lower() for cell in row]
        if {"path", "say"} <= set(header):
            named = (dict(zip(header, cells, strict=False)) for cells in rows[number + 1 :])
            return [{name: cells.get(name, "") for name in ("path", "say", "mid_f0_hz")} for cells in named]
    raise TutorError(f"{path} needs a header row with the columns path and say, separated by a tab.")


def _judge(row: Line, folder: Path, plot: Path | None = None, textgrid: Path | None = None) -> Line:
    import msgspec

    from tutor.mandarin.parse import parse
    from tutor.scoring.analysis import assess
    from tutor.scoring.settings import Speaker

    if not row["path"]:
        raise TutorError("The row names no recording.")
    prompt = parse(row["say"])
    try:
        speaker = Speaker(float(row["mid_f0_hz"].replace(",", ".")) if row["mid_f0_hz"] else None)
    except ValueError as error:
        raise TutorError(f"mid_f0_hz must be a number of hertz, and is “{row['mid_f0_hz']}”.") from error
    samples, rate, speech = _listened(folder / row["path"])
    assessment = assess(speech, prompt, speaker)
    if textgrid:
        from tutor.scoring.report.textgrid import write_textgrid

        if textgrid.exists() and textgrid.samefile(folder / row["path"]):
            raise TutorError(f"{textgrid} is the recording itself. Give the TextGrid another name.")
        try:
            write_textgrid(assessment, len(samples) / rate, textgrid)
        except OSError as error:
            raise TutorError(f"{textgrid} cannot be written: {error.strerror}.") from error
    if plot:
        from tutor.ui.plots.picture import save_picture

        save_picture(samples, rate, assessment, plot)
    line: Line = msgspec.to_builtins(assessment) | {"skipped": list(prompt.skipped)}
    for fields, result in zip(line["syllables"], assessment.syllables, strict=True):
        fields |= {"ok": result.ok, "score": result.score}
    return line


@lru_cache(maxsize=1)
def _listened(path: Path) -> tuple["Floats", int, "Speech | None"]:
    """Rows that follow each other with one recording share the slow half of the analysis."""
    from tutor.audio.files import read_sound
    from tutor.scoring.evidence.speech import listen

    samples, rate = read_sound(path)
    return samples, rate, listen(samples, rate)


def _text(line: Line) -> str:
    if line["status"] == "retry":
        return f"{line['path']}: try again. {line['text']}"
    lines = [
        f"{line['path']}: {'right' if line['ok'] else 'not yet'}, {line['score']} of 100. {line['text']}"
    ]
    for syllable in line["syllables"]:
        parts = [_part(name, syllable[name]) for name in ("initial", "final", "tone")]
        if (vot_ms := syllable["initial"]["vot_ms"]) is not None:
            parts.append(f"VOT {vot_ms:.0f} ms")
        lines.append(
            f"  {syllable['read_as'] or syllable['pinyin']:<7} "
            + ("  ".join(parts) if syllable["said"] else "not said")
        )
        advice = (point["text"] for point in syllable["feedback"] if syllable["said"])
        lines += [f"{'':10}{text}" for text in advice if text not in line["text"]]
    lines += [f"  {event['kind']} at {event['start_s']:.2f} s" for event in line["events"]]
    lines += [f"  not judged: {word}" for word in line["skipped"]]
    return "\n".join(lines)


def _part(name: str, part: Line) -> str:
    heard = "" if part["ok"] or part["heard"] == part["expected"] else f" (heard {part['heard'] or 'none'})"
    return f"{name} {part['expected'] or 'none'} {'✓' if part['ok'] else '✗'} {part['score']}{heard}"
