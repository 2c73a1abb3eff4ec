"""Work spread over all the cores."""

import multiprocessing
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

from tutor.errors import TutorError

ALONE_S = 0.4
"""Work is done here for this long first, since starting other processes would cost a short job more."""
CHUNK_S = 0.05


def in_parallel[Item, Result](function: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result]:
    """`map`, in order. The function and the items must be picklable. Closing the generator cancels the rest."""
    todo, started, done = list(items), time.monotonic(), 0
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    while done < len(todo) and (cores == 1 or done == len(todo) - 1 or time.monotonic() < started + ALONE_S):
        yield function(todo[done])
        done += 1
    if done == len(todo):
        return
    size = max(1, int(CHUNK_S * done / (time.monotonic() - started)))
    # Spawned, not forked: the window has threads.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(
        min(cores, len(todo) - done), context, signal.signal, (signal.SIGINT, signal.SIG_IGN)
    )
    pending: deque[Future[list[Result]]] = deque()
    try:
        for start in range(done, len(todo), size):
            pending.append(pool.submit(_each, function, todo[start : start + size]))
            if len(pending) > 4 * cores:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenExecutor as error:
        raise TutorError("A scoring process was stopped, perhaps because the memory ran out.") from error
    finally:
        pool.shutdown(wait=not pending, cancel_futures=True)


def _each[Item, Result](function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    return [function(item) for item in items]
