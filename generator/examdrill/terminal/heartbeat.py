"""Saves a sitting's clock, and the answer that is being typed, while a prompt waits."""

from contextlib import suppress
from threading import Event, Lock, Thread
from time import monotonic
from typing import Self

from examdrill.errors import UserError
from examdrill.study.quiz.rules import NotAllowed
from examdrill.study.quiz.sitting import Sitting
from examdrill.study.quiz.stopwatch import TICK_SECONDS


class Heartbeat:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._unsaved: tuple[str, str] | None = None
        self._next_save = 0.0
        self._saving = Lock()
        self._done = Event()
        self._thread = Thread(target=self._beat, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._done.set()
        self._thread.join()

    def keep(self, label: str, text: str) -> None:
        """A write to the disk at every key would slow the typing, so most wait for the next."""
        with self._saving:
            self._unsaved = label, text
        left = self._sitting.view().seconds_left
        if monotonic() >= self._next_save or (left is not None and left < TICK_SECONDS):
            self.save()

    def save(self) -> None:
        with self._saving, suppress(NotAllowed):
            unsaved, self._unsaved = self._unsaved, None
            if unsaved:
                self._next_save = monotonic() + TICK_SECONDS / 2
                self._sitting.draft(*unsaved)

    def _beat(self) -> None:
        while not self._done.wait(TICK_SECONDS):
            # The learner's next action meets the same fault, and reports it.
            with suppress(UserError):
                self.save()
                self._sitting.tick()
