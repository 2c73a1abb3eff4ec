"""Running Kaldi's programs, which must be on PATH."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tutor.errors import TutorError

JOBS = os.cpu_count() or 1


def installed() -> bool:
    return shutil.which("gmm-align-compiled") is not None


def run(folder: Path, command: str, stdin: Iterable[bytes] = ()) -> None:
    """Run a shell pipeline in `folder`. Commands name files relative to it, so no path needs quoting."""
    if not installed():
        raise TutorError("Kaldi's programs are not on PATH. conda-forge has them in its `kaldi` package.")
    log = folder / "kaldi.log"
    with log.open("ab") as messages:
        process = subprocess.Popen(
            ["bash", "-o", "pipefail", "-ec", command],
            cwd=folder,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=messages,
            stderr=messages,
        )
        assert process.stdin
        with process.stdin:
            process.stdin.writelines(stdin)
        if process.wait():
            raise TutorError(f"Kaldi failed; see {log}. The command was: {command}")


def in_shards[T, R](function: Callable[[int, Sequence[T]], R], items: Sequence[T]) -> list[R]:
    """Call `function(job, share)` for each core at once. The shares keep the order of the items."""
    jobs = min(JOBS, len(items))
    with ThreadPoolExecutor(jobs) as pool:
        return list(pool.map(function, range(jobs), [items[job::jobs] for job in range(jobs)]))


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def read_table(path: Path) -> dict[str, str]:
    """A text archive or script file: the rest of each line, by its first word."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return {key: rest for key, _, rest in (line.partition(" ") for line in lines)}
