"""The kinds of answer. Each module holds one: how it is asked, read, compared and written."""

from examdrill.parts.cases import Cases
from examdrill.parts.choice import Choice
from examdrill.parts.count import Count
from examdrill.parts.counts import Counts
from examdrill.parts.interval import Interval
from examdrill.parts.number import Number
from examdrill.parts.ranking import Ranking
from examdrill.parts.written import Written

AnyPart = Number | Count | Counts | Cases | Ranking | Interval | Choice | Written

__all__ = [
    "AnyPart",
    "Cases",
    "Choice",
    "Count",
    "Counts",
    "Interval",
    "Number",
    "Ranking",
    "Written",
]
