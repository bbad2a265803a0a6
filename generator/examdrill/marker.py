"""Marks typed answers. It knows nothing of terminals, files or where a problem came from."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from examdrill.markup.prose import plain
from examdrill.notation import listing
from examdrill.parts import Written
from examdrill.parts.arithmetic import Undefined, evaluate
from examdrill.parts.base import Part, Unreadable
from examdrill.problem import Problem

MAX_ANSWER_LENGTH = 5000

Verdict = Literal["right", "carried", "partial", "wrong", "unreadable", "blank", "unmarked"]

_REFERENCE = re.compile(r"\[([^\].]*)")
_FULL, _NOTHING = Fraction(1), Fraction(0)


class Marked(NamedTuple):
    """`credit` is the share of the part's marks. `note` is prose for the learner."""

    verdict: Verdict
    credit: Fraction = _NOTHING
    note: str = ""
    misconception: str | None = None


def mark(problem: Problem, part: Part[Any], typed: str, earlier: Mapping[str, str]) -> Marked:
    """Mark one part. `earlier` holds what the learner typed for other parts, by part name."""
    if not typed.strip():
        return Marked("blank")
    if isinstance(part, Written):
        return Marked("unmarked")
    if len(typed) > MAX_ANSWER_LENGTH:
        return Marked("unreadable", note=f"That is over {MAX_ANSWER_LENGTH:,} characters long.")
    try:
        credit, note = part.compare(part.expected, typed)
    except Unreadable as reason:
        return Marked("unreadable", note=plain(str(reason)))
    if credit == 1:
        return Marked("right", _FULL)
    if part.carry and (sources := _carried_from(problem, part, typed, earlier)):
        note = f"That is not the key, but it follows from your answer to {listing(sources)}."
        return Marked("carried", _FULL, note)
    verdict: Verdict = "partial" if credit else "wrong"
    if name := _trap(part, typed):
        return Marked(verdict, credit, f"{part.diagnoses[name].why} {note}".strip(), name)
    return Marked(verdict, credit, note)


def _trap(part: Part[Any], typed: str) -> str | None:
    if exact := next((name for name, trap in part.traps.items() if trap == typed), None):
        return exact
    try:
        return next(
            (name for name, trap in part.traps.items() if part.falls_for(trap, typed)), None
        )
    except Unreadable:
        return None


def _carried_from(
    problem: Problem, part: Part[Any], typed: str, earlier: Mapping[str, str]
) -> list[str]:
    """The earlier parts whose answers, taken as the learner gave them, make this one right."""
    used = {name for formula in part.carry for name in _REFERENCE.findall(formula)}
    variables: dict[str, Fraction] = {}
    sources = []
    for letter, source in problem.lettered:
        if source.name in used:
            true, own = _quantities(source, earlier.get(source.name, ""))
            variables |= true | own
            if own and own != true:
                sources.append(f"({letter})")
    try:
        if sources and part.compare(carried_value(part, variables), typed).credit == 1:
            return sources
    except Unreadable:
        pass
    return []


def _quantities(part: Part[Any], typed: str) -> tuple[dict[str, Fraction], dict[str, Fraction]]:
    """A part's true quantities, and the learner's if their answer can be read."""
    true = part.quantities(part.expected)
    try:
        return true, part.quantities(part.read(typed[:MAX_ANSWER_LENGTH]))
    except Unreadable:
        return true, {}


def carried_value(part: Part[Any], variables: Mapping[str, Fraction]) -> object:
    """What a part's `carry` formulas give for these quantities. Raises Unreadable."""
    results: list[Fraction | None] = []
    for formula in part.carry:
        try:
            results.append(evaluate(formula, variables=variables))
        except Undefined:
            results.append(None)
    return part.from_quantities(results)
