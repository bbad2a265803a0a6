"""Says whether some of a problem's parts can stand alone, and gives them other marks."""

from collections.abc import Sequence

from msgspec.structs import replace

from examdrill.errors import UserError
from examdrill.model.cutting import letters_cited, letters_needed
from examdrill.model.parts import AnyPart
from examdrill.model.parts.base import MAX_MARKS
from examdrill.model.problem import Problem
from examdrill.numbers.notation import counted, listing


def require_standing(problem: Problem, kept: Sequence[str]) -> None:
    """Refuse letters that the problem lacks, and a kept part that needs one that is not kept."""
    parts = dict(problem.lettered)
    if missing := [letter for letter in kept if letter not in parts]:
        raise UserError(f"It has no part {_named(missing)}, only {_named(list(parts))}.")
    dropped = parts.keys() - set(kept)
    if cited := sorted(letters_cited(problem.stem) & dropped):
        raise UserError(f"Its text speaks of {_named(cited)}, which 'parts' must therefore keep.")
    for letter in kept:
        if needed := sorted(set(letters_needed(problem, letter)) & dropped):
            raise UserError(
                f"Part ({letter}) builds on {_named(needed)}. In 'parts', keep {_named(needed)} "
                f"or leave out ({letter}) too."
            )


def with_marks(problem: Problem, marks: int | Sequence[int]) -> Problem:
    """A total is shared as the parts' own marks are. Their room and their time stay the same."""
    parts = problem.parts
    if isinstance(marks, int):
        if not len(parts) <= marks <= MAX_MARKS:
            raise UserError(
                f"'marks' must be from {len(parts)} to {MAX_MARKS}, since it has "
                f"{counted(len(parts), 'part')} and each needs a mark."
            )
        marks = _shared(marks, [part.marks for part in parts])
    if len(marks) != len(parts) or max(marks) > MAX_MARKS:
        raise UserError(
            f"'marks' must be a total, or {counted(len(parts), 'number')} up to {MAX_MARKS}: one "
            "for each part."
        )
    weighed: list[AnyPart] = [
        replace(part, marks=worth, work=part.lines)
        for part, worth in zip(parts, marks, strict=True)
    ]
    return replace(problem, parts=weighed)


def _shared(total: int, weights: Sequence[int]) -> list[int]:
    """One each, and then each further mark to the part that is furthest below its share."""
    shares = [1] * len(weights)
    for _ in range(total - len(weights)):
        owed = [total * w - share * sum(weights) for w, share in zip(weights, shares, strict=True)]
        shares[owed.index(max(owed))] += 1
    return shares


def _named(letters: Sequence[str]) -> str:
    return listing(f"({letter})" for letter in letters)
