"""Runs work that lets go of the interpreter's lock on several cores."""

import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

# Each holds a document in memory.
_MOST_THREADS = 4
# A job needs the lock back dozens of times, and by default would wait 5 ms for each.
_TURN_SECONDS = 0.0002


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def pool_of(threads: int) -> ThreadPoolExecutor:
    sys.setswitchinterval(_TURN_SECONDS)
    return ThreadPoolExecutor(threads)


def in_order(jobs: Iterable[Callable[[], T]]) -> Generator[T, None, None]:
    """The jobs' results. Only a few jobs are taken ahead of the result that is waited for."""
    threads = min(cores(), _MOST_THREADS)
    started: deque[Future[T]] = deque()
    pool = pool_of(threads)
    try:
        for job in jobs:
            started.append(pool.submit(job))
            if len(started) > 3 * threads:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
