"""Whether the marker agrees with one problem's own keys, traps and carry formulas."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from examdrill.model.marker import carried_value, mark
from examdrill.model.parts import Written
from examdrill.model.parts.base import Part, Unreadable
from examdrill.model.problem import Problem


def marking_fault(problem: Problem) -> str | None:
    quantities: dict[str, Fraction] = {}
    parts: Sequence[Part[Any]] = problem.parts
    for part in parts:
        if isinstance(part, Written):
            continue
        # With a space after it, the key has to be read like any other answer.
        if (verdict := mark(problem, part, f"{part.key} ", {}).verdict) != "right":
            return f"The marker refuses the key '{part.key}' of the part '{part.name}': {verdict}."
        for name, trap in part.traps.items():
            if (assessment := mark(problem, part, trap, {})).misconception != name:
                return (
                    f"The trap '{name}' of the part '{part.name}' is marked {assessment.verdict}."
                )
        if part.carry and not _carries_to_key(part, quantities):
            return f"The carry formula of the part '{part.name}' does not give its key."
        quantities |= part.quantities(part.expected)
    return None


def _carries_to_key(part: Part[Any], quantities: dict[str, Fraction]) -> bool:
    try:
        return part.compare(carried_value(part, quantities), part.key).credit == 1
    except Unreadable:
        return False
