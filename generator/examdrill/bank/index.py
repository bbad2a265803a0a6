"""What is known of a question without drawing it, so that listing and choosing import none.

The built-in bank's facts are kept in its `index.json`. Any other question is measured when asked.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from math import fsum
from pathlib import Path

import msgspec

import examdrill_bank
from examdrill.author.mocks import MockStep
from examdrill.bank.discovery import Entry
from examdrill.bank.drawing import draw
from examdrill.model.parts import Written
from examdrill.model.problem import LEVELS, Level, Problem
from examdrill.model.timing import A_WRITTEN_MARK, minutes

PATH = Path(examdrill_bank.__file__).with_name("index.json")

_DRAWS = 24
# Someone is waiting for these.
_DRAWS_ON_DEMAND = 6


class AtLevel(msgspec.Struct, frozen=True):
    """Means over draws, and the names of the misconceptions that some draw has a trap for."""

    minutes: float
    marks: float
    written_marks: float
    mistakes: tuple[str, ...]

    def minutes_asked(self, *, keyed_only: bool) -> float:
        """The minutes, less about what the written parts take if they are left out."""
        if not keyed_only:
            return self.minutes
        # A written part may be given fewer lines than usual, but a keyed mark takes a minute.
        keyed = self.minutes - A_WRITTEN_MARK * self.written_marks
        return round(max(keyed, min(self.minutes, self.marks - self.written_marks)), 1)


class Facts(msgspec.Struct, frozen=True, omit_defaults=True):
    """`summary` says what the learner must do. `mistakes` has each misconception's title."""

    title: str
    summary: str
    serves: tuple[str, ...]
    levels: dict[Level, AtLevel]
    mistakes: dict[str, str]
    mock_steps: tuple[MockStep, ...] = ()


def facts(entry: Entry) -> Facts:
    """Raises QuestionError if the question has to be measured, and fails."""
    indexed = None if entry.own else read().get(entry.id)
    return indexed or measure(entry, _DRAWS_ON_DEMAND)


@cache
def measure(entry: Entry, draws: int = _DRAWS) -> Facts:
    drawn = {level: [draw(entry, level, "index", n) for n in range(draws)] for level in LEVELS}
    question = entry.question
    return Facts(
        question.title,
        (question.__doc__ or "").strip().partition("\n")[0],
        tuple(question.serves),
        {level: _at_level(problems) for level, problems in drawn.items()},
        _mistakes(problem for problems in drawn.values() for problem in problems),
        question.mock_steps,
    )


@cache
def read() -> dict[str, Facts]:
    return msgspec.json.decode(PATH.read_bytes(), type=dict[str, Facts])


def encode(index: Mapping[str, Facts]) -> bytes:
    """A line a question, so that a diff names what changed."""
    lines = (msgspec.json.encode({name: index[name]})[1:-1] for name in sorted(index))
    return b"{\n" + b",\n".join(lines) + b"\n}\n"


def _at_level(problems: list[Problem]) -> AtLevel:
    def mean(amounts: Iterable[float]) -> float:
        return round(fsum(amounts) / len(problems), 1)

    parts = [part for problem in problems for part in problem.parts]
    return AtLevel(
        mean(map(minutes, problems)),
        mean(part.marks for part in parts),
        mean(part.marks for part in parts if isinstance(part, Written)),
        tuple(_mistakes(problems)),
    )


def _mistakes(problems: Iterable[Problem]) -> dict[str, str]:
    parts = (part for problem in problems for part in problem.parts)
    titles = {name: part.diagnoses[name].title for part in parts for name in part.traps}
    return dict(sorted(titles.items()))
