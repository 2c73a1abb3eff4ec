"""Print the tables of docs/methods.md. The baselines are trained once and kept in WORK/baselines; the shipped
models are measured afresh each time."""

import argparse
import re
from importlib import import_module
from pathlib import Path

from training.data.hmm import align_corpus

PARTS = ("consonants", "tones", "goodness", "report", "parts")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.baselines", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path, help="the training's work folder")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--update", type=Path, metavar="PAGE", help="replace the tables in this page too")
    options = parser.parse_args()
    align_corpus(options.corpus, options.work)
    for part in options.only:
        for name, table in (
            import_module(f"training.baselines.{part}").tables(options.corpus, options.work).items()
        ):
            block = f"<!-- {name} -->\n{table}\n"
            print(block, flush=True)
            if options.update:
                before, after = re.split(f"<!-- {name} -->\n(?:\\|.*\n)*", options.update.read_text("utf-8"))
                options.update.write_text(before + block + after, "utf-8")


if __name__ == "__main__":
    main()
