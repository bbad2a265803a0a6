"""Whether the marker agrees with one problem's own keys, traps and carry formulas."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from examdrill.marker import carried_value, mark
from examdrill.parts import Written
from examdrill.parts.base import Part, Unreadable
from examdrill.problem import Exercise


def marking_fault(exercise: Exercise) -> str | None:
    quantities: dict[str, Fraction] = {}
    parts: Sequence[Part[Any]] = exercise.parts
    for part in parts:
        if isinstance(part, Written):
            continue
        if (verdict := mark(exercise, part, part.key, {}).verdict) != "right":
            return f"The marker refuses the key '{part.key}' of the part '{part.name}': {verdict}."
        for name, trap in part.traps.items():
            if (marked := mark(exercise, part, trap, {})).misconception != name:
                return f"The trap '{name}' of the part '{part.name}' is marked {marked.verdict}."
        if part.carry and not _carries_to_key(part, quantities):
            return f"The carry formula of the part '{part.name}' does not give its key."
        quantities |= part.quantities(part.expected)
    return None


def _carries_to_key(part: Part[Any], quantities: dict[str, Fraction]) -> bool:
    try:
        return part.compare(carried_value(part, quantities), part.key).credit == 1
    except Unreadable:
        return False
