"""The kinds of answer. Each module holds one: how it is asked, read, compared and written."""

from examdrill.model.parts.cases import Cases
from examdrill.model.parts.choice import Choice
from examdrill.model.parts.count import Count
from examdrill.model.parts.counts import Counts
from examdrill.model.parts.interval import Interval
from examdrill.model.parts.number import Number
from examdrill.model.parts.ranking import Ranking
from examdrill.model.parts.written import Written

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
