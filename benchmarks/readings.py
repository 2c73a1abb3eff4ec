"""How well texts are read with no pinyin given: the HSK list's words, and how often the teacher's note fires."""

import csv
from pathlib import Path

from benchmarks.desk import shared_folder
from testbed.readings import passes
from tutor.lists.doubts import doubts
from tutor.lists.forms import read_entry
from tutor.mandarin.parse import parse


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def main() -> None:
    shared = shared_folder(__doc__)
    for script in ("simplified", "traditional"):
        words = [
            (parse(prompt.hanzi), prompt.pinyin)
            for row in rows(shared / "hsk/hsk30.tsv")
            for prompt, _ in read_entry(row[script], row["pinyin"], "")
        ]
        refused = [prompt.text + pinyin for prompt, pinyin in words if not passes(prompt, pinyin)]
        taught = sum(prompt.pinyin == pinyin for prompt, pinyin in words)
        print(
            f"HSK, {script}: of {len(words):,} readings, {taught:,} are taught, and {len(refused)} refused",
            *refused,
        )
    for folder in ("learners", "sentences"):
        texts = {row["hanzi"] for row in rows(shared / "corpus" / folder / "manifest.tsv")}
        noted = sum(bool(doubts(parse(text))) for text in texts)
        print(f"{folder}: a note on {noted} of {len(texts):,} sentences ({noted / len(texts):.1%})")


if __name__ == "__main__":
    main()
