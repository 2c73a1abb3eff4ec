"""Mandarin Tutor: `analyze` judges a take against a prompt, and `mrcg` gives its auditory features."""

from importlib import import_module
from typing import Any

__all__ = ["Assessment", "TutorError", "analyze", "mrcg"]

# Resolved on first use, so that the window and `--help` do not wait for the models' libraries.
_HOMES = {
    "Assessment": "tutor.scoring.assessment",
    "TutorError": "tutor.errors",
    "analyze": "tutor.scoring.analysis",
    "mrcg": "tutor.acoustics.mrcg",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tutor' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
