"""How long a problem should take. Only what a worksheet prints counts, and never a key.

The rates are set by the exams' own pace. A calculation of three steps takes about 6 minutes, as
SRM allows a question, and a written answer with its reading about 3 a mark, as PA allows a point.
"""

from collections.abc import Iterable
from math import fsum

from examdrill.model.blocks import Block, Bullets, Code, Heading, Math, Table
from examdrill.model.parts import AnyPart, Choice, Written
from examdrill.model.problem import Problem

_A_WORD = 1 / 150
_A_CELL = 0.03
_A_FORMULA = 0.25
_A_LINE_OF_CODE = 0.08
_A_PLOT = 0.75
_A_PART = 0.75
_A_LINE_OF_WORKING = 0.75
_A_LINE_OF_WRITING = 1.0

# What a written part of the usual size comes to.
A_WRITTEN_MARK = 2.4


def minutes(problem: Problem) -> float:
    """The time that a prepared candidate needs to read the problem and answer every part."""
    return fsum([*map(_reading, problem.stem), *map(part_minutes, problem.parts)])


def part_minutes(part: AnyPart) -> float:
    options = part.texts if isinstance(part, Choice) else ()
    a_line = _A_LINE_OF_WRITING if isinstance(part, Written) else _A_LINE_OF_WORKING
    return _words([part.prompt, *options]) + _A_PART + a_line * part.lines


def _reading(block: Block) -> float:
    match block:
        case str():
            return _words([block])
        case Heading():
            return _words([block.text])
        case Bullets():
            return _words(block.items)
        case Math():
            return _A_FORMULA
        case Code():
            return _A_LINE_OF_CODE * len(block.text.splitlines())
        case Table():
            cells = [cell for row in (block.header, *block.rows) for cell in row]
            # A table of sentences is read, and one of numbers is scanned.
            return max(_A_CELL * len(cells), _words(cells)) + _words([block.caption])
        case _:
            return _A_PLOT


def _words(texts: Iterable[str]) -> float:
    return _A_WORD * len(" ".join(texts).split())
