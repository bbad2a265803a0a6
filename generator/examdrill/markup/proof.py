"""Finds a fault in a problem's text before any page is made from it."""

from collections.abc import Iterator, Sequence

import msgspec

from examdrill.blocks import Block, Bullets, Heading, Math, Table
from examdrill.markup import math
from examdrill.markup.prose import Dialect, translate
from examdrill.parts import Choice, Written
from examdrill.problem import Exercise

# A formula that has a MathML form has the others too, since they are made from it.
_PROOF = Dialect(str, math.to_mathml, str, typeset=False)


def proofread(exercise: Exercise) -> None:
    """Raise if the exercise would not survive a set file, or has math that cannot be shown."""
    if msgspec.json.decode(msgspec.json.encode(exercise), type=Exercise) != exercise:
        raise TypeError("the problem changes on its way through JSON")
    for prose in all_prose(exercise):
        if "$" in prose:
            translate(prose, _PROOF)


def all_prose(exercise: Exercise) -> Iterator[str]:
    yield from _in_blocks([*exercise.stem, *exercise.review, exercise.check])
    for part in exercise.parts:
        yield from _in_blocks([part.prompt, *part.steps, *part.hints])
        yield from map(part.show, [part.key, *part.traps.values()])
        for diagnosis in part.diagnoses.values():
            yield from (diagnosis.title, diagnosis.why)
        if isinstance(part, Choice):
            yield from part.texts
        if isinstance(part, Written):
            yield from (part.answer, *part.checklist)


def _in_blocks(blocks: Sequence[Block]) -> Iterator[str]:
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
