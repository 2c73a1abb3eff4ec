"""Run a built bundle as a user would: `python packaging/smoke.py PROGRAM`. Each step needs other bundled files."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import docx
import openpyxl

SOUNDS = Path(__file__).resolve().parents[1] / "tests/audio/sounds"
WAIT_S = 300


class Bundle:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = program, folder
        # With the system's PATH alone, so that the build's own libraries cannot stand in for missing ones.
        path = os.environ["SYSTEMROOT"] + r"\System32" if sys.platform == "win32" else os.defpath
        own = {"PATH": path, "MANDARIN_TUTOR_HOME": str(folder / "home"), "QT_QPA_PLATFORM": "offscreen"}
        self.options = {"cwd": folder, "env": os.environ | own, "stdin": subprocess.DEVNULL}

    def expect(self, wanted: list[str], *arguments: object, status: tuple[int, ...] = (0,)) -> str:
        command = [self.program, *map(str, arguments)]
        # Files, not pipes: under Wine a pipe stays open in the desktop process that the program has started.
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            code = subprocess.call(command, stdout=output, stderr=errors, timeout=WAIT_S, **self.options)
            output.seek(0)
            errors.seek(0)
            said, complaints = (file.read().decode(errors="replace") for file in (output, errors))
        if code not in status or not all(text in said for text in wanted):
            sys.exit(f"FAILED: {arguments} gave {code}, not {wanted}:\n{said}{complaints}")
        print("ok:", *arguments[:2], flush=True)
        return said

    def open_window(self, *arguments: str) -> None:
        """It has done its work once it has kept the assignment that it was given."""
        with subprocess.Popen([self.program, *arguments], **self.options) as app:
            deadline = time.monotonic() + WAIT_S
            while not (kept := any(self.folder.glob("home/learners/*/assignments/*.assignment"))):
                if app.poll() is not None or time.monotonic() > deadline:
                    break
                time.sleep(0.2)
            app.terminate()
        if not kept:
            sys.exit(f"FAILED: the window did not open its file, and gave {app.returncode}")
        print("ok: the window", flush=True)


def check_lists(bundle: Bundle) -> None:
    (bundle.folder / "list.txt").write_text("你好\n銀行\n", encoding="utf-8")
    bundle.expect(["ni3 hao3", "yin2 hang2"], "drill", "list.txt", "--json")
    book = openpyxl.Workbook()
    book.active.append(["朋友"])
    book.save(bundle.folder / "list.xlsx")
    document = docx.Document()
    document.add_paragraph("朋友")
    document.save(bundle.folder / "list.docx")
    for name in ("list.xlsx", "list.docx"):
        bundle.expect(["peng2 you5"], "drill", name, "--json")
    bundle.expect([], "assign", "list.txt", "-o", "week.assignment")


def check_sounds(bundle: Bundle) -> None:
    """The samples hold no speech, so a verdict or a request to say it again will both do."""
    bundle.expect([], "analyze", SOUNDS / "phone.m4a", "--say", "3个", "--plot", "take.png", "--json")
    assert (bundle.folder / "take.png").read_bytes().startswith(b"\x89PNG")
    paths = [
        path for path in SOUNDS.iterdir() if path.suffix != ".sh"
    ] * 8  # Enough to start other processes.
    rows = "".join(f"{path}\tma2\n" for path in paths)
    (bundle.folder / "batch.tsv").write_text(f"path\tsay\n{rows}", encoding="utf-8")
    lines = bundle.expect([], "analyze", "--batch", "batch.tsv", "--json").splitlines()
    assert [json.loads(line)["status"] in ("scored", "retry") for line in lines] == [True] * len(paths)


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        bundle = Bundle(Path(sys.argv[1]).resolve(), Path(name))
        # A build machine has no microphone, for which doctor's status is 1.
        bundle.expect(["✓ Models", "✓ Window", "✓ Phones", "✓ Data folder"], "doctor", status=(0, 1))
        check_lists(bundle)
        check_sounds(bundle)
        # A learner who is past the first run, so that a file opens at once.
        (learner := bundle.folder / "home/learners/ana").mkdir(parents=True)
        change = {"type": "change", "learner": "ana", "at": "2027-01-01T00:00:00Z"}
        change["fields"] = {"id": "ana", "welcomed": True}
        (learner / "journal-1.jsonl").write_text(json.dumps(change), encoding="utf-8")
        bundle.open_window("week.assignment")


if __name__ == "__main__":
    main()
