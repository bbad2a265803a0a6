"""A sitting's clock, which runs only while some front end is there to say so."""

from datetime import datetime

from msgspec import Struct

# A front end ticks this often, so a kill gains no more.
TICK_SECONDS = 2
# After so long a silence nobody was there, as when a laptop sleeps. A hidden tab ticks once a
# minute.
_ABSENT_SECONDS = 120


class Stopwatch(Struct):
    """`heard` is the time up to which `used` has counted, or None in a pause.

    `spent` has the seconds on each problem, by its number.
    """

    used: float = 0
    heard: datetime | None = None
    spent: dict[int, float] = {}

    def reading(self, now: datetime) -> float:
        return self.used + self._uncounted(now)

    def advance(self, now: datetime, problem: int) -> None:
        seconds = self._uncounted(now)
        self.used += seconds
        self.spent[problem] = self.spent.get(problem, 0) + seconds
        self.heard = now

    def forget_silence(self, now: datetime) -> None:
        """If no front end is ticking, the last one was killed, and the time since is not used."""
        if self._uncounted(now) > 2 * TICK_SECONDS:
            self.heard = None

    def _uncounted(self, now: datetime) -> float:
        seconds = (now - self.heard).total_seconds() if self.heard else 0
        return seconds if 0 < seconds <= _ABSENT_SECONDS else 0
