"""Stops Python code that runs too long, on any platform and in any thread."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Overdue(BaseException):
    """Not an Exception, so that the code being stopped does not catch it."""


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Raise TimeoutError, with the traceback of the code that was running, after `seconds`."""
    thread = ctypes.c_ulong(threading.get_ident())
    # Whichever takes this first, the timer or the end of the block, decides the outcome.
    decided = threading.Lock()

    def interrupt() -> None:
        if decided.acquire(blocking=False):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Overdue))

    timer = threading.Timer(seconds, interrupt)
    timer.daemon = True
    try:
        try:
            timer.start()
            yield
        finally:
            if not decided.acquire(blocking=False):
                # The interruption must land here, and not in whatever the thread does next.
                timer.join()
    except _Overdue as overdue:
        error = TimeoutError(f"the draw does not end: still running after {seconds:g} seconds")
        raise error.with_traceback(overdue.__traceback__) from None
    finally:
        timer.cancel()
