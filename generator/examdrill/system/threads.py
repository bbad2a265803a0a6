"""Runs work that lets go of the interpreter's lock on several cores."""

import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from threading import Event, local
from typing import TypeVar

T = TypeVar("T")

# Each holds a document in memory.
_MOST_THREADS = 4
# A job needs the lock back dozens of times, and by default would wait 5 ms for each.
_TURN_SECONDS = 0.0002
_worker = local()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool(ThreadPoolExecutor):
    def __init__(self, threads: int) -> None:
        sys.setswitchinterval(_TURN_SECONDS)
        self._closed = Event()
        super().__init__(threads, initializer=setattr, initargs=(_worker, "closed", self._closed))

    def close(self) -> None:
        """Drop the jobs that are queued, and wait for the others to end or to give up."""
        self._closed.set()
        self.shutdown(cancel_futures=True)


def give_up_if_unwanted() -> None:
    """A long job calls this between its steps, so that Ctrl-C need not wait for it."""
    if hasattr(_worker, "closed") and _worker.closed.is_set():
        raise CancelledError


def in_order(jobs: Iterable[Callable[[], T]]) -> Generator[T, None, None]:
    """The jobs' results. Only a few jobs are taken ahead of the result that is waited for."""
    threads = min(cores(), _MOST_THREADS)
    started: deque[Future[T]] = deque()
    pool = Pool(threads)
    try:
        for job in jobs:
            started.append(pool.submit(job))
            if len(started) > 3 * threads:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        pool.close()
