"""The teacher's commands: `drill`, `assign` and `grade`."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any


def add_commands(commands: Any) -> None:
    drill = commands.add_parser("drill", help="print the items that a list reads as")
    drill.add_argument(
        "list", type=Path, metavar="LIST", help="text, CSV, TSV, xlsx, or an Anki or Pleco export"
    )
    drill.add_argument("--json", action="store_true", help="one JSON line for each row")
    drill.set_defaults(run=_drill)


def _drill(options: argparse.Namespace) -> int:
    from tutor.study.lists import read_list

    found = read_list(options.list)
    lines: list[tuple[float, dict[str, Any]]] = [
        (
            i,
            {
                "pinyin": item.pinyin if item.hanzi else item.prompt.pinyin,
                "hanzi": item.hanzi,
                "meaning": item.meaning,
            },
        )
        for i, item in enumerate(found.drill.items)
    ]
    if options.json:
        lines += [
            (p.position - 0.5, {"status": "error", "row": p.row, "reason": str(p)}) for p in found.problems
        ]
    for _, line in sorted(lines, key=lambda pair: pair[0]):
        text = (
            json.dumps(line, ensure_ascii=False)
            if options.json
            else "\t".join(line.values()).replace("\n", " ")
        )
        print(text)
    for remark in sorted((*found.notes, *found.problems), key=lambda remark: (remark.sheet, remark.row)):
        print(remark, file=sys.stderr)
    return 1 if found.problems else 0
