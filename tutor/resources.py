"""Where the package's own files and the user's data are."""

import json
import os
import tomllib
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import platformdirs

from tutor.errors import TutorError

ASSETS = Path(str(files("tutor.assets")))
MODELS = Path(str(files("tutor.models")))
CHECKSUMS = "checksums.json"


def data_folder() -> Path:
    """The user's data folder, which `MANDARIN_TUTOR_HOME` moves. It may not exist yet."""
    return Path(os.environ.get("MANDARIN_TUTOR_HOME") or platformdirs.user_data_dir("mandarin-tutor", False))


@cache
def asset_table(name: str) -> dict[str, Any]:
    """The contents of `assets/<name>.toml`. Callers share the result and must not change it."""
    return tomllib.loads((ASSETS / f"{name}.toml").read_text(encoding="utf-8"))


def model_names() -> list[str]:
    found = (path for path in sorted(MODELS.glob("*.*")) if path.suffix not in (".md", ".py"))
    return [path.name for path in found if path.name != CHECKSUMS]


@contextmanager
def reading_model(name: str) -> Iterator[bytes]:
    """The contents of a file in `models/`. Whatever goes wrong in making sense of them is reported as damage.

    A changed byte among the weights would load, and give wrong verdicts, so each file has a checksum.
    """
    advice = "Install Mandarin Tutor again; your history will be kept."
    try:
        contents = (MODELS / name).read_bytes()
        if json.loads((MODELS / CHECKSUMS).read_bytes())[name] != zlib.crc32(contents):
            raise ValueError("wrong checksum")
        yield contents
    except FileNotFoundError as error:
        raise TutorError(f"The model file {Path(error.filename).name} is missing. {advice}") from error
    except Exception as error:
        raise TutorError(f"The model file {name} is damaged. {advice}") from error
