"""One function for each kind of answer that a question can ask for."""

from examdrill.model.parts.cases import cases
from examdrill.model.parts.choice import choice
from examdrill.model.parts.count import count
from examdrill.model.parts.counts import counts
from examdrill.model.parts.interval import interval
from examdrill.model.parts.number import number
from examdrill.model.parts.ranking import ranking
from examdrill.model.parts.written import written

__all__ = ["cases", "choice", "count", "counts", "interval", "number", "ranking", "written"]
