"""Cuts a problem down to some of its parts, and gives them other marks."""

import re
from collections.abc import Iterator, Mapping, Sequence
from string import ascii_lowercase

import msgspec
from msgspec.structs import replace

from examdrill.errors import UserError
from examdrill.model.marker import carried_from
from examdrill.model.parts import AnyPart
from examdrill.model.parts.base import MAX_MARKS
from examdrill.model.problem import Problem
from examdrill.numbers.notation import counted, listing

# Sought in JSON, where a text starts with a quote. The (s) of g(s) is no part's letter.
_CITED = re.compile(r'(?<=[ "])\(([a-z])\)')
# "After that cut" points back, and "suppose that nobody" does not.
_POINTER = re.compile(
    r"\b(?:after|at|by|do|does|for|from|in|is|meet|of|on|to|what|with) (?:that|those) (\w{3,})"
)


def require_standing(problem: Problem, kept: Sequence[str]) -> None:
    """Refuse letters that the problem lacks, and a kept part that needs one that is not kept."""
    parts = dict(problem.lettered)
    if missing := [letter for letter in kept if letter not in parts]:
        raise UserError(f"It has no part {_named(missing)}, only {_named(list(parts))}.")
    dropped = parts.keys() - set(kept)
    if cited := sorted(_cited(problem.stem) & dropped):
        raise UserError(f"Its text speaks of {_named(cited)}, which 'parts' must therefore keep.")
    for letter in kept:
        if needed := sorted(set(_needs(problem, letter)) & dropped):
            raise UserError(
                f"Part ({letter}) builds on {_named(needed)}. In 'parts', keep {_named(needed)} "
                f"or leave out ({letter}) too."
            )


def with_parts(problem: Problem, kept: Sequence[str]) -> Problem:
    """The kept parts, lettered afresh. What the solution says of the others by letter goes."""
    parts = dict(problem.lettered)
    dropped = parts.keys() - set(kept)
    shorter = replace(
        problem,
        parts=[parts[letter] for letter in kept],
        review=[block for block in problem.review if not _cited(block) & dropped],
        check="" if _cited(problem.check) & dropped else problem.check,
    )
    moved = {old: new for old, new in zip(kept, ascii_lowercase, strict=False) if old != new}
    return _relettered(shorter, moved) if _cited(shorter) & moved.keys() else shorter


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


def _needs(problem: Problem, letter: str) -> Iterator[str]:
    """The letters of the parts that this one carries from, names, or points back to."""
    part = dict(problem.lettered)[letter]
    earlier = [(at, other) for at, other in problem.lettered if at < letter]
    yield from (at for at, other in earlier if other.name in carried_from(part))
    yield from _cited(part)
    prompt = part.prompt.lower()
    for pointer in _POINTER.finditer(prompt):
        if pointer[1] not in prompt[: pointer.start()]:
            yield from [at for at, other in earlier if pointer[1] in other.prompt.lower()][-1:]


def _cited(content: object) -> set[str]:
    return set(_CITED.findall(msgspec.json.encode(content).decode()))


def _relettered(problem: Problem, moved: Mapping[str, str]) -> Problem:
    text = msgspec.json.encode(problem).decode()
    text = _CITED.sub(lambda cited: f"({moved.get(cited[1], cited[1])})", text)
    return replace(msgspec.json.decode(text, type=Problem), given=problem.given)


def _named(letters: Sequence[str]) -> str:
    return listing(f"({letter})" for letter in letters)
