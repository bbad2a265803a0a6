"""One function for each kind of answer that a question can ask for."""

from examdrill.parts.cases import cases
from examdrill.parts.choice import choice
from examdrill.parts.count import count
from examdrill.parts.counts import counts
from examdrill.parts.interval import interval
from examdrill.parts.number import number
from examdrill.parts.ranking import ranking
from examdrill.parts.written import written

__all__ = ["cases", "choice", "count", "counts", "interval", "number", "ranking", "written"]
