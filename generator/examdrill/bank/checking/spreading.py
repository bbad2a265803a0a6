"""Examines questions on several cores."""

import gc
import os
import signal
from collections.abc import Generator, Sequence
from functools import cache
from pathlib import Path

from examdrill.bank.checking import Findings, examine
from examdrill.bank.discovery import Bank, Entry
from examdrill.errors import UserError
from examdrill.model.problem import LEVELS
from examdrill.system.signals import handling
from examdrill.system.threads import cores

# About a second's work, which repays starting a process.
_DRAWS_A_PROCESS = 600
# Windows allows no more.
_MOST_PROCESSES = 61


def examine_all(
    entries: Sequence[Entry], draws: int, folders: tuple[Path, ...]
) -> Generator[Findings]:
    """Each question's findings, in order. `folders` are the user's banks. Close it after use."""
    worthwhile = len(entries) * len(LEVELS) * draws // _DRAWS_A_PROCESS
    processes = min(cores(), len(entries), worthwhile, _MOST_PROCESSES)
    if processes < 2:
        yield from (examine(entry, draws) for entry in entries)
        return

    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    # Spawning is all that Windows has, so every platform does it.
    context = multiprocessing.get_context("spawn")
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(processes, context, _prepare, (gc.get_threshold()[0],)) as pool:
        try:
            # A process inherits this, and so prints no traceback for a Ctrl-C while it starts.
            with handling([signal.SIGINT], signal.SIG_IGN):
                jobs = [pool.submit(_examine, entry.id, draws, folders) for entry in entries]
            yield from (job.result() for job in jobs)
        except BrokenProcessPool:
            raise UserError(
                "A process that was checking questions ended without a result. "
                "Check one question at a time to find the cause."
            ) from None
        finally:
            # The pool itself would wait for the questions in hand.
            for process in set(multiprocessing.active_children()) - others:
                process.terminate()


def _prepare(gc_threshold: int) -> None:
    from threading import Thread

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(gc_threshold)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _examine(question: str, draws: int, folders: tuple[Path, ...]) -> Findings:
    return examine(_bank(folders).entries[question], draws)


@cache
def _bank(folders: tuple[Path, ...]) -> Bank:
    # The command has already said what it skips.
    return Bank(folders, warn=lambda message: None)
