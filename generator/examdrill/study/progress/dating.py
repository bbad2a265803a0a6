"""The day on which each answer counts. The log's order is certain, but its clock is not."""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from itertools import groupby

from msgspec.structs import replace

from examdrill.study.progress.log import Record

# No answer is this old, but a clock whose battery has died says so.
_EARLIEST = date(2020, 1, 1)
# After a flight west, the last answer may be dated tomorrow.
_TIME_ZONES = timedelta(1)


def is_possible(stamp: date, today: date) -> bool:
    return stamp <= today + _TIME_ZONES and (stamp >= _EARLIEST or today < _EARLIEST)


def believed_days(stamps: Sequence[date], today: date) -> list[date]:
    """A day for each stamp, never going back.

    A stamp that is impossible, or out of order with the most other days, takes the day before it
    in the log, or failing that the day after it, or failing that today.
    """
    runs = [(stamp, len(list(run))) for stamp, run in groupby(stamps)]
    rising = _longest_rise([stamp for stamp, _ in runs if is_possible(stamp, today)])
    day, reached = rising[0] if rising else today, 0
    days: list[date] = []
    for stamp, length in runs:
        if reached < len(rising) and stamp == rising[reached]:
            day, reached = stamp, reached + 1
        days += [day] * length
    return days


def redated(records: Sequence[Record], today: date) -> list[Record]:
    days = believed_days([record.time.date() for record in records], today)
    return [
        record
        if record.time.date() == day
        else replace(record, time=datetime.combine(day, record.time.timetz()))
        for record, day in zip(records, days, strict=True)
    ]


def _longest_rise(days: Sequence[date]) -> list[date]:
    """The most days that rise in the order given. Among equals it takes the later dates."""
    # Patience sorting from the end: heads[n] is the latest day that starts a rise of n + 1.
    heads: list[int] = []
    following: dict[int, int | None] = {}
    for index in reversed(range(len(days))):
        length = bisect_left(heads, -days[index].toordinal(), key=lambda i: -days[i].toordinal())
        following[index] = heads[length - 1] if length else None
        heads[length : length + 1] = [index]
    rise = []
    place = heads[-1] if heads else None
    while place is not None:
        rise.append(days[place])
        place = following[place]
    return rise
