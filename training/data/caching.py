"""Slow results, kept in the work folder so that a stopped run goes on from them."""

import pickle
from collections.abc import Callable
from pathlib import Path

from tutor.saving import replacing


def pickled[T](path: Path, compute: Callable[[], T]) -> T:
    if path.exists():
        with path.open("rb") as file:
            return pickle.load(file)
    computed = compute()
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        pickle.dump(computed, file)
    return computed
