"""The parts of one long take, worked on side by side. The networks run without the interpreter's lock."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

type Progress = Callable[[float], object] | None
"""Is given the fraction done, and may raise to cancel."""

THREADS = 2


def in_threads[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], progress: Progress = None
) -> list[Result]:
    """`map`, in order. One item alone starts no thread and reports no progress."""
    if len(items) < 2:
        return [function(item) for item in items]
    results, pool = [], ThreadPoolExecutor(THREADS)
    try:
        for result in pool.map(function, items):
            results.append(result)
            if progress:
                progress(len(results) / len(items))
    finally:
        pool.shutdown(cancel_futures=True)
    return results


def share(progress: Progress, start: float, end: float) -> Progress:
    """For one stage of the work, which takes it from `start` to `end`."""
    return progress and (lambda done: progress(start + (end - start) * done))
