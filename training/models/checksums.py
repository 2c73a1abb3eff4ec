"""The checksums by which the app knows that its model files are whole."""

import json
import zlib

from tutor.resources import CHECKSUMS, MODELS, model_names


def write_checksums() -> None:
    """To be called whenever a file in models has been written."""
    sums = {name: zlib.crc32((MODELS / name).read_bytes()) for name in model_names()}
    (MODELS / CHECKSUMS).write_text(json.dumps(sums, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write_checksums()
