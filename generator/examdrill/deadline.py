"""Stops Python code that runs too long, on any platform."""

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
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
    timer = threading.Timer(seconds, interrupt, (thread, ctypes.py_object(_Overdue)))
    timer.daemon = True
    timer.start()
    try:
        yield
    except _Overdue as overdue:
        error = TimeoutError(f"the draw does not end: still running after {seconds:g} seconds")
        raise error.with_traceback(overdue.__traceback__) from None
    finally:
        timer.cancel()
