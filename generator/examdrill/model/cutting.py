"""Cuts a problem down to some of its parts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from string import ascii_lowercase

import msgspec
from msgspec.structs import replace

from examdrill.model.marker import carried_from
from examdrill.model.parts import Written
from examdrill.model.problem import Problem

# Sought in JSON, where a text starts with a quote. The (s) of g(s) is no part's letter, nor is
# the "test (b)" of a tree diagram that is put into words.
_CITED = re.compile(r'(?<=[ "])(?<![Tt]est )\(([a-z])\)')
# "After that cut" points back, and "suppose that nobody" does not.
_POINTER = re.compile(
    r"\b(?:after|at|by|do|does|for|from|in|is|meet|of|on|to|what|with) (?:that|those) (\w{3,})"
)


def with_parts(problem: Problem, kept: Sequence[str]) -> Problem:
    """The kept parts, lettered afresh. What the solution says of the others by letter goes."""
    parts = dict(problem.lettered)
    dropped = parts.keys() - set(kept)
    shorter = replace(
        problem,
        parts=[parts[letter] for letter in kept],
        review=[block for block in problem.review if not letters_cited(block) & dropped],
        check="" if letters_cited(problem.check) & dropped else problem.check,
    )
    moved = {old: new for old, new in zip(kept, ascii_lowercase, strict=False) if old != new}
    return _relettered(shorter, moved) if letters_cited(shorter) & moved.keys() else shorter


def without_writing(problem: Problem) -> Problem:
    """Only the parts that have keys, unless it has none."""
    kept = [letter for letter, part in problem.lettered if not isinstance(part, Written)]
    return with_parts(problem, kept) if 0 < len(kept) < len(problem.parts) else problem


def letters_cited(content: object) -> set[str]:
    return set(_CITED.findall(msgspec.json.encode(content).decode()))


def letters_needed(problem: Problem, letter: str) -> Iterator[str]:
    """The letters of the parts that this one carries from, names, or points back to."""
    part = dict(problem.lettered)[letter]
    earlier = [(at, other) for at, other in problem.lettered if at < letter]
    yield from (at for at, other in earlier if other.name in carried_from(part))
    yield from letters_cited(part)
    prompt = part.prompt.lower()
    for pointer in _POINTER.finditer(prompt):
        if pointer[1] not in prompt[: pointer.start()]:
            yield from [at for at, other in earlier if pointer[1] in other.prompt.lower()][-1:]


def _relettered(problem: Problem, moved: Mapping[str, str]) -> Problem:
    text = msgspec.json.encode(problem).decode()
    text = _CITED.sub(lambda cited: f"({moved.get(cited[1], cited[1])})", text)
    return replace(msgspec.json.decode(text, type=Problem), given=problem.given)
