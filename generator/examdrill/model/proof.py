"""Finds a fault in a problem's text before any page is made from it."""

from collections.abc import Iterator, Sequence

import msgspec

from examdrill.markup import math
from examdrill.markup.prose import Dialect, translate
from examdrill.model.blocks import Block, Bullets, Heading, Math, Table
from examdrill.model.parts import Choice, Written
from examdrill.model.problem import Problem

# A formula that has a MathML form has the others too, since they are made from it.
_PROOF = Dialect(str, math.to_mathml, str, typeset=False)


def proofread(problem: Problem) -> None:
    """Raise if the problem would not survive a set file, or has math that cannot be shown."""
    if msgspec.json.decode(msgspec.json.encode(problem), type=Problem) != problem:
        raise TypeError("the problem changes on its way through JSON")
    _require_math(all_prose(problem))


def proofread_blocks(blocks: Sequence[Block]) -> None:
    """The same for blocks that belong to no problem."""
    if msgspec.json.decode(msgspec.json.encode(blocks), type=list[Block]) != list(blocks):
        raise TypeError("the blocks change on their way through JSON")
    _require_math(prose_in(blocks))


def _require_math(texts: Iterator[str]) -> None:
    for prose in texts:
        if "$" in prose:
            translate(prose, _PROOF)


def all_prose(problem: Problem) -> Iterator[str]:
    yield from prose_in([*problem.stem, *problem.review, problem.check])
    for part in problem.parts:
        yield from prose_in([part.prompt, *part.steps, *part.hints])
        yield from map(part.show, [part.key, *part.traps.values()])
        for diagnosis in part.diagnoses.values():
            yield from (diagnosis.title, diagnosis.why)
        if isinstance(part, Choice):
            yield from part.texts
        if isinstance(part, Written):
            yield from (part.answer, *part.checklist, part.weak, part.flaw)


def prose_in(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, str):
            yield block
        elif isinstance(block, Math):
            yield f"${block.tex.strip()}$"
        elif isinstance(block, Heading):
            yield block.text
        elif isinstance(block, Bullets):
            yield from block.items
        elif isinstance(block, Table):
            yield from (block.caption, *block.header, *(c for row in block.rows for c in row))
