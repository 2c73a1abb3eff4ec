"""One line of output for each recording, in order, whatever becomes of the others."""

import json
import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from typing import Any

from tutor.errors import TutorError

Line = dict[str, Any]


def print_results(
    work: Callable[[Line], Line], rows: Sequence[Line], as_text: Callable[[Line], str], as_json: bool
) -> int:
    """Returns the exit status: 1 if any row was bad."""
    from tutor.scoring.batch import in_parallel

    status, write = 0, _write
    with closing(in_parallel(partial(_guarded, work), rows)) as results:
        lines: Any = results
        if len(rows) > 1 and sys.stderr.isatty():
            from tqdm import tqdm

            lines, write = tqdm(results, total=len(rows), unit="take", leave=False, delay=0.5), tqdm.write
        for line in lines:
            if line.get("status") == "error":
                status = 1
                where = f"{line['path']}: " if len(rows) > 1 and line["path"] not in line["reason"] else ""
                write(f"mandarin-tutor: {where}{line['reason']}", file=sys.stderr)
            if as_json or line.get("status") != "error":
                write(json.dumps(line, ensure_ascii=False) if as_json else as_text(line), file=sys.stdout)
    return status


def _write(s: str, file: Any = None) -> None:
    print(s, file=file, flush=True)


def _guarded(work: Callable[[Line], Line], row: Line) -> Line:
    try:
        return row | work(row)
    except TutorError as error:
        return row | {"status": "error", "reason": str(error)}
