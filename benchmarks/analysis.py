"""The speed of the features, of `analyze` and of the command, beside the `gammatone` package's gtgram."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import psutil
import soundfile
from gammatone.gtgram import gtgram

import tutor
from testbed.dev import as_take, print_table, sample
from tutor.acoustics.sound import RATE, Floats


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - started)


def one_second(samples: Floats) -> Floats:
    take = as_take(samples)
    start = min(max(int(np.argmax(np.abs(take) > 0.05)) - RATE // 4, 0), max(len(take) - RATE, 0))
    return np.resize(take[start:], RATE)


def passage(minutes: int) -> tuple[Floats, str]:
    """Dev sentences, one after another."""
    takes, texts = [], []
    for clip in sample("sentences", 1000) * 2:
        takes.append(clip.load())
        if sum(map(len, takes)) > minutes * 60 * RATE:
            break
        takes[-1] *= 0.05 / takes[-1].std()
        texts.append(clip.row["pinyin"])
    return np.concatenate(takes[:-1]).clip(-1, 1), ". ".join(texts)


def command(*arguments: object) -> tuple[float, float]:
    """Seconds for the whole process, and the most memory in MB that it held."""
    started, most = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-m", "tutor", *map(str, arguments)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        most = max(most, process.memory_info().rss)
        time.sleep(0.005)
    if process.returncode:
        raise SystemExit("the command failed")
    return time.perf_counter() - started, most / 1e6


def main() -> None:
    takes = [(one_second(clip.load()), clip.row["pinyin"]) for clip in sample("syllables", 100)]
    tutor.analyze(takes[0][0], RATE, "pa4")
    times = [
        (
            milliseconds(gtgram, take, RATE, 0.02, 0.01, 64, 50),
            milliseconds(tutor.mrcg, take),
            milliseconds(tutor.analyze, take, RATE, say),
        )
        for take, say in takes
    ]
    peer, *own = (statistics.median(column) for column in zip(*times, strict=True))
    rows = [["gtgram, one cochleagram of 1 s", f"{peer:.1f} ms", ""]]
    for name, ms in zip(("tutor.mrcg of 1 s", "analyze of a 1 s syllable"), own, strict=True):
        rows.append([name, f"{ms:.1f} ms", f"{peer / ms:.1f} times gtgram's speed"])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number, (take, _) in enumerate(takes):
            soundfile.write(folder / f"{number}.wav", take, RATE)
        for say in ("pà", "怕"):
            seconds, mb = sorted(command("analyze", folder / "0.wav", "--say", say) for _ in range(5))[2]
            rows.append([f"The command, one file, {say}", f"{seconds:.2f} s", f"{mb:.0f} MB"])
        for minutes in (2, 10):
            sound, text = passage(minutes)
            soundfile.write(folder / "passage.wav", sound, RATE)
            seconds, mb = command("analyze", folder / "passage.wav", "--say", text)
            rows.append(
                [
                    f"The command, {minutes} minutes, {len(text.split())} syllables",
                    f"{seconds:.2f} s",
                    f"{mb:.0f} MB",
                ]
            )
        for count in (400, 4000):
            lines = (f"{i % len(takes)}.wav\t{takes[i % len(takes)][1]}\n" for i in range(count))
            (folder / "list.tsv").write_text("path\tsay\n" + "".join(lines))
            rows.append(
                [f"A batch of {count}", f"{command('analyze', '--batch', folder / 'list.tsv')[0]:.1f} s", ""]
            )
    print_table(["What", "Time", ""], rows)


if __name__ == "__main__":
    main()
