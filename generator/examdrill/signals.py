"""Signal handlers that last for one block."""

import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def handling(numbers: Iterable[int], handler: Any) -> Iterator[None]:
    # A signal that is ignored, as under nohup, stays so.
    previous = {
        n: signal.signal(n, handler) for n in numbers if signal.getsignal(n) != signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, old in previous.items():
            signal.signal(number, old)
