"""Cuts a problem down to the one step that an exam would ask."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from examdrill.author.mocks import MockStep
from examdrill.model.blocks import Block, Bullets, Code, Heading, Math, Table
from examdrill.model.cutting import letters_cited
from examdrill.model.parts import AnyPart, Choice, Written
from examdrill.model.problem import Problem

_SENTENCE_END = re.compile(r"(?<=[.?]) (?=[A-Z`$*])")
_CARRIED = re.compile(r"\[([^].]+)")


def alone(problem: Problem, step: MockStep, asked: Choice) -> Problem:
    """The problem with `asked`, which is the step's part as a choice, for its only part."""
    prompt = asked.prompt
    for phrase, replacement in step.reword:
        prompt = prompt.replace(phrase, replacement)
    earlier = lead_ins(problem, step)
    part = replace(
        asked,
        prompt=prompt,
        marks=1,
        carry=(),
        steps=[*(block for part in earlier for block in _led_in(part)), *asked.steps],
        hints=[*(hint for part in earlier for hint in part.hints), *asked.hints],
    )
    # What ends a solution may speak of any part.
    is_whole = len(earlier) + 1 == sum(not isinstance(p, Written) for p in problem.parts)
    ending = [*problem.review, problem.check]
    keeps_ending = is_whole and step.stem and not letters_cited(ending)
    return replace(
        problem,
        stem=list(_without(problem.stem, step.omit)) if step.stem else [],
        parts=[part],
        review=problem.review if keeps_ending else [],
        check=problem.check if keeps_ending else "",
    )


def lead_ins(problem: Problem, step: MockStep) -> list[AnyPart]:
    """The earlier parts whose working the step needs."""
    needed, found = {step.part, *step.after}, []
    for part in reversed(problem.parts):
        if part.name in needed:
            needed.update(_CARRIED.findall(" ".join(part.carry)))
            found += [part] if part.name != step.part else []
    return found[::-1]


def has_phrase(block: Block, phrase: str) -> bool:
    match block:
        case str():
            return phrase in block
        case Table():
            first_cells = [row[0] for row in block.rows]
            return any(phrase in text for text in (block.caption, *block.header, *first_cells))
        case Bullets():
            return any(phrase in item for item in block.items)
        case Math():
            return phrase in block.tex
        case Code() | Heading():
            return phrase in block.text
        case _:
            return phrase in block.caption


def _without(stem: Sequence[Block], phrases: Sequence[str]) -> Iterator[Block]:
    def stays(block: Block) -> bool:
        return not any(has_phrase(block, phrase) for phrase in phrases)

    for block in stem:
        if stays(block):
            yield block
        elif isinstance(block, str) and (rest := list(filter(stays, _SENTENCE_END.split(block)))):
            yield " ".join(rest)


def _led_in(part: AnyPart) -> list[Block]:
    """Its working, which opens with what it asked."""
    first, *rest = part.steps or [f"It is {part.show(part.key)}."]
    opening = [f"{part.prompt} {first}"] if isinstance(first, str) else [part.prompt, first]
    return [*opening, *rest]
