"""The acceptance check's syllable and room figures for each dev voice."""

import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from testbed.dev import CORPUS, SHARED, limit, print_table, sample


def figures(speaker: str, count: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        corpus, (header, *rows) = (
            Path(name),
            (CORPUS / "syllables/manifest.tsv").read_text("utf-8").splitlines(),
        )
        (corpus / "syllables").mkdir()
        for folder in ("noise", "rooms", f"syllables/{speaker}"):
            (corpus / folder).symlink_to(CORPUS / folder)
        own = [row for row in rows if row.startswith(f"{speaker}/")]
        (corpus / "syllables/manifest.tsv").write_text("\n".join([header, *own]), "utf-8")
        options = [
            "--corpus",
            corpus,
            "--suite",
            "syllables",
            "room",
            "--limit",
            str(count),
            "--save",
            corpus / "out",
        ]
        tutor = shlex.join([sys.executable, "-m", "tutor"])
        subprocess.run(
            [sys.executable, SHARED / "tools/score.py", "--tutor", tutor, *options],
            check=True,
            capture_output=True,
        )
        return json.loads((corpus / "out").read_text())


def main() -> None:
    count, speakers = (
        limit(__doc__, 2000),
        sorted({clip.row["speaker"] for clip in sample("syllables", 2000)}),
    )
    found = [figures(speaker, count) for speaker in speakers]
    print_table(
        ["Figure", *speakers], ([name, *(f"{each[name]:.1f}" for each in found)] for name in found[0])
    )


if __name__ == "__main__":
    main()
