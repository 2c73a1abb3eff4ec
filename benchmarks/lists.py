"""Reading a list of 20,000 words or sentences, each form in a fresh process, imports included; and prompts."""

import csv
import multiprocessing
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from typing import Any

TARGET_S = 1


def write_lists(folder: Path, count: int) -> None:
    import openpyxl

    from testbed.list_files import write_apkg, write_docx, write_ods
    from tutor.mandarin.dictionary import characters_by_reading, words_starting
    from tutor.mandarin.parse import parse
    from tutor.mandarin.scripts import traditional

    everyday = dict.fromkeys("".join(characters_by_reading().values()))
    words = [w for c in everyday for w in words_starting(c) if len(w) < 5 and all(x in everyday for x in w)]
    rows = [[word, parse(word).marked(), f"meaning {i}"] for i, word in enumerate(words[::3][:count])]
    assert len(rows) == count
    with (folder / "hanzi, pinyin and meaning.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    (folder / "hanzi alone.txt").write_text("\n".join(row[0] for row in rows), encoding="utf-8")
    (folder / "pinyin alone.txt").write_text("\n".join(row[1] for row in rows), encoding="utf-8")
    book = openpyxl.Workbook()
    for row in rows:
        book.worksheets[0].append(row)
    book.save(folder / "hanzi, pinyin and meaning.xlsx")
    write_ods(folder / "hanzi, pinyin and meaning.ods", {"Words": rows})
    write_docx(folder / "hanzi, pinyin and meaning.docx", rows)
    notes = [(f"Book::Lesson {i // 40}", "", row) for i, row in enumerate(rows)]
    write_apkg(folder / "hanzi, pinyin and meaning.apkg", ["Hanzi", "Pinyin", "English"], notes, legacy=False)
    pleco = (
        f"//Lesson {i // 40}\n" * (i % 40 == 0)
        + f"{word}[{traditional(word)}]\t{parse(word).pinyin.replace(' ', '')}\t{meaning}\n"
        for i, (word, _, meaning) in enumerate(rows)
    )
    (folder / "Pleco.txt").write_text("".join(pleco), encoding="utf-8")


def write_sentences(folder: Path, count: int) -> None:
    """The corpus's, over again where it has too few. They repeat too far apart for `parse` to remember one."""
    from testbed.dev import CORPUS
    from training.data.corpus import clips

    texts = dict.fromkeys(clip.row["hanzi"] for clip in clips(CORPUS, "train", "sentences"))
    (folder / "sentences.txt").write_text("\n".join(islice(cycle(texts), count)), encoding="utf-8")


def time_list(path: Path) -> str:
    start, cpu_start = time.perf_counter(), time.process_time()
    from tutor.lists.reader import read_list

    found = read_list(path)
    wall_s, cpu_s = time.perf_counter() - start, time.process_time() - cpu_start
    return f"{len(found.drill.items) + len(found.problems):,} rows in {wall_s:.2f} s ({cpu_s:.2f} s of CPU)"


def time_prompt(text: str) -> str:
    from tutor.mandarin.parse import parse

    start = time.process_time()
    count = len(parse(text).syllables)
    return f"{count:,} syllables in {1000 * (time.process_time() - start):.0f} ms of CPU"


def time_meaning(hanzi: str, pinyin: str) -> str:
    from tutor.mandarin.meanings import meaning

    start = time.process_time()
    return f"“{meaning(hanzi, pinyin)}” in {1000 * (time.process_time() - start):.0f} ms of CPU"


def fresh(function: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    for count in (2_000, 20_000):
        with tempfile.TemporaryDirectory() as folder:
            write_lists(Path(folder), count)
            write_sentences(Path(folder), count)
            for path in sorted(Path(folder).iterdir()):
                print(f"{path.name}: {fresh(time_list, path)}")
    print(f"The target for 20,000 items is {TARGET_S} s.")
    for name, text in (
        ("pinyin", "pa4"),
        ("hanzi", "銀行"),
        ("a sentence", "他高兴地说，明天得还书。"),
        ("a number", "他今年20岁。"),
        ("a passage", "我们今天下午一起去图书馆看书吧。" * 200),
    ):
        print(f"A process's first prompt, {name}: {fresh(time_prompt, text)}")
    print(f"A process's first meaning: {fresh(time_meaning, '銀行', 'yin2 hang2')}")


if __name__ == "__main__":
    main()
