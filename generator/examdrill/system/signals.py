"""Signal handlers that last for one block."""

import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def handling(numbers: Iterable[int], handler: Any) -> Iterator[None]:
    """Only the main thread is ever interrupted by a signal, so in any other this does nothing."""
    if threading.current_thread() is not threading.main_thread():
        numbers = ()
    # A signal that is ignored, as under nohup, stays so.
    previous = {
        n: signal.signal(n, handler) for n in numbers if signal.getsignal(n) != signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, old in previous.items():
            signal.signal(number, old)


@contextmanager
def ctrl_c_deferred() -> Iterator[None]:
    """Ctrl-C waits until the block is over, so that it cannot cut short the saving of an answer."""
    pressed = []
    try:
        with handling([signal.SIGINT], lambda *_: pressed.append(True)):
            yield
    finally:
        if pressed:
            signal.raise_signal(signal.SIGINT)
