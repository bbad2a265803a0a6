"""Reads a learner's lines, with line editing and a time limit, on any platform."""

import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic

from examdrill.markup.prose import printable
from examdrill.terminal.commands import command_ending

# On Windows, Ctrl-C cannot interrupt a wait, so each wait is short.
_POLL_SECONDS = 0.1


class Keyboard:
    """Standard input. It is `live` if it is a terminal, with someone there to ask twice."""

    def __init__(self) -> None:
        self.live = sys.stdin is not None and sys.stdin.isatty()
        self._lines: SimpleQueue[str] | None = None
        if self.live:
            # Importing it gives input() line editing. A Windows console has its own.
            with suppress(ImportError):
                import readline  # noqa: F401

    def read(self, prompt: str, seconds: float | None = None) -> str:
        """One line. Raises EOFError, or TimeoutError if `seconds` pass first."""
        try:
            line = self._line(prompt, seconds).rstrip("\r\n").lstrip("\ufeff")
        except (EOFError, TimeoutError, KeyboardInterrupt):
            print()
            raise
        if not self.live:
            # Nothing echoes a pipe.
            print(printable(line))
        return line

    def write(
        self,
        prompt: Callable[[], str],
        draft: str,
        keep: Callable[[str], None],
        seconds: float | None = None,
    ) -> str:
        """Lines up to an empty one or a command. `keep` is given the text whenever it changes."""
        if self.live and self._lines is None:
            from examdrill.terminal.editor import edit

            return edit(prompt, draft, keep, seconds)
        text, end = draft, None if seconds is None else monotonic() + seconds
        while not command_ending(text):
            lead = "| ".rjust(len(prompt())) if text else prompt()
            try:
                line = self.read(lead, None if end is None else end - monotonic())
            except EOFError:
                if not text:
                    raise
                break
            if not line.strip():
                break
            text += line if text[-1:] in ("", "\n") else f"\n{line}"
            keep(text)
        return text

    def _line(self, prompt: str, seconds: float | None) -> str:
        if sys.stdin is None:
            raise EOFError
        if seconds is None and self._lines is None:
            return input(prompt)
        if seconds is not None and seconds <= 0:
            raise TimeoutError
        if seconds is not None and hasattr(signal, "SIGALRM"):
            return _input_with_alarm(prompt, seconds)
        print(prompt, end="", flush=True)
        return self._from_thread(float("inf") if seconds is None else seconds)

    def _from_thread(self, seconds: float) -> str:
        """A read cannot be called off, so a thread does it: all of a pipe, or a terminal's line."""
        if self._lines is None:
            self._lines = SimpleQueue()
            Thread(target=_pass_lines, args=(self._lines, self.live), daemon=True).start()
        lines, end = self._lines, monotonic() + seconds
        while monotonic() < end:
            with suppress(Empty):
                line = lines.get(timeout=_POLL_SECONDS)
                if self.live or not line:
                    self._lines = None
                if not line:
                    raise EOFError
                return line
        raise TimeoutError


def _input_with_alarm(prompt: str, seconds: float) -> str:
    def ring(*_: object) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        raise TimeoutError

    previous = signal.signal(signal.SIGALRM, ring)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        return input(prompt)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def _pass_lines(lines: SimpleQueue[str], only_one: bool) -> None:
    # A reader of its own: Python aborts at exit if a thread is still waiting inside sys.stdin.
    try:
        with open(
            sys.stdin.fileno(), encoding=sys.stdin.encoding, errors="replace", closefd=False
        ) as stream:
            for line in stream:
                lines.put(line)
                # Waiting for another would take keys from the editor.
                if only_one:
                    break
    finally:
        lines.put("")
