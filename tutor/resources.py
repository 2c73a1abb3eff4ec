"""Where the package's own files and the user's data are."""

import os
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

ASSETS = Path(__file__).parent / "assets"
MODELS = Path(__file__).parent / "models"


def data_folder() -> Path:
    """The user's data folder, which `MANDARIN_TUTOR_HOME` moves. It may not exist yet."""
    return Path(os.environ.get("MANDARIN_TUTOR_HOME") or platformdirs.user_data_dir("mandarin-tutor", False))


@cache
def asset_table(name: str) -> dict[str, Any]:
    """The contents of `assets/<name>.toml`. Callers share the result and must not change it."""
    return tomllib.loads((ASSETS / f"{name}.toml").read_text(encoding="utf-8"))
