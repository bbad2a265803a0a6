"""The records of the log, and what the records of one part add up to."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from examdrill.model.marker import Verdict
from examdrill.model.problem import Level

_ANSWERS = frozenset({"right", "carried", "partial", "wrong", "unmarked"})
_FULL_CREDIT = frozenset({"right", "carried"})
# These say nothing of what the learner knows.
_NO_EVIDENCE = frozenset({"unreadable", "unmarked"})


class Record(Struct, frozen=True, kw_only=True):
    """One try at one part. It holds titles too, so that it outlives its question.

    `time` is local, so that a record keeps its day wherever it is read. `problem` tells this
    posing of a problem from every other, and `parts` is how many parts were to be asked.
    """

    time: datetime
    problem: str
    question: str
    topic: str
    title: str
    level: Level | None
    code: str | None
    parts: Annotated[int, Meta(ge=1)]
    part: str
    marks: Annotated[int, Meta(ge=1)]
    attempt: int
    hints: int
    typed: str
    verdict: Verdict
    credit: float
    misconception: str | None = None
    misconception_title: str | None = None


class Outcome(NamedTuple):
    """How one part went. `unaided` is right at the first try, with no hint.

    A `written` answer is one that the learner marks. `credit` is the last try's.
    """

    first: Record
    answered: bool
    judged: bool
    right: bool
    solved: bool
    unaided: bool
    written: bool
    credit: float


def outcomes(records: Iterable[Record]) -> list[Outcome]:
    """One outcome a part, however many tries it took."""
    by_part: dict[tuple[str, str], list[Record]] = {}
    for record in records:
        by_part.setdefault((record.problem, record.part), []).append(record)
    return [_outcome(tries) for tries in by_part.values()]


def missed(records: Iterable[Record]) -> list[list[Record]]:
    """For each problem that has any, the first tries at the keyed parts that fell short."""
    problems: dict[str, list[Record]] = {}
    for part in outcomes(records):
        if part.judged and not part.written and part.first.verdict not in _FULL_CREDIT:
            problems.setdefault(part.first.problem, []).append(part.first)
    return list(problems.values())


def unaided_share(parts: Sequence[Outcome]) -> float:
    return sum(p.first.marks for p in parts if p.unaided) / sum(p.first.marks for p in parts)


def _outcome(tries: list[Record]) -> Outcome:
    verdicts = {record.verdict for record in tries}
    solving = [record for record in tries if record.verdict in _FULL_CREDIT]
    return Outcome(
        first=tries[0],
        answered=bool(verdicts & _ANSWERS),
        judged=bool(verdicts - _NO_EVIDENCE),
        right="right" in verdicts,
        solved=bool(solving),
        unaided=any(r.verdict == "right" and r.attempt == 1 and not r.hints for r in tries),
        written="unmarked" in verdicts,
        credit=tries[-1].credit,
    )
